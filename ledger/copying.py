"""Copying a campaign row by row, so that the copy has the same seal and no hidden damage."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from eventsourcing.persistence import StoredEvent
from msgspec import Struct

from ..domain.core.errors import StorageError
from .history import History
from .journal import Journal
from .rows import Damaged, Row, RowMapper
from .storage import Location, Store, create_store, is_address, open_store
from .storage.sqlite import readable_rows


class Copied(Struct, frozen=True):
    campaign: str  # the new one
    rows: int
    seal: str
    last_entry: int  # the highest number in it
    whole: bool = True  # False if damage ended it early


def copy_rows(source: Store, target: Location) -> None:
    """Others may write meanwhile: the copy ends between two of their requests."""

    def rows() -> Iterator[bytes]:
        seal = ""
        for row, seal in Journal(source).chained(0, ""):  # noqa: B007
            yield row.data
        if not seal:
            raise Damaged(source.name, 1, "is missing")

    create_store(target, rows(), like=source.path)


def copy(source: Store, target: Location) -> Copied:
    copy_rows(source, target)
    return _finished(target, whole=True)


def salvage(source: Location, target: Location) -> Copied:
    """Copy the rows before the first that is damaged. The source is only read."""
    whole = False

    def sound_rows() -> Iterator[bytes]:
        nonlocal whole
        mapper, seal = RowMapper("That campaign"), ""
        for stored in _readable(source):
            try:
                row: Row | None = mapper.to_domain_event(stored) if stored else None
            except Damaged:
                row = None
            if row is None or row.operation.previous != seal:
                break
            seal = row.hash
            yield row.data
        else:
            whole = True
        if not seal:
            raise StorageError("Not even the first row is sound. Restore a backup.")

    create_store(target, sound_rows(), like=None if is_address(source) else Path(source))
    return _finished(target, whole)


def _readable(source: Location) -> Iterator[StoredEvent | None]:
    if is_address(source):
        with closing(open_store(source)) as store:
            yield from Journal(store).stored()
    else:
        yield from readable_rows(Path(source))


def _finished(target: Location, whole: bool) -> Copied:
    """Read the copy back, which also gives it checkpoints of its own."""
    with closing(open_store(target)) as store:
        history = History(store)
        history.catch_up()
        history.save_checkpoints()
        heads = history.heads
        return Copied(store.name, heads.rows, heads.seal, heads.last_number, whole)
