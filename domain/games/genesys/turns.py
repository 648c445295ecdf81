"""Initiative order, and what a turn allows: one action and a maneuver, or two at a price."""

from collections.abc import Iterator
from typing import Literal

from ...common.scenes import EncounterStarted
from ...core.commands import Command, DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import listed
from ...core.state import Names, State
from .harm import suffer, warn_if_down
from .state import GAME

Payment = Literal["strain", "advantage", "action"]


class InitiativeSet(Event, frozen=True, tag="genesys.initiative-set"):
    order: tuple[Who, ...]

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, order=self.order)

    def narrate(self, names: Names) -> str:
        order = f": {', '.join(map(names, self.order))}" if self.order else " is set"
        return f"{'With secret characters' if self.secret else 'Initiative order'}{order}."


class LullBegan(Event, frozen=True, tag="genesys.lull-began"):
    """An encounter is over, and any initiative order with it."""

    quiet = True

    def evolve(self, state: State) -> State:
        lull = state.story.session, state.story.scene
        return GAME.with_table(
            state, order=(), round=0, up=None, acted=False, maneuvers=0, lull=lull
        )

    def narrate(self, names: Names) -> str:
        return "There is time to recover strain."


class RoundStarted(Event, frozen=True, tag="genesys.round-started"):
    number: int

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, round=self.number)

    def narrate(self, names: Names) -> str:
        return f"Round {self.number} begins."


class TurnPassed(Event, frozen=True, tag="genesys.turn-passed"):
    """All that players learn of a secret character's turn."""

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, up=None, acted=False, maneuvers=0)

    def narrate(self, names: Names) -> str:
        return "The turn passes."


class TurnTaken(Event, frozen=True, tag="genesys.turn-taken"):
    """It is this character's turn. Part of it is spent only if they were revealed during it."""

    who: Who
    acted: bool = False
    maneuvers: int = 0

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, up=self.who, acted=self.acted, maneuvers=self.maneuvers)

    def narrate(self, names: Names) -> str:
        return f"It is {names(self.who)}'s turn."


class ActionSpent(Event, frozen=True, tag="genesys.action-spent"):
    who: Who

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, acted=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} spends the turn's action."


class ManeuverMade(Event, frozen=True, tag="genesys.maneuver-made"):
    who: Who
    count: int  # in this turn; 0 for one allowed outside it
    paid: Payment | None = None

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, maneuvers=self.count) if self.count else state

    def narrate(self, names: Names) -> str:
        which = "a" if self.count < 2 else "a second" if self.count == 2 else "another"
        price = {"strain": "strain", "advantage": "advantages", "action": "the action"}
        paid = f", paid for with {price[self.paid]}" if self.paid else ""
        return f"{names(self.who)} makes {which} maneuver{paid}."


def announce(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order as players may know it and then, if it holds secrets, the whole of it."""
    public = tuple(who for who in order if not state.subjects[who].secret)
    yield InitiativeSet(public)
    if public != order:
        yield InitiativeSet(order)


def _give_turn(ctx: DecisionContext, who: int) -> Iterator[Event]:
    warn_if_down(ctx, who)
    if ctx.state.subjects[who].secret:
        yield TurnPassed()
    yield TurnTaken(who)


def check_action(ctx: DecisionContext, who: int) -> bool:
    """Whether a check now spends this character's action. Refuses a second one."""
    table, name = GAME.table(ctx.state), ctx.state.character(who).name
    if table.round and table.up != who:
        ctx.warn(f"It is not {name}'s turn, so this spends no action.")
    if table.up == who and table.acted:
        ctx.refuse(
            "genesys.one-action",
            f"A turn has one action, and {name} has spent it. Move on with turn next, "
            "or add as=incidental to a check that costs nothing.",
        )
    return table.up == who


def check_maneuver(ctx: DecisionContext, who: int, pay: Payment) -> ManeuverMade:
    """The maneuver that this character may make now. `pay_for` takes its price."""
    table, name = GAME.table(ctx.state), ctx.state.character(who).name
    if table.up != who:
        facts = f"it is not {name}'s. To move on: turn next"
        if not table.round:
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
    if pay == "advantage" and (table.check.advantage if table.check else 0) < needed:
        ctx.warn(f"That takes {needed} advantages, and the last check did not have them.")
    return ManeuverMade(who, table.maneuvers + 1, pay)


def pay_for(ctx: DecisionContext, maneuver: ManeuverMade) -> Iterator[Event]:
    yield maneuver
    if maneuver.paid == "action":
        yield ActionSpent(maneuver.who)
    elif maneuver.paid == "strain":
        yield from suffer(ctx, maneuver.who, strain=GAME.rules(ctx.state).turn.maneuver_strain)


class SetInitiative(Command, frozen=True, tag="genesys.initiative"):
    """Set the order of turns and start the first. It lasts until the encounter ends."""

    usage = "initiative ORDER"
    example = "initiative wren,rook,guard"

    order: tuple[Who, ...]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        state = ctx.state
        if not self.order:
            raise BadInput("Name those who take turns, as in: initiative WHO,WHO")
        if twice := {state.character(who).name for who in self.order if self.order.count(who) > 1}:
            raise BadInput(f"Each has one place in the order: name {listed(sorted(twice))} once.")
        yield from announce(state, self.order)
        if not state.story.in_encounter:
            yield EncounterStarted(state.story.encounter + 1)
        yield RoundStarted(1)
        yield from _give_turn(ctx, self.order[0])


class _InOrder(Command, frozen=True):
    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(GAME.table(state).round)


class NextTurn(_InOrder, frozen=True, tag="genesys.turn-next"):
    """Start the next turn in initiative order, passing over the dead and the retired."""

    usage = "turn next"
    example = "turn next"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        state, table = ctx.state, GAME.table(ctx.state)
        able = {each.id for each in state.active()}
        able -= {each.id for each, sheet in GAME.sheets(state) if sheet.dead}
        if table.up not in table.order or able.isdisjoint(table.order):
            raise Refusal(
                "genesys.no-initiative",
                "Nobody is waiting for a turn. To set an order: initiative WHO,WHO",
            )
        later = [who for who in table.order[table.order.index(table.up) + 1 :] if who in able]
        if not later:
            yield RoundStarted(table.round + 1)
        yield from _give_turn(ctx, next(who for who in (*later, *table.order) if who in able))


class Maneuver(_InOrder, frozen=True, tag="genesys.maneuver"):
    """Make a maneuver. A turn's second costs 2 strain, unless `pay` names another price."""

    usage = "maneuver WHO"
    example = "maneuver wren"
    by_players = True

    who: Who
    pay: Payment = "strain"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return pay_for(ctx, check_maneuver(ctx, self.who, self.pay))
