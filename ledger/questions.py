"""The questions that a table asks of its world, as methods of `Ledger`."""

from contextlib import AbstractContextManager

from ..domain.core.state import State
from ..projections import agenda
from ..projections.about import About
from ..projections.holdings import Balance, Whereabouts, balances
from ..projections.search import Hit
from .queries import world
from .queries.reader import Reader
from .queries.world import Point


class Questions:
    """Each answers for now, or for just after the point `at`."""

    def reading(self) -> AbstractContextManager[Reader]:
        raise NotImplementedError

    def _state(self, at: Point) -> State:
        with self.reading() as reader:
            return reader.state(reader.resolve(at))

    def about(self, subject: str, *, at: Point = None) -> About:
        """All that is known of a character, a place or any other subject."""
        with self.reading() as reader:
            return world.about(reader, subject, at)

    def threads(self, *, all: bool = False, at: Point = None) -> tuple[agenda.Dated, ...]:
        """The open threads, soonest due first. With `all`, the closed ones follow."""
        return agenda.threads(self._state(at), closed=all)

    def where(self, item: str, *, at: Point = None) -> Whereabouts:
        """Who has an item, and whose hands it passed through."""
        with self.reading() as reader:
            return world.where(reader, item, at)

    def balance(self, meter: str = "", *, at: Point = None) -> tuple[Balance, ...]:
        """Who holds how much of a meter or, with no name, of each that has no maximum."""
        return balances(self._state(at), meter)

    def find(self, words: str, *, at: Point = None) -> list[Hit]:
        """The entries that have these words, in any order, best match first."""
        with self.reading() as reader:
            return world.find(reader, words, at)

    def calendar(self, *, at: Point = None) -> agenda.Agenda:
        """Today, what is coming, and the occasions that are past."""
        return agenda.agenda(self._state(at))

    def plans(self, *, at: Point = None) -> tuple[agenda.PreparedScene, ...]:
        """The scenes that the GM has prepared. Players see none."""
        return agenda.plans(self._state(at))
