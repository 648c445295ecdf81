"""The pages that show the campaign. Each reads through the visitor's own `Reader`."""

from collections import deque
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from ...ledger.permissions import SEE_SECRETS
from ...ledger.queries import operations
from ...ledger.queries.branches import branches as list_branches
from ...ledger.queries.diff import compare
from ...ledger.queries.reader import LATEST, Reader
from ...ledger.queries.runs import part_started
from ...ledger.queries.show import show
from ...ledger.queries.why import explain
from ...ledger.writes.corrections import Amend
from ...ledger.writes.runs import Move
from ...projections.narration import narrate
from ...projections.selection import Selection
from ...projections.sheets import status
from ..verbs.audit import Audit
from .drawing import draw, draw_page
from .selected_run import selected
from .served_campaign import Visit

_AHEAD = 2  # entries listed after the point that is looked at
MOST = 200  # rows in any one list


def _prefix(branch: str, reader: Reader) -> str:
    """What makes an entry's number a point on that branch."""
    return "" if branch == reader.branch else f"{branch}@"


class HistoryQuery(Struct, frozen=True):
    at: str = ""  # a point
    step: Annotated[int, Meta(ge=0)] | None = None  # or else the slider's place
    find: str = ""
    first: int = 0  # the entry that the GM's selection starts from
    last: int = 0  # and the one that it reaches to
    whole: bool = False  # or else it is the session or scene that `first` starts


def history(visit: Visit, query: HistoryQuery) -> str:
    with visit.archive.reading() as reader:
        branch, end = reader.locate(query.at)
        line = reader.on(branch)
        last = next((position.length for position, _ in line.backwards()), 0)
        if query.step is not None:
            end = reader.shortened(line.head, min(query.step, last))
        before = line.latest(LATEST, end)
        length = before[-1].length if before else 0
        ahead = list(islice(line.steps(start=length), _AHEAD))
        listed = [*before, *ahead]
        if query.find:
            listed = list(deque(Selection(text=query.find).of(line.steps()), MOST))
        selects = visit.access.may(Move) and branch == reader.branch
        return draw_page(
            "history.html",
            visit,
            reader,
            status=status(line.state(end), reader.title, cards=True),
            line=branch,
            prefix=_prefix(branch, reader),
            steps=[(step.length, narrate(step)) for step in reversed(listed)],
            length=length,
            last=last,
            number=before[-1].entry.number if before else 0,
            earlier=before[-2].entry.number if before[1:] else 0,
            later=ahead[0].entry.number if ahead else None,
            find=query.find,
            selects=selects,
            selection=selected(reader, query.first, query.last, query.whole) if selects else None,
            starts={step.entry.number: part_started(step.entry) for step in listed},
        )


class BranchesQuery(Struct, frozen=True):
    first: str = ""
    second: str = ""


def branches(visit: Visit, pair: BranchesQuery) -> str:
    visit.check(SEE_SECRETS)
    with visit.archive.reading() as reader:
        sides, ends = zip(*map(reader.locate, (pair.first, pair.second)), strict=True)
        comparison = compare(reader, *ends) if pair.first and pair.second else None
        return draw_page(
            "branches.html",
            visit,
            reader,
            branches=list_branches(reader),
            marks=reader.marks,
            pair=pair,
            sides=sides,
            comparison=comparison,
            operations=operations.operations(reader, LATEST)[::-1],
            most=MOST,
        )


def audit(visit: Visit) -> str:
    visit.check(Audit)
    archive = visit.archive
    with archive.reading() as reader:
        return draw_page("audit.html", visit, reader, audit=archive.audit(reader), most=MOST)


class DetailQuery(Struct, frozen=True):
    at: str = ""
    path: str = ""


def entry(visit: Visit, query: DetailQuery) -> str:
    with visit.archive.reading() as reader:
        shown = show(reader, query.at)
        here = shown.standing and reader.locate(query.at)[0] == reader.branch
        return draw(
            "entry.html", shown=shown, at=query.at, corrects=here and visit.access.may(Amend)
        )


def why(visit: Visit, query: DetailQuery) -> str:
    with visit.archive.reading() as reader:
        branch, end = reader.locate(query.at)
        found = explain(reader, query.path, end)
        prefix = _prefix(branch, reader)
        return draw("why.html", why=found, prefix=prefix, most=MOST)
