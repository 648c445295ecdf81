"""`stats`: counts of what happened in play."""

from collections.abc import Iterator

from ...domain.core.blocks import BLANK, Block, Table, heading, paragraph
from ...domain.notation.deferred_fields import Point
from ...ledger.queries.reader import Reader
from ...projections.selection import number_range
from ...projections.stats import Count, stats
from .base import Review


class Stats(Review, frozen=True):
    """Count spotlight, outcomes, destiny flips and segments spent."""

    usage = "stats"
    example = "stats --session 1"

    session: str = ""
    at: Point = ""

    def read(self, reader: Reader) -> dict[str, list[Count]]:
        end = reader.resolve(self.at)
        sessions = number_range(self.session) if self.session else None
        return stats(reader.tallies(end, sessions), reader.state(end))

    def blocks(self, answer: dict[str, list[Count]]) -> Iterator[Block]:
        if not answer:
            yield paragraph("There is nothing to count yet.")
        for title, counts in answer.items():
            labels = list(dict.fromkeys(label for each in counts for label in each.counts))
            rows = [
                [it.name, *(str(it.counts.get(label, 0)) for label in labels), f"{it.percent}%"]
                for it in counts
            ]
            yield heading(title)
            yield Table(["", *labels, "share"], rows)
            yield BLANK
