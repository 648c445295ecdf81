"""Our own journal: a header line, then the stored bytes of each row."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.entries import Entry
from ...ledger import Ledger
from ...ledger.journal import Journal
from ...ledger.rows import FORMAT, UPGRADE
from ...ledger.storage import MemoryStore
from ...ledger.text_files import read_lines
from ...ledger.verifying import verify

_AGAIN = "Nothing was imported. Use another copy, or export it again."


class _Header(msgspec.Struct):
    kind: str = msgspec.field(name="campaign-ledger")
    format: int = 0
    rows: int = 0
    seal: str = ""


class Backup(NamedTuple):
    rows: list[bytes]
    seal: str
    entries: int  # on every branch, undone or not

    def is_in(self, ledger: Ledger) -> bool:
        """A row's hash covers every row before it, so the last one answers for all."""
        count = len(self.rows)
        with ledger.reading() as reader:
            found = reader.history.journal.rows(count - 1, count)
            return [row.hash for row in found] == [self.seal]


def read(path: Path) -> Backup:
    """The rows, once their count, their chain and the seal are found as the header says."""
    lines = ((n, text.strip().encode()) for n, text in enumerate(read_lines(path), 1))
    numbered = [(number, data) for number, data in lines if data]
    header = _header(path, numbered.pop(0)[1] if numbered else b"")
    rows = [data for _, data in numbered]
    if len(rows) != header.rows:
        raise BadInput(
            f"{path} has {counted(len(rows), 'row')}, and its header says {header.rows}: it was "
            f"{'cut short' if len(rows) < header.rows else 'added to'}. {_AGAIN}"
        )
    store = MemoryStore()
    store.name = str(path)
    store.fill(rows)
    verdict = verify(store)
    if verdict.bad_row:
        raise BadInput(f"{path}:{numbered[verdict.bad_row - 1][0]}: {verdict.problems[0]} {_AGAIN}")
    if verdict.seal != header.seal:
        raise BadInput(f"{path}: its rows do not have the seal that its header gives. {_AGAIN}")
    return Backup(rows, verdict.seal, _entries(store))


def _entries(store: MemoryStore) -> int:
    parts = (part for row in Journal(store).rows() for part in row.operation.entries)
    return len({part.number for part in parts if isinstance(part, Entry)})


def _header(path: Path, data: bytes) -> _Header:
    try:
        header = msgspec.json.decode(data, type=_Header)
    except (msgspec.DecodeError, RecursionError):
        header = _Header("")
    if header.kind == "players-view":
        raise BadInput(
            f"{path} is the players' view, which is no backup: it lacks the secrets, the other "
            "branches and the chain. Import the GM's own: campaign export jsonl"
        )
    if header.format > FORMAT:
        raise BadInput(f"{path} {UPGRADE} (it is in format {header.format}).")
    if header.kind != "journal" or header.format < 1 or header.rows < 1:
        raise BadInput(
            f"{path} does not start with the header line that `campaign export jsonl` writes."
        )
    return header
