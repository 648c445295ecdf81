"""Choosing the few entries that tell a stretch of play, for the formats that cannot hold all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ...domain.core.verbs import characters_in
from ...projections.narration import Step, sentences
from ...projections.players import public
from .text import clipped

T = TypeVar("T")
_LONGEST = 280


class Moment(NamedTuple):
    """A highlight in the game's words, a piece of story, or both."""

    number: int
    text: str  # empty unless it is a highlight
    about: str  # the character whom a bare story is about
    story: str
    secret: bool


def moments(steps: Iterable[Step]) -> Iterator[Moment]:
    for step in steps:
        entry = step.entry
        highlight = any(event.highlight for event in entry.events)
        if not (highlight or entry.command.story):
            continue
        named = characters_in(entry.events[0])
        yield Moment(
            entry.number,
            clipped(sentences(step), _LONGEST) if highlight else "",
            step.after.characters[named[0]].name if named else "",
            clipped(entry.command.story, _LONGEST),
            public(entry) is not entry,
        )


def spread(things: Sequence[T], most: int) -> list[T]:
    """At most so many, evenly from the whole, ending on the last."""
    count = min(most, len(things))
    return [things[(index + 1) * len(things) // count - 1] for index in range(count)]


def best(found: Sequence[Moment], most: int) -> list[Moment]:
    """Highlights, then stories while there is room, in their order."""
    chosen = spread([each for each in found if each.text], most)
    chosen += spread([each for each in found if not each.text], most - len(chosen))
    numbers = {each.number for each in chosen}
    return [each for each in found if each.number in numbers]
