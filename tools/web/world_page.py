"""The World page: people, places, factions, threads, stashes, the calendar and the GM's plans."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...domain.common.time import days_left, today
from ...domain.core.ids import age
from ...domain.core.names import fold
from ...domain.core.state import State
from ...domain.core.subjects import OPEN, Subject, SubjectKind
from ...projections.agenda import agenda, plans, soonest_first
from ...projections.holdings import balances
from . import subject_actions
from .drawing import draw_page
from .dry_runs import DryRuns
from .month_grid import month_grid
from .paging import PageNumber, page_of
from .served_campaign import Visit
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


def _has(words: list[str], *texts: str) -> bool:
    text = fold("\n".join(texts)) if words else ""
    return all(word in text for word in words)


def _written(it: Subject) -> list[str]:
    lore = (text for each in (it.lore, it.secret_lore) for text in each.facts.values())
    items = (item.name for item in it.items.values())
    return [it.name, it.player, it.lore.description, it.secret_lore.description, *lore, *items]


def _is_over(it: Subject) -> bool:
    return it.retired or it.status not in ("", OPEN)


def _rows(state: State, query: WorldQuery) -> dict[Part, Sequence[object]]:
    """Each part's rows. At a glance, the newest come first and what is over is left out."""
    words, glance = fold(query.find).split(), not (query.part or query.find)
    found: dict[Part, list[Subject]] = {part: [] for part in PART_OF.values()}
    for it in state.subjects.values():
        if not (glance and _is_over(it)) and (not words or _has(words, *_written(it))):
            found[PART_OF[it.kind]].append(it)
    rows: dict[Part, Sequence[object]] = {}
    for part, subjects in found.items():
        subjects.sort(key=lambda it: age(it.id) if glance else fold(it.name), reverse=glance)
        rows[part] = sorted(
            subjects, key=lambda it: (_is_over(it), not it.seat, glance and it.offstage)
        )
    if query.part in ("", "threads"):
        threads = soonest_first(state, found["threads"])
        rows["threads"] = sorted(threads, key=lambda it: _is_over(_named(state, it.name)))
    if query.part in ("", "calendar"):
        dates, wanted = agenda(state), {it.name for it in found["calendar"] + found["threads"]}
        listed = dates.coming if glance else (*dates.coming, *dates.past[::-1])
        retired = soonest_first(state, [it for it in found["calendar"] if it.retired])
        rows["calendar"] = [it for it in (*listed, *retired) if it.name in wanted]
    rows["plans"] = [it for it in plans(state) if _has(words, it.name, it.goal, it.prep, *it.cast)]
    return rows


def _totals(state: State, rows: dict[Part, Sequence[object]], query: WorldQuery) -> dict[Part, int]:
    """How many rows each part's own page has."""
    totals = {part: len(found) for part, found in rows.items()}
    if not (query.part or query.find):
        for it in state.subjects.values():
            past = it.kind == "occasion" and (days_left(state, it) or 0) < 0
            totals[PART_OF[it.kind]] += past or _is_over(it)
    return totals


def _named(state: State, name: str) -> Subject:
    subject = state.subjects.named(name)
    assert subject
    return subject


def world(visit: Visit, query: WorldQuery) -> str:
    if query.part == "plans" and not visit.gm:
        query = replace(query, part="")
    archive = visit.archive
    with archive.reading() as reader:
        state, dry_runs = reader.state(), DryRuns(reader)
        rows = _rows(state, query)
        if not visit.gm:
            del rows["plans"]
        part = query.part
        pages = {
            name: page_of(found, query.page) if part else page_of(found, 1, _AT_A_GLANCE)
            for name, found in rows.items()
            if part in ("", name)
        }

        def trades(holder: Subject) -> list[subject_actions.Action]:
            return subject_actions.allowed(dry_runs, subject_actions.trading(dry_runs, holder))

        return draw_page(
            "world.html",
            visit,
            reader,
            part=part,
            parts=list(rows),
            find=query.find,
            pages=pages,
            totals=_totals(state, rows, query),
            counts_days=bool(today(state)),
            subjects=state.subjects,
            names=names_in(state),
            agenda=agenda(state) if "calendar" in pages else None,
            month=month_grid(state, query.day) if part == "calendar" and not query.find else None,
            money=balances(state) if part == "stashes" and not query.find else (),
            trades=trades,
            offers=undo_offers(archive, reader),
        )
