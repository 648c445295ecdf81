"""`replay`: step through the entries."""

from collections.abc import Iterable, Iterator

import click

from ...domain.core.errors import BadInput
from ...ledger.notation.deferred_fields import Point
from ...ledger.queries.reader import Reader
from ...projections.narration import Narration, narrate
from ..terminal.screen import Screen
from .base import Query, Review
from .context import Context
from .show import in_full


class Replay(Review, frozen=True):
    """Step through the entries with all that each changed. A terminal waits for a key."""

    usage = "replay"
    example = "replay --from scene:1"

    from_: Point = ""
    to: Point = ""
    all: bool = False

    def _told(self, reader: Reader) -> Iterator[Narration]:
        end = reader.resolve(self.to)
        start = max(0, reader.resolve(self.from_).length - 1) if self.from_ else 0
        if start > end.length:
            raise BadInput(f"{self.from_} comes after {self.to}.")
        return map(narrate, reader.steps(end, start))

    def read(self, reader: Reader) -> list[Narration]:
        return list(self._told(reader))

    def draw(self, answer: Iterable[Narration], screen: Screen) -> None:
        screen.lines(line for told in answer for line in in_full(told))

    def run(self, context: Context) -> int:
        if context.json:
            return Query.run(self, context)
        with context.ledger.reading() as reader:
            entries = self._told(reader)
            if context.can_ask and not self.all:
                context.out.say("Any key: the next entry.  a: all the rest.  q: stop.", "notice")
                for told in entries:
                    self.draw([told], context.out)
                    if (key := click.getchar().lower()) == "a":
                        break
                    if key in ("q", "\x1b"):
                        return 0
            self.draw(entries, context.out)
        return 0
