"""The Branches page: the branches and marks, two points compared, and the latest operations."""

from msgspec import Struct

from ...domain.core.errors import BadInput
from ...ledger.permissions import SEE_SECRETS
from ...ledger.queries import operations
from ...ledger.queries.branches import branches as list_branches
from ...ledger.queries.diff import compare
from ...ledger.queries.reader import LATEST
from .drawing import draw_page
from .paging import LONGEST_LIST
from .points import marks_of
from .served_campaign import Visit


class BranchesQuery(Struct, frozen=True):
    first: str = ""
    second: str = ""


def branches(visit: Visit, pair: BranchesQuery) -> str:
    visit.check(SEE_SECRETS)
    with visit.archive.reading() as reader:
        sides, comparison, problem = ("", ""), None, ""
        try:
            if pair.first and pair.second:
                sides, ends = zip(*map(reader.locate, (pair.first, pair.second)), strict=True)
                comparison = compare(reader, *ends)
        except BadInput as error:
            problem = str(error)
        heads = reader.branches.items()
        return draw_page(
            "branches.html",
            visit,
            reader,
            branches=list_branches(reader),
            ahead={name for name, end in heads if reader.shared(reader.head, end) < end.length},
            marks=marks_of(reader),
            begun=bool(reader.last()),
            pair=pair,
            sides=sides,
            comparison=comparison,
            problem=problem,
            operations=operations.operations(reader, LATEST)[::-1],
            most=LONGEST_LIST,
        )
