"""The outline of a line: where each entry, scene and session lies, with totals and states.

It is as quick to make as a replay. With it, an old point costs no walk back from the head, and an
old state no replay from a correction long before it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from msgspec import Struct, msgpack

from ....domain.common.scenes import SceneStarted, SessionStarted
from ....domain.core.events import Tally
from ....domain.core.state import State
from ....domain.entries import Entry
from ...journal.rows import Position
from ..checkpoints import packed_state, unpacked_state
from ..lines import Placed
from .pages import Coverage, Page, Pages, SeenStep, Source, pack, unpack

Landmark = int | str  # an entry's number, `scene:3` or `session:2`
_Total = tuple[int, str, str, int | str | None, str, int]  # a session and a seat, then a `Tally`


class _Landmarks(Struct, array_like=True):
    numbers: list[int]
    lengths: list[int]  # where each of those lies
    starts: dict[str, int]
    whispers: dict[int, str]  # the seat, by where it lies


class _Stored(Struct, array_like=True):
    """Each is packed apart, since a question wants only one."""

    landmarks: bytes
    totals: bytes
    state: bytes


_encode, _decode = msgpack.encode, msgpack.Decoder(_Stored).decode


def _starts(entry: Entry) -> Iterator[str]:
    for event in entry.events:
        if isinstance(event, SceneStarted | SessionStarted):
            yield f"{'scene' if isinstance(event, SceneStarted) else 'session'}:{event.number}"


def _is_at(entry: Entry, landmark: Landmark) -> bool:
    return entry.number == landmark if isinstance(landmark, int) else landmark in _starts(entry)


class Outline(Pages):
    name = "outline"
    size = 1024

    def __init__(self, source: Source, empty: State) -> None:
        super().__init__(source)
        self._empty = empty

    def make(self, entries: Sequence[SeenStep], state: State) -> Page:
        marks, totals = _Landmarks([], [], {}, {}), Counter[tuple[object, ...]]()
        for (entry, _, after, length), seat in entries:
            marks.numbers.append(entry.number)
            marks.lengths.append(length)
            marks.starts.update(dict.fromkeys(_starts(entry), length))
            if seat:
                marks.whispers[length] = seat
            for event in entry.events:
                for heading, who, label, amount in event.tally():
                    totals[after.story.session, seat, heading, who, label] += amount
        summed = [(*key, amount) for key, amount in totals.items()]
        return Page(_encode(_Stored(pack(marks), pack(summed), packed_state(state))))

    def _stored(self, coverage: Coverage, numbers: Sequence[int]) -> list[_Stored]:
        return list(map(_decode, self.read(coverage, list(numbers))))

    def state_after(self, coverage: Coverage, end: Position) -> State:
        if not end.length:
            return self._empty
        [page] = self._stored(coverage, [end.length // self.size])
        return unpacked_state(page.state, self._empty)

    def nearest(self, end: Position) -> tuple[Position, State]:
        """The last state that is stored on the way to a position."""

        def question(coverage: Coverage) -> tuple[Position, State]:
            at = self._source.lines.shortened(end, coverage.length // self.size * self.size)
            return at, self.state_after(coverage, at)

        return self.answer(end, question)

    def find(
        self,
        backwards: Callable[[Position], Iterator[Placed]],
        seat: str | None,
        end: Position,
        landmark: Landmark,
    ) -> Placed | None:
        """The latest entry at a landmark. Most are recent, and then the pages are not needed."""
        shortened = self._source.lines.shortened

        def walk(upto: int, down_to: int) -> Placed | None:
            placed = takewhile(lambda it: it[0].length > down_to, backwards(shortened(end, upto)))
            return next((it for it in placed if _is_at(it[1], landmark)), None)

        def question(coverage: Coverage) -> Placed | None:
            if found := walk(older, coverage.length) if older > coverage.length else None:
                return found
            length = self._length_of(coverage, seat, landmark)
            return walk(length, length - 1) if length else None

        older = max(0, end.length - self.size // 2)
        return walk(end.length, older) or (self.answer(end, question) if older else None)

    def _length_of(self, coverage: Coverage, seat: str | None, landmark: Landmark) -> int:
        for page in self._stored(coverage, range(-(-coverage.length // self.size), 0, -1)):
            marks, length = unpack(page.landmarks, _Landmarks), 0
            if isinstance(landmark, str):
                length = marks.starts.get(landmark, 0)
            elif landmark in marks.numbers:
                length = marks.lengths[marks.numbers.index(landmark)]
            if 0 < length <= coverage.length and marks.whispers.get(length, seat) == seat:
                return length
        return 0

    def tallies(
        self, seat: str | None, end: Position, sessions: range | None
    ) -> tuple[int, list[Tally]]:
        """How many of the line's first entries have been summed, and their sums."""

        def question(coverage: Coverage) -> tuple[int, list[Tally]]:
            count, sums = (
                coverage.length // self.size,
                dict[tuple[str, int | str | None, str], int](),
            )
            for page in self._stored(coverage, range(1, count + 1)):
                for session, to, heading, who, label, amount in unpack(page.totals, list[_Total]):
                    if (not to or to == seat) and (sessions is None or session in sessions):
                        key = heading, who, label
                        sums[key] = sums.get(key, 0) + amount
            return count * self.size, [Tally(*key, amount) for key, amount in sums.items()]

        return self.answer(end, question)
