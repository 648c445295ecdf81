"""`seal`: the hash of the last row."""

from collections.abc import Iterator
from contextlib import closing

from ...domain.core.blocks import Block, Verbatim
from ...ledger.history.raw_journal import RawJournal
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ...ledger.storage.row_format import TooNew
from .base import Query
from .context import Context


class Seal(Query, frozen=True):
    """Print the hash of the last row. Post it to the table, to check against later."""

    usage = "seal"
    example = "seal"
    job = "Trust"
    reads_journal = True

    def read(self, reader: Reader) -> str:
        return reader.seal

    def run(self, context: Context) -> int:
        try:
            return Query.run(self, context)
        except TooNew:
            with closing(open_store(context.location)) as store:
                return context.give(self.laid_out(RawJournal(store).seal))

    def blocks(self, answer: str) -> Iterator[Block]:
        yield Verbatim(answer)
