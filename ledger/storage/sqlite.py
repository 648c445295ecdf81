"""A campaign in one SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from ...domain.core.errors import BadInput, StorageError
from ..rows import WAY_OUT
from .pages import PAGE, rows_in, with_log
from .store import NoCampaign, Store

MAGIC = b"SQLite format 3\0"  # the start of every database
APPLICATION_ID = int.from_bytes(b"CLgr")
LOCK_SECONDS = 10
_LONGEST_PATH = 490  # SQLite stops at 512 bytes, for side files too
_WRITABLE = "mode=rw"
SIDE_FILES = ("-wal", "-shm", "-journal")

_LAST_KEY = "SELECT originator_id, originator_version FROM journal ORDER BY 2 DESC LIMIT 1"

_DAMAGED = "is damaged or cut short"
_FOREIGN = "is not a campaign file, or its start is damaged"
_CAUSES = {
    "SQLITE_BUSY": "is locked by another program. Close that, and try again",
    "SQLITE_FULL": "cannot grow: the disk is full. Nothing was recorded",
    "SQLITE_READONLY": "is read-only, or its folder is, so nothing was recorded",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may read it and write in its folder",
    "SQLITE_IOERR": "could not be read or written: the disk is full or failing",
}


class Corrupt(StorageError):
    """A file that SQLite cannot read as a campaign."""

    def __init__(self, name: str, problem: str = _DAMAGED) -> None:
        super().__init__(f"{name} {problem}. It was left untouched. {WAY_OUT}")


@contextmanager
def _guarded(name: str) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise
    except (PersistenceError, sqlite3.Error) as error:
        code = getattr(error.__cause__ or error, "sqlite_errorname", "")
        code = "_".join(code.split("_")[:2])
        if code == "SQLITE_NOTADB":
            raise Corrupt(name, _FOREIGN) from error
        # The last two are a table, a column or a text that is not as we wrote it.
        if code in ("SQLITE_CORRUPT", "SQLITE_ERROR", ""):
            raise Corrupt(name) from error
        raise StorageError(f"{name} {_CAUSES.get(code, f'cannot be used: {error}')}.") from error
    except (UnicodeDecodeError, IndexError) as error:  # a damaged name in the file's schema
        raise Corrupt(name) from error
    except OSError as error:
        raise StorageError(f"{name} cannot be used: {error.strerror or error}.") from error


def _uri(path: Path, options: str) -> str:
    # SQLite takes no host, so a Windows share goes into the path.
    uri = path.as_uri()
    return f"{uri if uri.startswith('file:///') else 'file://' + uri[5:]}?{options}"


def _read_only(path: Path) -> str:
    # Without `immutable`, SQLite would make side files that it cannot take away again.
    return "mode=ro" + "&immutable=1" * (not _beside(path, "-wal").exists())


def _beside(path: Path, suffix: str) -> Path:
    return Path(f"{path}{suffix}")


class _Journal(SQLiteAggregateRecorder):
    def construct_create_table_statements(self) -> list[str]:
        # The library's own table keeps early rows in late pages too, so that a file that was cut
        # short would lose its first sessions. Keyed by the row's number, it loses only its end.
        return [
            "CREATE TABLE journal (originator_id TEXT, originator_version INTEGER PRIMARY KEY, "
            "topic TEXT, state BLOB)"
        ]

    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        """A damaged key ends a search early and silently, so look where the table really ends."""
        if bounds.get("desc") or bounds.get("lte") is not None:
            return super().select_events(originator_id, **bounds)
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(_LAST_KEY)
            stream, last = cursor.fetchone() or (originator_id, 0)
        if stream != originator_id:
            raise sqlite3.DatabaseError("The last row's key is damaged.")
        after = bounds.get("gt") or 0
        if last == after:
            return []
        found = super().select_events(originator_id, **bounds)
        reached = found[-1].originator_version if found else after
        if reached < last and len(found) != bounds.get("limit"):
            raise sqlite3.DatabaseError("A row's key is damaged.")
        return found


class SqliteStore(Store):
    path: Path

    def __init__(self, path: Path, options: str, name: str) -> None:
        self.path = path
        self.name = name
        self._options = options
        self.datastore = SQLiteDatastore(
            _uri(path, options),
            lock_timeout=LOCK_SECONDS,
            pool_size=1,  # so that a pragma holds for all that follows
            max_overflow=0,
            pool_timeout=6 * LOCK_SECONDS,
            originator_id_type="text",
        )
        self.journal: SQLiteAggregateRecorder = _Journal(self.datastore, "journal")
        self.checkpoints: SQLiteAggregateRecorder = SQLiteAggregateRecorder(
            self.datastore, "checkpoints"
        )
        self._opened = path.stat()
        # The pool would leak its connection, and so the side files, if its own pragma failed.
        self.datastore.pool.is_journal_mode_wal = True
        try:
            if options == _WRITABLE:
                self._pragma(f"page_size = {PAGE}")  # of a new file
                self._pragma("journal_mode = WAL")
                self._pragma("synchronous = FULL")  # some builds do not wait for the disk
        except BaseException:
            self.datastore.close()
            raise

    def _pragma(self, text: str) -> None:
        with self.datastore.get_connection(commit=False) as link, link.cursor() as cursor:
            cursor.execute(f"PRAGMA {text}").fetchall()

    @classmethod
    def open(cls, path: Path) -> "SqliteStore":
        name = str(path)
        with _guarded(name):
            path = _found(path)
            # SQLite takes a last page that is cut short for one that ends in zeros.
            if path.stat().st_size % PAGE and not _beside(path, "-wal").exists():
                raise Corrupt(name)
            if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
                return cls(path, _read_only(path), name)
            # Side files take the mode that the file had, and a read-only one blocks every write.
            for side in (_beside(path, "-wal"), _beside(path, "-shm")):
                with suppress(OSError):
                    if not os.access(side, os.W_OK):
                        side.chmod(stat.S_IMODE(path.stat().st_mode))
            return cls(path, _WRITABLE, name)

    @classmethod
    def create(cls, path: Path, rows: Iterable[bytes], like: Path | None = None) -> None:
        """The file appears whole or not at all, and is no easier to read than `like`."""
        name = str(path)
        with _guarded(name):
            path = _resolved(path)
            if not path.parent.is_dir():
                raise StorageError(f"{name} cannot be made: its folder does not exist.")
            if path.name.lower().endswith(SIDE_FILES):
                raise BadInput(f"{name} is named like a file that SQLite deletes. Choose another.")
            for taken in (path, _beside(path, "-wal")):
                if taken.exists():
                    raise _taken(taken)
            draft = path.with_name(f".{os.urandom(6).hex()}.draft")
            try:
                draft.touch(stat.S_IMODE(like.stat().st_mode) | 0o600 if like else 0o644)
                with closing(cls(draft, _WRITABLE, name)) as store:
                    store._pragma(f"application_id = {APPLICATION_ID}")
                    store.journal.create_table()
                    store.checkpoints.create_table()
                    store.fill(rows)
                    # Closing would do this too, but would not say if the disk is full.
                    store._pragma("wal_checkpoint(TRUNCATE)")
                _publish(draft, path)
            finally:
                for leftover in ("", *SIDE_FILES):
                    with suppress(OSError):
                        _beside(draft, leftover).unlink()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        self.check_open()
        with _guarded(self.name):
            yield

    def still_holds(self, row: int, seal: str) -> bool:
        return self._in_place()  # SQLite would go on writing to a file that has lost its name

    def _in_place(self) -> bool:
        with suppress(FileNotFoundError):
            return os.path.samestat(self._opened, self.path.stat())
        return False

    def check_whole(self) -> None:
        with self.guarded(), self.datastore.transaction(commit=False) as cursor:
            cursor.execute("PRAGMA quick_check(journal)")
            if cursor.fetchall()[0][0] != "ok":
                raise Corrupt(self.name)

    def drop_checkpoints(self, keep: str = "") -> None:
        with self.guarded(), self.datastore.transaction(commit=True) as cursor:
            cursor.execute("DELETE FROM checkpoints WHERE originator_id <> ?", [keep])

    def close(self) -> None:
        """Leave every entry in the file itself and, unless another program has it open, no more."""
        if self.closed:
            return
        super().close()
        writable = self._options == _WRITABLE
        with suppress(PersistenceError, sqlite3.Error):  # the entries are safe in the -wal file
            if writable:
                self._pragma("wal_checkpoint(PASSIVE)")
        self.datastore.close()
        # Of two programs that close at the same moment, each leaves the side files to the other.
        for _ in range(3):
            with suppress(OSError, sqlite3.Error):
                if not (writable and _beside(self.path, "-wal").exists() and self._in_place()):
                    return
                time.sleep(os.urandom(1)[0] / 100_000)
                uri = _uri(self.path, self._options)
                with closing(sqlite3.connect(uri, uri=True, timeout=0)) as database:
                    database.execute("PRAGMA schema_version")


def rows_left(path: Path) -> Iterator[StoredEvent]:
    """Whatever looks like a row in a damaged file, which this process must not have open."""
    with _guarded(str(path)):
        path = _resolved(path)
        file, log = path.read_bytes(), _beside(path, "-wal")
        return rows_in(with_log(file, log.read_bytes()) if log.exists() else file)


def _resolved(path: Path) -> Path:
    try:
        full = path.expanduser().resolve()
    except (ValueError, RuntimeError):  # a null character, a loop of links, or ~nobody-we-know
        raise BadInput(f"{path} cannot be the name of a file.") from None
    if len(os.fsencode(full)) > _LONGEST_PATH:
        raise BadInput(f"That path is too long: {_LONGEST_PATH} bytes at most, with its folders.")
    return full


def _found(given: Path) -> Path:
    """The full path of a campaign file, which is looked at without being written to.

    eventsourcing puts any database that it opens into WAL mode. SQLite does the looking, since
    closing a handle of our own would drop this process's file locks.
    """
    path = _resolved(given)
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        error = StorageError if path.exists() else NoCampaign
        raise error(f"{given} {problem}. To start a campaign: campaign init FILE")
    with closing(sqlite3.connect(_uri(path, "mode=ro&immutable=1"), uri=True)) as database:
        # This makes it accept a file that is shorter than its header says, as one is mid-write.
        database.execute("PRAGMA writable_schema = ON")
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise Corrupt(str(given), _FOREIGN)
    return path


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
    with suppress(OSError):  # Windows cannot open a folder, and does not need this
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
