"""`replay`: step through the entries."""

from collections.abc import Iterable, Iterator

import click

from ...domain.core.blocks import Block
from ...domain.core.errors import BadInput
from ...domain.notation.deferred_fields import Point
from ...ledger.queries.reader import Reader
from ...projections.narration import Narration, narrate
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

    def _entries(self, reader: Reader) -> Iterator[Narration]:
        end = reader.resolve(self.to)
        start = max(0, reader.resolve(self.from_).length - 1) if self.from_ else 0
        if start > end.length:
            raise BadInput(f"{self.from_} comes after {self.to}.")
        return map(narrate, reader.steps(end, start))

    def read(self, reader: Reader) -> list[Narration]:
        return list(self._entries(reader))

    def blocks(self, answer: Iterable[Narration]) -> Iterator[Block]:
        for entry in answer:
            yield from in_full(entry)

    def run(self, context: Context) -> int:
        if context.json:
            return Query.run(self, context)
        with context.ledger.reading() as reader:
            entries = self._entries(reader)
            if context.can_ask and not self.all:
                context.out.say("Any key: the next entry.  a: all the rest.  q: stop.", "notice")
                for entry in entries:
                    context.out.draw(in_full(entry))
                    if (key := click.getchar().lower()) == "a":
                        break
                    if key in ("q", "\x1b"):
                        return 0
            context.out.draw(self.blocks(entries))
        return 0
