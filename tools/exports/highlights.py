"""Choosing the few entries that tell a stretch of play, for the formats that cannot hold all."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...domain.core.state import Names
from ...domain.core.verbs import subjects_in
from ...projections.narration import Step
from ...projections.players import public
from .text import clipped

_LONGEST = 280


class Moment(NamedTuple):
    """A highlight in the game's words, a piece of story, or both."""

    number: int
    text: str  # empty unless it is a highlight
    about: str  # the character whom a bare story is about
    story: str
    secret: bool


def _gist(step: Step) -> str:
    first, *rest = step.entry.events
    narration = [first, *(event for event in rest if event.highlight or not event.quiet)]
    names = Names(step.after, step.before)
    return " ".join(event.narrate(names) for event in narration if not event.aside)


def moments(steps: Iterable[Step]) -> Iterator[Moment]:
    for step in steps:
        entry = step.entry
        highlight = any(event.highlight for event in entry.events)
        if not (highlight or entry.command.story):
            continue
        named = subjects_in(entry.events[0])
        yield Moment(
            entry.number,
            clipped(_gist(step), _LONGEST) if highlight else "",
            step.after.subjects[named[0]].name if named else "",
            clipped(entry.command.story, _LONGEST),
            public(entry) is not entry,
        )


def _spread(found: Sequence[Moment], most: int) -> list[Moment]:
    """One from each of so many even stretches: the one with most story, or else the last."""
    count = min(most, len(found))
    ends = [0, *((index + 1) * len(found) // count for index in range(count))]
    stretches = (reversed(found[start:end]) for start, end in pairwise(ends))
    return [max(stretch, key=lambda each: len(each.story)) for stretch in stretches]


def best(found: Sequence[Moment], most: int) -> list[Moment]:
    """Highlights, then stories while there is room, in their order."""
    chosen = _spread([each for each in found if each.text], most)
    chosen += _spread([each for each in found if not each.text], most - len(chosen))
    numbers = {each.number for each in chosen}
    return [each for each in found if each.number in numbers]
