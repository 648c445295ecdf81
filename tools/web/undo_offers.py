"""Whether a page's Undo and Redo can be pressed."""

from typing import NamedTuple

from ...ledger import Ledger
from ...ledger.queries.reader import Reader


class UndoOffers(NamedTuple):
    undo: bool
    redo: bool


def undo_offers(ledger: Ledger, reader: Reader) -> UndoOffers:
    """`reader` is one of this ledger's, and is held."""
    return UndoOffers(
        ledger.offers_undo(reader) and bool(reader.last()), ledger.offers_redo(reader)
    )
