"""Many subjects in a few words, with copies counted."""

from collections.abc import Iterable, Iterator, Sequence

from ....domain.common.items import stack_text
from ....domain.core.names import abridged, listed, without_number
from ....domain.core.subjects import Subject

_MOST_NAMED = 8


def copies_grouped(subjects: Iterable[Subject]) -> Iterator[tuple[str, Subject]]:
    """Each one's name, but one name for copies, with their count."""
    found: dict[str, list[Subject]] = {}
    for it in subjects:
        found.setdefault(without_number(it.name), []).append(it)
    for name, (first, *rest) in found.items():
        yield stack_text(name, len(rest) + 1) if rest else first.name, first


def first_few(names: Sequence[str]) -> list[str]:
    """A last name is no longer than `1 other`, so it is kept."""
    return list(names) if len(names) == _MOST_NAMED + 1 else abridged(names, _MOST_NAMED)


def cast_list(subjects: Iterable[Subject]) -> str:
    return listed(first_few([name for name, _ in copies_grouped(subjects)]))
