"""A campaign in one SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from eventsourcing.persistence import IntegrityError, PersistenceError
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from ...domain.core.errors import BadInput, StorageError
from .store import Store

APPLICATION_ID = int.from_bytes(b"CLgr")
LOCK_SECONDS = 10

_CAUSES = {
    "SQLITE_BUSY": "is locked by another program. Close that, and try again",
    "SQLITE_FULL": "cannot grow: the disk is full. Nothing was recorded",
    "SQLITE_READONLY": "is read-only, so nothing was recorded",
    "SQLITE_NOTADB": "is not a campaign file. It was left untouched",
    "SQLITE_CORRUPT": "is damaged or cut short. It was left untouched",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may read it and write in its folder",
    "SQLITE_IOERR": "could not be read or written: the disk is full or failing",
}


@contextmanager
def _guarded(name: str) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise
    except (PersistenceError, sqlite3.Error) as error:
        code = getattr(error.__cause__ or error, "sqlite_errorname", "")
        cause = _CAUSES.get("_".join(code.split("_")[:2]), f"cannot be used: {error}")
        raise StorageError(f"{name} {cause}.") from error
    except OSError as error:
        raise StorageError(f"{name} cannot be used: {error.strerror or error}.") from error


class SqliteStore(Store):
    def __init__(self, path: Path, mode: str, name: str) -> None:
        self.path = path
        self.name = name
        self.datastore = SQLiteDatastore(
            f"{path.as_uri()}?{mode}", lock_timeout=LOCK_SECONDS, originator_id_type="text"
        )
        self.journal: SQLiteAggregateRecorder = SQLiteAggregateRecorder(self.datastore, "journal")
        self.checkpoints: SQLiteAggregateRecorder = SQLiteAggregateRecorder(
            self.datastore, "checkpoints"
        )

    @classmethod
    def open(cls, path: Path) -> "SqliteStore":
        name = str(path)
        with _guarded(name):
            if not path.is_file():
                problem = "is a folder" if path.is_dir() else "does not exist"
                raise StorageError(f"{name} {problem}. To start a campaign: campaign init FILE")
            path = path.resolve()
            _check_ours(path, name)
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            return cls(path, "mode=rw", name)
        # Otherwise SQLite would leave read-only side files behind, which block later writes.
        return cls(path, "mode=ro" + "&immutable=1" * (not Path(f"{path}-wal").exists()), name)

    @classmethod
    def create(cls, path: Path, rows: Iterable[bytes]) -> None:
        name = str(path)
        with _guarded(name):
            path = path.resolve()
            if not path.parent.is_dir():
                raise StorageError(f"{name} cannot be made: its folder does not exist.")
            for taken in (path, Path(f"{path}-wal")):
                if taken.exists():
                    raise BadInput(f"{taken.name} already exists. Choose another name.")
            draft = path.with_name(f".{os.urandom(6).hex()}.draft")
            try:
                with closing(cls(draft, "mode=rwc", name)) as store:
                    with store.datastore.transaction(commit=True) as cursor:
                        cursor.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    store.journal.create_table()
                    store.checkpoints.create_table()
                    store.fill(rows)
                path.touch(exist_ok=False)  # claims the name, since replacing would overwrite
                draft.replace(path)
            finally:
                for leftover in ("", "-wal", "-shm", "-journal"):
                    Path(f"{draft}{leftover}").unlink(missing_ok=True)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        self.check_open()
        with _guarded(self.name):
            yield

    def drop_checkpoints(self, keep: str = "") -> None:
        with self.guarded(), self.datastore.transaction(commit=True) as cursor:
            cursor.execute("DELETE FROM checkpoints WHERE originator_id <> ?", [keep])

    def close(self) -> None:
        super().close()
        self.datastore.close()


def _check_ours(path: Path, name: str) -> None:
    """Look without writing, since eventsourcing puts any database that it opens into WAL mode.

    SQLite does the looking: closing a handle of our own would drop this process's file locks.
    """
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        # This makes it accept a file that is shorter than its header says, as one is mid-write.
        database.execute("PRAGMA writable_schema = ON")
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            kind = "another program's database" if path.stat().st_size else "empty"
            raise StorageError(
                f"{name} is not a campaign file: it is {kind}. It was left untouched."
            )
