"""Campaigns on a PostgreSQL server: two tables for all of them, and a stream for each."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from threading import RLock
from typing import Any, cast

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier

from ...domain.core.errors import BadInput, StorageError
from ...domain.core.names import listed
from .addresses import Address, malformed
from .store import NoCampaign, Store

JOURNAL, CHECKPOINTS = "campaign_journal", "campaign_checkpoints"
RESTART_SECONDS = 15  # that a server may stay away before a request fails
_TABLES_LOCK = int.from_bytes(b"CLgr")

_SETTINGS = """
    SELECT set_config('lock_timeout', '10s', false) WHERE current_setting('lock_timeout') = '0';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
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
            self._connection = self._connect()
        except psycopg.Error as error:
            raise StorageError(f"{self._name} cannot be opened: {_reason(error)}.") from None

    def _connect(self) -> psycopg.Connection[DictRow]:
        made = psycopg.connect(autocommit=True, row_factory=dict_row, **self._options)
        made.execute(_SETTINGS)
        return made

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


class PostgresStore(Store):
    def __init__(self, address: Address, *, make_tables: bool = False) -> None:
        self.name, self.stream = address.shown, address.campaign
        self.datastore = PostgresDatastore("", "", "", "", "", originator_id_type="text")
        self.datastore.pool = cast("Any", _Link(address))
        try:
            with self.guarded():
                self._find_tables(make_tables)
        except BaseException:
            self.close()
            raise

    def _find_tables(self, make: bool) -> None:
        with self.datastore.cursor() as cursor:
            if make:  # two processes that make the same table both fail
                cursor.execute("SELECT pg_advisory_lock(%s)", [_TABLES_LOCK])
            found = cursor.execute(_SCHEMA, [CHECKPOINTS]).fetchone()
            if not (found or make):
                raise self._missing([])
            place = found or cursor.execute("SELECT current_schema() AS schema").fetchall()[0]
            self.datastore.schema = place["schema"] or "public"
            self.journal = journal = _Recorder(self.datastore, events_table_name=JOURNAL)
            self.checkpoints = cache = _Recorder(self.datastore, events_table_name=CHECKPOINTS)
            if not found:
                journal.create_table()
                cache.create_table()
            if make:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_TABLES_LOCK])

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

    def still_holds(self, row: int, seal: str) -> bool:
        # After a restore or a failover, the recorder would append across the gap.
        found = self.journal.select_events(self.stream, gt=row - 1, lte=row)
        return [sha256(each.state).hexdigest() for each in found] == [seal]

    def drop_checkpoints(self, keep: str = "") -> None:
        query = SQL("DELETE FROM {} WHERE starts_with(originator_id, %s) AND originator_id <> %s")
        with self.guarded(), self.datastore.cursor() as cursor:
            table = Identifier(self.datastore.schema, CHECKPOINTS)
            cursor.execute(query.format(table), [f"{self.stream}:", keep])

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
