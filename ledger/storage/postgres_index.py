"""The index on a PostgreSQL server: a table of pages, and one of `tsvector`s under a GIN index."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

from eventsourcing.postgres import PostgresDatastore
from psycopg.sql import SQL, Identifier

from .index import HEAD, IndexStore, Token, Unusable, Update

PAGES, TOKENS = "campaign_index_pages", "campaign_index_tokens"
_COUNT = -1  # the page that says how many entries have tokens

_TABLES = (
    """CREATE TABLE IF NOT EXISTS {pages}
    (campaign text, part text, page integer, data bytea, PRIMARY KEY (campaign, part, page))""",
    """CREATE TABLE IF NOT EXISTS {tokens}
    (campaign text, part text, entry integer, tokens tsvector,
    PRIMARY KEY (campaign, part, entry))""",
    "CREATE INDEX IF NOT EXISTS campaign_index_search ON {tokens} USING gin (tokens)",
)
_OURS = " WHERE campaign = %(campaign)s AND part = %(part)s"
_FOUND = """
    SELECT count(*) AS tables, count(*) FILTER (WHERE
        has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'INSERT')
        AND has_table_privilege(c.oid, 'DELETE')) AS writable,
        has_schema_privilege((SELECT oid FROM pg_namespace WHERE nspname = %(schema)s), 'CREATE')
        AS may_create, current_setting('transaction_read_only') = 'on' AS read_only
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = %(schema)s AND relname = ANY(%(names)s)
"""


class PostgresIndex(IndexStore):
    def __init__(
        self,
        datastore: PostgresDatastore,
        schema: str,
        campaign: str,
        guarded: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._datastore, self._guarded = datastore, guarded
        self._schema, self._campaign = schema, campaign

    @contextmanager
    def _transaction(self, part: str = "") -> Iterator[Callable[..., list[Any]]]:
        schema = self._datastore.schema
        tables = {"pages": Identifier(schema, PAGES), "tokens": Identifier(schema, TOKENS)}
        with self._guarded(), self._datastore.transaction(commit=True) as cursor:

            def sql(statement: str, **values: object) -> list[Any]:
                values |= {"campaign": self._campaign, "part": part}
                cursor.execute(SQL(statement).format(**tables), values)
                return cursor.fetchall() if cursor.description else []

            yield sql

    def _found(self, sql: Callable[..., list[Any]]) -> Any:
        return sql(_FOUND, schema=self._schema, names=[PAGES, TOKENS])[0]

    @cached_property
    def writable(self) -> bool:  # type: ignore[override]
        with self._transaction() as sql:
            found = self._found(sql)
        allowed = found["writable"] == 2 if found["tables"] == 2 else found["may_create"]
        return bool(allowed) and not found["read_only"]

    def make_tables(self) -> None:
        with self._transaction() as sql:
            if self._found(sql)["tables"] < 2:
                sql("SELECT pg_advisory_xact_lock(hashtext(%(name)s))", name=PAGES)
                for statement in _TABLES:
                    sql(statement)

    def read(self, part: str, pages: Sequence[int]) -> dict[int, bytes]:
        with self._transaction(part) as sql:
            return _read(sql, pages)

    def match(self, part: str, groups: Sequence[Sequence[Token]]) -> list[list[int]]:
        query = "SELECT array_agg(entry) AS found FROM {tokens}" + _OURS
        query += " AND tokens @@ %(any)s::tsquery"
        with self._transaction(part) as sql:
            _check_tokens(sql)
            return [sql(query, any=_any_of(it))[0]["found"] or [] for it in groups]

    def write(self, part: str, head: bytes | None, update: Update) -> None:
        if head is None:
            self.make_tables()
        with self._transaction(part) as sql:
            sql("SELECT pg_advisory_xact_lock(hashtext(%(campaign)s), hashtext(%(part)s))")
            if head is None:
                sql("DELETE FROM {pages}" + _OURS)
                sql("DELETE FROM {tokens}" + _OURS)
            elif _read(sql, [HEAD]) != {HEAD: head}:
                raise Unusable
            elif update.added or update.removed:
                _check_tokens(sql)
            pages = dict(update.pages)
            if update.added or update.removed:
                pages[_COUNT] = _write_tokens(sql, update)
            _write_pages(sql, pages)


def _read(sql: Callable[..., list[Any]], pages: Sequence[int]) -> dict[int, bytes]:
    query = "SELECT page, data FROM {pages}" + _OURS + " AND page = ANY(%(numbers)s)"
    return {it["page"]: it["data"] for it in sql(query, numbers=list(pages)) if it["data"]}


def _write_pages(sql: Callable[..., list[Any]], pages: dict[int, bytes | None]) -> None:
    sql("DELETE FROM {pages}" + _OURS + " AND page = ANY(%(numbers)s)", numbers=list(pages))
    for page, data in pages.items():
        if data is not None:
            row = "(%(campaign)s, %(part)s, %(page)s, %(data)s)"
            sql("INSERT INTO {pages} VALUES " + row, page=page, data=data)


def _write_tokens(sql: Callable[..., list[Any]], update: Update) -> bytes:
    removal = "DELETE FROM {tokens}" + _OURS + " AND entry = ANY(%(entries)s::integer[])"
    # An array becomes a tsvector as it is, where text would be parsed by a language's rules.
    addition = """
        INSERT INTO {tokens}
        SELECT %(campaign)s, %(part)s, entry, array_to_tsvector(string_to_array(text, ' '))
        FROM unnest(%(entries)s::integer[], %(texts)s::text[]) AS new (entry, text)
    """
    sql(removal, entries=list(update.removed))
    sql(addition, entries=list(update.added), texts=list(update.added.values()))
    return _count(sql)


def _any_of(tokens: Sequence[Token]) -> str:
    return " | ".join(f"'{it.text}':*" if it.prefix else f"'{it.text}'" for it in tokens)


def _count(sql: Callable[..., list[Any]]) -> bytes:
    return b"%d" % sql("SELECT count(*) FROM {tokens}" + _OURS)[0]["count"]


def _check_tokens(sql: Callable[..., list[Any]]) -> None:
    if _read(sql, [_COUNT]) != {_COUNT: _count(sql)}:
        raise Unusable
