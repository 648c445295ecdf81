"""`operations`: everything that was ever done."""

from ...ledger.queries import operations
from ...ledger.queries.reader import Reader
from ..terminal.screen import Screen, local_time
from .base import Listing


class Operations(Listing, frozen=True):
    """List all that was ever done, undos, corrections and other branches included."""

    usage = "operations"
    example = "operations --last 10"

    def read(self, reader: Reader) -> list[operations.OperationSummary]:
        return operations.operations(reader, self.last)

    def draw(self, answer: list[operations.OperationSummary], screen: Screen) -> None:
        rows = [
            (
                str(it.row or ""),
                f"{local_time(it.time)} {it.by}",
                it.branch,
                it.text + f" Reason: {it.reason}" * bool(it.reason),
            )
            for it in answer
        ]
        screen.table(["Row", "When, by", "Branch", "What"], rows)
