"""Copying a campaign row by row, so that the copy has the same seal and no hidden damage."""

from collections.abc import Iterator
from contextlib import closing

from msgspec import Struct

from ...domain.registry import Registry
from ..history.heads import Heads
from ..history.history import History
from ..history.raw_journal import RawJournal
from ..journal.journal import Journal
from ..storage import Location, Store, create_store, open_store
from ..storage.row_format import Damaged, TooNew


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


def copy(source: Store, target: Location, games: Registry) -> CopyResult:
    copy_rows(source, target)
    return read_back(target, games, whole=True)


def read_back(target: Location, games: Registry, whole: bool) -> CopyResult:
    """Read the copy back, which also gives it checkpoints of its own if `games` can read it."""
    with closing(open_store(target)) as store:
        history = History(store, games)
        heads: Heads | RawJournal
        try:
            history.catch_up()
        except TooNew:
            heads = RawJournal(store)
        else:
            history.save_checkpoints()
            heads = history.heads
        return CopyResult(store.name, heads.rows, heads.seal, heads.last_number, whole)
