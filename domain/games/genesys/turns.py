"""What a turn allows: one action and a maneuver, or two at a price."""

from collections.abc import Iterator
from typing import Literal

from ...common import slots, turn_events, turn_order, turns
from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import Who
from ...core.state import Names, State
from .harm import suffer
from .state import GAME
from .unspent import can_spend, use_advantages

Payment = Literal["strain", "advantage", "action"]


class InitiativeSet(turn_events.InitiativeSet, frozen=True, tag="genesys.initiative-set"):
    pass


class RoundStarted(turn_events.RoundStarted, frozen=True, tag="genesys.round-started"):
    pass


class TurnPassed(turn_events.TurnPassed, frozen=True, tag="genesys.turn-passed"):
    def evolve(self, state: State) -> State:
        return GAME.with_table(super().evolve(state), acted=False, maneuvers=0)


class TurnTaken(turn_events.TurnTaken, frozen=True, tag="genesys.turn-taken"):
    """It is this character's turn. Part of it is spent only if they were revealed during it."""

    acted: bool = False
    maneuvers: int = 0

    def evolve(self, state: State) -> State:
        return GAME.with_table(super().evolve(state), acted=self.acted, maneuvers=self.maneuvers)


TURN_EVENTS = turn_events.TurnEvents(InitiativeSet, RoundStarted, TurnPassed, TurnTaken)


class LullBegan(Event, frozen=True, tag="genesys.lull-began"):
    """An encounter is over."""

    quiet = True

    def evolve(self, state: State) -> State:
        lull = state.story.session, state.story.scene
        return GAME.with_table(state, acted=False, maneuvers=0, lull=lull)

    def narrate(self, names: Names) -> str:
        return "There is time to recover strain."


class ActionSpent(Event, frozen=True, tag="genesys.action-spent"):
    who: Who

    quiet = True
    outward = True

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, acted=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} spends the turn's action."


class ManeuverMade(Event, frozen=True, tag="genesys.maneuver-made"):
    who: Who
    count: int  # in this turn; 0 for one allowed outside it
    paid: Payment | None = None

    outward = True
    recap_as = "minor"

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, maneuvers=self.count) if self.count else state

    def narrate(self, names: Names) -> str:
        which = "a" if self.count < 2 else "a second" if self.count == 2 else "another"
        price = {"strain": "strain", "advantage": "advantages", "action": "the action"}
        paid = f", paid for with {price[self.paid]}" if self.paid else ""
        return f"{names(self.who)} makes {which} maneuver{paid}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} makes a maneuver."


def take_open_slot(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """To act in a slot that is open to one's side is to take it."""
    if slots.open_side(ctx.state.turns) == slots.side_of(ctx.state.character(who)):
        yield from turn_order.claim_slot(ctx, who)


def check_action(ctx: DecisionContext, who: int) -> bool:
    """Whether a check now spends this character's action. Refuses a second one."""
    table, name = GAME.table(ctx.state), ctx.state.character(who).name
    if ctx.state.turns.round and ctx.state.turns.up != who:
        way = " To move on: turn next" if ctx.state.turns.slots else ""
        ctx.warn(f"It is not {name}'s turn, so this spends no action.{way}")
    if ctx.state.turns.up == who and table.acted:
        ctx.refuse(
            "genesys.one-action",
            f"A turn has one action, and {name} has spent it. A check that costs nothing counts "
            "as an incidental (as=incidental). To move on: turn next",
        )
    return ctx.state.turns.up == who


def check_maneuver(ctx: DecisionContext, who: int, pay: Payment) -> ManeuverMade:
    """The maneuver that this character may make now. `pay_for` takes its price."""
    table, name = GAME.table(ctx.state), ctx.state.character(who).name
    if ctx.state.turns.up != who:
        facts = f"it is not {name}'s. To move on: turn next"
        if not ctx.state.turns.round:
            facts = "there is no initiative order. To set one: initiative WHO,WHO"
        ctx.refuse("genesys.not-their-turn", f"Maneuvers are counted in turns, and {facts}")
        return ManeuverMade(who, 0)
    if not table.maneuvers:
        return ManeuverMade(who, 1)
    if table.maneuvers > 1:
        ctx.refuse(
            "genesys.two-maneuvers",
            f"A turn never has three maneuvers, and {name} has made two. To move on: turn next",
        )
    if pay == "action" and table.acted:
        ctx.refuse(
            "genesys.one-action",
            f"{name} has spent the turn's action. Use pay=strain or pay=advantage.",
        )
    needed = GAME.rules(ctx.state).turn.maneuver_advantages
    left = table.check.advantage if table.check else 0
    if can_spend(ctx.state) and ctx.state.character(who).game == GAME.name:
        left = GAME.sheet(ctx.state, who).unspent.advantage
    if pay == "advantage" and left < needed:
        ctx.warn(f"That takes {needed} advantages, and the last check did not have them.")
    return ManeuverMade(who, table.maneuvers + 1, pay)


def pay_for(ctx: DecisionContext, maneuver: ManeuverMade) -> Iterator[Event]:
    yield maneuver
    if maneuver.paid == "action":
        yield ActionSpent(maneuver.who)
    elif maneuver.paid == "strain":
        yield from suffer(ctx, maneuver.who, strain=GAME.rules(ctx.state).turn.maneuver_strain)


class SetInitiative(turns.SetInitiative, frozen=True, tag="genesys.initiative"):
    """Set the order of turns and start the first. It lasts until the encounter ends.

    The order is names, or slots such as `pc,npc,pc`, which anyone of that side may take.
    """

    example = "initiative wren,rook,guard"


class NextTurn(turns.NextTurn, frozen=True, tag="genesys.turn-next"):
    """Start the next turn in initiative order, passing over the dead and the retired."""

    def no_order(self) -> Refusal:
        return Refusal("genesys.no-initiative", turns.NO_ORDER)


class Maneuver(turns.InOrder, frozen=True, tag="genesys.maneuver"):
    """Make a maneuver. A turn's second costs 2 strain, unless `pay` names another price."""

    usage = "maneuver WHO"
    example = "maneuver wren"
    by_players = True

    who: Who
    pay: Payment = "strain"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield from take_open_slot(ctx, self.who)
        maneuver = check_maneuver(ctx, self.who, self.pay)
        yield from pay_for(ctx, maneuver)
        if maneuver.paid == "advantage" and ctx.state.character(self.who).game == GAME.name:
            yield from use_advantages(ctx, self.who, GAME.rules(ctx.state).turn.maneuver_advantages)
