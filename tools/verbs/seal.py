"""`seal`: the hash of the last row."""

from collections.abc import Iterator

from ...domain.core.blocks import (
    Block,
    Verbatim,
)
from ...ledger.queries.reader import Reader
from .base import Query


class Seal(Query, frozen=True):
    """Print the hash of the last row. Post it to the table, to check against later."""

    usage = "seal"
    example = "seal"
    job = "Trust"
    reads_journal = True

    def read(self, reader: Reader) -> str:
        return reader.seal

    def blocks(self, answer: str) -> Iterator[Block]:
        yield Verbatim(answer)
