"""The entries that a selection chooses."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ...domain.core.names import fold
from ...projections.narration import Narration, narrate
from ...projections.selection import Selection
from ...projections.terms import Term, containing, label
from ..journal.rows import Position
from .reader import Reader

if TYPE_CHECKING:
    from ..history.index.search import Lookup

_WIDEST = 100  # scenes or sessions in a range; a wider one is left to the selection


def log(
    reader: Reader, selection: Selection, end: Position, last: int | None = None
) -> list[Narration]:
    """All of them in order, or only the `last` so many."""
    last = last or None  # 0 sets no limit
    if selection == Selection():
        return list(map(narrate, reader.latest(last, end) if last else reader.steps(end)))

    def question(index: "Lookup") -> list[Narration]:
        latest = list(map(narrate, deque(selection.of(reader.steps(end, index.length)), last)))
        places: Iterable[int] = range(1, index.length + 1)
        if groups := list(_terms(selection, index)):
            places = set.intersection(*index.having(*groups))
        chosen = selection.among(index.read(places, backwards=True))
        earlier = [it.told for it in islice(chosen, last and last - len(latest))]
        return earlier[::-1] + latest

    return reader.ask(end, question)


def _terms(selection: Selection, index: "Lookup") -> Iterator[list[Term]]:
    """Groups of terms. A chosen entry has one of each."""
    if selection.who is not None:
        yield [label("who", selection.who)]
    if selection.types:
        yield [Term("label", text) for text in selection.labels()]
    for kind, numbers in (("scene", selection.scenes), ("session", selection.sessions)):
        if numbers and numbers.stop - numbers.start <= _WIDEST:
            yield [label(kind, number) for number in numbers]
    yield from containing(fold(selection.text), index.vocabulary())
