"""Conditions: named states that may shift fields while they last, and that lapse by themselves."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import Named, NewName, Scope, SheetWords, Who, owner_in
from ..core.ids import FieldKey
from ..core.names import counted, sentence, slug
from ..core.state import Names, State, Turns
from ..core.subjects import Condition, Until
from .fields import is_secret_field, number_in, shift_fields, split_shifts
from .scenes import EncounterEnded, SceneEnded, SessionEnded
from .turn_events import TurnTaken

_ENDINGS: dict[type[Event], tuple[Until, ...]] = {
    EncounterEnded: ("encounter",),
    SceneEnded: ("encounter", "scene"),
    SessionEnded: ("session",),
}


def _with(state: State, who: int, condition: Condition) -> State:
    conditions = {**state.subjects[who].conditions, slug(condition.name): condition}
    return state.with_subject(who, conditions=conditions)


class ConditionAdded(Event, frozen=True, tag="core.condition-added"):
    who: Who
    name: str
    rounds: int | None = None
    until: Until | None = None

    outward = True

    def evolve(self, state: State) -> State:
        condition, turns = Condition(self.name, self.until), state.turns
        if self.rounds is not None:
            # Before a fight, the count starts with its first round.
            last = (turns.elapsed or 1) + self.rounds
            condition = Condition(self.name, "encounter", last, turns.up)
        return _with(state, self.who, condition)

    def narrate(self, names: Names) -> str:
        lasting = f" until the {self.until} ends" if self.until else ""
        if self.rounds is not None:
            lasting = f" for {counted(self.rounds, 'round')}"
        return sentence(f"{names(self.who)} is {self.name}{lasting}")


class ConditionShifted(Event, frozen=True, tag="core.condition-shifted"):
    """How much a condition really added to each field, to take off when it ends."""

    who: Who
    name: str
    shifts: dict[FieldKey, int]

    quiet = True

    def evolve(self, state: State) -> State:
        condition = state.subjects[self.who].conditions[slug(self.name)]
        return _with(state, self.who, replace(condition, shifts=self.shifts))

    def narrate(self, names: Names) -> str:
        return f"{self.name} changes {names(self.who)}'s numbers while it lasts."


class ConditionEnded(Event, frozen=True, tag="core.condition-ended"):
    who: Who
    name: str

    outward = True

    def evolve(self, state: State) -> State:
        conditions = state.subjects[self.who].conditions
        kept = {key: each for key, each in conditions.items() if key != slug(self.name)}
        return state.with_subject(self.who, conditions=kept)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} is no longer {self.name}")


def unshift(ctx: DecisionContext, who: int, condition: Condition) -> Iterator[Event]:
    """Take a condition's shifts off again. One that no longer can be stays, with a warning."""
    back = {key: -amount for key, amount in condition.shifts.items()}
    # Together if they can go together, since one field may be another's limit.
    for shifts in (back, *({key: back[key]} for key in back if len(back) > 1)):
        try:
            yield from _shifted(ctx, who, shifts)
        except (Refusal, BadInput) as problem:
            if len(shifts) == 1:
                ctx.warn(f"A change that {condition.name} made could not be taken back. {problem}")
        else:
            if shifts is back:
                return


def _shifted(ctx: DecisionContext, who: int, shifts: dict[str, int]) -> list[Event]:
    return ctx.trial(lambda it: shift_fields(it, who, shifts, clamp=True)).events


def _end(ctx: DecisionContext, who: int, condition: Condition) -> Iterator[Event]:
    yield ConditionEnded(who, condition.name)
    yield from unshift(ctx, who, condition)


def _has_come_round(condition: Condition, turns: Turns) -> bool:
    if condition.round is None or turns.elapsed != condition.round:
        return condition.round is not None and turns.elapsed > condition.round
    place = turns.order.index
    if condition.turn is None or condition.turn not in turns.order or turns.up is None:
        return True
    if turns.slots:
        return turns.up == condition.turn
    return turns.up in turns.order and place(turns.up) >= place(condition.turn)


def lapse_conditions(ctx: DecisionContext, event: Event) -> Iterator[Event]:
    """End the conditions whose time is up with this event."""
    state, ending = ctx.state, _ENDINGS.get(type(event), ())
    if ending or isinstance(event, TurnTaken):
        for who in state.subjects.with_conditions:
            for it in state.subjects[who].conditions.values():
                if it.until in ending if ending else _has_come_round(it, state.turns):
                    yield from _end(ctx, who, it)


class AddCondition(Command, frozen=True, tag="core.condition-add"):
    """Put a condition on a character, for some `rounds`, `until` something ends, or for good.

    `FIELD-=N` and `FIELD+=N` change numbers for as long as it lasts. A round is over when the
    present turn comes again.
    """

    usage = "condition add WHO NAME"
    example = "condition add goblin Shaken until=scene meter.hp.max-=2"

    who: Who
    name: NewName
    rounds: int | None = None
    until: Until | None = None
    fields: SheetWords = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        plain, shifts = split_shifts(self.fields)
        for key in plain:
            raise BadInput(
                f'condition add has no option "{key}". It takes rounds= or until=, and changes a '
                f"number with {key}-=N or {key}+=N."
            )
        if self.rounds is not None:
            at_least(1, self.rounds, "The number of rounds")
            if self.until:
                raise BadInput("Give rounds= or until=, not both.")
            if not ctx.state.turns.round:
                ctx.warn("There is no initiative order, so the rounds count from when one starts.")
        old = ctx.state.character(self.who).conditions.get(slug(self.name))
        yield ConditionAdded(self.who, self.name, self.rounds, self.until)
        if old:
            ctx.warn(f"This replaces the earlier {old.name}.")
            yield from unshift(ctx, self.who, old)
        before = ctx.state
        yield from shift_fields(ctx, self.who, shifts, clamp=True)
        moved = {
            key: (number_in(ctx.state, self.who, key) or 0)
            - (number_in(before, self.who, key) or 0)
            for key in shifts
        }
        if moved := {key: amount for key, amount in moved.items() if amount}:
            secret = any(is_secret_field(before.subject(self.who), key) for key in moved)
            yield ConditionShifted(self.who, self.name, moved, secret=secret)


def _conditions(scope: Scope) -> dict[str, str]:
    owner = owner_in(scope)
    return {key: each.name for key, each in owner.conditions.items()} if owner else {}


class RemoveCondition(Command, frozen=True, tag="core.condition-remove"):
    """End a condition now, and take back what it changed."""

    usage = "condition remove WHO NAME"
    example = "condition remove goblin shaken"

    who: Who
    name: Annotated[str, Named("condition", _conditions, any_word=True)]

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(state.subjects.with_conditions)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        character = ctx.state.character(self.who)
        if self.name not in character.conditions:
            raise Refusal(
                "core.no-condition", f"{character.name} is not {self.name} at this point."
            )
        return _end(ctx, self.who, character.conditions[self.name])
