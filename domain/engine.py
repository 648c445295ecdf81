"""Deciding a command: its events, the games' consequences of them, and which are secret."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from .common.conditions import lapse_conditions
from .common.notes import RulesWaived
from .common.turn_events import RoundStarted, TurnTaken
from .core.commands import Command, DecisionContext, EntryLookup
from .core.dice import Dice, Roll
from .core.events import Event
from .core.ruleset import admit, enabled_rulesets
from .core.state import State
from .core.verbs import CORE, game_of, subjects_in
from .entries import Entry


class Decision(NamedTuple):
    events: tuple[Event, ...]
    dice: tuple[Roll, ...]
    secret: bool
    state: State
    warnings: list[str]

    def entry(self, number: int, by: str, time: int, command: Command) -> Entry:
        return Entry(number, by, time, command.stored(), self.events, self.dice, self.secret)

    def revising(self, entry: Entry, command: Command) -> Entry:
        """A new version of a recorded entry, which keeps its number, author and time."""
        return replace(
            entry, command=command.stored(), events=self.events, dice=self.dice, secret=self.secret
        )

    def agrees_with(self, entry: Entry) -> bool:
        return (self.events, self.dice, self.secret) == (entry.events, entry.dice, entry.secret)


def decide(
    state: State,
    command: Command,
    dice: Dice,
    number: int,
    recall: EntryLookup = lambda _: None,
    recorded: tuple[Event, ...] = (),
) -> Decision:
    """What `command` does as entry `number`. Raises `Refusal` or `BadInput` if it cannot."""
    ctx = DecisionContext(
        state,
        number,
        dice,
        recall,
        waiving=bool(command.waive),
        recorded=recorded,
        story=command.story,
    )
    secret = any(subject.secret for subject in admit(ctx, command))
    events: list[Event] = []
    _apply(ctx, command.decide(ctx), events)
    secret |= events[0].secret and not events[0].behind_veil
    if ctx.waived:
        events.append(RulesWaived(tuple(ctx.waived), command.waive, secret=secret))
    elif command.waive:
        ctx.warn("No rule needed waiving.")
    return Decision(tuple(events), tuple(dice.used), secret, ctx.state, ctx.warnings)


def decide_again(state: State, entry: Entry, recall: EntryLookup) -> Decision:
    """What a recorded entry does on this state, with the dice that it had."""
    dice = Dice(recorded=entry.dice)
    return decide(state, entry.command, dice, entry.number, recall, entry.events)


def _apply(ctx: DecisionContext, events: Iterable[Event], record: list[Event]) -> None:
    for event in events:
        ctx.state = state = event.evolve(ctx.state)
        event = event if event.secret else _hidden(event, state)
        record.append(event)
        if state.subjects.with_conditions:
            _apply(ctx, lapse_conditions(ctx, event), record)
        if game_of(type(event)) == CORE or isinstance(event, RoundStarted | TurnTaken):
            for ruleset in enabled_rulesets(state):
                _apply(ctx, ruleset.react(ctx, event), record)


def _hidden(event: Event, state: State) -> Event:
    """The event, made secret if a subject that it names calls for that."""
    named = [state.subjects[who] for who in subjects_in(event)]
    if any(subject.secret for subject in named):
        return replace(event, secret=True)
    if not event.outward and any(subject.veiled for subject in named):
        return replace(event, secret=True, behind_veil=True)
    return event
