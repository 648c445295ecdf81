"""The History page: the table at any point, a search of the entries, and the sessions."""

from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...domain.core.errors import BadInput
from ...ledger.queries import world
from ...ledger.queries.reader import LATEST, Position, Reader
from ...ledger.queries.runs import part_started
from ...ledger.writes.runs import Move
from ...projections.narration import narrate
from ...projections.sheets import status
from .contents import contents
from .drawing import draw_page
from .found_words import FoundWords
from .paging import ROWS, PageNumber, page_of
from .points import elsewhere, is_long, marks_of, prefix_of
from .selected_run import selected
from .served_campaign import Visit
from .subject_links import names_in
from .undo_offers import undo_offers

_AHEAD = 2  # entries listed after the point that is looked at


class HistoryQuery(Struct, frozen=True):
    at: str = ""  # a point
    step: Annotated[int, Meta(ge=0)] | None = None  # or else the slider's place
    find: str = ""
    view: Literal["", "sessions"] = ""
    page: PageNumber = 1  # of the hits or the sessions
    first: int = 0  # the entry that the GM's selection starts from
    last: int = 0  # and the one that it reaches to
    whole: bool = False  # or else it is the session or scene that `first` starts


def history(visit: Visit, query: HistoryQuery) -> str:
    archive = visit.archive
    with archive.reading() as reader:
        try:
            (branch, end), missing = reader.locate(query.at), None
        except BadInput:  # the point may have been struck or undone while the page was open
            branch, end = reader.branch, reader.head
            missing = query.at, elsewhere(reader, query.at)
        line = reader.on(branch)
        selects = visit.access.may(Move) and branch == reader.branch
        if query.find.strip():
            view, shown = "found", _found(line, query)
        elif query.view:
            view, shown = "sessions", _sessions(reader, line, query)
        else:
            view, shown = "entries", _entries(line, end, query)
        prefix = prefix_of(branch, reader)
        at = f"{prefix}{shown['number']}" if shown.get("later") else prefix
        address = {"at": at, "find": query.find, "view": query.view}
        address["page"] = str(query.page) if query.page > 1 else ""
        return draw_page(
            "history.html",
            visit,
            reader,
            view=view,
            missing=missing,
            address={key: it for key, it in address.items() if it},
            line=branch,
            lines=list(reader.branches),
            prefix=prefix,
            shared=reader.shared(reader.head, line.head) if visit.gm else 0,
            find=query.find,
            selects=selects,
            selection=selected(reader, query.first, query.last, query.whole) if selects else None,
            offers=undo_offers(archive, reader),
            live=view != "sessions" or not is_long(line),
            **shown,
        )


def _entries(line: Reader, end: Position, query: HistoryQuery) -> dict[str, object]:
    last = next((position.length for position, _ in line.backwards()), 0)
    if query.step is not None:
        end = line.shortened(line.head, min(query.step, last))
    before = line.latest(LATEST + 1, end)
    older, before = before[:-LATEST], before[-LATEST:]
    length = before[-1].length if before else 0
    ahead = list(islice(line.steps(start=length), LATEST))
    listed = [*before, *ahead[:_AHEAD]]
    return {
        "status": status(line.state(end), line.title, cards=True),
        "steps": [(it.length, narrate(it), part_started(it.entry)) for it in reversed(listed)],
        "length": length,
        "last": last,
        "number": before[-1].entry.number if before else 0,
        "earlier": before[-2].entry.number if before[1:] else 0,
        "later": ahead[0].entry.number if ahead else None,
        "page_before": older[0].entry.number if older else None,
        "page_after": ahead[-1].entry.number if ahead[_AHEAD:] else None,
    }


def _found(line: Reader, query: HistoryQuery) -> dict[str, object]:
    try:
        hits, problem = world.find(line, query.find, None), ""
    except BadInput as error:
        hits, problem = [], str(error)
    return {
        "hits": page_of(hits, query.page),
        "problem": problem,
        "words": FoundWords(query.find),
        "names": names_in(line.state()),
    }


def _sessions(reader: Reader, line: Reader, query: HistoryQuery) -> dict[str, object]:
    return {"headings": page_of(contents(line), query.page, 2 * ROWS), "marks": marks_of(reader)}
