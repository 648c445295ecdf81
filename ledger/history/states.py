"""The state at any position: from memory, or folded on from the nearest checkpoint."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

from ...domain.core.state import State
from ...domain.entries import Entry, evolve
from ...projections.narration import Step
from ...projections.players import public
from ..journal.rows import Position
from .checkpoints import Checkpoint, Checkpoints
from .lines import Lines, Placed, Span

_REMEMBERED = 200
_TRAIL = 40  # states kept on the way to one that was asked for: an undo wants them next

# Those who all see the same: "gm", "players", or a seat, which adds that player's whispers.
Audience = str
Folded = tuple[State, int]  # and how many entries it lies from a checkpoint


class View(NamedTuple):
    """All that a `Reader` is given of the history: functions, with nothing to reach round them."""

    state: Callable[[Position], State]
    steps: Callable[[Position, int], Iterator[tuple[Position, Step]]]
    entries: Callable[[Position], Iterator[Entry]]
    backwards: Callable[[Position], Iterator[Placed]]
    shortened: Callable[[Position, int], Position]
    shared: Callable[[Position, Position], int]


class States:
    """The GM's states or, with `players`, the fold of the public events alone."""

    def __init__(
        self, empty: State, lines: Lines, checkpoints: Checkpoints | None, *, players: bool
    ) -> None:
        self._empty = empty
        self._lines = lines
        self._checkpoints = checkpoints
        self._players = players
        self._recent: dict[Position, Folded] = {}
        self.anchors: dict[Position, State] = {}  # for checkpoints not yet stored

    def view(self, seat: str | None = None) -> View:
        """A whisper changes no state, so all seats share these."""
        return View(
            self.at,
            partial(self.steps, seat=seat),
            partial(self.entries, seat=seat),
            partial(self.backwards, seat=seat),
            self._lines.shortened,
            self._lines.shared,
        )

    def at(self, end: Position) -> State:
        return self.folded(end)[0]

    def folded(self, end: Position) -> Folded:
        if known := self._recent.get(end):
            return known
        spans, (state, distance) = self._since_known(end)
        for position, entry in self._lines.read_spans(spans):
            if seen := public(entry) if self._players else entry:
                state = evolve(state, seen.events)
            distance += 1
            if end.length - position.length < _TRAIL:
                self.remember(position, (state, distance))
        self.remember(end, (state, distance))
        return state, distance

    def _since_known(self, end: Position) -> tuple[list[Span], Folded]:
        """Walk back to a state that is known, and give the spans that follow it."""
        spans: list[Span] = []
        checkpoints = self._checkpoints
        nearest: StoredEvent | None = None
        for span in self._lines.spans(end):
            position = Position(span[0], span[2])
            if known := self._recent.get(position):
                return spans, known
            if position in self.anchors:
                return spans, (self.anchors[position], 0)
            if checkpoints and (nearest is None or position.row < nearest.originator_version):
                nearest = next(checkpoints.stored(position.row), None)
                checkpoints = checkpoints if nearest else None
            if checkpoints and nearest and nearest.originator_version == position.row:
                found = checkpoints.load(nearest)
                if found and found.position == position:
                    return spans, self.take(found)
            spans.append(span)
        return spans, (self._empty, 0)

    def take(self, checkpoint: Checkpoint) -> Folded:
        folded = checkpoint.public if self._players else checkpoint.state, 0
        self.remember(checkpoint.position, folded)
        return folded

    def remember(self, position: Position, folded: Folded) -> None:
        if len(self._recent) >= _REMEMBERED:
            self._recent = dict(list(self._recent.items())[_REMEMBERED // 2 :])
        self._recent[position] = folded

    def forget(self, after: int) -> None:
        """Drop the states of rows that were staged and not committed."""
        self._recent = {at: known for at, known in self._recent.items() if at.row <= after}
        self.anchors = {at: state for at, state in self.anchors.items() if at.row <= after}

    def steps(
        self, end: Position, start: int = 0, seat: str | None = None
    ) -> Iterator[tuple[Position, Step]]:
        """The entries of `line[start:]` that this view has, each between its two states."""
        state = self.at(self._lines.shortened(end, start))
        for position, entry in self._lines.read(end, start):
            if seen := public(entry, seat) if self._players else entry:
                before, state = state, evolve(state, seen.events)
                yield position, Step(seen, before, state, position.length)

    def entries(self, end: Position, seat: str | None = None) -> Iterator[Entry]:
        """The line's entries that this view has."""
        found = (entry for _, entry in self._lines.read(end))
        return filter(None, (public(entry, seat) for entry in found)) if self._players else found

    def backwards(self, end: Position, seat: str | None = None) -> Iterator[Placed]:
        """The same with their positions, latest first."""
        for position, entry in self._lines.backwards(end):
            if seen := public(entry, seat) if self._players else entry:
                yield position, seen
