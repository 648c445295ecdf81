"""Our own journal: a header line, then the stored bytes of each row."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.entries import Entry
from ...domain.registry import Registry
from ...ledger import Ledger
from ...ledger.files.text import open_text, opening
from ...ledger.journal.journal import Journal
from ...ledger.maintenance.verify import TOO_NEW, verify
from ...ledger.storage import MemoryStore
from ...ledger.storage.row_format import FORMAT, UPGRADE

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
    notes: tuple[str, ...]

    def is_in(self, ledger: Ledger) -> bool:
        """A row's hash covers every row before it, so the last one answers for all."""
        return ledger.seal_at(len(self.rows)) == self.seal


def read(path: Path, encoding: str, games: Registry) -> Backup:
    """The rows, once their count, their chain and the seal are found as the header says."""
    header = _header(path, opening(path, encoding).lstrip().partition("\n")[0].encode())
    if (count := _count_lines(path, encoding, header.rows + 1) - 1) != header.rows:
        found = counted(count, "row") if count < header.rows else "more rows"
        raise BadInput(
            f"{path} has {found}, and its header says {header.rows}: it was "
            f"{'cut short' if count < header.rows else 'added to'}. {_AGAIN}"
        )
    with open_text(path, encoding) as file:
        numbered = [(n, data.encode()) for n, text in enumerate(file, 1) if (data := text.strip())]
    del numbered[0]
    rows = [data for _, data in numbered]
    store = MemoryStore()
    store.name = str(path)
    store.fill(rows)
    try:
        verdict = verify(store, games=games)
    except RecursionError:
        raise BadInput(f"{path} has a row that is nested too deeply. {_AGAIN}") from None
    if verdict.bad_row:
        raise BadInput(f"{path}:{numbered[verdict.bad_row - 1][0]}: {verdict.problems[0]} {_AGAIN}")
    if verdict.seal != header.seal:
        raise BadInput(f"{path}: its rows do not have the seal that its header gives. {_AGAIN}")
    return Backup(rows, verdict.seal, _entries(store), (TOO_NEW,) if verdict.too_new else ())


def _count_lines(path: Path, encoding: str, expected: int) -> int:
    """Count the lines that are not blank, up to one more than expected, keeping none in memory."""
    count, length, blank = 0, 0, True
    with open_text(path, encoding) as file:
        while count <= expected and (piece := file.readline(1_000_000)):
            if (length := length + len(piece)) > limits.BACKUP_LINE:
                most = f"{limits.BACKUP_LINE:,} characters at most"
                raise BadInput(f"{path} has a line that is too long: {most}. {_AGAIN}")
            if blank and not piece.isspace():
                count, blank = count + 1, False
            if piece.endswith("\n"):
                length, blank = 0, True
    return count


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
