"""What the journal needs of a place to keep a campaign."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from eventsourcing.persistence import AggregateRecorder, IntegrityError, StoredEvent
from eventsourcing.popo import POPOAggregateRecorder

from ...domain.core.errors import StorageError
from .index import IndexStore
from .row_format import TOPIC

_REPLACED = (
    "was replaced or restored while it was open, and no longer has the latest entry seen here. "
    "Nothing more can be recorded here. To go on with it as it is now, stop campaign-ledger and "
    "start it again."
)


class NoCampaign(StorageError):
    """There is nothing at a location, so a campaign could be made there."""


class Replaced(StorageError):
    """The campaign that was opened is no longer at its location."""

    def __init__(self, name: str, problem: str = _REPLACED) -> None:
        super().__init__(f"{name} {problem}")
        self.problem = problem  # names no file, so anyone at the table may read it


class SeenRow(NamedTuple):
    """Enough to know a row again. Its start has the hash of the row before, and its request id."""

    number: int
    size: int
    start: bytes


class LastSeen:
    """The latest row that a store has read or written.

    Rows are chained, so a journal that has this row has all the others that were seen. It is the
    same campaign or a later copy of it, and it is safe to go on there.
    """

    def __init__(self) -> None:
        self.row: SeenRow | None = None
        self._lock = Lock()

    def note(self, rows: Sequence[StoredEvent]) -> None:
        with self._lock:
            for each in (*rows[:1], *rows[-1:]):  # whichever way they are sorted
                number, state = each.originator_version, each.state
                if type(state) is bytes and number > (self.row.number if self.row else 0):
                    self.row = SeenRow(number, len(state), state[:4000])


class Store:
    name: str  # for messages, so never with a password
    stream = "campaign"
    journal: AggregateRecorder
    checkpoints: AggregateRecorder
    path: Path | None = None  # if it is a file
    closed = False
    index = IndexStore()

    @property
    def writable(self) -> bool:
        """False where it is known that a write would fail."""
        return True

    @property
    def turn_stream(self) -> str:
        """Where the note of whose turn it is to write lies among the checkpoints."""
        return f"{self.stream}/turn"

    @property
    def merges_stream(self) -> str:
        """Where notes of merges lie among the checkpoints. They are not dropped with those."""
        return f"{self.stream}/merges"

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn the database's errors into ours. A write conflict stays an `IntegrityError`."""
        self.check_open()
        yield

    def check_open(self) -> None:
        if self.closed:
            raise StorageError(f"{self.name} has been closed. Open it again to use it.")

    def close(self) -> None:
        self.closed = True

    def append(self, rows: Sequence[StoredEvent], unless: Callable[[], bool]) -> None:
        """Add rows to the journal. If `unless` says so just before, that is a write conflict."""
        if unless():
            raise IntegrityError
        self.journal.insert_events(rows)

    def check_whole(self) -> None:
        """Look for damage that the rows cannot show, such as the last of them gone. It is slow."""

    def drop_checkpoints(self, keep: str = "") -> None:
        """Delete this campaign's checkpoints, but for those in the stream `keep`.

        Memory has none to drop: they do not outlive the code that made them.
        """

    def drop_notes(self, stream: str, row: int | None = None) -> None:
        """Delete a stream among the checkpoints, or one row of it."""
        raise NotImplementedError

    def fill(self, rows: Iterable[bytes]) -> None:
        """Put rows into a store that has none."""
        numbered = (StoredEvent(self.stream, n, TOPIC, data) for n, data in enumerate(rows, 1))
        while batch := list(islice(numbered, 20_000)):
            with self.guarded():
                self.journal.insert_events(batch)


class _Recorder(POPOAggregateRecorder):
    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        # Asking what is new would otherwise look at every row.
        last = super().select_events(originator_id, desc=True, limit=1)
        if not last or last[0].originator_version <= (bounds.get("gt") or 0):
            return []
        return super().select_events(originator_id, **bounds)

    def drop(self, stream: str, row: int | None) -> None:
        with self._database_lock:
            rows = self._stored_events_index[stream]
            for number in [it for it in rows if row in (None, it)]:
                del rows[number]


class MemoryStore(Store):
    def __init__(self) -> None:
        self.name = "The campaign in memory"
        self.journal = _Recorder()
        self.checkpoints: _Recorder = _Recorder()

    def drop_notes(self, stream: str, row: int | None = None) -> None:
        self.checkpoints.drop(stream, row)
