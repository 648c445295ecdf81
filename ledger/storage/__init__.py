"""Where campaigns are kept: memory, a SQLite file or PostgreSQL, by eventsourcing's recorders."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from ...domain.core.errors import StorageError
from .addresses import is_address, read_address
from .files import campaign_files
from .sqlite import SqliteStore
from .store import MemoryStore, NoCampaign, Replaced, Store

if TYPE_CHECKING:
    from .postgres import PostgresStore

__all__ = [
    "Location",
    "MemoryStore",
    "NoCampaign",
    "Replaced",
    "Store",
    "campaign_files",
    "create_store",
    "is_address",
    "open_store",
    "short_name",
    "shown_name",
]

Location = str | PathLike[str]


def open_store(location: Location, *, read_only: bool = False) -> Store:
    """With `read_only`, a file is not even recovered after a crash."""
    if is_address(location):
        address = read_address(fspath(location))
        return _postgres().open(address)
    return SqliteStore.open(Path(location), read_only=read_only)


def create_store(location: Location, rows: Iterable[bytes], like: Path | None = None) -> None:
    """Make a new campaign from the stored bytes of its rows: whole, or not at all.

    A new file takes the permissions of `like`.
    """
    if is_address(location):
        address = read_address(fspath(location))
        _postgres().create(address, rows)
    else:
        SqliteStore.create(Path(location), rows, like)


def short_name(location: Location) -> str:
    """`harbour`, for `games/harbour.campaign` and for an address with `campaign=harbour`."""
    return read_address(fspath(location)).campaign if is_address(location) else Path(location).stem


def shown_name(location: Location) -> str:
    """A location as a message may give it: without a password."""
    return read_address(fspath(location)).shown if is_address(location) else fspath(location)


def _postgres() -> type["PostgresStore"]:
    try:
        from .postgres import PostgresStore
    except ImportError as error:
        install = 'pip install --upgrade "campaign-ledger[postgres]"'
        if isinstance(error, ModuleNotFoundError) and error.name in ("psycopg", "psycopg_pool"):
            problem = f"PostgreSQL needs the `postgres` extra, which is not installed: {install}"
        else:
            problem = (
                f"The PostgreSQL libraries cannot be loaded: {' '.join(str(error).split())}\n"
                f"They may be too old, or a part may be missing. Try: {install}"
            )
        raise StorageError(problem) from error
    return PostgresStore
