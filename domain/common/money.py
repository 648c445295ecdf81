"""Earning, paying and splitting what a meter counts. A transfer makes and loses nothing."""

from collections.abc import Iterator
from typing import Annotated

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import new_name
from ..core.field_types import AnySubject, FieldType, OneOrMoreSubjects, Scope, each_of
from ..core.names import listed, match, matches, sentence, slug, suggestion
from ..core.state import Names, State
from ..core.subjects import Meter, Subject
from .meters import OnMeter, OwnMeter, clamped, find_meter, meter_adjusted, meter_set, meters_in


class Earned(Event, frozen=True, tag="core.earned"):
    who: tuple[AnySubject, ...]
    meter: str
    amount: int

    def narrate(self, names: Names) -> str:
        verb = "gains" if len(self.who) == 1 else "each gain"
        return sentence(f"{listed(map(names, self.who))} {verb} {self.amount} {self.meter}")


class Received(Earned, frozen=True, tag="core.received"):
    """What players are told of a payment from a secret payer."""

    quiet = True


class Paid(Event, frozen=True, tag="core.paid"):
    """Each of `to` gets the amount. With nobody there, it leaves the story."""

    who: AnySubject
    meter: str
    amount: int
    to: tuple[AnySubject, ...] = ()

    outward = True

    def narrate(self, names: Names) -> str:
        to = "" if not self.to else " to " if len(self.to) == 1 else " each to "
        paid = f"{names(self.who)} pays {self.amount} {self.meter}"
        return sentence(paid + to + listed(map(names, self.to)))


def _credit(who: Subject, like: Meter, amount: int) -> Iterator[Event]:
    """Add to a meter, which is made like the other if it is missing."""
    meter = who.meters.get(slug(like.name))
    if meter is None:
        meter = Meter(like.name, 0, secret=like.secret)
        yield meter_set(who.id, meter)
    yield meter_adjusted(who.id, meter, meter.value + amount)


def _hides(who: Subject, meter: Meter) -> bool:
    return who.secret or who.veiled or meter.secret


def _transfer(
    ctx: DecisionContext, who: int, key: str, each: int, to: list[int]
) -> Iterator[Event]:
    payer = ctx.state.subject(who)
    meter, receivers = find_meter(payer, key), [ctx.state.subject(other) for other in to]
    total = each * max(1, len(to))
    if meter.value - total < (meter.min or 0):
        problem = f"{payer.name} has {meter.value} {meter.name}, and cannot pay {total}."
        if meter.min is not None:
            raise Refusal("core.cannot-pay", f"{problem} {meter.name} stops at {meter.min}.")
        ctx.refuse("core.cannot-pay", problem)
    for receiver in receivers:
        if (held := receiver.meters.get(key)) and held.clamped(
            held.value + each
        ) < held.value + each:
            raise Refusal(
                "core.out-of-range",
                f"{receiver.name}'s {held.name} stops at {held.max}, so {each} more would not fit.",
            )
    # Players hear of the receivers whom they know, and of no others.
    groups = [tuple(it.id for it in receivers if it.secret == hidden) for hidden in (False, True)]
    for group in list(filter(None, groups)) or [()]:
        yield Paid(who, meter.name, each, group, secret=meter.secret)
    seen = tuple(it.id for it in receivers if not _hides(it, it.meters.get(key, meter)))
    if payer.secret and seen:
        yield Received(seen, meter.name, each, secret=meter.secret)
    yield meter_adjusted(who, meter, meter.value - total)
    for receiver in receivers:
        yield from _credit(receiver, meter, each)


class _MeterName(FieldType):
    """A meter that one of those named has, or else the name of a new one."""

    def parse(self, text: str, scope: Scope) -> str:
        known = meters_in(scope)
        return known[match(text, known, "meter")] if matches(text, known) else new_name(text)

    def choices(self, scope: Scope) -> list[str]:
        return list(meters_in(scope).values())


class Earn(Command, frozen=True, tag="core.earn"):
    """Give each of a list an amount of money, or of anything else. A missing meter is made."""

    usage = "earn WHO METER AMOUNT"
    example = "earn purse Coin 131"

    who: tuple[AnySubject, ...]
    meter: Annotated[str, _MeterName()]
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The amount")
        key, earners = slug(self.meter), [ctx.state.subject(it) for it in dict.fromkeys(self.who)]
        groups: dict[tuple[bool, bool, int], list[Subject]] = {}
        for earner in earners:
            meter = earner.meters.get(key) or Meter(self.meter, 0)
            if key not in earner.meters and (
                hint := suggestion(key, (each.name for each in earner.meters.values()))
            ):
                ctx.warn(f"{self.meter} is a new meter for {earner.name}.{hint}")
            gain = clamped(ctx, meter, self.amount, earner.name) - meter.value
            groups.setdefault((meter.secret, earner.secret or earner.veiled, gain), []).append(
                earner
            )
        for (secret, _, gain), group in sorted(groups.items(), key=lambda each: each[0][:2]):
            yield Earned(tuple(each.id for each in group), self.meter, gain, secret=secret)
            for earner in group:
                yield from _credit(earner, Meter(self.meter, 0), gain)


class Pay(OnMeter, frozen=True, tag="core.pay"):
    """Spend from a meter, or with `to` pay someone. It is refused if there is not enough.

    With a list, or `everyone`, each pays the whole amount.
    """

    usage = "pay WHO METER AMOUNT"
    example = "pay purse coin 5 to=goblin"
    by_players = True

    who: OneOrMoreSubjects
    meter: OwnMeter
    amount: int
    to: AnySubject | None = None

    def actors(self, state: State) -> list[int | None]:
        return [*each_of(self.who)]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The amount")
        payers = [who for who in each_of(self.who) if who != self.to]
        if self.to and not payers:
            raise BadInput(f"{ctx.state.subject(self.to).name} is both the payer and the paid.")
        for who in payers:
            yield from _transfer(ctx, who, self.meter, self.amount, [self.to] if self.to else [])


class Split(OnMeter, frozen=True, kw_only=True, tag="core.split"):
    """Share out an amount equally, or all that there is. What cannot be divided stays."""

    usage = "split FROM METER [AMOUNT]"
    example = "split purse coin to=everyone"
    by_players = True

    from_: AnySubject
    meter: OwnMeter
    amount: int | None = None
    to: tuple[AnySubject, ...]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        payer = ctx.state.subject(self.from_)
        meter, sharers = find_meter(payer, self.meter), list(dict.fromkeys(self.to))
        others = [who for who in sharers if who != self.from_]
        if not others:
            raise BadInput(f"Name someone other than {payer.name} to share with.")
        total = spare = meter.value - max(0, meter.min or 0)
        if self.amount is not None:
            at_least(1, total := self.amount, "The amount")
            if total > max(spare, meter.value - (meter.min or 0)):
                ctx.refuse(
                    "core.cannot-pay",
                    f"{payer.name} has {meter.value} {meter.name}, and cannot share out {total}.",
                )
        if total < len(sharers):
            raise Refusal(
                "core.cannot-pay",
                f"{total} {meter.name} is too little to share among {len(sharers)}.",
            )
        return _transfer(ctx, self.from_, self.meter, total // len(sharers), others)
