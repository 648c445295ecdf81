"""Meters: named numbers on a subject, for whatever the game at hand counts."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import integer, new_name
from ..core.field_types import AnySubject, Named, NewName, OneOrMoreSubjects, Scope, Signed, each_of
from ..core.names import UnknownName, slug
from ..core.state import Names, State
from ..core.subjects import Meter, Subject

_PARTS = ("", "min", "max")


def with_meter(state: State, who: int, meter: Meter) -> State:
    return state.with_subject(who, meters={**state.subjects[who].meters, slug(meter.name): meter})


class MeterSet(Event, frozen=True, tag="core.meter-set"):
    who: AnySubject
    meter: Meter

    quiet = True

    def evolve(self, state: State) -> State:
        subject, meter, key = state.subjects[self.who], self.meter, slug(self.meter.name)
        # One that was ever written as full, such as hit points, is full in a copy.
        full = meter.value == meter.max or subject.fresh_meters.get(key, 0) is None
        fresh = {**subject.fresh_meters, key: None if full else meter.value}
        return state.with_subject(
            self.who, meters={**subject.meters, key: meter}, fresh_meters=fresh
        )

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.meter.name} stands at {self.meter.value}."


class MeterChanged(Event, frozen=True, tag="core.meter-changed"):
    who: AnySubject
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


class MeterAdjusted(MeterChanged, frozen=True, tag="core.meter-adjusted"):
    """A change that another event of its entry already tells."""

    quiet = True


class MeterRemoved(Event, frozen=True, tag="core.meter-removed"):
    who: AnySubject
    name: str

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        subject, gone = state.subjects[self.who], slug(self.name)
        meters = {key: each for key, each in subject.meters.items() if key != gone}
        fresh = {key: each for key, each in subject.fresh_meters.items() if key != gone}
        return state.with_subject(self.who, meters=meters, fresh_meters=fresh)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.name} is no longer counted."


def meter_set(who: int, meter: Meter) -> MeterSet:
    """The event that writes a meter, which must be within its limits."""
    if meter.min is not None and meter.max is not None and meter.min > meter.max:
        raise Refusal(
            "core.out-of-range",
            f"The minimum of {meter.name}, {meter.min}, is above its maximum, {meter.max}.",
        )
    if (limit := meter.clamped(meter.value)) != meter.value:
        raise Refusal(
            "core.out-of-range", f"{meter.name} stops at {limit}, so it cannot be {meter.value}."
        )
    return MeterSet(who, meter, secret=meter.secret)


def meter_adjusted(who: int, meter: Meter, value: int) -> MeterAdjusted:
    return MeterAdjusted(who, slug(meter.name), value - meter.value, value, secret=meter.secret)


def find_meter(subject: Subject, key: str) -> Meter:
    if key not in subject.meters:
        raise Refusal("core.no-meter", f"{subject.name} has no {key} meter at this point.")
    return subject.meters[key]


def clamped(ctx: DecisionContext, meter: Meter, amount: int, whose: str = "") -> int:
    """A meter's value after a change, with a warning of what its limit cuts off."""
    value = meter.clamped(meter.value + amount)
    if cut := abs(meter.value + amount - value):
        name = f"{whose}'s {meter.name}" if whose else meter.name
        ctx.warn(f"{name} stops at {value}, so {cut} is cut off.")
    return value


def meter_number(subject: Subject, key: str) -> int | None:
    """The number that `NAME`, `NAME.min` or `NAME.max` stands for, if there is one."""
    name, _, part = key.partition(".")
    meter = subject.meters.get(slug(name))
    return getattr(meter, part or "value") if meter and part in _PARTS else None


def shift_meters(
    ctx: DecisionContext, who: int, wanted: dict[str, int], *, clamp: bool
) -> Iterator[Event]:
    """Move numbers that `meter_number` found. A value always follows its moving limits."""
    parts: dict[str, dict[str, int]] = {}
    for key, number in wanted.items():
        name, _, part = key.partition(".")
        parts.setdefault(slug(name), {})[part or "value"] = number
    for key, changes in parts.items():
        old = ctx.state.subject(who).meters[key]
        new = replace(old, **changes)
        if clamp or "value" not in changes:
            new = replace(new, value=new.clamped(new.value))
        written = meter_set(who, new)
        yield meter_adjusted(who, old, new.value) if changes.keys() == {"value"} else written


def write_meters(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    """Set meters from `NAME`, `NAME.min` and `NAME.max`, adding those that are new."""
    known = ctx.state.subject(who).meters
    written: dict[str, Meter] = {}
    for key, text in fields.items():
        name, _, part = key.partition(".")
        if part not in _PARTS:
            raise BadInput(f'A meter has no "{part}". It has a value, a min and a max.')
        meter = written.get(slug(name)) or known.get(slug(name)) or Meter(new_name(name), 0)
        written[slug(name)] = replace(meter, **{part or "value": integer(text)})
    for meter in written.values():
        yield meter_set(who, meter)


def meters_in(scope: Scope) -> dict[str, str]:
    """The meters of the subjects that a verb has named first."""
    who = scope.values.get("from_") or scope.values.get("who") or ()
    owners = filter(None, map(scope.state.subjects.get, who if isinstance(who, tuple) else [who]))
    return {key: meter.name for owner in owners for key, meter in owner.meters.items()}


class _MeterField(Named):
    """People say "pay 3 gold", so the amount may stand here by mistake."""

    def parse(self, text: str, scope: Scope) -> Any:
        try:
            return super().parse(text, scope)
        except UnknownName as error:
            if text.lstrip("+-").isdecimal():
                raise UnknownName(f"{error} The meter's name comes before the number.") from None
            raise


OwnMeter = Annotated[str, _MeterField("meter", meters_in)]


class OnMeter(Command, frozen=True):
    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.meters and not each.retired for each in state.subjects.values())


class AddMeter(Command, frozen=True, tag="core.meter-add"):
    """Keep a named number for any subject: hit points, stress, coin. It may be `secret`."""

    usage = "meter add WHO NAME VALUE"
    example = "meter add mara Stress 0 min=0 max=9"
    newer_switches = ("secret",)

    who: AnySubject
    name: NewName
    value: int
    min: int | None = None
    max: int | None = None
    secret: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        subject = ctx.state.subject(self.who)
        if slug(self.name) in subject.meters:
            raise Refusal(
                "core.name-taken",
                f"{subject.name} already has a meter called {self.name}. Use: meter change",
            )
        yield meter_set(self.who, Meter(self.name, self.value, self.min, self.max, self.secret))


class ChangeMeter(OnMeter, frozen=True, tag="core.meter-change"):
    """Raise or lower a meter, for one or for a list. It stops at its minimum and maximum."""

    usage = "meter change WHO METER AMOUNT"
    example = "meter change mara coin -2"
    by_players = True

    who: OneOrMoreSubjects
    meter: OwnMeter
    amount: Signed

    def actors(self, state: State) -> list[int | None]:
        return [*each_of(self.who)]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        owners = [ctx.state.subject(who) for who in each_of(self.who)]
        for owner in owners:
            meter = find_meter(owner, self.meter)
            value = clamped(ctx, meter, self.amount, owner.name if len(owners) > 1 else "")
            yield MeterChanged(
                owner.id, self.meter, value - meter.value, value, secret=meter.secret
            )


class RemoveMeter(OnMeter, frozen=True, tag="core.meter-remove"):
    """Stop counting a meter."""

    usage = "meter remove WHO METER"
    example = "meter remove mara stress"

    who: AnySubject
    meter: OwnMeter

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        meter = find_meter(ctx.state.subject(self.who), self.meter)
        yield MeterRemoved(self.who, meter.name, secret=meter.secret)
