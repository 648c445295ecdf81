"""Progress clocks: open, veiled (players see the name and size) or secret."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import AnySubject, Named, NewName
from ..core.ids import ClockId
from ..core.names import counted, sentence, slug
from ..core.state import Clock, Names, State

WhichClock = Annotated[
    ClockId,
    Named(
        "clock",
        lambda scope: {key: it.name for key, it in scope.state.clocks.items()},
        any_word=True,
    ),
]


def with_clock(state: State, number: int, clock: Clock) -> State:
    return replace(state, clocks={**state.clocks, number: clock})


def find_clock(state: State, number: int) -> Clock:
    if number not in state.clocks:
        raise Refusal(
            "core.no-clock", f"The clock added by #{number} does not exist at this point."
        )
    return state.clocks[number]


class ClockAdded(Event, frozen=True, tag="core.clock-added"):
    clock: ClockId
    name: str
    size: int
    veiled: bool = False

    def evolve(self, state: State) -> State:
        clock = Clock(self.name, self.size, None if self.veiled else 0, self.veiled, self.secret)
        return with_clock(state, self.clock, clock)

    def narrate(self, names: Names) -> str:
        kind = "veiled clock" if self.veiled else "clock"
        return f"A {kind} is set: {self.name}, {counted(self.size, 'segment')}."

    def recap(self, names: Names) -> str:
        return sentence(f"A clock starts: {self.name}")


class ClockAssigned(Event, frozen=True, tag="core.clock-assigned"):
    clock: ClockId
    who: AnySubject

    outward = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return with_clock(state, self.clock, replace(state.clocks[self.clock], owner=self.who))

    def narrate(self, names: Names) -> str:
        return sentence(f"The clock {names(self.clock)} is for {names(self.who)}")


class ClockRenamed(Event, frozen=True, tag="core.clock-renamed"):
    clock: ClockId
    was: str
    name: str

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return with_clock(state, self.clock, replace(state.clocks[self.clock], name=self.name))

    def narrate(self, names: Names) -> str:
        return sentence(f"The clock {self.was} is now called {self.name}")


class ClockVeiled(Event, frozen=True, tag="core.clock-veiled"):
    """Starts the GM's count of a veiled clock. Being secret, it leaves players with none."""

    clock: ClockId

    quiet = True

    def evolve(self, state: State) -> State:
        return with_clock(state, self.clock, replace(state.clocks[self.clock], filled=0))

    def narrate(self, names: Names) -> str:
        return f"{names(self.clock)} is counted behind the veil."


class ClockTicked(Event, frozen=True, tag="core.clock-ticked"):
    clock: ClockId
    amount: int
    filled: int

    def evolve(self, state: State) -> State:
        return with_clock(state, self.clock, replace(state.clocks[self.clock], filled=self.filled))

    def narrate(self, names: Names) -> str:
        verb = "advances to" if self.amount > 0 else "goes back to" if self.amount else "stays at"
        size = names.state.clocks[self.clock].size
        return f"The clock {names(self.clock)} {verb} {self.filled} of {size}."

    def recap(self, names: Names) -> str:
        clock = names.state.clocks[self.clock]
        return "" if self.amount > 0 and self.filled == clock.size else self.narrate(names)


class ClockFilled(Event, frozen=True, tag="core.clock-filled"):
    clock: ClockId

    highlight = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.clock)} is full."

    def recap(self, names: Names) -> str:
        return f"The clock {names(self.clock)} is full."


class ClockRemoved(Event, frozen=True, tag="core.clock-removed"):
    clock: ClockId

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        kept = {number: clock for number, clock in state.clocks.items() if number != self.clock}
        return replace(state, clocks=kept)

    def narrate(self, names: Names) -> str:
        return f"The clock {names(self.clock)} is put away."


def _check_free(state: State, name: str, own: int) -> None:
    for number, clock in state.clocks.items():
        if slug(clock.name) == slug(name) and number != own:
            raise Refusal(
                "core.name-taken",
                f"There is already a clock called {clock.name}. "
                f"Choose another name or, to change that one, amend entry {number}.",
            )


class AddClock(Command, frozen=True, tag="core.clock-add"):
    """Start a progress clock. Players see a veiled clock's name and size, and no secret one.

    A player may tick a clock that is `for` their character.
    """

    usage = "clock add NAME SIZE"
    example = "clock add Flood 6 veiled"

    name: NewName
    size: int
    veiled: bool = False
    secret: bool = False
    for_: AnySubject | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.veiled and self.secret:
            raise BadInput("A clock is veiled or secret, not both.")
        at_least(1, self.size, "A clock's size")
        _check_free(ctx.state, self.name, ctx.number)
        yield ClockAdded(ctx.number, self.name, self.size, self.veiled, secret=self.secret)
        if self.veiled:
            yield ClockVeiled(ctx.number, secret=True)
        if self.for_ is not None:
            yield ClockAssigned(ctx.number, self.for_, secret=self.secret)


class _OnClock(Command, frozen=True):
    clock: WhichClock

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(state.clocks)


class TickClock(_OnClock, frozen=True, tag="core.clock-tick"):
    """Fill segments of a clock, or clear them with a negative number. It stops at its ends."""

    usage = "clock tick CLOCK [AMOUNT]"
    example = "clock tick alarm 2"
    by_players = True

    amount: int = 1

    def actors(self, state: State) -> list[int | None]:
        clock = find_clock(state, self.clock)
        own = clock.owner and not clock.veiled and state.subject(clock.owner).is_character
        return [clock.owner if own else None]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        clock = find_clock(ctx.state, self.clock)
        before, secret = clock.filled or 0, clock.veiled or clock.secret
        filled = max(0, min(clock.size, before + self.amount))
        if filled != before + self.amount:
            ctx.warn(f"{clock.name} stops at {filled}.")
        yield ClockTicked(self.clock, filled - before, filled, secret=secret)
        if before < filled == clock.size:
            yield ClockFilled(self.clock, secret=secret)


class ResetClock(_OnClock, frozen=True, tag="core.clock-reset"):
    """Empty a clock."""

    usage = "clock reset CLOCK"
    example = "clock reset watch"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        clock = find_clock(ctx.state, self.clock)
        yield ClockTicked(self.clock, -(clock.filled or 0), 0, secret=clock.veiled or clock.secret)


class RenameClock(_OnClock, frozen=True, tag="core.clock-rename"):
    """Rename a clock. Its history follows it."""

    usage = "clock rename CLOCK NAME"
    example = 'clock rename watch "Night watch"'

    name: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        clock = find_clock(ctx.state, self.clock)
        _check_free(ctx.state, self.name, self.clock)
        yield ClockRenamed(self.clock, clock.name, self.name, secret=clock.secret)


class RemoveClock(_OnClock, frozen=True, tag="core.clock-remove"):
    """Take a clock off the table."""

    usage = "clock remove CLOCK"
    example = "clock remove alarm"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield ClockRemoved(self.clock, secret=find_clock(ctx.state, self.clock).secret)
