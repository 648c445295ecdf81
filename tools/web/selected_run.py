"""The entries that the GM has selected on the History page. The page's address holds them."""

from typing import NamedTuple

from ...domain.core.errors import BadInput
from ...ledger.queries.reader import Reader
from ...ledger.queries.runs import Part, part_started, run_name, through, whole_part


class SelectedRun(NamedTuple):
    numbers: frozenset[int]
    name: str
    words: str  # as strike and move take it
    query: dict[str, object]  # what keeps it selected on the next page
    follows: int  # the entry before it; 0 if there is none
    part: Part | None  # if it is a whole session or scene
    part_number: int


def selected(reader: Reader, first: int, last: int, whole: bool) -> SelectedRun | None:
    """Nothing is selected once either end has left the line."""
    if not first:
        return None
    try:
        ends = sorted(map(reader.resolve, (first, last or first)), key=lambda end: end.length)
        run = whole_part(reader, ends[0]) if whole else through(reader, *ends)
    except BadInput:
        return None
    numbers = [step.entry.number for step in run]
    extent = " whole" if whole else f" through={numbers[-1]}" if numbers[1:] else ""
    before = reader.last(reader.shortened(reader.head, run[0].length - 1))
    part = part_started(run[0].entry) if whole else None
    return SelectedRun(
        frozenset(numbers),
        run_name(numbers),
        f"{numbers[0]}{extent}",
        {"first": first, "last": last, "whole": int(whole)},
        before[1].number if before else 0,
        part,
        getattr(run[0].after.story, part) if part else 0,
    )
