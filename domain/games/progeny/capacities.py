"""Capacities: scores that move between a minimum and a maximum."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import Signed, Who
from ...core.names import sentence
from ...core.state import Names, State
from .state import GAME
from .terms import CAPACITY, WhichCapacity


def with_capacity(state: State, who: int, key: str, **changes: int) -> State:
    sheet = GAME.sheet(state, who)
    capacity = replace(sheet.capacity(key), **changes)
    return GAME.with_sheet(state, who, capacities={**sheet.capacities, key: capacity})


class CapacityChanged(Event, frozen=True, tag="progeny.capacity-changed"):
    who: Who
    capacity: str
    amount: int
    score: int

    quiet = True

    def evolve(self, state: State) -> State:
        return with_capacity(state, self.who, self.capacity, score=self.score)

    def narrate(self, names: Names) -> str:
        verb = "rises to" if self.amount > 0 else "falls to" if self.amount else "stays at"
        return f"{names(self.who)}'s {CAPACITY.title(names, self.capacity)} {verb} {self.score}."


class MinimumReached(Event, frozen=True, tag="progeny.minimum-reached"):
    who: Who
    capacity: str
    condition: str = ""

    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        told = f"{names(self.who)} is at minimum {CAPACITY.title(names, self.capacity)}"
        return sentence(f"{told}: {self.condition}" if self.condition else told)


def minimum_reached(ctx: DecisionContext, who: int, key: str) -> MinimumReached:
    return MinimumReached(who, key, GAME.rules(ctx.state).capacities[key].condition)


class ChangeCapacity(Command, frozen=True, tag="progeny.capacity"):
    """Raise or lower a capacity's score. It stops at its minimum and maximum."""

    usage = "capacity WHO CAPACITY AMOUNT"
    example = "capacity mara wit -2"
    by_players = True

    who: Who
    capacity: WhichCapacity
    amount: Signed

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        CAPACITY.check(ctx.state, self.capacity)
        was = GAME.sheet(ctx.state, self.who).capacity(self.capacity)
        score = was.clamped(was.score + self.amount)
        if score != was.score + self.amount:
            end = "maximum" if self.amount > 0 else "minimum"
            ctx.warn(f"{CAPACITY.title(ctx.state, self.capacity)} stops at its {end}, {score}.")
        yield CapacityChanged(self.who, self.capacity, score - was.score, score)
        if score == was.min < was.score:
            yield minimum_reached(ctx, self.who, self.capacity)
