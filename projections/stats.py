"""Totals of what the events tally: spotlight, outcomes, destiny flips, segments spent."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.events import Tally
from ..domain.core.state import Names, State


class Count(Struct, frozen=True):
    name: str  # a character's, or "The table"
    counts: dict[str, int]
    total: int
    percent: int  # of the heading's total


def stats(found: Iterable[Tally], state: State) -> dict[str, list[Count]]:
    tallies: dict[str, dict[int | str | None, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for heading, who, label, amount in found:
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
