"""Energy, Social Energy and Morale as pools: restoring them, and panic when Morale runs out."""

from collections.abc import Iterator

from ...core.commands import DecisionContext, at_least
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import slug
from ...core.state import Names, State
from .state import GAME, POOLS, PoolName, Ruling, Sheet


def with_pool(
    state: State, who: int, name: PoolName, value: int | None, maximum: int | None = None
) -> State:
    sheet = GAME.sheet(state, who)
    pool = sheet.pool(name).written(value, maximum)
    return GAME.with_sheet(state, who, pools={**sheet.pools, name: pool})


class PoolRestored(Event, frozen=True, tag="director.pool-restored"):
    who: Who
    pool: PoolName
    amount: int
    value: int

    deed = "{who} recovers."
    recap_as = "minor"

    def evolve(self, state: State) -> State:
        return with_pool(state, self.who, self.pool, self.value)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} recovers {self.amount or 'no'} {POOLS[self.pool]}."


class BreatherTaken(Event, frozen=True, tag="director.breather-taken"):
    who: Who

    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} takes a Breather."


class FellShort(Event, frozen=True, tag="director.fell-short"):
    who: Who
    pool: PoolName
    shortfall: int

    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} runs out of {POOLS[self.pool]}, {self.shortfall} short."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} runs out of {POOLS[self.pool]}."


class Panicked(Event, frozen=True, tag="director.panicked"):
    who: Who

    highlight = True
    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} panics, and must flee or surrender."


class PanicEnded(Event, frozen=True, tag="director.panic-ended"):
    who: Who

    outward = True
    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s panic ends."


def panic_since(before: Sheet, ctx: DecisionContext, who: int) -> Iterator[Event]:
    """The start or the end of panic, if Morale has reached or left 0."""
    if GAME.sheet(ctx.state, who).panicked != before.panicked:
        yield PanicEnded(who) if before.panicked else Panicked(who)


def warn_if_missing(ctx: DecisionContext, who: int, pool: PoolName) -> None:
    if not GAME.sheet(ctx.state, who).pool(pool).max:
        name = ctx.state.character(who).name
        ctx.warn(f"{name}'s sheet gives no {POOLS[pool]}. To give some: set {slug(name)} {pool}=N")


def _restore(ctx: DecisionContext, who: int, name: PoolName, amount: int) -> Iterator[Event]:
    at_least(1, amount, f"The {POOLS[name]} restored")
    sheet = GAME.sheet(ctx.state, who)
    pool = sheet.pool(name)
    restored = min(amount, pool.max - pool.value)
    warn_if_missing(ctx, who, name)
    if pool.max and restored < amount:
        ctx.warn(f"{ctx.state.character(who).name}'s {POOLS[name]} stops at {pool.max}.")
    yield PoolRestored(who, name, restored, pool.value + restored)
    yield from panic_since(sheet, ctx, who)


class TakeBreather(Ruling, frozen=True, tag="director.breather"):
    """Restore Energy with a Breather, up to the maximum. It never restores Social Energy."""

    usage = "breather WHO AMOUNT"
    example = "breather tamsin 6"

    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield BreatherTaken(self.who)
        yield from _restore(ctx, self.who, "energy", self.amount)


class Restore(Ruling, frozen=True, tag="director.restore"):
    """Restore Energy, Social Energy or Morale, up to the maximum. Any Morale ends panic."""

    usage = "restore WHO POOL AMOUNT"
    example = "restore tamsin morale 5"

    pool: PoolName
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return _restore(ctx, self.who, self.pool, self.amount)
