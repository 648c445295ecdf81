"""Joining two lines of entries that both came from a third. All three use the same numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ....domain.entries import Entry

Line = Mapping[int, Entry]  # by number, in order
Base = Mapping[int, Entry | None]  # None where it is not known which version both had


class Dispute(NamedTuple):
    """An entry that both sides corrected, each in its own way."""

    number: int
    side: str  # that was chosen: ours, theirs, or none yet, which keeps ours
    of_order: bool = False


class Joined(NamedTuple):
    line: dict[int, Entry]  # each is the very object that one of the sides has
    disputes: list[Dispute]


def unchanged(old: Entry | None, new: Entry | None) -> bool:
    """Whether nobody corrected an entry. Deciding it again may change events, or spare dice."""
    if old is None or new is None or old.command != new.command:
        return False
    dice = iter(old.dice)
    return all(roll in dice for roll in new.dice)


def three_way(base: Base, ours: Line, theirs: Line, choose: Callable[[int], str]) -> Joined:
    """Take each change that one side made. `choose` gives the side that wins a dispute."""
    chosen: dict[int, Entry] = {}
    disputes: list[Dispute] = []

    def dispute(number: int, *, of_order: bool = False) -> str:
        disputes.append(Dispute(number, choose(number), of_order))
        return disputes[-1].side

    for number in {**ours, **theirs}:
        side = _side(base, number, ours.get(number), theirs.get(number)) or dispute(number)
        if entry := (theirs if side == "theirs" else ours).get(number):
            chosen[number] = entry
    our_order, their_order = ([n for n in line if n in chosen] for line in (ours, theirs))
    our_common = [number for number in our_order if number in theirs]
    their_common = [number for number in their_order if number in ours]
    base_common = _woven([n for n in base if n in ours and n in theirs], our_common)
    common: list[int] = []
    for was, here, there in _blocks(base_common, our_common, their_common):
        if here != was and there not in (was, here):
            differing = next(a for a, b in zip(here, there, strict=True) if a != b)
            common += there if dispute(differing, of_order=True) == "theirs" else here
        else:
            common += there if here == was else here
    return Joined({n: chosen[n] for n in _woven(common, our_order, their_order)}, disputes)


def _side(base: Base, number: int, ours: Entry | None, theirs: Entry | None) -> str:
    """Whose version of an entry holds, or whose lack of it. Empty if that is in dispute."""
    if number not in base and not (ours and theirs):
        return "ours" if ours else "theirs"
    old = base.get(number)
    if unchanged(old, theirs):
        return "ours"
    if unchanged(old, ours):
        return "theirs"
    return "ours" if unchanged(ours, theirs) or unchanged(theirs, ours) else ""


def _blocks(*orders: Sequence[int]) -> Iterator[list[list[int]]]:
    """Several orders of the same entries, cut wherever all have had the same ones so far."""
    start, seen = 0, set[int]()
    for end, numbers in enumerate(zip(*orders, strict=True), 1):
        seen.update(numbers)
        if len(seen) == end:
            yield [list(order[start:end]) for order in orders]
            start = end


def _woven(common: Sequence[int], *orders: Sequence[int]) -> list[int]:
    """`common`, with each order's other entries as early as they still follow all that they did."""
    places = {number: place for place, number in enumerate(common, 1)}
    after: dict[int, list[int]] = defaultdict(list)
    for order in orders:
        place = 0
        for number in order:
            if number in places:
                place = max(place, places[number])
            else:
                after[place].append(number)
    return [*after[0], *(n for number in common for n in (number, *after[places[number]]))]
