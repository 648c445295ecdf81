"""The lock that threads share an open campaign by."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock


class ReleasableLock:
    """A reentrant lock, which its holder can give up for a while however often it was taken."""

    def __init__(self) -> None:
        self._lock, self._depth = RLock(), 0

    @property
    def busy(self) -> bool:
        """Whether another thread holds it just now."""
        if free := self._lock.acquire(blocking=False):
            self._lock.release()
        return not free

    def __enter__(self) -> None:
        self._lock.acquire()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        self._lock.release()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let other threads in during the block. It is free for a thread that does not hold it."""
        depth = 0
        if self._lock.acquire(blocking=False):  # it is ours, or nobody's
            depth, self._depth = self._depth, 0
            for _ in range(depth + 1):
                self._lock.release()
        try:
            yield
        finally:
            for _ in range(depth):
                self.__enter__()
