"""Campaigns on a PostgreSQL server: two tables for all of them, and a stream for each."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from threading import RLock
from typing import Any, Self, cast

import psycopg
from eventsourcing.persistence import (
    IntegrityError,
    InterfaceError,
    OperationalError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import DuplicateObject
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier
from psycopg.types.composite import CompositeInfo, register_composite

from ...domain.core.errors import BadInput, StorageError
from ...domain.core.names import listed
from .addresses import Address, malformed
from .postgres_index import PostgresIndex
from .store import LastSeen, NoCampaign, Replaced, Store

JOURNAL, CHECKPOINTS = "campaign_journal", "campaign_checkpoints"
RESTART_SECONDS = 15  # that a server may stay away before a request fails
# libpq leaves these to the system, which may wait hours on a connection that has fallen silent.
# The first three cover the wait for an answer, and the last a request that never arrives.
KEEPALIVES = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,  # milliseconds
}
_TABLES_LOCK = int.from_bytes(b"CLgr")

_SETTINGS = SQL("""
    SELECT
        CASE current_setting('lock_timeout')
            WHEN '0' THEN set_config('lock_timeout', '10s', true) END,
        CASE current_setting('synchronous_commit')
            WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END;
""")
_ROW = SQL("""
    SELECT octet_length(state) AS size, substring(state FOR %s) AS start FROM {}
    WHERE originator_id = %s AND originator_version = %s
""")
_SCHEMA = """
    SELECT nspname AS schema FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE pg_class.oid = to_regclass(%s)
"""
_CAUSES = {
    "25006": "is read-only, so nothing was recorded",
    "53100": "cannot grow: the server's disk is full. Nothing was recorded",
    "55P03": "is locked by another program. Nothing was recorded; try again",
}


def _reason(error: BaseException) -> str:
    first = str(error).strip().partition("\n")[0]
    return first.rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")


class _Cursor(psycopg.ClientCursor[DictRow]):
    """Sends our settings with each statement, for its transaction alone, and prepares nothing.

    A pooler such as PgBouncer may give every transaction another of the server's connections.
    """

    def execute(self, query: Any, params: Any = None, **_: Any) -> Self:
        statement = SQL(query) if isinstance(query, str) else query
        super().execute(_SETTINGS + statement, params or ())
        self.nextset()
        return self


class _Datastore(PostgresDatastore):
    """`schema` goes into queries, where a percent sign is doubled. `schema_name` is as it is."""

    schema_name = "public"

    def use_schema(self, name: str) -> None:
        self.schema_name, self.schema = name, name.replace("%", "%%")

    def register_type_adapters(self) -> None:
        # The library does not quote the schema here, and so fails on one such as `game-night`.
        for name in self.db_type_names - self.psycopg_type_adapters.keys():
            with self.get_connection() as connection:
                if info := CompositeInfo.fetch(connection, Identifier(self.schema_name, name)):
                    register_composite(info, connection)
                    self.psycopg_type_adapters[name] = info
                    self.psycopg_python_types[name] = info.python_type


class _Link:
    """One connection, made again when it breaks.

    It stands in for the datastore's pool, which takes no `sslmode` and shows every failure to
    connect as a timeout.
    """

    def __init__(self, address: Address) -> None:
        self._name = address.shown
        try:
            self._options: dict[str, Any] = conninfo_to_dict(address.server)
        except (psycopg.Error, UnicodeError):
            raise malformed() from None  # libpq's own message repeats the password
        if "PGCONNECT_TIMEOUT" not in os.environ:
            self._options.setdefault("connect_timeout", 10)
        self._options |= {"fallback_application_name": "campaign", "client_encoding": "UTF8"}
        self._lock = RLock()
        self._depth = 0
        self.breaks = 0
        self._give_up: float | None = None
        try:
            self._options |= self._unset_keepalives()
            self._connection = self._connect()
        except psycopg.Error as error:
            raise StorageError(f"{self._name} cannot be opened: {_reason(error)}.") from None

    def _unset_keepalives(self) -> dict[str, int]:
        """Those that the user has not chosen, and that this libpq knows."""
        if "service" in self._options or "PGSERVICE" in os.environ:
            # Ours would overrule the service file, and only a connection tells what that says.
            with self._connect() as trial:
                options = trial.pgconn.info
        else:
            options = psycopg.pq.Conninfo.parse(b"")
        unset = {it.keyword.decode() for it in options if it.val is None} - self._options.keys()
        return {name: value for name, value in KEEPALIVES.items() if name in unset}

    def _connect(self) -> psycopg.Connection[DictRow]:
        return psycopg.connect(
            autocommit=True,
            prepare_threshold=None,
            row_factory=dict_row,
            cursor_factory=_Cursor,
            **self._options,
        )

    def _reconnect(self) -> None:
        self.breaks += 1
        # The wait is once for each outage, so that requests do not queue up behind it.
        self._give_up = give_up = self._give_up or time.monotonic() + RESTART_SECONDS
        while True:
            try:
                self._connection, self._give_up = self._connect(), None
                return
            except psycopg.Error as error:
                if time.monotonic() > give_up:
                    raise self._lost(error) from None
            time.sleep(0.1)

    def _lost(self, error: BaseException) -> StorageError:
        return StorageError(
            f"{self._name} lost its server: {_reason(error)}. If you were recording something, "
            "look at `log` before you enter it again."
        )

    @contextmanager
    def connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        with self._lock:
            if self._connection.broken and not self._depth:
                self._reconnect()
            self._depth += 1
            try:
                yield self._connection
            except psycopg.IntegrityError:
                raise
            except psycopg.Error as error:
                if not self._connection.broken:
                    cause = _CAUSES.get(error.sqlstate or "", f"cannot be used: {_reason(error)}")
                    raise StorageError(f"{self._name} {cause}.") from error
                if self._depth > 1:  # half a transaction must not go on in a new connection
                    raise self._lost(error) from error
                raise  # for the recorder to try again
            finally:
                self._depth -= 1

    def open(self, *_: object) -> None:
        pass

    def close(self) -> None:
        self._connection.close()


class _Recorder(PostgresAggregateRecorder):
    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        link = cast("_Link", self.datastore.pool)
        breaks = link.breaks
        try:
            super().insert_events(stored_events, **kwargs)
        except IntegrityError:
            if link.breaks == breaks:
                raise
            # When the answer to a commit is lost, the second try conflicts with the first.
            last = stored_events[-1]
            number = last.originator_version
            if list(self.select_events(last.originator_id, gt=number - 1, lte=number)) != [last]:
                raise


class _Journal(_Recorder):
    """After a restore or a failover, the library would read and append across the gap."""

    def __init__(self, datastore: PostgresDatastore, name: str) -> None:
        super().__init__(datastore, events_table_name=JOURNAL)
        self._name, self._seen = name, LastSeen()
        self._row_query = _ROW.format(Identifier(datastore.schema, JOURNAL))

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def check_same_campaign(self, stream: object) -> None:
        if seen := self._seen.row:
            with self.datastore.cursor() as cursor:
                cursor.execute(self._row_query, [len(seen.start), stream, seen.number])
                if cursor.fetchall() != [{"size": seen.size, "start": seen.start}]:
                    raise Replaced(self._name)

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        self.check_same_campaign(stored_events[0].originator_id)
        super().insert_events(stored_events, **kwargs)
        self._seen.note(stored_events)

    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        found: Sequence[StoredEvent] = super().select_events(originator_id, **bounds)
        self.check_same_campaign(originator_id)
        self._seen.note(found)
        return found


class PostgresStore(Store):
    def __init__(self, address: Address, *, make_tables: bool = False) -> None:
        self.name, self.stream = address.shown, address.campaign
        self.datastore = _Datastore("", "", "", "", "", originator_id_type="text")
        self.datastore.pool = cast("Any", _Link(address))
        try:
            with self.guarded():
                self._find_tables(make_tables)
        except BaseException:
            self.close()
            raise

    def _find_tables(self, make: bool) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            if make:  # two processes that make the same table both fail
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_TABLES_LOCK])
            found = cursor.execute(_SCHEMA, [CHECKPOINTS]).fetchone()
            if not (found or make):
                raise self._missing([])
            place = found or cursor.execute("SELECT current_schema() AS schema").fetchall()[0]
            self.datastore.use_schema(place["schema"] or "public")
            self.journal = journal = _Journal(self.datastore, self.name)
            self.checkpoints = cache = _Recorder(self.datastore, events_table_name=CHECKPOINTS)
            schema = self.datastore.schema_name
            self.index = index = PostgresIndex(self.datastore, schema, self.stream, self.guarded)
            if not found:
                for statement in journal.sql_create_statements + cache.sql_create_statements:
                    # Each recorder makes the same type.
                    with suppress(DuplicateObject), cursor.connection.transaction():
                        cursor.execute(statement)
                self.datastore.register_type_adapters()
                index.make_tables()

    @classmethod
    def open(cls, address: Address) -> "PostgresStore":
        store = cls(address)
        try:
            with store.guarded():
                if not store._exists():
                    raise store._missing(store._campaigns())
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def create(cls, address: Address, rows: Iterable[bytes]) -> None:
        with (
            closing(cls(address, make_tables=True)) as store,
            store.guarded(),
            store.datastore.transaction(commit=True) as cursor,
        ):
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [store.stream])
            if store._exists():
                raise BadInput(f"{store.name} already exists. Choose another name.")
            store.drop_checkpoints()  # of an earlier campaign of this name
            store.fill(rows)

    def _exists(self) -> bool:
        return bool(self.journal.select_events(self.stream, limit=1))

    def _campaigns(self) -> list[str]:
        query = SQL("SELECT originator_id FROM {} WHERE originator_version = 1 ORDER BY 1 LIMIT 20")
        with self.datastore.cursor() as cursor:
            cursor.execute(query.format(Identifier(self.datastore.schema, JOURNAL)))
            return [row["originator_id"] for row in cursor]

    def _missing(self, others: list[str]) -> StorageError:
        known = f" That database has {listed(others)}." if others else ""
        return NoCampaign(
            f"{self.name} does not exist.{known} To start a campaign: campaign init URL"
        )

    def drop_checkpoints(self, keep: str = "") -> None:
        query = SQL("DELETE FROM {} WHERE starts_with(originator_id, %s) AND originator_id <> %s")
        with self.guarded(), self.datastore.cursor() as cursor:
            table = Identifier(self.datastore.schema, CHECKPOINTS)
            cursor.execute(query.format(table), [f"{self.stream}:", keep])

    def drop_notes(self, stream: str, row: int | None = None) -> None:
        query = SQL(
            "DELETE FROM {} WHERE originator_id = %s AND coalesce(originator_version = %s, TRUE)"
        )
        with self.guarded(), self.datastore.cursor() as cursor:
            table = Identifier(self.datastore.schema, CHECKPOINTS)
            cursor.execute(query.format(table), [stream, row])

    @contextmanager
    def guarded(self) -> Iterator[None]:
        self.check_open()
        try:
            yield
        except IntegrityError:
            raise
        except PersistenceError as error:
            raise StorageError(f"{self.name} cannot be used: {_reason(error)}.") from error

    def close(self) -> None:
        super().close()
        self.datastore.close()
