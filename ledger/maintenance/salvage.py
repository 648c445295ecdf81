"""Saving the sound rows of a damaged campaign into a new one."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from eventsourcing.persistence import StoredEvent

from ...domain.core.errors import StorageError
from ...domain.registry import Registry
from ..journal.journal import Journal
from ..journal.rows import RowMapper
from ..storage import Location, create_store, is_address, open_store
from ..storage.row_format import Damaged
from ..storage.sqlite import Corrupt, rows_left
from .copy import CopyResult, copy, read_back


def salvage(source: Location, target: Location, games: Registry) -> CopyResult:
    """Copy the rows before the first that is lost or damaged."""
    try:
        with closing(open_store(source, read_only=True)) as store:
            return copy(store, target, games)
    except (Corrupt, Damaged):
        pass
    if is_address(source):
        with closing(open_store(source)) as store:
            create_store(target, _unbroken_rows(store.name, Journal(store).stored()))
    else:
        create_store(
            target, _unbroken_rows(str(source), rows_left(Path(source))), like=Path(source)
        )
    return read_back(target, games, whole=False)


def _unbroken_rows(name: str, found: Iterable[StoredEvent]) -> Iterator[bytes]:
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
