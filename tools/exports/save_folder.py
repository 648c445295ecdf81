"""Keeping a folder of notes in step with an export, among notes that are the user's own.

A list in the folder holds the hash of each note as we wrote it. Only a note that still has that
hash is ever replaced or removed.
"""

import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import msgspec

from ...domain.core.errors import BadInput
from .save_file import draft_in, place, save, writing

LIST = ".campaign-ledger.json"


class _Written(msgspec.Struct, omit_defaults=True):
    title: str
    notes: dict[str, str] = {}
    coming: dict[str, str] = {}  # of an export that began to put its notes in place


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def _written_in(folder: Path, title: str) -> _Written:
    try:
        found = msgspec.json.decode((folder / LIST).read_bytes(), type=_Written)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return _Written(title)
    came = {name: it for name, it in found.coming.items() if _inside(name)}
    came = {name: it for name, it in came.items() if _holds(folder / name, it)}
    return _Written(found.title, found.notes | came)


def _inside(name: str) -> bool:
    """Whether a name from the list is one that we could have written."""
    path = Path(name)
    return path.suffix == ".md" and not path.anchor and ".." not in path.parts


def _holds(path: Path, *hashes: str | None) -> bool:
    return not path.is_symlink() and path.is_file() and _hash(path.read_bytes()) in hashes


def save_folder(
    path: Path, notes: Iterable[tuple[str, bytes]], title: str, source: Path | None = None
) -> list[str]:
    """Write the notes, and give the names of those left alone as the user's."""
    with writing(path):
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file. Give the name of a folder, or of a .zip.")
        folder = place(path, source)
        old = _written_in(folder, title)
        if old.title != title:
            raise BadInput(f"{path} holds the notes of {old.title}. Choose another folder.")
        draft = draft_in(folder if folder.exists() else folder.parent)
        try:
            new = _Written(title)
            for name, text in notes:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(text)
                new.notes[name] = _hash(text)
            if folder.exists():
                return _merge(draft, folder, old, new)
            (draft / LIST).write_bytes(msgspec.json.encode(new))
            draft.rename(folder)
            return []
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _merge(draft: Path, folder: Path, old: _Written, new: _Written) -> list[str]:
    for parent in {(folder / name).parent for name in new.notes}:
        parent.mkdir(exist_ok=True)
    # If this is cut short, the next export must still know which notes are ours.
    save(folder / LIST, [msgspec.json.encode(_Written(old.title, old.notes, new.notes))])
    kept: dict[str, str] = {}
    # Stale notes go first: where case does not count, one may be in a new note's place.
    for name, known in old.notes.items():
        if name not in new.notes and _inside(name) and (folder / name).exists():
            if _holds(folder / name, known):
                (folder / name).unlink()
            else:
                kept[name] = known
    for name, fresh in new.notes.items():
        target = folder / name
        if not (target.exists() or target.is_symlink()):
            (draft / name).replace(target)
        elif not _holds(target, fresh, old.notes.get(name)):
            kept[name] = old.notes.get(name, "")
        elif not _holds(target, fresh):
            (draft / name).replace(target)
    save(folder / LIST, [msgspec.json.encode(_Written(new.title, new.notes | kept))])
    return list(kept)
