"""A header line, then the journal's rows exactly as stored; for players, their entries as told."""

from collections.abc import Iterator

import msgspec

from ...ledger.history.raw_journal import RawJournal
from ...ledger.queries.reader import GmReader, Reader
from ...ledger.storage.row_format import FORMAT
from ...projections.narration import narrate
from .source import SECRETS, ExportSource, Filters, refuse_filters

JOURNAL_START = b'{"campaign-ledger":"journal"'
NO_BACKUP = "This is the players' view. It is no backup, and cannot be imported."


def _line(data: object) -> bytes:
    return msgspec.json.encode(data) + b"\n"


def whole_journal(reader: GmReader | RawJournal, filters: Filters) -> Iterator[bytes]:
    refuse_filters(filters, "jsonl is the whole journal")
    header = {"campaign-ledger": "journal", "format": FORMAT, "rows": reader.rows}
    yield _line(header | {"seal": reader.seal, "title": reader.title, "warning": SECRETS})
    yield from (row + b"\n" for row in reader.stored_rows())


def _players_view(source: ExportSource) -> Iterator[bytes]:
    yield _line(
        {
            "campaign-ledger": "players-view",
            "format": 1,
            "entries": source.timeline.count,
            "seal": source.reader.seal,
            "title": source.title,
            "warning": NO_BACKUP,
        }
    )
    yield from (_line(narrate(step)) for step in source.timeline.steps())


def write(reader: Reader, filters: Filters) -> Iterator[bytes]:
    if not isinstance(reader, GmReader):
        return _players_view(ExportSource(reader, filters))
    return whole_journal(reader, filters)
