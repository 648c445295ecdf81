"""Meters: named numbers on a character, for whatever the game at hand counts."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import Named, NewName, Scope, Signed, Who, integer, new_name
from ..core.names import slug
from ..core.state import Names, State
from ..core.subjects import Meter


class MeterSet(Event, frozen=True, tag="core.meter-set"):
    who: Who
    meter: Meter

    quiet = True

    def evolve(self, state: State) -> State:
        meters = state.subjects[self.who].meters
        return state.with_subject(self.who, meters={**meters, slug(self.meter.name): self.meter})

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.meter.name} stands at {self.meter.value}."


class MeterChanged(Event, frozen=True, tag="core.meter-changed"):
    who: Who
    meter: str
    amount: int
    value: int

    def evolve(self, state: State) -> State:
        meters = state.subjects[self.who].meters
        meter = replace(meters[self.meter], value=self.value)
        return state.with_subject(self.who, meters={**meters, self.meter: meter})

    def narrate(self, names: Names) -> str:
        name = names.state.subjects[self.who].meters[self.meter].name
        if not self.amount:
            return f"{names(self.who)}'s {name} stays at {self.value}."
        verb = "gains" if self.amount > 0 else "loses"
        return f"{names(self.who)} {verb} {abs(self.amount)} {name}."


def _clamped(meter: Meter, value: int) -> int:
    value = value if meter.max is None else min(value, meter.max)
    return value if meter.min is None else max(value, meter.min)


def _checked(who: int, meter: Meter) -> MeterSet:
    if meter.min is not None and meter.max is not None and meter.min > meter.max:
        raise Refusal(
            "core.out-of-range",
            f"The minimum of {meter.name}, {meter.min}, is above its maximum, {meter.max}.",
        )
    if (limit := _clamped(meter, meter.value)) != meter.value:
        raise Refusal(
            "core.out-of-range", f"{meter.name} stops at {limit}, so it cannot be {meter.value}."
        )
    return MeterSet(who, meter)


def write_meters(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    """Set meters from `NAME`, `NAME.min` and `NAME.max`, adding those that are new."""
    known = ctx.state.character(who).meters
    written: dict[str, Meter] = {}
    for key, text in fields.items():
        name, _, part = key.partition(".")
        if part not in ("", "min", "max"):
            raise BadInput(f'A meter has no "{part}". It has a value, a min and a max.')
        meter = written.get(slug(name)) or known.get(slug(name)) or Meter(new_name(name), 0)
        written[slug(name)] = replace(meter, **{part or "value": integer(text)})
    for meter in written.values():
        yield _checked(who, meter)


def _meters(scope: Scope) -> dict[str, str]:
    owner = scope.state.subjects.get(scope.values.get("who", 0))
    return {key: meter.name for key, meter in owner.meters.items()} if owner else {}


class AddMeter(Command, frozen=True, tag="core.meter-add"):
    """Keep a named number for a character: hit points, stress, coin."""

    usage = "meter add WHO NAME VALUE"
    example = "meter add mara Stress 0 min=0 max=9"

    who: Who
    name: NewName
    value: int
    min: int | None = None
    max: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        character = ctx.state.character(self.who)
        if slug(self.name) in character.meters:
            raise Refusal(
                "core.name-taken",
                f"{character.name} already has a meter called {self.name}. Use: meter change",
            )
        yield _checked(self.who, Meter(self.name, self.value, self.min, self.max))


class ChangeMeter(Command, frozen=True, tag="core.meter-change"):
    """Raise or lower a meter. It stops at its minimum and maximum."""

    usage = "meter change WHO METER AMOUNT"
    example = "meter change mara coin -2"
    by_players = True

    who: Who
    meter: Annotated[str, Named("meter", _meters)]
    amount: Signed

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(character.meters for character in state.active())

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        character = ctx.state.character(self.who)
        if self.meter not in character.meters:
            raise Refusal(
                "core.no-meter", f"{character.name} has no {self.meter} meter at this point."
            )
        meter = character.meters[self.meter]
        value = _clamped(meter, meter.value + self.amount)
        if value != meter.value + self.amount:
            ctx.warn(f"{meter.name} stops at {value}.")
        yield MeterChanged(self.who, self.meter, value - meter.value, value)
