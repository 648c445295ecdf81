"""The verbs of a fight: setting the order, taking turns, and joining or leaving."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from ..core import limits
from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import split
from ..core.field_types import CharacterField, ListOf, Scope, Who
from ..core.ids import CharacterId
from ..core.names import fold
from ..core.state import Slot, State
from .slots import open_side, set_slots, side_of, waiting
from .turn_events import InitiativeLeft
from .turn_order import (
    able,
    begin,
    check_once_each,
    claim_slot,
    give_turn,
    join,
    join_slots,
    pass_slot,
    pass_turn,
    set_order,
    start_slots,
)

NO_ORDER = "Nobody is waiting for a turn. To set an order: initiative WHO,WHO"
_SIDES = {"pc": Slot("PC"), "npc": Slot("NPC")}


class _Order(ListOf):
    """Names, or else the words `pc` and `npc`. Those yield to names that make a whole order."""

    def __init__(self) -> None:
        super().__init__(CharacterField())

    def parse(self, text: str, scope: Scope) -> tuple[Any, ...]:
        words = tuple(map(fold, split(text)))
        sides = [word for word in words if word in _SIDES]
        unnamed = any(not scope.state.subjects.matching(word, ["character"]) for word in sides)
        if len(sides) == len(words) <= limits.DICE and (unnamed or len(set(sides)) < len(sides)):
            return words
        if unnamed and len(sides) < len(words):
            raise BadInput("An order is all names or all slots, as in pc,npc,pc.")
        return super().parse(text, scope)

    def format(self, value: tuple[Any, ...], scope: Scope) -> str:
        return ",".join(value) if set(value) <= set(_SIDES) else super().format(value, scope)


class SetInitiative(Command, frozen=True, tag="core.initiative"):
    """Set the order of turns and start the first. It lasts until the encounter ends.

    The order is names, or slots such as `pc,npc,pc`, which anyone of that side may take.
    """

    usage = "initiative ORDER"
    example = "initiative raider-1,goblin,raider-2"

    order: Annotated[tuple[CharacterId | Literal["pc", "npc"], ...], _Order()]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        state = ctx.state
        if slots := [_SIDES[each] for each in self.order if isinstance(each, str)]:
            yield from start_slots(ctx, slots, tuple(it.id for it in state.on_stage()))
            for side in sorted({it.side for it in slots if not waiting(ctx.state, it.side)}):
                ctx.warn(f"No {side} on stage can act, so those slots are passed over.")
            return
        if not (order := tuple(each for each in self.order if isinstance(each, int))):
            raise BadInput("Name those who take turns, as in: initiative WHO,WHO")
        check_once_each(state, order)
        yield from set_order(state, order)
        if state.turns.slots:
            yield from set_slots(state, ())
        yield from begin(ctx, order)
        yield from give_turn(ctx, order[0])


class InOrder(Command, frozen=True):
    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(state.turns.round)

    def no_order(self) -> Refusal:
        return Refusal("core.no-initiative", NO_ORDER)

    def check_order(self, state: State) -> None:
        if not state.turns.round:
            raise self.no_order()


class NextTurn(InOrder, frozen=True, tag="core.turn-next"):
    """Start the next turn in initiative order, passing over the retired and those off stage."""

    usage = "turn next"
    example = "turn next"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        order, up = ctx.state.turns.order, ctx.state.turns.up
        if ctx.state.turns.slots:
            if side := open_side(ctx.state.turns):
                ctx.warn(f"Nobody took that {side} slot.")
            return pass_slot(ctx)
        if up is None or not able(ctx.state, order):
            raise self.no_order()
        return pass_turn(ctx, order[order.index(up) + 1 :])


class ClaimTurn(InOrder, frozen=True, tag="core.turn-claim"):
    """Take the initiative slot that is open to a character's side. Each takes one a round."""

    usage = "turn claim WHO"
    example = "turn claim goblin"
    by_players = True

    who: Who

    @classmethod
    def offered(cls, state: State) -> bool:
        return open_side(state.turns) is not None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        turns, character = ctx.state.turns, ctx.state.character(self.who)
        if not turns.slots:
            raise Refusal("core.no-slot", "There are no slots. To set some: initiative pc,npc,pc")
        if (side := open_side(turns)) is None:
            raise Refusal("core.no-slot", "No slot is open. To move on: turn next")
        if side != side_of(character):
            ctx.refuse(
                "core.other-side",
                f"This slot is for the {side}s, and {character.name} is not one of them.",
            )
        return claim_slot(ctx, self.who)


def _place_of(state: State, who: int) -> int:
    if who not in state.turns.order:
        name = state.character(who).name
        raise Refusal("core.not-in-order", f"{name} is not in the initiative order.")
    return state.turns.order.index(who)


class JoinInitiative(InOrder, frozen=True, tag="core.initiative-add"):
    """Put a character into the order, last or `after` another. The round and the turn stay.

    Where there are slots, they bring one for their side.
    """

    usage = "initiative add WHO"
    example = "initiative add raider-3 after=raider-1"

    who: Who
    after: Who | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        state, order = ctx.state, ctx.state.turns.order
        self.check_order(state)
        if self.who in order:
            raise Refusal(
                "core.in-order",
                f"{state.character(self.who).name} is already in the order. "
                "To move them, first use initiative remove.",
            )
        place = len(order) if self.after is None else _place_of(state, self.after) + 1
        if not state.turns.slots:
            return join(ctx, [self.who], (*order[:place], self.who, *order[place:]))
        owners = [slot.owner for slot in state.turns.slots]
        if self.after is not None and self.after not in owners:
            raise BadInput("Typed slots belong to nobody, so leave out after=.")
        place = len(owners) if self.after is None else owners.index(self.after) + 1
        return join_slots(ctx, [Slot(side_of(state.character(self.who)), self.who)], place)


class LeaveInitiative(InOrder, frozen=True, tag="core.initiative-remove"):
    """Take a character out of the order. If it is their turn, the next one starts."""

    usage = "initiative remove WHO"
    example = "initiative remove raider-2"
    for_retired = True

    who: Who

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        turns = ctx.state.turns
        self.check_order(ctx.state)
        place = _place_of(ctx.state, self.who)
        yield InitiativeLeft(self.who)
        if turns.slots:
            if turns.up == self.who:
                yield from pass_slot(ctx)
        elif turns.up == self.who:
            if not able(ctx.state, ctx.state.turns.order):
                raise Refusal(
                    "core.no-initiative",
                    "Nobody else can take a turn. To end the fight: encounter end",
                )
            yield from pass_turn(ctx, turns.order[place + 1 :])
