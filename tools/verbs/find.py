"""`find`: the entries that have some words."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, notice, paragraph
from ...ledger.queries import world
from ...ledger.queries.reader import Reader
from ...projections.search import Hit
from .base import Question
from .hits import hit_lines

_SHOWN = 15


class Find(Question, frozen=True):
    """Find entries by any words, in any order, best match first.

    The start of a word is enough. If no entry has all of the words, those with the most are shown.
    """

    usage = "find WORDS..."
    example = "find brass key"

    words: tuple[str, ...]
    all: bool = False

    def read(self, reader: Reader) -> list[Hit]:
        return world.find(reader, " ".join(self.words), self.at)

    def blocks(self, answer: list[Hit]) -> Iterator[Block]:
        shown = answer if self.all else answer[:_SHOWN]
        yield from hit_lines(shown)
        if len(answer) > len(shown):
            yield notice(f"These are the best {_SHOWN} of {len(answer):,}. For the rest: --all")
        if not answer:
            yield paragraph("No entry has any of those words.")
