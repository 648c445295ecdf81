"""The side files that a crash leaves: `-journal`, and the `-wal` of a file in WAL mode.

SQLite applies a side file to whichever file has the matching name. If a backup was put in the
campaign's place since the crash, that would destroy it. So each is first tried on a copy.
"""

import os
import re
import sqlite3
import stat
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from eventsourcing.persistence import StoredEvent

from ...domain.core.errors import StorageError
from .files import (
    MAGIC,
    SIDE_FILES,
    Corrupt,
    beside,
    connect,
    error_name,
    fingerprint,
    sync,
    unlocked,
)
from .pages import header_of
from .row_format import Damaged, Link, link_of

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

_ROWS = "SELECT * FROM journal WHERE originator_version >= ? ORDER BY originator_version"
# SQLite 3.44.0 to 3.45.0 say this of every FTS5 table in a file that is open only for reading.
_NO_FAULT = "ok|unable to validate the inverted index .* readonly database"


class Changed(Exception):
    """The file changed while it was being looked at, so that has to start again."""


class Recovery:
    """Connects to one campaign file. Every method needs that file's `lock_of` to be held."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        self._journal, self._log = beside(path, "-journal"), beside(path, "-wal")
        self._sides = [beside(path, side) for side in SIDE_FILES]
        self._log_checked = self._connected = False
        self._folder: TemporaryDirectory[str] | None = None
        self._copied: object = None  # the fingerprints of the files that are in that folder
        self._rollback_needed: bool | None = None  # by those files

    def connect_writable(self) -> sqlite3.Connection:
        self._check_log()
        for side in self._sides:
            self._allow_writing(side)
        hot = self._journal_is_hot()
        if hot:
            self._empty_journal_unless_needed()
        if (hot or not self._connected) and self._journal.exists():
            self._clear_journal()
        self._connected = True
        self.close()
        return connect(self._path, "mode=rw")

    def connect_read_only(self) -> sqlite3.Connection:
        """Changes no file and leaves none, so whatever needs recovering is read from a copy."""
        self._check_log()
        if self._journal_is_hot():
            source = self._recovered() if self._needs_rollback() else self._path
        elif header_of(self._path).wal and not (
            self._log.exists() and beside(self._path, "-shm").exists()
        ):
            source = self._recovered() if self._log.exists() else self._path
        else:
            return connect(self._path, "mode=ro")
        return connect(source, "mode=ro&immutable=1")

    def salvage_source(self) -> Path:
        """The file that best shows a damaged campaign's rows: itself, or a rolled back copy."""
        if self._journal.exists():
            unreadable = not header_of(self._path).startswith(MAGIC)
            if unreadable or self._one_commit_ahead():
                return self._recovered()
        return self._path

    def close(self) -> None:
        """Delete the copy."""
        if self._folder:
            self._folder.cleanup()
        self._folder = self._copied = self._rollback_needed = None

    def _fingerprints(self) -> object:
        return [fingerprint(each) for each in (self._path, self._journal, self._log)]

    def _recovered(self) -> Path:
        """A private copy of the file, to which SQLite has applied the side files."""
        if self._folder and self._copied == self._fingerprints():
            return Path(self._folder.name, "copy")
        from shutil import copyfile
        from tempfile import TemporaryDirectory

        self.close()
        found, self._folder = self._fingerprints(), TemporaryDirectory(prefix="campaign-")
        copy = Path(self._folder.name, "copy")
        for suffix in ("", "-journal", "-wal"):
            with suppress(FileNotFoundError):
                copyfile(beside(self._path, suffix), beside(copy, suffix))
        if found != self._fingerprints():
            raise Changed
        with suppress(sqlite3.DatabaseError), closing(connect(copy, "mode=rw")) as database:
            database.execute("PRAGMA schema_version").fetchall()
        self._copied = found
        return copy

    def _allow_writing(self, side: Path) -> None:
        """Side files take the mode that the file had, and a read-only one blocks every write."""
        if os.access(side, os.F_OK) and not os.access(side, os.W_OK):
            with suppress(OSError):
                side.chmod(stat.S_IMODE(self._path.stat().st_mode))

    def _journal_is_hot(self) -> bool:
        """Whether SQLite would roll the journal back, as it does when its writer has died."""
        if not self._journal.exists():
            return False
        try:
            with closing(connect(self._path, "mode=ro")) as database:
                database.execute("PRAGMA schema_version").fetchall()
        except sqlite3.OperationalError as error:
            if error_name(error) != "SQLITE_READONLY_ROLLBACK":
                raise
            return True
        return False

    def _empty_journal_unless_needed(self) -> None:
        try:
            # By a handle, since the name may pass to the journal of a writer that is alive.
            with self._journal.open("r+b") as journal:
                if not self._needs_rollback():
                    sync(self._path)
                    if not self._journal_is_hot() or self._copied != self._fingerprints():
                        raise Changed
                    journal.truncate(0)
        except FileNotFoundError:
            raise Changed from None

    def _clear_journal(self) -> None:
        """Taking the write lock rolls back, and shows that no writer is using what is left."""
        with suppress(sqlite3.Error, OSError), closing(connect(self._path, "mode=rw")) as database:
            database.execute("BEGIN IMMEDIATE")
            self._journal.unlink()

    def _needs_rollback(self) -> bool:
        """A whole file needs none: its write was finished or never began, or it is another file."""
        recovered = self._recovered()
        if self._rollback_needed is None:
            if self._is_whole(self._path):
                # Unless power failed, and only a page with a script's first rows was written.
                needed = header_of(self._path) == header_of(recovered) and (
                    self._requests_after(recovered, self._path) == 1
                )
            elif not (needed := self._one_commit_ahead()) and self._copied == self._fingerprints():
                raise Corrupt(self._name)  # and not by the write that this journal is from
            if self._copied != self._fingerprints():
                raise Changed
            self._rollback_needed = needed
        return self._rollback_needed

    def _one_commit_ahead(self) -> bool:
        """Whether the file is at most one commit ahead of what the journal would make it."""
        return header_of(self._path).commits - header_of(self._recovered()).commits in (0, 1)

    def _check_log(self) -> None:
        """A log holds acknowledged entries, so one from another file is left for the user."""
        found = fingerprint(self._log)
        if not (found and found[1]):
            self._log_checked = False
        elif not self._log_checked:
            with suppress(Changed):  # a program is using both files, so they belong together
                recovered = self._recovered()
                foreign = not header_of(self._path).wal or (
                    self._is_whole(self._path)
                    and not (
                        self._is_whole(recovered)
                        and self._requests_after(self._path, recovered) is not None
                    )
                )
                if foreign and self._copied == self._fingerprints():
                    raise StorageError(
                        f"{self._name} has {self._log.name} beside it, which belongs to another "
                        "file that had this name. Both were left untouched. Stop any program "
                        f"that has the campaign open, move {self._log.name} away, and try again. "
                        "If you still have the other file, keep the two together."
                    )
            self._log_checked = True

    def _is_whole(self, path: Path) -> bool:
        """Whether a file is sound without its side files, in its pages and in every row."""
        seal = ""
        with suppress(sqlite3.DatabaseError, Damaged, UnicodeError), unlocked(path) as database:
            report = database.execute("PRAGMA integrity_check").fetchall()
            if not all(re.fullmatch(_NO_FAULT, line) for (line,) in report):
                return False
            with closing(database.execute(_ROWS, [0])) as rows:
                for row in rows:
                    if self._link(row).previous != seal:
                        return False
                    seal = sha256(row[-1]).hexdigest()
            return bool(seal)
        return False

    def _requests_after(self, shorter: Path, longer: Path) -> int | None:
        """How many requests one file has after the other's last row. None if it lacks that row."""
        with suppress(sqlite3.DatabaseError, Damaged, UnicodeError, IndexError):
            with unlocked(shorter) as database:
                last = database.execute(f"{_ROWS} DESC LIMIT 1", [0]).fetchall()[0]
            with unlocked(longer) as database, closing(database.execute(_ROWS, [last[1]])) as rows:
                if next(rows, None) == last:
                    return len({self._link(row).request for row in rows})
        return None

    def _link(self, row: tuple[str, int, str, bytes]) -> Link:
        return link_of(self._name, StoredEvent(*row))
