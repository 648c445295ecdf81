"""Where entries and marks stand among the branches, so that a page can link to each."""

from collections.abc import Iterable
from typing import NamedTuple

from ...domain.core.errors import BadInput
from ...ledger.queries.reader import Reader

_LONG = 5_000  # entries


class Mark(NamedTuple):
    name: str
    number: int
    branch: str  # empty if no branch has it
    point: str


def is_long(reader: Reader) -> bool:
    """Whether reading the whole line is too slow to do again after each entry."""
    return bool((last := reader.last()) and last[0].length > _LONG)


def prefix_of(branch: str, reader: Reader) -> str:
    """What makes an entry's number a point on that branch."""
    return "" if branch == reader.branch else f"{branch}@"


def branches_holding(reader: Reader, numbers: Iterable[int]) -> dict[int, str]:
    """A branch that has each of these entries, and the reader's own if it does."""
    wanted, found = set(numbers), dict[int, str]()
    for branch in dict.fromkeys([reader.branch, *reader.branches]):
        for _, entry in reader.backwards(reader.branches[branch]):
            if len(found) == len(wanted):
                return found
            if entry.number in wanted:
                found.setdefault(entry.number, branch)
    return found


def marks_of(reader: Reader) -> list[Mark]:
    holding, marks = branches_holding(reader, filter(None, reader.marks.values())), []
    for name, number in reader.marks.items():
        if branch := holding.get(number):
            marks.append(Mark(name, number, branch, f"{prefix_of(branch, reader)}{number}"))
            continue
        try:  # a mark on a struck entry falls back to the one before it
            marks.append(Mark(name, number, reader.locate(name)[0], name))
        except BadInput:
            marks.append(Mark(name, number, "", ""))
    return marks


def elsewhere(reader: Reader, point: str) -> str:
    """The first other branch that has a point, if any does."""
    for branch in reader.branches:
        try:
            return reader.on(branch).locate(point.rpartition("@")[2])[0]
        except BadInput:
            continue
    return ""
