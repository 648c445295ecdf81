"""`diff`: compare two points or branches."""

from ...domain.core.names import counted
from ...ledger.notation.deferred_fields import Point
from ...ledger.queries import show
from ...ledger.queries.reader import Reader
from ...projections.prose import entry_lines, number_lines
from ..terminal.screen import Screen
from .base import Review


class Diff(Review, frozen=True):
    """Compare two points or branches: the values, and the entries that only one has."""

    usage = "diff FIRST [SECOND]"
    example = "diff scene:1 main"

    first: Point
    second: Point = ""

    def read(self, reader: Reader) -> show.Comparison:
        return show.compare(reader, reader.resolve(self.first), reader.resolve(self.second))

    def draw(self, answer: show.Comparison, screen: Screen) -> None:
        second = self.second or "now"
        if answer.changes:
            screen.say(f"From {self.first} to {second}:", "head")
            screen.lines(number_lines(answer.changes, 2))
        else:
            screen.say(f"Every value is the same at {self.first} and {second}.", "head")
        for name, entries in ((self.first, answer.only_first), (second, answer.only_second)):
            if entries:
                screen.say(f"Only {name} has {counted(len(entries), 'entry', 'entries')}:", "head")
                screen.lines(line for told in entries for line in entry_lines(told, indent=2))
