"""The state at any position: from memory, or folded on from the nearest one that is stored."""

from collections.abc import Callable, Iterator

from eventsourcing.persistence import StoredEvent

from ...domain.core.state import State
from ...domain.entries import Entry, evolve
from ...projections.narration import Step
from ...projections.players import public
from ..journal.rows import Position
from .checkpoints import Checkpoint, Checkpoints
from .lines import Lines, Placed, Span

FAR = 2000  # entries: more than lie between two checkpoints, except after a correction
_REMEMBERED = 300
_TRAIL = 40  # states kept on the way to one that was asked for: an undo wants them next

Folded = tuple[State, int]  # and how many entries it lies from a checkpoint
Nearest = Callable[[Position], tuple[Position, State]]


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
        self._known: dict[int, dict[int, Folded]] = {}  # with the anchors, by row and length
        self.anchors: dict[Position, State] = {}  # for checkpoints not yet stored

    def at(self, end: Position, nearest: Nearest | None = None) -> State:
        """`nearest` is asked for a state on the way, if all that are known here lie far back."""
        if folded := self.near(end) if nearest else None:
            return folded[0]
        if nearest:
            position, state = nearest(end)
            self.remember(position, (state, position.length))
        return self.folded(end)[0]

    def folded(self, end: Position) -> Folded:
        folded = self.near(end, end.length)
        assert folded
        return folded

    def near(self, end: Position, most: int | None = None) -> Folded | None:
        """The state, unless more entries than `most` would have to be folded for it."""
        if known := self._recent.get(end):
            return known
        found = self._since_known(end, _TRAIL, None)  # a few steps are cheaper than a query
        found = found or self._since_known(end, FAR if most is None else most, self._checkpoints)
        if not found:
            return None
        spans, (state, distance) = found
        players, trail = self._players, end.length - _TRAIL
        for position, entry in self._lines.read_spans(spans):
            if (seen := public(entry) if players else entry) is not None:
                for event in seen.events:
                    state = event.evolve(state)
            distance += 1
            if position.length > trail:
                self.remember(position, (state, distance))
        self.remember(end, (state, distance))
        return state, distance

    def _since_known(
        self, end: Position, most: int, checkpoints: Checkpoints | None
    ) -> tuple[list[Span], Folded] | None:
        """Walk back to a state that is known, and give the spans that follow it."""
        spans: list[Span] = []
        least = end.length - most
        nearest: StoredEvent | None = None
        for span in self._lines.spans(end):
            row, start, stop = span
            known = self._known.get(row)
            length = max((it for it in known if start < it <= stop), default=0) if known else 0
            if length < stop and checkpoints:
                if nearest is None or row < nearest.originator_version:
                    nearest = next(checkpoints.stored(row), None)
                    checkpoints = checkpoints if nearest else None
                if checkpoints and nearest and nearest.originator_version == row:
                    found = checkpoints.load(nearest)
                    if found and found.position == Position(row, stop):
                        return spans, self.take(found)
            if max(start, length) < least:
                return None
            if known and length:
                return [*spans, (row, length, stop)] if length < stop else spans, known[length]
            spans.append(span)
        return spans, (self._empty, 0)

    def take(self, checkpoint: Checkpoint) -> Folded:
        folded = checkpoint.public if self._players else checkpoint.state, 0
        self.remember(checkpoint.position, folded)
        return folded

    def remember(self, position: Position, folded: Folded) -> None:
        if len(self._recent) >= _REMEMBERED:
            self._keep(list(self._recent.items())[_REMEMBERED // 2 :])
        self._recent[position] = folded
        self._known.setdefault(position.row, {})[position.length] = folded

    def anchor(self, position: Position, state: State) -> None:
        """Remember the state of a checkpoint for as long as that is not stored."""
        self.anchors[position] = state
        self.remember(position, (state, 0))

    def _keep(self, recent: list[tuple[Position, Folded]]) -> None:
        self._recent, self._known = dict(recent), {}
        for at, folded in (*((at, (it, 0)) for at, it in self.anchors.items()), *recent):
            self._known.setdefault(at.row, {})[at.length] = folded

    def forget(self, after: int) -> None:
        """Drop the states of rows that were staged and not committed."""
        self.anchors = {at: state for at, state in self.anchors.items() if at.row <= after}
        self._keep([it for it in self._recent.items() if it[0].row <= after])

    def steps(
        self,
        end: Position,
        start: int = 0,
        seat: str | None = None,
        nearest: Nearest | None = None,
    ) -> Iterator[tuple[Position, Step]]:
        """The entries of `line[start:]` that this view has, each between its two states."""
        state = self.at(self._lines.shortened(end, start), nearest)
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
