"""All that is known of one subject, as a page or over another page."""

from contextlib import suppress
from itertools import chain

from msgspec import Struct

from ...domain.common.subjects import SubjectRenamed
from ...domain.core.errors import BadInput
from ...domain.core.state import State
from ...domain.core.subjects import Subject
from ...ledger.queries import world
from ...ledger.queries.reader import Position, Reader
from .drawing import draw, draw_page
from .dry_runs import DryRuns
from .paging import PageNumber, page_of
from .points import prefix_of
from .served_campaign import Visit
from .subject_actions import (
    Action,
    allowed,
    gm_actions,
    text_actions,
    thread_actions,
    trade_actions,
)
from .subject_links import names_in
from .undo_offers import undo_offers
from .world_page import PART_OF

_AT_FIRST = 8  # of each list


class AboutQuery(Struct, frozen=True):
    subject: str
    at: str = ""
    entry: int = 0  # where the name stood
    list: str = ""  # the one to show whole
    page: PageNumber = 1
    fragment: bool = False


def _subject_meant(line: Reader, end: Position, state: State, query: AboutQuery) -> Subject:
    """A link may be older than a renaming, and its name may be another's by now."""
    with suppress(BadInput):
        then = query.entry and line.state(line.resolve(query.entry)).subjects.named(query.subject)
        if then and then.id in state.subjects:
            return state.subjects[then.id]
    if found := state.subjects.named(query.subject):
        return found
    for event in chain.from_iterable(entry.events for _, entry in line.backwards(end)):
        if isinstance(event, SubjectRenamed) and event.was == query.subject:
            return state.subjects[event.who]
    return state.subjects[world.subject_named(line, query.subject, query.at)]


def about(visit: Visit, query: AboutQuery) -> str:
    archive = visit.archive
    with archive.reading() as reader:
        branch, end = reader.locate(query.at)
        state = reader.state(end)
        subject = _subject_meant(reader.on(branch), end, state, query)
        found = world.about(reader, subject.name, query.at)
        now = (branch, end) == (reader.branch, reader.head)
        lists = {
            "Threads": found.threads,
            "Places in it": found.places,
            "Notes": found.notes[::-1],
            "Scenes": found.scenes[::-1],
            "Stories": found.stories[::-1],
        }
        whole = query.list if lists.get(query.list) else ""
        context = {
            "it": found,
            "id": subject.id,
            "at": "" if now else query.at,
            "prefix": prefix_of(branch, reader),
            "whole": whole,
            "lists": {
                name: page_of(rows, query.page) if whole else page_of(rows, 1, _AT_FIRST)
                for name, rows in lists.items()
                if rows and whole in ("", name)
            },
            "names": [name for name in names_in(state) if name != subject.name],
            "actions": _actions(DryRuns(reader), subject) if now and not visit.watching else {},
        }
        if query.fragment:
            return draw("about_pane.html", gm=visit.gm, **context)
        part, offers = PART_OF[subject.kind], undo_offers(archive, reader)
        return draw_page("about.html", visit, reader, part=part, offers=offers, **context)


def _actions(dry_runs: DryRuns, subject: Subject) -> dict[str, list[Action]]:
    every = (
        *text_actions(subject),
        *trade_actions(dry_runs, subject),
        *gm_actions(subject),
    )
    offered = allowed(dry_runs, every)
    return {
        "closing": allowed(dry_runs, thread_actions(subject)),
        "usual": [it for it in offered if not it.rare],
        "rare": [it for it in offered if it.rare],
    }
