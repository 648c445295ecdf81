"""Putting an export on disk: whole or not at all, and never over a campaign."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...domain.core.errors import BadInput, StorageError
from ...ledger.storage.sqlite import MAGIC, SIDE_FILES
from .jsonl import JOURNAL_START


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's errors into ours."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"{path} could not be written: {error.strerror or error}.") from error


def draft_in(folder: Path) -> Path:
    return folder / f".{os.urandom(6).hex()}.draft"


def _is_campaign(path: Path, source: Path | None) -> bool:
    if path.suffix.lower() == ".campaign":
        return True
    if not path.is_file():
        return False
    # The open campaign is not read: closing a handle on it would drop this process's locks.
    if source and source.is_file() and path.samefile(source):
        return True
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def place(path: Path, source: Path | None) -> Path:
    """Where a path really leads, if an export may go there. `source` is the open campaign."""
    real = Path(os.path.realpath(path))
    for each in (path, real):
        owner = each.parent / re.sub(f"(?i)({'|'.join(SIDE_FILES)})$", "", each.name)
        if _is_campaign(owner, source) or _is_campaign(each, source):
            raise BadInput(
                f"{path} is a campaign or a database, or is named like part of one. "
                "An export never overwrites those: choose another name."
            )
    if not real.parent.is_dir():
        raise StorageError(f"{path} cannot be made: its folder does not exist.")
    return real


def _spare_backup(path: Path, real: Path, start: bytes) -> None:
    """A whole journal may be the last copy of a campaign, so only another one replaces it."""
    if real.is_file() and not start.startswith(JOURNAL_START):
        with real.open("rb") as file:
            if file.read(len(JOURNAL_START)) == JOURNAL_START:
                raise BadInput(
                    f"{path} is a full backup of a campaign, and this export is none. "
                    "Choose another name."
                )


def save(path: Path, pieces: Iterable[bytes], source: Path | None = None) -> None:
    """Write a file, replacing an older one only once the new one is whole."""
    with writing(path):
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():  # a pipe or a device, which cannot be replaced
            with path.open("wb") as stream:
                stream.writelines(pieces)
            return
        real = place(path, source)
        if real.exists() and not os.access(real, os.W_OK):
            raise StorageError(f"{path} is read-only. It was left untouched.")
        pieces = iter(pieces)
        start = next(pieces, b"")
        _spare_backup(path, real, start)
        draft = draft_in(real.parent)
        try:
            with draft.open("xb") as file:
                with suppress(OSError):
                    shutil.copymode(real, draft)  # a file kept private stays so
                file.write(start)
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
