"""A journal read without any game, for a campaign that holds what this program does not know."""

from collections.abc import Iterator
from itertools import islice

from ..journal.journal import Journal
from ..storage import Store
from .heads import Heads


class RawJournal:
    """The rows' envelopes, with the chain checked. Commands and events are left as they are."""

    def __init__(self, store: Store) -> None:
        self._journal = Journal(store)
        heads = Heads()
        for row, seal in self._journal.chained(0, ""):
            heads.fold(row.operation, seal)
        self.title, self.seal = heads.title, heads.seal
        self.rows, self.last_number = heads.rows, heads.last_number

    def stored_rows(self) -> Iterator[bytes]:
        return (row.data for row, _ in islice(self._journal.chained(0, ""), self.rows))
