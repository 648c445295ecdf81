"""Progress reports from long loops, to a watcher in the same context such as a progress bar."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Protocol, TypeVar

T = TypeVar("T")

_QUICK = 2000  # rows or entries: fewer take no time, and are often part of a longer loop


class Watcher(Protocol):
    def advance(self, doing: str, done: int, total: int) -> None: ...

    def finish(self) -> None:
        """A loop is over, though another may follow at once."""


_watcher = ContextVar[tuple[Watcher | None, int]]("watcher", default=(None, _QUICK))


@contextmanager
def watched(watcher: Watcher | None, quick: int = _QUICK) -> Iterator[None]:
    """The watcher hears nothing of a loop's first `quick` items."""
    token = _watcher.set((watcher, quick))
    try:
        yield
    finally:
        _watcher.reset(token)


def tracked(
    items: Iterable[T], doing: str, total: Callable[[], int], *, after: int | None = None
) -> Iterator[T]:
    """The same items. `total` is asked only if there are more than `after`, and may be rough."""
    watcher, quick = _watcher.get()
    after = quick if after is None else after
    return _reported(iter(items), doing, total, after, watcher) if watcher else iter(items)


def _reported(
    items: Iterator[T], doing: str, total: Callable[[], int], after: int, watcher: Watcher
) -> Iterator[T]:
    yield from islice(items, after)
    count = 0
    try:
        for done, item in enumerate(items, after):
            count = max(count or total(), done + 1)
            watcher.advance(doing, done, count)
            yield item
    finally:
        if count:
            watcher.finish()
