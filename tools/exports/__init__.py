"""Every export format. All read through a `Reader`, which is what keeps the GM's secrets."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from ...ledger.reading import Reader
from . import markdown
from .edition import EVERYTHING, Filters

__all__ = ["FORMATS", "Filters", "Format"]


class Format(NamedTuple):
    name: str
    description: str
    suffix: str
    media_type: str
    write: Callable[[Reader, Filters], Iterator[str] | Iterator[bytes]]

    def render(self, reader: Reader, filters: Filters = EVERYTHING) -> Iterator[bytes]:
        """The file, a piece at a time. Bad filters are refused here, before the first piece.

        Take all the pieces while the reader is held.
        """
        pieces = (
            each.encode() if isinstance(each, str) else each for each in self.write(reader, filters)
        )
        return chain([next(pieces)], pieces)


_MARKDOWN = "text/markdown; charset=utf-8"

FORMATS = {
    each.name: each
    for each in (Format("markdown", "The full chronicle", ".md", _MARKDOWN, markdown.write),)
}
