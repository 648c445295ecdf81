"""A campaign in one SQLite file."""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder
from msgspec import Struct

from ...domain.core.errors import BadInput, StorageError
from .connections import READ_ONLY, FileDatastore, is_damage
from .files import (
    MAGIC,
    SIDE_FILES,
    Corrupt,
    beside,
    error_name,
    fingerprint,
    lock_of,
    resolved,
    sync,
    unlocked,
)
from .pages import header_of, rows_in, with_log
from .recovery import Changed, Recovery
from .sqlite_index import SqliteIndex
from .store import NoCampaign, Store

__all__ = ["MAGIC", "SIDE_FILES", "Corrupt", "SqliteStore", "rows_left"]

APPLICATION_ID = int.from_bytes(b"CLgr")
LOCK_SECONDS = 10

_LAST_KEY = "SELECT originator_id, originator_version FROM journal ORDER BY 2 DESC LIMIT 1"
_SELECT = """
    SELECT originator_id, originator_version, topic, state FROM {} WHERE originator_id = ?
    AND originator_version > ? AND originator_version <= ? ORDER BY originator_version {} LIMIT ?
"""
_ANY_ROW = 2**63 - 1
_QUICK_CHECK = "PRAGMA quick_check(journal)"
_UNLOCKED_CHECKS = 3

_FOREIGN = "is not a campaign file, or its start is damaged"
_CAUSES = {
    "SQLITE_FULL": "cannot grow: the disk is full. Nothing was recorded",
    "SQLITE_READONLY": READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may read it and write in its folder",
    "SQLITE_IOERR": "could not be read or written: the disk is full or failing",
}


@contextmanager
def _guarded(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(error_name(error).split("_")[:2])
        if code == "SQLITE_NOTADB":
            raise Corrupt(name, _FOREIGN) from error
        if is_damage(error):
            raise Corrupt(name) from error
        raise StorageError(f"{name} {_CAUSES.get(code, f'cannot be used: {error}')}.") from error
    except (UnicodeDecodeError, IndexError) as error:  # a damaged name in the file's schema
        raise Corrupt(name) from error
    except OSError as error:
        raise StorageError(f"{name} cannot be used: {error.strerror or error}.") from error
    except Changed:
        raise StorageError(f"{name} is being changed by another program. Try again.") from None


class _Selected(Struct, gc=False):
    """Stands in for `StoredEvent`, which takes longer to make than a row does to decode."""

    originator_id: str
    originator_version: int
    topic: str
    state: bytes


class _Recorder(SQLiteAggregateRecorder):
    datastore: FileDatastore
    patient = False

    def create_table(self) -> None:
        self.datastore.run(super().create_table, write=True)

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        insert = partial(super().insert_events, stored_events)
        self.datastore.run(insert, write=True, patient=kwargs.get("patient", self.patient))

    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        return self.datastore.run(lambda: self._select(originator_id, **bounds))

    def _select(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        order = "DESC" if bounds.get("desc") else "ASC"
        after, upto, limit = (bounds.get(name) for name in ("gt", "lte", "limit"))
        values = originator_id, after or 0, _ANY_ROW if upto is None else upto, limit or -1
        rows = self.datastore.database.execute(
            _SELECT.format(self.events_table_name, order), values
        )
        return cast("list[StoredEvent]", list(starmap(_Selected, rows.fetchall())))


class _Journal(_Recorder):
    patient = True

    def construct_create_table_statements(self) -> list[str]:
        # The library's own table keeps early rows in late pages too, so that a file that was cut
        # short would lose its first sessions. Keyed by the row's number, it loses only its end.
        return [
            "CREATE TABLE journal (originator_id TEXT, originator_version INTEGER PRIMARY KEY, "
            "topic TEXT, state BLOB)"
        ]

    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        found = super().select_events(originator_id, **bounds)
        self.datastore.seen.note(found)
        return found

    def _select(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        """A damaged key ends a search early and silently, so look where the table really ends."""
        if bounds.get("desc") or bounds.get("lte") is not None:
            return super()._select(originator_id, **bounds)
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(_LAST_KEY)
            stream, last = cursor.fetchone() or (originator_id, 0)
        if stream != originator_id:
            raise sqlite3.DatabaseError("The last row's key is damaged.")
        after = bounds.get("gt") or 0
        if last == after:
            return []
        found = super()._select(originator_id, **bounds)
        reached = found[-1].originator_version if found else after
        if reached < last and len(found) != bounds.get("limit"):
            raise sqlite3.DatabaseError("A row's key is damaged.")
        return found


class SqliteStore(Store):
    path: Path

    def __init__(self, path: Path, name: str, *, read_only: bool = False) -> None:
        self.path = path
        self.name = name
        self.datastore = FileDatastore(path, name, LOCK_SECONDS, read_only=read_only)
        self.journal: _Recorder = _Journal(self.datastore, "journal")
        self.checkpoints: _Recorder = _Recorder(self.datastore, "checkpoints")
        self.index = SqliteIndex(self.datastore, self.guarded)

    @property
    def writable(self) -> bool:
        return self.datastore.writable

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> "SqliteStore":
        with _guarded(str(path)):
            return cls(_found(path), str(path), read_only=read_only)

    @classmethod
    def create(cls, path: Path, rows: Iterable[bytes], like: Path | None = None) -> None:
        """The file appears whole or not at all, and is no easier to read than `like`."""
        name = str(path)
        with _guarded(name):
            path = resolved(path)
            _check_free(path, name)
            draft = path.with_name(f".{os.urandom(6).hex()}.draft")
            try:
                draft.touch(stat.S_IMODE(like.stat().st_mode) | 0o600 if like else 0o644)
                with closing(cls(draft, name)) as store:
                    store._write(f"PRAGMA application_id = {APPLICATION_ID}")
                    store.journal.create_table()
                    store.checkpoints.create_table()
                    store.fill(rows)
                _publish(draft, path)
            finally:
                for leftover in ("", *SIDE_FILES):
                    with suppress(OSError):
                        beside(draft, leftover).unlink()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        self.check_open()
        with _guarded(self.name):
            yield

    def append(self, rows: Sequence[StoredEvent], unless: Callable[[], bool]) -> None:
        """In one transaction, since opening the file is most of what one costs."""
        self.datastore.run(partial(super().append, rows, unless), write=True)
        self.datastore.seen.note(rows)

    def check_whole(self) -> None:
        with self.guarded():
            if self._passes_unlocked():
                self.datastore.run(lambda: None)  # refuses a file that was replaced meanwhile
            elif self.datastore.run(partial(self._execute, _QUICK_CHECK))[0][0] != "ok":
                raise Corrupt(self.name)

    def _passes_unlocked(self) -> bool:
        """The check without a lock, so no writer waits. A write in its middle looks like damage."""
        for _ in range(_UNLOCKED_CHECKS):
            if beside(self.path, "-wal").exists():
                break  # some pages are in the log, and in WAL mode no writer waits anyway
            before = fingerprint(self.path)
            with suppress(sqlite3.Error), unlocked(self.path) as database:
                if database.execute(_QUICK_CHECK).fetchall() == [("ok",)]:
                    return True
            if fingerprint(self.path) == before:
                break
        return False

    def drop_checkpoints(self, keep: str = "") -> None:
        with self.guarded():
            statement = "DELETE FROM checkpoints WHERE originator_id NOT IN (?, ?, ?)"
            self._write(statement, keep, self.merges_stream, self.turn_stream)

    def drop_notes(self, stream: str, row: int | None = None) -> None:
        with self.guarded():
            statement = "DELETE FROM checkpoints WHERE originator_id = ?"
            self._write(f"{statement} AND coalesce(originator_version = ?, 1)", stream, row)

    def _write(self, statement: str, *values: object) -> None:
        self.datastore.run(partial(self._execute, statement, *values), write=True, patient=False)

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(statement, values)
            return list(cursor.fetchall())

    def close(self) -> None:
        super().close()
        self.datastore.close()


def rows_left(path: Path) -> Iterator[StoredEvent]:
    """Whatever looks like a row in a damaged file."""
    name = str(path)
    with _guarded(name):
        path = resolved(path)
        with lock_of(path), closing(Recovery(path, name)) as recovery:
            file, log = recovery.salvage_source().read_bytes(), beside(path, "-wal")
            return rows_in(with_log(file, log.read_bytes()) if log.exists() else file)


def _found(given: Path) -> Path:
    """The full path of a campaign file. Another kind of file is left as it is, side files too."""
    path = resolved(given)
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        error = StorageError if path.exists() else NoCampaign
        raise error(f"{given} {problem}. To start a campaign: campaign init FILE")
    if _application_id(path) != APPLICATION_ID:
        raise Corrupt(str(given), _FOREIGN)
    return path


def _application_id(path: Path) -> int:
    try:
        with unlocked(path) as database:
            return int(database.execute("PRAGMA application_id").fetchone()[0])
    except sqlite3.DatabaseError as error:
        if error_name(error) != "SQLITE_CORRUPT":
            raise
    # In the middle of a write, a file is shorter than its header says. `writable_schema` would
    # make SQLite accept that, but the one that comes with macOS ignores it.
    with lock_of(path):
        return header_of(path).application_id


def _check_free(path: Path, name: str) -> None:
    if not path.parent.is_dir():
        raise StorageError(f"{name} cannot be made: its folder does not exist.")
    if path.name.lower().endswith(SIDE_FILES):
        raise BadInput(f"{name} is named like a file that SQLite deletes. Choose another.")
    if path.exists():
        raise _taken(path)
    for side in (beside(path, "-wal"), beside(path, "-journal")):
        if side.exists():
            raise BadInput(
                f"{side.name} already exists. It is part of an earlier campaign of this name: "
                "move it to where that is now, or choose another name."
            )


def _taken(path: Path) -> BadInput:
    return BadInput(f"{path.name} already exists. Choose another name.")


def _publish(draft: Path, path: Path) -> None:
    """Give a finished file its name, never in place of another file."""
    try:
        try:
            path.hardlink_to(draft)
        except OSError:  # a memory stick has no links
            path.touch(exist_ok=False)
            draft.replace(path)
    except FileExistsError:
        raise _taken(path) from None
    sync(path.parent)
