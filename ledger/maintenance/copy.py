"""Copying a campaign row by row, so that the copy has the same seal and no hidden damage."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from eventsourcing.persistence import StoredEvent
from msgspec import Struct

from ...domain.core.errors import StorageError
from ...domain.registry import SHIPPED_GAMES
from ..history.history import History
from ..journal.journal import Journal
from ..journal.rows import Damaged, RowMapper
from ..storage import Location, Store, create_store, is_address, open_store
from ..storage.sqlite import Corrupt, rows_left


class CopyResult(Struct, frozen=True):
    campaign: str  # the new one
    rows: int
    seal: str
    last_entry: int  # the highest number in it
    whole: bool = True  # False if the source was damaged


def copy_rows(source: Store, target: Location) -> None:
    """Others may write meanwhile: the copy ends between two of their requests."""

    def rows() -> Iterator[bytes]:
        row = None
        for row, _ in Journal(source).chained(0, ""):
            yield row.data
        if row is None:
            raise Damaged(source.name, 1, "is missing")
        source.check_whole()

    create_store(target, rows(), like=source.path)


def copy(source: Store, target: Location) -> CopyResult:
    copy_rows(source, target)
    return _finished(target, whole=True)


def salvage(source: Location, target: Location) -> CopyResult:
    """Copy the rows before the first that is lost or damaged."""
    try:
        with closing(open_store(source, read_only=True)) as store:
            return copy(store, target)
    except (Corrupt, Damaged):
        pass
    if is_address(source):
        with closing(open_store(source)) as store:
            create_store(target, _chain(store.name, Journal(store).stored()))
    else:
        create_store(target, _chain(str(source), rows_left(Path(source))), like=Path(source))
    return _finished(target, whole=False)


def _chain(name: str, found: Iterable[StoredEvent]) -> Iterator[bytes]:
    """The longest run from the first row that `found` holds, in whatever order."""
    mapper, following = RowMapper(name), dict[str, bytes]()
    for stored in found:
        with suppress(Damaged):
            following[mapper.to_domain_event(stored).operation.previous] = stored.state
    if "" not in following:
        raise StorageError(
            f"{name} is not a campaign file, or has lost its first row. Restore a backup."
        )
    seal = ""
    while data := following.pop(seal, None):
        yield data
        seal = sha256(data).hexdigest()


def _finished(target: Location, whole: bool) -> CopyResult:
    """Read the copy back, which also gives it checkpoints of its own."""
    with closing(open_store(target)) as store:
        history = History(store, SHIPPED_GAMES)
        history.catch_up()
        history.save_checkpoints()
        heads = history.heads
        return CopyResult(store.name, heads.rows, heads.seal, heads.last_number, whole)
