"""Choosing the few entries that tell a stretch of play, for the formats that cannot hold all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...domain.core.verbs import subjects_in
from ...projections.narration import Step
from ...projections.players import public
from .emphasis import plain_story
from .recap.beats import clauses
from .recap.sentences import joined
from .sampling import spread
from .text import clipped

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
        named = subjects_in(entry.events[0])
        yield Moment(
            entry.number,
            clipped(joined(clauses(step)), _LONGEST) if highlight else "",
            step.after.subjects[named[0]].name if named else "",
            clipped(plain_story(entry), _LONGEST),
            public(entry) is not entry,
        )


def best(found: Sequence[Moment], most: int) -> list[Moment]:
    """Highlights, then stories while there is room, in their order."""
    chosen = spread([each for each in found if each.text], most)
    chosen += spread([each for each in found if not each.text], most - len(chosen))
    numbers = {each.number for each in chosen}
    return [each for each in found if each.number in numbers]
