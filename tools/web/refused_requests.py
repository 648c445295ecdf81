"""A request that was refused stays refused, however often it arrives.

The journal makes a recorded request count once. But a copy of a refused one can come late, from a
second tab or a stalled connection, and by then the rules may allow what its sender saw refused.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from threading import Lock

from ...domain.core.errors import BadInput, LedgerError, Refusal

_MOST_KEPT = 1000
_refused: dict[str, LedgerError] = {}
_lock = Lock()


@contextmanager
def refused_for_good(request: str) -> Iterator[None]:
    """Raise a request's earlier refusal, or keep its new one. Hold the ledger's lock."""
    if earlier := _refused.get(request):
        raise copy(earlier)
    try:
        yield
    except (BadInput, Refusal) as error:
        with _lock:
            _refused[request] = copy(error)  # without its traceback, which holds whole states
            if len(_refused) > _MOST_KEPT:
                del _refused[next(iter(_refused))]
        raise
