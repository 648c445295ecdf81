"""`initiative roll`: a simple check for each character, which orders the slots."""

from collections.abc import Iterator

from ...common import slots, turn_order
from ...core.commands import Command, DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import listed, slug
from ...core.state import Names, Slot, State
from . import dice
from .check_events import net_symbols
from .pools import Attempt, outcome, roll_out
from .skills import Skill, skill_dice
from .state import GAME, Check


class InitiativeRolled(Event, frozen=True, tag="genesys.initiative-rolled"):
    who: Who
    skill: str
    check: Check

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} rolls {net_symbols(self.check)}."


class RollInitiative(Command, frozen=True, tag="genesys.initiative-roll"):
    """Roll Vigilance for everyone on stage, or for those named, and order the slots.

    `skill=cool` is for those who were ready. `result` lists real dice, one roll for each name from
    the first; the ledger rolls the rest. During a fight with slots, it adds the newcomers' slots.
    """

    usage = "initiative roll [WHO]"
    example = "initiative roll rook,wren skill=cool result=2s+1a,1s"

    who: tuple[Who, ...] = ()
    skill: Skill = "vigilance"
    result: tuple[Attempt, ...] = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if len(self.result) > len(self.who):
            raise BadInput(
                "Name those who rolled, in the order of result=: initiative roll WHO,WHO"
            )
        typed = dict(zip(self.who, self.result, strict=False))
        rolls = [self._roll(ctx, who, typed.get(who)) for who in self.rollers(ctx.state)]
        new = [
            Slot(slots.side_of(ctx.state.character(it.who)), it.who, _score(it.check))
            for it in rolls
        ]
        if ctx.state.turns.slots:
            yield from turn_order.join_slots(ctx, new)
        else:
            order = tuple(each.who for each in rolls)
            yield from turn_order.start_slots(ctx, slots.with_slots((), new), order)
        yield from sorted(rolls, key=lambda it: _score(it.check), reverse=True)

    def rollers(self, state: State) -> list[int]:
        fighting = state.turns.order if state.turns.slots else ()
        if names := [state.character(who).name for who in self.who if who in fighting]:
            raise Refusal(
                "core.in-order",
                f"Initiative is already set for {listed(names)}. To start again, first use "
                "encounter end.",
            )
        turn_order.check_once_each(state, self.who)
        able = (it.id for it, sheet in GAME.on_stage(state) if not sheet.incapacitated)
        if not (rollers := list(self.who) or [who for who in able if who not in fighting]):
            raise Refusal("genesys.no-initiative", "Nobody on stage has initiative still to roll.")
        return rollers

    def _roll(self, ctx: DecisionContext, who: int, typed: str | None) -> InitiativeRolled:
        name = ctx.state.character(who).name
        pool = skill_dice(GAME.sheet(ctx.state, who), self.skill, GAME.rules(ctx.state))
        purpose = f"initiative of {slug(name)}"
        if typed is None:
            return InitiativeRolled(who, self.skill, outcome(*roll_out(ctx, purpose, pool)))
        ctx.dice.note_typed(purpose, typed)
        if not dice.could_show(pool, shown := dice.read_symbols(typed)):
            ctx.warn(f"{name}'s {dice.spelled(pool)} cannot show {typed}. It is recorded as typed.")
        return InitiativeRolled(who, self.skill, outcome([pool], shown))


def _score(check: Check) -> tuple[int, ...]:
    return check.success, check.advantage
