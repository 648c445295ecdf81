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
_REMEMBERED = 150  # and up to twice that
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
        self._older: dict[Position, Folded] = {}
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
        if not (found := self._since_known(end, FAR if most is None else most)):
            return None
        spans, (state, distance) = found
        for position, entry in self._lines.read_spans(spans):
            if seen := public(entry) if self._players else entry:
                state = evolve(state, seen.events)
            distance += 1
            if end.length - position.length < _TRAIL:
                self.remember(position, (state, distance))
        self.remember(end, (state, distance))
        return state, distance

    def _known(self, position: Position) -> Folded | None:
        if known := self._recent.get(position) or self._older.get(position):
            return known
        return (self.anchors[position], 0) if position in self.anchors else None

    def _since_known(self, end: Position, most: int) -> tuple[list[Span], Folded] | None:
        """Walk back to a state that is known, and give the spans that follow it."""
        spans: list[Span] = []
        checkpoints = self._checkpoints
        nearest: StoredEvent | None = None
        for span in self._lines.spans(end):
            row, start, stop = span
            position = Position(row, stop)
            if known := self._known(position):
                return spans, known
            if checkpoints and (nearest is None or row < nearest.originator_version):
                nearest = next(checkpoints.stored(row), None)
                checkpoints = checkpoints if nearest else None
            if checkpoints and nearest and nearest.originator_version == row:
                found = checkpoints.load(nearest)
                if found and found.position == position:
                    return spans, self.take(found)
            if stop - start > 1 and (inside := self._last_inside(span)):
                start, known = inside.length, self._known(inside)
            if end.length - start > most:
                return None
            spans.append((row, start, stop))
            if known:
                return spans, known
        return spans, (self._empty, 0)

    def _last_inside(self, span: Span) -> Position | None:
        row, start, stop = span
        known = (at for cache in (self._recent, self._older) for at in cache if at.row == row)
        inside = [at.length for at in known if start < at.length < stop]
        return Position(row, max(inside)) if inside else None

    def take(self, checkpoint: Checkpoint) -> Folded:
        folded = checkpoint.public if self._players else checkpoint.state, 0
        self.remember(checkpoint.position, folded)
        return folded

    def remember(self, position: Position, folded: Folded) -> None:
        if len(self._recent) >= _REMEMBERED:
            self._older, self._recent = self._recent, {}
        self._recent[position] = folded

    def forget(self, after: int) -> None:
        """Drop the states of rows that were staged and not committed."""
        self._recent = {at: known for at, known in self._recent.items() if at.row <= after}
        self._older = {at: known for at, known in self._older.items() if at.row <= after}
        self.anchors = {at: state for at, state in self.anchors.items() if at.row <= after}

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
