"""Choosing a few entries from all parts of a long stretch of play."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol, TypeVar


class _HasStory(Protocol):
    @property
    def story(self) -> str: ...


T = TypeVar("T", bound=_HasStory)


def spread(found: Sequence[T], most: int) -> list[T]:
    """One from each of so many even stretches: the one with most story, or else the last."""
    count = min(most, len(found))
    ends = [0, *((index + 1) * len(found) // count for index in range(count))]
    stretches = (reversed(found[start:end]) for start, end in pairwise(ends))
    return [max(stretch, key=lambda each: len(each.story)) for stretch in stretches]
