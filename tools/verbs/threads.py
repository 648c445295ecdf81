"""`threads`: what is still open."""

from collections.abc import Iterable, Iterator

from ...domain.core.blocks import Block, Line, paragraph
from ...domain.core.subjects import OPEN
from ...ledger.queries.reader import Reader
from ...projections.agenda import Dated, threads
from .base import Question


def dated_lines(found: Iterable[Dated]) -> Iterator[Block]:
    for it in found:
        tags = [it.status if it.status != OPEN else "", "secret" if it.secret else ""]
        yield Line(
            "text", "  ".join([f"- {it.name}", *(f"[{tag}]" for tag in tags if tag)]), hang=2
        )
        if facts := it.facts():
            yield Line("warning" if it.is_late() else "numbers", facts, 2)
        if it.description:
            yield Line("story", " ".join(it.description.split()), 2)


class Threads(Question, frozen=True):
    """List the quests, promises and debts that are open, soonest due first, or `all` of them."""

    usage = "threads"
    example = "threads all"

    all: bool = False

    def read(self, reader: Reader) -> tuple[Dated, ...]:
        return threads(self.state(reader), closed=self.all)

    def blocks(self, answer: tuple[Dated, ...]) -> Iterator[Block]:
        yield from dated_lines(answer)
        if not answer:
            yield paragraph("No thread is open. To add one: thread add NAME")
