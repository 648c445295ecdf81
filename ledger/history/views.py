"""What each audience may read of a history."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ...domain.core.events import Tally
from ...domain.core.state import State
from ...domain.entries import Entry
from ...projections.narration import Step
from ..journal.rows import Position
from .index.outline import Landmark, Outline
from .index.pages import Source
from .lines import Placed
from .states import States

# Those who all see the same: "gm", "players", or a seat, which adds that player's whispers.
Audience = str


class View(NamedTuple):
    """All that a `Reader` is given of the history: functions, with nothing to reach round them."""

    state: Callable[[Position], State]
    steps: Callable[[Position, int], Iterator[tuple[Position, Step]]]
    entries: Callable[[Position], Iterator[Entry]]
    backwards: Callable[[Position], Iterator[Placed]]
    shortened: Callable[[Position, int], Position]
    shared: Callable[[Position, Position], int]
    find: Callable[[Position, Landmark], Placed | None]
    tallies: Callable[[Position, range | None], tuple[int, list[Tally]]]
    ask: Callable[[Position, Callable[..., Any]], Any]


class Views:
    """The GM's view, or those of all players. A whisper changes no state, so seats share these."""

    def __init__(self, source: Source, states: States, empty: State) -> None:
        self._source, self._states = source, states
        self._outline = Outline(source, empty)
        self.state = partial(states.at, nearest=self._outline.nearest)
        self._search: Any = None
        self._views: dict[str | None, View] = {}

    def of(self, seat: str | None = None) -> View:
        if seat not in self._views:
            states, lines, outline = self._states, self._source.lines, self._outline
            backwards = partial(states.backwards, seat=seat)
            self._views[seat] = View(
                self.state,
                partial(states.steps, seat=seat, nearest=outline.nearest),
                partial(states.entries, seat=seat),
                backwards,
                lines.shortened,
                lines.shared,
                partial(outline.find, backwards, seat),
                partial(outline.tallies, seat),
                partial(self._ask, seat),
            )
        return self._views[seat]

    def _ask(self, seat: str | None, end: Position, question: Callable[..., Any]) -> Any:
        from .index.search import Search

        self._search = self._search or Search(self._source, self.state)
        return self._search.ask(seat, end, question)
