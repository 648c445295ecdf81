"""Campaign files on disk: their names, their side files, and who in this process is using one."""

import os
import sqlite3
import sys
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock, RLock
from weakref import WeakValueDictionary

from ...domain.core.errors import BadInput, StorageError
from .row_format import WAY_OUT

MAGIC = b"SQLite format 3\0"  # the start of every database
SIDE_FILES = ("-wal", "-shm", "-journal")
_LONGEST_PATH = 490  # SQLite stops at 512 bytes, for side files too

_locks = WeakValueDictionary[Path, RLock]()
_locks_lock = Lock()


class Corrupt(StorageError):
    """A file that SQLite cannot read as a campaign."""

    def __init__(self, name: str, problem: str = "is damaged or cut short") -> None:
        super().__init__(f"{name} {problem}. It was left untouched. {WAY_OUT}")


def campaign_files() -> list[Path]:
    """The campaigns in the current folder. In `._x`, macOS keeps notes about the file `x`."""
    found = Path().glob("*.campaign")
    return sorted(path for path in found if path.is_file() and not path.name.startswith("._"))


def resolved(path: Path) -> Path:
    try:
        full = path.expanduser().resolve()
    except (ValueError, RuntimeError):  # a null character, a loop of links, or ~nobody-we-know
        raise BadInput(f"{path} cannot be the name of a file.") from None
    if len(os.fsencode(full)) > _LONGEST_PATH:
        raise BadInput(f"That path is too long: {_LONGEST_PATH} bytes at most, with its folders.")
    return full


def beside(path: Path, suffix: str) -> Path:
    return Path(f"{path}{suffix}")


def fingerprint(path: Path) -> tuple[int, int, int] | None:
    """Changes when a file is written to or replaced. None if there is no such file."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def connect(path: Path, options: str) -> sqlite3.Connection:
    """A connection that never waits for a lock, and never starts a transaction unasked."""
    if sqlite3.sqlite_version_info < (3, 12):  # the first with `synchronous = EXTRA`
        raise StorageError(
            "A campaign file needs SQLite 3.12 or later, and this Python has "
            f"{sqlite3.sqlite_version}. Install a Python with a newer one."
        )
    return sqlite3.connect(f"{_uri(path)}?{options}", uri=True, timeout=0, isolation_level=None)


@lru_cache  # each transaction asks
def _uri(path: Path) -> str:
    uri = path.as_uri()
    # SQLite takes no host, so a Windows share goes in the path.
    return uri if uri.startswith("file:///") else "file://" + uri.removeprefix("file:")


def unlocked(path: Path) -> closing[sqlite3.Connection]:
    """The file exactly as it lies: SQLite takes no lock, and ignores the side files."""
    return closing(connect(path, "mode=ro&immutable=1"))


def error_name(error: BaseException) -> str:
    """Such as `SQLITE_READONLY_ROLLBACK`."""
    return getattr(error, "sqlite_errorname", "")


def lock_of(path: Path) -> RLock:
    """Hold this to have a campaign file open, through SQLite or in any other way.

    On POSIX, closing any handle on a file drops every lock that the process has on it. Another
    program could then write in the middle of another thread's transaction.
    """
    with _locks_lock:
        return _locks.setdefault(path, RLock())


def in_use(path: Path) -> bool:
    """Whether this process has a campaign open in this file, or in one whose side file this is."""
    with _locks_lock:
        campaigns = list(_locks)
    real = Path(os.path.realpath(path))
    for campaign in campaigns:
        with suppress(OSError):
            if real in (beside(campaign, side) for side in SIDE_FILES) or path.samefile(campaign):
                return True
    return False


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    with suppress(OSError):  # Windows cannot open a folder, and does not need to
        handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(handle)
            if sys.platform == "darwin":  # where fsync stops at the drive's own cache
                import fcntl

                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
        finally:
            os.close(handle)
