"""`operations`: everything that was ever done."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Table
from ...ledger.queries import operations
from ...ledger.queries.reader import Reader
from .base import Listing
from .times import local_time


class Operations(Listing, frozen=True):
    """List all that was ever done, undos, corrections and other branches included."""

    usage = "operations"
    example = "operations --last 10"

    def read(self, reader: Reader) -> list[operations.OperationSummary]:
        return operations.operations(reader, self.last)

    def blocks(self, answer: list[operations.OperationSummary]) -> Iterator[Block]:
        rows = [
            (
                str(it.row or ""),
                f"{local_time(it.time)} {it.by}",
                it.branch,
                f"{it.text} Reason: {it.reason}" if it.reason else it.text,
            )
            for it in answer
        ]
        yield Table(["Row", "When, by", "Branch", "What"], rows)
