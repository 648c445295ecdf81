"""Where campaigns are kept: in memory or in a SQLite file, through eventsourcing's recorders."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from .sqlite import SqliteStore
from .store import MemoryStore, Store

__all__ = ["Location", "MemoryStore", "Store", "create_store", "open_store"]

Location = str | PathLike[str]


def open_store(location: Location) -> Store:
    return SqliteStore.open(Path(location))


def create_store(location: Location, rows: Iterable[bytes]) -> None:
    """Make a new campaign from the stored bytes of its rows: whole, or not at all."""
    SqliteStore.create(Path(location), rows)
