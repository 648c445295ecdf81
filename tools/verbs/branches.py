"""`branches`: the tree of branches."""

from ...ledger.queries import show
from ...ledger.queries.reader import Reader
from ..terminal.screen import Screen
from .base import Review


class Branches(Review, frozen=True):
    """Draw the branches, and where each forked."""

    usage = "branches"
    example = "branches"

    def read(self, reader: Reader) -> list[show.BranchInfo]:
        return show.branches(reader)

    def draw(self, answer: list[show.BranchInfo], screen: Screen) -> None:
        rows = []
        waiting = [(each, "", "") for each in answer if not each.parent]
        while waiting:
            it, twig, stem = waiting.pop()
            fork = f"#{it.forked_at}" if it.forked_at else "the start" * bool(it.parent)
            roles = ["you are here"] * it.working + ["players see this"] * it.published
            rows.append((twig + it.name, fork, f"#{it.latest}" * bool(it.latest), ", ".join(roles)))
            for index, child in enumerate(each for each in answer[::-1] if each.parent == it.name):
                joint, bar = ("├─ ", "│  ") if index else ("└─ ", "   ")
                waiting.append((child, stem + joint, stem + bar))
        screen.table(["Branch", "Forked after", "Latest", ""], rows)
