"""A long list, one page at a time."""

from collections.abc import Sequence
from typing import Annotated, Generic, NamedTuple, TypeVar

from msgspec import Meta

T = TypeVar("T")
PageNumber = Annotated[int, Meta(ge=1, le=1_000_000)]
ROWS = 50
LONGEST_LIST = 200  # rows of a list that has no pages


class Page(NamedTuple, Generic[T]):
    rows: Sequence[T]
    number: int
    before: int  # rows on earlier pages
    after: int  # and on later ones

    @property
    def total(self) -> int:
        return self.before + len(self.rows) + self.after


def page_of(rows: Sequence[T], number: int, size: int = ROWS) -> Page[T]:
    """The last page stands in for any after it, since a list can shrink while it is open."""
    number = max(1, min(number, -(-len(rows) // size)))
    before = (number - 1) * size
    return Page(rows[before : before + size], number, before, max(0, len(rows) - before - size))
