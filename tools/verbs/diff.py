"""`diff`: compare two points or branches."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, heading
from ...domain.core.names import counted
from ...domain.notation.deferred_fields import Point
from ...ledger.queries.diff import Comparison, compare
from ...ledger.queries.reader import Reader
from ...projections.prose import entry_lines, number_lines
from .base import Review


class Diff(Review, frozen=True):
    """Compare two points or branches: the values, and the entries that only one has."""

    usage = "diff FIRST [SECOND]"
    example = "diff scene:1 main"

    first: Point
    second: Point = ""

    def read(self, reader: Reader) -> Comparison:
        return compare(reader, reader.resolve(self.first), reader.resolve(self.second))

    def blocks(self, answer: Comparison) -> Iterator[Block]:
        second = self.second or "now"
        if answer.changes:
            yield heading(f"From {self.first} to {second}:")
            yield from number_lines(answer.changes, 2)
        else:
            yield heading(f"Every value is the same at {self.first} and {second}.")
        for name, entries in ((self.first, answer.only_first), (second, answer.only_second)):
            if entries:
                yield heading(f"Only {name} has {counted(len(entries), 'entry', 'entries')}:")
                for entry in entries:
                    yield from entry_lines(entry, indent=2)
