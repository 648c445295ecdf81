"""Transactions on a campaign file, each with a connection of its own.

Between transactions nothing is open and no page is cached, so the file may be copied, moved or
overwritten. The next transaction opens whatever then has the name, and checks that it goes on
from the rows that were seen before.
"""

import os
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import TypeVar, cast

from eventsourcing.persistence import IntegrityError
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore

from ...domain.core.errors import StorageError
from .files import Corrupt, error_name, fingerprint, lock_of
from .pages import PAGE
from .recovery import Changed, Recovery
from .store import LastSeen, Replaced

T = TypeVar("T")
READ_ONLY = "is read-only, or its folder is, so nothing was recorded"
_WRITE_SETTINGS = (
    f"page_size = {PAGE}",  # of a new file
    "synchronous = EXTRA",  # deleting the journal is the commit, so wait for that too
    "fullfsync = ON",  # on macOS, fsync stops at the drive's own cache
    "cache_spill = OFF",  # leave the file alone, and readable, until the commit
)
_MOVED = (
    "was moved, renamed or deleted while it was open. Nothing more can be recorded here. "
    "Put the file back, or stop campaign-ledger and start it again with the file's new name."
)


def is_damage(error: BaseException) -> bool:
    """The last two codes mean a table, a column or a text that is not as we wrote it."""
    code = "_".join(error_name(error).split("_")[:2])
    return code in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR", "")


class FileDatastore(SQLiteDatastore):
    """In place of the library's pool, which keeps its connections and turns on WAL mode."""

    def __init__(self, path: Path, name: str, lock_seconds: float, *, read_only: bool) -> None:
        self.originator_id_type = "text"
        self.seen = LastSeen()
        self._path, self._name = path, name
        self._lock_seconds, self._read_only = lock_seconds, read_only
        self._lock = lock_of(path)
        self._recovery = Recovery(path, name)
        self._database: sqlite3.Connection | None = None  # in a transaction
        self._wal = False  # whether that found the file in WAL mode
        self._found: object = None  # and the file's fingerprint when it began

    @property
    def writable(self) -> bool:
        allowed = os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)
        return allowed and not self._read_only

    def run_sql(
        self, work: Callable[[sqlite3.Connection], T], *, write: bool = False, patient: bool = True
    ) -> T:
        """As `run`, for work that needs no recorder."""
        return self.run(lambda: work(self.database), write=write, patient=patient)

    @property
    def database(self) -> sqlite3.Connection:
        """Inside `run`."""
        assert self._database
        return self._database

    def run(self, work: Callable[[], T], *, write: bool = False, patient: bool = True) -> T:
        """Do `work` in a transaction. It starts again if the file changes under it.

        A write to a cache is not `patient`: it is not worth a long wait for another's lock.
        """
        deadline = time.monotonic() + self._lock_seconds / (1 if patient else 10)
        with self._locked():
            if self._database:  # this is part of another's work
                return work()
            while True:
                with suppress(Changed), _unless_busy():
                    return self._attempt(work, write, deadline)
                self._pause(deadline, 0.03)

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        """For the recorders, inside `run`."""
        with closing(self.database.cursor()) as cursor:
            cursor.row_factory = sqlite3.Row
            try:
                yield cast("SQLiteCursor", cursor)
            except sqlite3.IntegrityError as error:
                raise IntegrityError(error) from error

    def close(self) -> None:
        self._recovery.close()
        self._lock = RLock()  # the file is `in_use` for as long as anyone keeps its own

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = self._lock
        if not lock.acquire(timeout=self._lock_seconds):
            raise self._busy()
        try:
            yield
        finally:
            lock.release()

    def _busy(self) -> StorageError:
        return StorageError(
            f"{self._name} is locked by another program. Close that, and try again."
        )

    def _pause(self, deadline: float, longest: float) -> None:
        """SQLite's own pauses grow ever longer, so whoever had waited longest would lose."""
        if time.monotonic() > deadline:
            raise self._busy()
        time.sleep(random.SystemRandom().uniform(0, longest))

    def _attempt(self, work: Callable[[], T], write: bool, deadline: float) -> T:
        try:
            database = self._begin(write)
            try:
                result = work()
            except sqlite3.DatabaseError:
                self._check_unchanged()
                raise
            if write:
                self._commit(database, deadline)
            else:
                self._check_unchanged()
            return result
        finally:
            self._end()

    def _begin(self, write: bool) -> sqlite3.Connection:
        before = fingerprint(self._path)
        try:
            self._database = database = self._connect(write)
            if write:
                for setting in _WRITE_SETTINGS:
                    database.execute(f"PRAGMA {setting}")
                if _in_wal_mode(database):
                    self._leave_wal_mode(database)
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            self._check_same_campaign(database)
        except (sqlite3.DatabaseError, OSError, Corrupt) as error:
            if not self._path.is_file():
                raise Replaced(self._name, _MOVED) from error
            if not isinstance(error, OSError) and is_damage(error):
                if fingerprint(self._path) != before:  # a copy onto it is not finished yet
                    raise Changed from error
                if self.seen.row:
                    raise Replaced(self._name) from error
            raise
        return database

    def _connect(self, write: bool) -> sqlite3.Connection:
        if self.writable:
            return self._recovery.connect_writable()
        if write and self._path.is_file():
            raise StorageError(f"{self._name} {READ_ONLY}.")
        return self._recovery.connect_read_only()

    def _leave_wal_mode(self, database: sqlite3.Connection) -> None:
        """Version 1.0 kept files in WAL mode. One that it still has open has to stay so."""
        self._check_same_campaign(database)
        with _unless_busy():
            database.execute("PRAGMA journal_mode = DELETE").fetchall()

    def _check_same_campaign(self, database: sqlite3.Connection) -> None:
        seen = self.seen.row
        database.execute("PRAGMA schema_version").fetchall()  # the first read takes the lock
        self._wal = _in_wal_mode(database)
        self._found = found = fingerprint(self._path)
        if not found:
            raise Changed
        # SQLite takes a last page that is cut short for one that ends in zeros.
        page = database.execute("PRAGMA page_size").fetchall()[0][0]
        if found[1] % page and not self._wal:
            raise Corrupt(self._name)
        if seen:
            # A blob's handle reads its start without loading the rest.
            with database.blobopen("journal", "state", seen.number, readonly=True) as blob:
                if (len(blob), blob.read(len(seen.start))) != (seen.size, seen.start):
                    raise Replaced(self._name)

    def _check_unchanged(self) -> None:
        """`cp` and `mv` take no lock. In WAL mode, other writers change the file at any time."""
        if not self._wal and fingerprint(self._path) != self._found:
            raise Changed

    def _commit(self, database: sqlite3.Connection, deadline: float) -> None:
        # While this waits for readers to finish, SQLite lets no new ones start.
        while True:
            self._check_unchanged()
            with _unless_busy():
                database.execute("COMMIT")
                break
            self._pause(deadline, 0.002)
        if self._wal:  # so that a plain copy has this entry too
            with suppress(sqlite3.Error):
                database.execute("PRAGMA busy_timeout = 1000").fetchall()
                database.execute("PRAGMA wal_checkpoint(FULL)").fetchall()

    def _end(self) -> None:
        database, self._database = self._database, None
        if database:
            database.close()  # which rolls back


@contextmanager
def _unless_busy() -> Iterator[None]:
    """Give up on the block if someone else holds a lock that it needs."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if not error_name(error).startswith("SQLITE_BUSY"):
            raise


def _in_wal_mode(database: sqlite3.Connection) -> bool:
    return database.execute("PRAGMA journal_mode").fetchall() == [("wal",)]
