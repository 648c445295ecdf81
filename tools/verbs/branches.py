"""`branches`: the tree of branches."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Table
from ...ledger.queries.branches import BranchInfo, branches
from ...ledger.queries.reader import Reader
from .base import Review


class Branches(Review, frozen=True):
    """Draw the branches, and where each forked."""

    usage = "branches"
    example = "branches"

    def read(self, reader: Reader) -> list[BranchInfo]:
        return branches(reader)

    def blocks(self, answer: list[BranchInfo]) -> Iterator[Block]:
        rows = []
        waiting = [(each, "", "") for each in answer if not each.parent]
        while waiting:
            it, twig, stem = waiting.pop()
            rows.append((twig + it.name, *_cells(it)))
            for index, child in enumerate(each for each in answer[::-1] if each.parent == it.name):
                joint, bar = ("├─ ", "│  ") if index else ("└─ ", "   ")
                waiting.append((child, stem + joint, stem + bar))
        yield Table(["Branch", "Forked after", "Latest", ""], rows)


def _cells(it: BranchInfo) -> tuple[str, str, str]:
    start = "the start" if it.parent else ""
    roles = (("you are here", it.working), ("players see this", it.published))
    return (
        f"#{it.forked_at}" if it.forked_at else start,
        f"#{it.latest}" if it.latest else "",
        ", ".join(role for role, holds in roles if holds),
    )
