"""`seal`: the hash of the last row."""

from ...ledger.queries.reader import Reader
from ..terminal.screen import Screen
from .base import Query


class Seal(Query, frozen=True):
    """Print the hash of the last row. Post it to the table, to check against later."""

    usage = "seal"
    example = "seal"
    job = "Trust"
    reads_journal = True

    def read(self, reader: Reader) -> str:
        return reader.seal

    def draw(self, answer: str, screen: Screen) -> None:
        screen.plain([answer])
