"""An entry's roll as dice and symbols to draw, and its sentence without the arithmetic."""

from itertools import groupby
from typing import NamedTuple

from ..domain.common import trays  # noqa: F401  (registers the results of ordinary dice)
from ..domain.common.characters import CharacterAdded
from ..domain.common.scenes import SceneStarted, SessionStarted
from ..domain.common.turn_events import InitiativeJoined, TurnTaken
from ..domain.core.dice import Roll
from ..domain.core.events import Event
from ..domain.core.ruleset import enabled_rulesets
from ..domain.core.state import Names, State
from ..domain.core.trays import (
    HIDDEN_DICE,
    Result,
    ShownDie,
    numbered_die,
    result_of,
    without_arithmetic,
)
from .narration import Step

_MOST_THROWS = 3  # more, as for a whole table's initiative, would be a heap that says nothing
_MOST_DICE = 30
_MOST_ALIKE = 4  # sentences of one kind in a row, as when a crowd joins a fight


class ShownRoll(NamedTuple):
    throws: tuple[tuple[ShownDie, ...], ...]  # such as an attack's dice, and then its damage
    results: tuple[Result, ...]


def shown_die(state: State, name: str, face: int = 0, sides: int = 0) -> ShownDie:
    own = (ruleset.shown_die(name, face) for ruleset in enabled_rulesets(state))
    usual = int(name[1:]) if name[1:].isdecimal() and len(name) < 8 else 6
    return next(filter(None, own), None) or numbered_die(name, sides or usual, face)


def roll_of(step: Step) -> ShownRoll | None:
    """It holds only what the entry does, so a player's entry gives a player's roll."""
    results = tuple(filter(None, map(result_of, step.entry.events)))

    def dice(rolls: list[Roll]) -> tuple[ShownDie, ...]:
        return tuple(shown_die(step.after, it.die, it.face) for it in rolls)

    fell = (it for it in step.entry.dice if it.face)
    throws = [dice(list(rolls)) for _, rolls in groupby(fell, lambda it: it.purpose)]
    if any(HIDDEN_DICE in it.dice for it in results):
        throws = [(*throw, HIDDEN_DICE) for throw in throws]
    throws = throws or [it.dice for it in results if it.dice]
    if len(throws) > _MOST_THROWS or sum(map(len, throws)) > _MOST_DICE:
        throws = []
    return ShownRoll(tuple(throws), results) if throws or results else None


def brief(step: Step) -> str:
    """What happened, without the workings."""
    names, (first, *rest) = Names(step.after, step.before), step.entry.events
    told = [first, *(event for event in rest if _is_news(event, first))]
    if any(map(result_of, told)):  # a roll takes its turn in passing
        told = [event for event in told if not isinstance(event, TurnTaken)]
    sentences = []
    for _, run in groupby(told, _kind):
        events = list(run)
        alike, others = [without_arithmetic(it).narrate(names) for it in events], len(events) - 1
        more = f"And {others} more {'rolls' if result_of(events[0]) else 'like that'}."
        sentences += [alike[0], more] if len(alike) > _MOST_ALIKE else alike
    return " ".join(sentences)


def _is_news(event: Event, first: Event) -> bool:
    """An aside is told if it starts something, or is one more roll like the entry's first."""
    starts = isinstance(event, SceneStarted | SessionStarted)
    alike = type(event) is type(first) and result_of(event) is not None
    return not event.quiet and (event.worth() != "aside" or starts or alike)


def _kind(event: Event) -> object:
    """Events of one kind have sentences that differ only in their names."""
    one_of_many = event.worth() == "aside" and result_of(event) is not None
    alike = one_of_many or isinstance(event, CharacterAdded | InitiativeJoined)
    return type(event) if alike else id(event)
