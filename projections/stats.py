"""Totals of what the events tally: spotlight, outcomes, destiny flips, segments spent."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.state import Names, State
from ..domain.entries import Entry


class Count(Struct, frozen=True):
    name: str  # a character's, or "The table"
    counts: dict[str, int]
    total: int
    percent: int  # of the heading's total


def stats(entries: Iterable[Entry], state: State) -> dict[str, list[Count]]:
    tallies: dict[str, dict[int | str | None, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for entry in entries:
        for event in entry.events:
            for heading, who, label, amount in event.tally():
                tallies[heading][who][label] += amount
    names, result = Names(state), {}
    for heading, rows in sorted(tallies.items()):
        whole = sum(counts.total() for counts in rows.values()) or 1
        result[heading] = [
            Count(
                names(who) if isinstance(who, int) else who or "The table",
                dict(counts),
                counts.total(),
                round(100 * counts.total() / whole),
            )
            for who, counts in sorted(rows.items(), key=lambda row: -row[1].total())
        ]
    return result
