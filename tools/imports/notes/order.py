"""The order of play among files of sessions."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any, TypeVar

from .. import titles
from .outline import Session

T = TypeVar("T")


def in_order(files: list[T], first: Callable[[T], Session]) -> list[T]:
    """By number, else by date, else as given. `first` gives a file's oldest session."""

    def number(file: T) -> float | None:
        return first(file).number

    def day(file: T) -> str | None:
        session = first(file)
        stem = session.journal.path.stem
        # `01 The ferry` has its place in its name, and its date may be any day.
        placed = re.search("[0-9]", stem) and not titles.days(stem) and session.number is None
        return None if placed else session.journal.date or None

    def by_all(those: list[T]) -> list[T] | None:
        numbers = set(map(number, those))
        if None not in numbers and len(numbers) == len(those):
            return _sorted(those, number)
        return _sorted(those, day) if all(map(day, those)) else None

    def by_some(those: list[T]) -> list[T]:
        numbers = [it for it in map(number, those) if it is not None]
        if numbers and len(set(numbers)) == len(numbers):
            return _sorted(those, number)
        return those if numbers else _sorted(those, day)

    # Each arc may have a folder, and start its numbers again.
    folders = (list(it) for _, it in groupby(files, lambda it: first(it).journal.path.parent))
    return by_all(files) or [file for it in folders for file in by_all(it) or by_some(it)]


def _sorted(files: list[T], key: Callable[[T], Any]) -> list[T]:
    """Those that have no key keep their places."""
    keyed = iter(sorted((it for it in files if key(it) is not None), key=key))
    return [it if key(it) is None else next(keyed) for it in files]
