"""Wounds, and the life lines that hold them."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import counted
from ...core.state import Names, State
from .state import GAME


class WoundsTaken(Event, frozen=True, tag="progeny.wounds-taken"):
    who: Who
    amount: int
    wounds: int

    deed = "{who} is wounded."
    recap_as = "hurts"

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, wounds=self.wounds)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} takes {counted(self.amount or 'no more', 'wound')}."


class WoundTrackFilled(Event, frozen=True, tag="progeny.wound-track-filled"):
    who: Who

    highlight = True
    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s last life line is full."


class WoundsHealed(Event, frozen=True, tag="progeny.wounds-healed"):
    who: Who
    amount: int
    wounds: int

    quiet = True
    deed = "{who} heals."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, wounds=self.wounds)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} heals {counted(self.amount or 'no', 'wound')}."


class LifeLinesGained(Event, frozen=True, tag="progeny.life-lines-gained"):
    who: Who
    amount: int
    life_lines: int

    highlight = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, life_lines=self.life_lines)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} gains {counted(self.amount, 'life line')}."

    def growth(self, names: Names) -> str:
        return counted(self.life_lines, "life line")


def heal(ctx: DecisionContext, who: int, amount: int) -> WoundsHealed:
    wounds = GAME.sheet(ctx.state, who).wounds
    if not wounds:
        ctx.warn(f"{ctx.state.character(who).name} had no wounds to heal.")
    healed = min(wounds, amount)
    return WoundsHealed(who, healed, wounds - healed)


class Wound(Command, frozen=True, tag="progeny.wound"):
    """Mark wounds. They stop when every life line is full."""

    usage = "wound WHO AMOUNT"
    example = "wound mara 3"
    by_players = True

    who: Who
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The number of wounds")
        sheet = GAME.sheet(ctx.state, self.who)
        room = max(0, sheet.wounds_max(GAME.rules(ctx.state)) - sheet.wounds)
        taken = min(room, self.amount)
        if taken < self.amount:
            ctx.warn(f"The track is full, which leaves {self.amount - taken} unmarked.")
        yield WoundsTaken(self.who, taken, sheet.wounds + taken)
        if 0 < taken == room:
            yield WoundTrackFilled(self.who)


class Heal(Command, frozen=True, tag="progeny.heal"):
    """Clear wounds, outside a cutscene. They stop at 0."""

    usage = "heal WHO AMOUNT"
    example = "heal mara 1"
    by_players = True

    who: Who
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The number of wounds")
        yield heal(ctx, self.who, self.amount)
