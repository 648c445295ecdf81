"""The list of branches, and where each forked."""

from msgspec import Struct

from ..journal.rows import Position
from .reader import Reader


class BranchInfo(Struct, frozen=True):
    name: str
    parent: str  # empty for the first
    forked_at: int  # the number of the last entry that it took from its parent
    latest: int  # the number of its last entry
    working: bool
    published: bool


def _last_number(reader: Reader, end: Position) -> int:
    last = reader.last(end)
    return last[1].number if last else 0


def branches(reader: Reader) -> list[BranchInfo]:
    """Each after its parent. Players know of the published branch alone."""
    found = []
    for name, head in reader.branches.items():
        fork = reader.forks.get(name)
        found.append(
            BranchInfo(
                name,
                fork.parent if fork else "",
                _last_number(reader, fork.at) if fork else 0,
                _last_number(reader, head),
                name == reader.branch,
                name == reader.published,
            )
        )
    return found
