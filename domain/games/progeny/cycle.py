"""The breakthrough cycle: so many talents and capacity increases, in any order, then anew."""

from collections.abc import Iterator

from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.field_types import Who
from ...core.state import Names, State
from .rules import Rules
from .state import GAME, Cycle, Sheet


class CycleAdvanced(Event, frozen=True, tag="progeny.cycle-advanced"):
    who: Who
    cycle: Cycle

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, cycle=self.cycle)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} moves on in cycle {self.cycle.number}."


class CycleCompleted(Event, frozen=True, tag="progeny.cycle-completed"):
    who: Who
    number: int
    next: int

    highlight = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, cycle=Cycle(self.next))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} completes cycle {self.number}."


def current_cycle(sheet: Sheet, rules: Rules) -> Cycle:
    """The cycle under way. A house rule that shortens cycles can leave the stored one full."""
    cycle = sheet.cycle
    full = cycle.talents >= rules.cycle.talents and cycle.capacity >= rules.cycle.capacity
    return Cycle(cycle.number + 1) if full else cycle


def complete_cycle(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """Reset the cycle if it is full."""
    sheet = GAME.sheet(ctx.state, who)
    if (cycle := current_cycle(sheet, GAME.rules(ctx.state))) != sheet.cycle:
        yield CycleCompleted(who, sheet.cycle.number, cycle.number)


def advance_cycle(ctx: DecisionContext, who: int, *, talent: bool) -> Iterator[Event]:
    was = current_cycle(GAME.sheet(ctx.state, who), GAME.rules(ctx.state))
    yield CycleAdvanced(who, Cycle(was.number, was.talents + talent, was.capacity + (not talent)))
    yield from complete_cycle(ctx, who)
