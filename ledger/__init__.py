"""The journal, its history operations and the notation. docs/api.md lists what is public."""

from ..domain.core.errors import BadInput, Forbidden, LedgerError, Refusal, StorageError
from .api import Ledger
from .writes.receipts import Receipt

__all__ = ["BadInput", "Forbidden", "Ledger", "LedgerError", "Receipt", "Refusal", "StorageError"]
