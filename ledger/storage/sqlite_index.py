"""The index in a campaign file: one table of pages, and an FTS5 table for each part with tokens."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar
from zlib import crc32

import msgspec

from .connections import FileDatastore
from .files import error_name
from .index import HEAD, IndexStore, Token, Unusable, Update

T = TypeVar("T")

_CHECKSUM = -1  # the page that holds the checksum of a part's tokens
_PAGES = """
    CREATE TABLE IF NOT EXISTS index_pages
    (part TEXT, page INTEGER, data BLOB, PRIMARY KEY (part, page))
"""
# It keeps no text, positions or sizes: only which entries have which token.
_TOKENS = """
    CREATE VIRTUAL TABLE {} USING fts5
    (tokens, content='', detail=none, columnsize=0, tokenize=ascii)
"""
_SOME_PAGES = """
    SELECT page, data FROM index_pages
    WHERE part = ? AND page IN (SELECT value FROM json_each(?)) AND typeof(data) = 'blob'
"""


class SqliteIndex(IndexStore):
    """A part's name is ours, and never a user's text, so it may stand in a table's name."""

    def __init__(
        self, datastore: FileDatastore, guarded: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._datastore, self._guarded = datastore, guarded
        self._broken = False

    @property
    def writable(self) -> bool:  # type: ignore[override]
        return self._datastore.writable and not self._broken

    def _run(self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        with self._guarded():
            try:
                return self._datastore.run_sql(work, write=write, patient=not write)
            except sqlite3.DatabaseError as error:
                # Among damaged pages, a write could land on the journal's.
                self._broken |= error_name(error) == "SQLITE_CORRUPT"
                raise

    def read(self, part: str, pages: Sequence[int]) -> dict[int, bytes]:
        return self._run(lambda database: _read(database, part, pages))

    def match(self, part: str, groups: Sequence[Sequence[Token]]) -> list[list[int]]:
        table = _table(part)
        query = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ?"

        def work(database: sqlite3.Connection) -> list[Any]:
            _check_tokens(database, part)
            return [database.execute(query, [_any_of(it)]).fetchall()[0][0] for it in groups]

        return list(map(msgspec.json.decode, self._run(work)))

    def write(self, part: str, head: bytes | None, update: Update) -> None:
        def work(database: sqlite3.Connection) -> None:
            if head is None:
                database.execute(_PAGES)
                database.execute("DELETE FROM index_pages WHERE part = ?", [part])
                if update.added:
                    database.execute(f"DROP TABLE IF EXISTS {_table(part)}")
                    database.execute(_TOKENS.format(_table(part)))
            elif _read(database, part, [HEAD]) != {HEAD: head}:
                raise Unusable
            elif update.added or update.removed:
                _check_tokens(database, part)
            pages = dict(update.pages)
            if update.added or update.removed:
                pages[_CHECKSUM] = _write_tokens(database, part, update)
            for page, data in pages.items():
                database.execute(
                    "DELETE FROM index_pages WHERE part = ? AND page = ?", [part, page]
                )
                if data is not None:
                    database.execute("INSERT INTO index_pages VALUES (?, ?, ?)", [part, page, data])

        self._run(work, write=True)


def _table(part: str) -> str:
    return f"index_{part}"


def _read(database: sqlite3.Connection, part: str, pages: Sequence[int]) -> dict[int, bytes]:
    return dict(database.execute(_SOME_PAGES, [part, msgspec.json.encode(pages).decode()]))


def _any_of(tokens: Sequence[Token]) -> str:
    return " OR ".join(f'"{it.text}"*' if it.prefix else f'"{it.text}"' for it in tokens)


def _write_tokens(database: sqlite3.Connection, part: str, update: Update) -> bytes:
    table = _table(part)
    removal = f"INSERT INTO {table} ({table}, rowid, tokens) VALUES ('delete', ?, ?)"
    addition = f"INSERT INTO {table} (rowid, tokens) VALUES (?, ?)"
    database.executemany(removal, update.removed.items())
    database.executemany(addition, update.added.items())
    database.execute("SAVEPOINT flushed")  # which makes FTS5 write what it holds in memory
    return _checksum(database, part)


def _checksum(database: sqlite3.Connection, part: str) -> bytes:
    """FTS5 has none of its own, and with a damaged list it would miss entries without a word."""
    found = 0
    for shadow in ("data", "idx"):
        rows = database.execute(f"SELECT * FROM {_table(part)}_{shadow}")
        found = crc32(msgspec.msgpack.encode(rows.fetchall()), found)
    return found.to_bytes(4)


def _check_tokens(database: sqlite3.Connection, part: str) -> None:
    if _read(database, part, [_CHECKSUM]) != {_CHECKSUM: _checksum(database, part)}:
        raise Unusable
