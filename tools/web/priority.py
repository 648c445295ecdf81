"""Long work gives way to taps.

Python runs one thread at a time. A tap hands over at each step in the database or the network, and
beside an export or a correction it would wait for its turn every time. So a request that runs
a long loop pauses while a young one is being answered.
"""

import threading
from time import monotonic, thread_time

from starlette.types import ASGIApp, Receive, Scope, Send

from ...ledger.progress import watched

YOUNG = 0.25  # seconds. An older request is waiting for something else, perhaps for the long work
_SHARE = 0.05  # seconds that long work runs for after so long a pause, however busy the table is
_QUICK = 100  # items of a loop that are not watched
LONG = 0.04  # seconds of CPU from then on. A tap takes less, and may hold the table's lock


class _Request:
    """Watches its own loops. One that has worked at them for a while is long."""

    def __init__(self, priority: "Priority") -> None:
        self._priority = priority
        self.started = self._runs_until = monotonic()
        self._long_from: float | None = None

    def advance(self, doing: str, done: int, total: int) -> None:
        priority = self._priority
        if self._long_from is None:
            self._long_from = thread_time() + LONG
        if priority.short and monotonic() > self._runs_until and thread_time() > self._long_from:
            priority.leave(self)
            if not priority.wait():
                self._runs_until = monotonic() + _SHARE

    def finish(self) -> None:
        pass


class Priority:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.short: set[_Request] = set()
        self._changed = threading.Condition()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = _Request(self)
        with self._changed:
            self.short.add(request)
        try:
            with watched(request, _QUICK):
                await self.app(scope, receive, send)
        finally:
            self.leave(request)

    def leave(self, request: _Request) -> None:
        with self._changed:
            self.short.discard(request)
            self._changed.notify_all()

    def wait(self) -> bool:
        """Until no young request is left. False if they kept coming."""

        def clear() -> bool:
            self.short = {it for it in self.short if it.started > monotonic() - YOUNG}
            return not self.short

        with self._changed:
            return self._changed.wait_for(clear, YOUNG)
