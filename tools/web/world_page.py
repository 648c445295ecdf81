"""The World page: people, places, factions, threads, stashes, the calendar and the GM's plans."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...domain.common.time import days_left, next_date, today
from ...domain.core.ids import age
from ...domain.core.names import fold
from ...domain.core.state import State
from ...domain.core.subjects import OPEN, Subject, SubjectKind
from ...projections.agenda import PreparedScene, dated, plans
from ...projections.holdings import balances
from .drawing import draw_page
from .dry_runs import DryRuns
from .month_grid import month_grid
from .paging import PageNumber, page_of
from .served_campaign import Visit
from .subject_actions import Action, allowed, trade_actions
from .subject_links import names_in
from .undo_offers import undo_offers

_AT_A_GLANCE = 8  # rows of each part, where all parts share the page
Part = Literal["threads", "people", "places", "factions", "stashes", "calendar", "plans"]
PART_OF: dict[SubjectKind, Part] = {
    "thread": "threads",
    "character": "people",
    "place": "places",
    "faction": "factions",
    "stash": "stashes",
    "occasion": "calendar",
}


class WorldQuery(Struct, frozen=True):
    part: Part | Literal[""] = ""
    find: str = ""
    page: PageNumber = 1
    day: Annotated[int, Meta(ge=-(10**12), le=10**12)] | None = None  # one of the month to show


def _has_words(words: list[str], *texts: str) -> bool:
    text = fold("\n".join(texts)) if words else ""
    return all(word in text for word in words)


def _searched_texts(it: Subject) -> list[str]:
    lore = (text for each in (it.lore, it.secret_lore) for text in each.facts.values())
    items = (item.name for item in it.items.values())
    return [it.name, it.player, it.lore.description, it.secret_lore.description, *lore, *items]


def _is_over(state: State, it: Subject) -> bool:
    past = it.kind == "occasion" and (days_left(state, it) or 0) < 0
    return past or it.retired or it.status not in ("", OPEN)


def _subjects(state: State, words: list[str]) -> dict[Part, list[Subject]]:
    found: dict[Part, list[Subject]] = {part: [] for part in PART_OF.values()}
    for it in state.subjects.values():
        if not words or _has_words(words, *_searched_texts(it)):
            found[PART_OF[it.kind]].append(it)
    found["calendar"] += [it for it in found["threads"] if it.awaited]
    return found


def _in_order(state: State, subjects: list[Subject], *, glance: bool) -> list[Subject]:
    """The party, or the soonest due, and then by name. At a glance, the newest and nothing over."""
    now = today(state)

    def urgency(it: Subject) -> tuple[object, ...]:
        date = next_date(state, it, now) if it.due else None
        return _is_over(state, it), not it.seat, glance and it.offstage, date is None, date or ()

    listed = [it for it in subjects if not (glance and _is_over(state, it))]
    listed.sort(key=lambda it: age(it.id) if glance else fold(it.name), reverse=glance)
    return sorted(listed, key=urgency)


def world(visit: Visit, query: WorldQuery) -> str:
    if query.part == "plans" and not visit.gm:
        query = replace(query, part="")
    archive = visit.archive
    with archive.reading() as reader:
        state, dry_runs = reader.state(), DryRuns(reader)
        part, words = query.part, fold(query.find).split()
        found = _subjects(state, words)
        totals = {name: len(subjects) for name, subjects in found.items()}
        rows: dict[Part, Sequence[Subject | PreparedScene]] = {
            name: _in_order(state, subjects, glance=not (part or words))
            for name, subjects in found.items()
            if part in ("", name)
        }
        if visit.gm:
            scenes = [
                it for it in plans(state) if _has_words(words, it.name, it.goal, it.prep, *it.cast)
            ]
            rows["plans"], totals["plans"] = scenes, len(scenes)
        pages = {
            name: page_of(listed, query.page) if part else page_of(listed, 1, _AT_A_GLANCE)
            for name, listed in rows.items()
            if part in ("", name)
        }
        date = today(state)

        def trades(holder: Subject) -> list[Action]:
            return allowed(dry_runs, trade_actions(dry_runs, holder))

        return draw_page(
            "world.html",
            visit,
            reader,
            part=part,
            parts=list(totals),
            find=query.find,
            pages=pages,
            totals=totals,
            state=state,
            names=names_in(state),
            dates_of=partial(dated, state),
            counts_days=bool(date),
            weekday=state.calendar.weekday(date) if state.calendar and date else "",
            month=month_grid(state, query.day) if part == "calendar" and not query.find else None,
            money=balances(state) if part == "stashes" and not query.find else (),
            trades=trades,
            offers=undo_offers(archive, reader),
        )
