"""Initiative order for any game: whose turn it is, and joining or leaving in mid-fight."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from msgspec.structs import replace

from ..core import limits
from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import split
from ..core.field_types import CharacterField, ListOf, Scope, Who
from ..core.ids import CharacterId
from ..core.names import fold, listed
from ..core.ruleset import enabled_rulesets, ruleset_of
from ..core.state import Names, Slot, State
from ..core.values import Stat
from .scenes import EncounterStarted
from .slots import open_side, open_slot, set_slots, side_of, waiting, with_slots
from .stage import bring_on

NO_ORDER = "Nobody is waiting for a turn. To set an order: initiative WHO,WHO"
_SIDES = {"pc": Slot("PC"), "npc": Slot("NPC")}


class InitiativeSet(Event, frozen=True, tag="core.initiative-set"):
    order: tuple[Who, ...]

    outward = True

    def evolve(self, state: State) -> State:
        return state.with_turns(order=self.order)

    def narrate(self, names: Names) -> str:
        order = f": {', '.join(map(names, self.order))}" if self.order else " is set"
        label = "In the fight" if names.state.turns.slots and self.order else "Initiative order"
        return f"{'With secret characters' if self.secret else label}{order}."


class InitiativeJoined(Event, frozen=True, tag="core.initiative-joined"):
    who: Who

    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} joins the fight."


class InitiativeLeft(Event, frozen=True, tag="core.initiative-left"):
    who: Who

    outward = True

    def evolve(self, state: State) -> State:
        # What would have lapsed on their turn lapses on the one after it.
        order = state.turns.order
        later = order[order.index(self.who) + 1 :]
        for subject in map(state.subjects.__getitem__, state.subjects.with_conditions):
            conditions = dict(subject.conditions)
            for key, it in subject.conditions.items():
                if it.turn == self.who and it.round is not None:
                    turn, round = (later[0], it.round) if later else (None, it.round + 1)
                    conditions[key] = replace(it, turn=turn, round=round)
            if conditions != subject.conditions:
                state = state.with_subject(subject.id, conditions=conditions)
        return state.with_turns(order=tuple(who for who in order if who != self.who))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} leaves the fight."


class RoundStarted(Event, frozen=True, tag="core.round-started"):
    number: int

    def evolve(self, state: State) -> State:
        return state.with_turns(round=self.number, elapsed=state.turns.elapsed + 1, gone=())

    def narrate(self, names: Names) -> str:
        return f"Round {self.number} begins."


class TurnPassed(Event, frozen=True, tag="core.turn-passed"):
    """All that players learn of a secret character's turn."""

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_turns(up=None)

    def narrate(self, names: Names) -> str:
        return "The turn passes."


class TurnTaken(Event, frozen=True, tag="core.turn-taken"):
    who: Who

    outward = True

    def evolve(self, state: State) -> State:
        turns = state.turns
        if turns.slots and self.who not in turns.gone:
            state = state.with_turns(gone=(*turns.gone, self.who))
        return state.with_turns(up=self.who)

    def narrate(self, names: Names) -> str:
        return f"It is {names(self.who)}'s turn."


class TurnEvents(NamedTuple):
    """The events of the order. A game that keeps more about a turn gives subclasses of its own."""

    order: type[InitiativeSet] = InitiativeSet
    round: type[RoundStarted] = RoundStarted
    passed: type[TurnPassed] = TurnPassed
    taken: type[TurnTaken] = TurnTaken


def game_turn_events(state: State) -> TurnEvents | None:
    return next((each.turn_events for each in enabled_rulesets(state) if each.turn_events), None)


def _events(state: State) -> TurnEvents:
    return game_turn_events(state) or TurnEvents()


def turn_stats(state: State, note: str = "") -> Iterator[Stat]:
    """The order and whose turn it is, for the table's panel. `note` says more of the turn."""
    turns, names = state.turns, Names(state)
    if turns.round:
        sides = [f"[{it.side}]" if n == turns.slot else it.side for n, it in enumerate(turns.slots)]
        order = ", ".join(sides or map(names, turns.order))
        yield Stat("Initiative", f"Round {turns.round}", order, ("initiative",), glance=True)
    if turns.up is not None:
        yield Stat("Initiative", "Turn", names(turns.up), ("turn",), glance=True, note=note)
    elif side := open_side(turns):
        # Players cannot tell whether a veiled character is able to act.
        known = (it for it in map(state.character, open_to(state)) if it.game or not it.veiled)
        note = listed((it.name for it in known), "or")
        yield Stat("Initiative", "Turn", side, ("turn",), glance=True, note=note)


def open_to(state: State) -> list[int]:
    """Those who could take the present slot."""
    return waiting(state, open_side(state.turns))


def announce(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order and any slots again, once a character in them is no longer secret."""
    yield from _set_order(state, order)
    if state.turns.slots:
        yield from set_slots(state, state.turns.slots, state.turns.slot, state.turns.gone)


def _set_order(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order as players may know it and then, if it holds secrets, the whole of it."""
    public = tuple(who for who in order if not state.subjects[who].secret)
    yield _events(state).order(public)
    if public != order:
        yield _events(state).order(order)


def _give_turn(ctx: DecisionContext, who: int) -> Iterator[Event]:
    character = ctx.state.character(who)
    if character.game:
        ruleset_of(ctx.state, character.game).warn_of_turn(ctx, who)
    if character.secret and not ctx.state.turns.slots:
        yield _events(ctx.state).passed()
    yield _events(ctx.state).taken(who)


def able(state: State, order: Sequence[int]) -> list[int]:
    """Those of `order` who can take a turn."""
    return [
        it.id
        for it in map(state.character, order)
        if not (it.retired or it.offstage)
        and (not it.game or ruleset_of(state, it.game).takes_turns(it.sheet))
    ]


def _pass_turn(ctx: DecisionContext, later: Sequence[int]) -> Iterator[Event]:
    """Give the turn to the first of `later` who can take it, or else start a new round."""
    state = ctx.state
    if not (ready := able(state, later)):
        yield _events(state).round(state.turns.round + 1)
        ready = able(state, state.turns.order)
    yield from _give_turn(ctx, ready[0])


def _first_slot(state: State, start: int) -> int | None:
    """The first slot from `start` on that somebody can take."""
    slots = state.turns.slots
    return next((n for n in range(start, len(slots)) if waiting(state, slots[n].side)), None)


def _open_slot(ctx: DecisionContext, start: int) -> Iterator[Event]:
    if (place := _first_slot(ctx.state, start)) is None:
        raise Refusal("core.no-initiative", "Nobody can take a slot. To end a fight: encounter end")
    yield from open_slot(ctx.state, place)
    yield _events(ctx.state).passed()


def _pass_slot(ctx: DecisionContext) -> Iterator[Event]:
    """Open the next slot that somebody can take, in this round or else in a new one."""
    turns = ctx.state.turns
    start = 0 if turns.slot is None else turns.slot + 1
    if _first_slot(ctx.state, start) is None:
        yield _events(ctx.state).round(turns.round + 1)
        start = 0
        # The slots of those who left go only now, so that nobody loses a turn in mid-round.
        if left := {slot.owner for slot in turns.slots} - {None, *turns.order}:
            news = not all(ctx.state.subjects[who].secret for who in left if who is not None)
            kept = [slot for slot in turns.slots if slot.owner not in left]
            yield from set_slots(ctx.state, kept, news=news)
    yield from _open_slot(ctx, start)


def _begin(ctx: DecisionContext, order: tuple[int, ...]) -> Iterator[Event]:
    state = ctx.state
    yield from bring_on(state, order)
    if not state.story.in_encounter:
        yield EncounterStarted(state.story.encounter + 1)
    yield _events(state).round(1)


def start_slots(
    ctx: DecisionContext, slots: Sequence[Slot], order: tuple[int, ...]
) -> Iterator[Event]:
    """Start a fight between the characters in `order`, and open its first slot."""
    yield from set_slots(ctx.state, slots)
    yield from _set_order(ctx.state, order)
    yield from _begin(ctx, order)
    yield from _open_slot(ctx, 0)


def _join(
    ctx: DecisionContext, newcomers: Sequence[int], order: tuple[int, ...]
) -> Iterator[Event]:
    state = ctx.state
    # Known characters first, since the first event decides whether the entry is secret.
    yield from map(InitiativeJoined, sorted(newcomers, key=lambda who: state.subjects[who].secret))
    yield from bring_on(state, newcomers)
    if all(state.character(who).secret for who in newcomers):
        yield _events(state).order(order)  # alone, so that players see no entry at all
    else:
        yield from _set_order(state, order)


def join_slots(
    ctx: DecisionContext, new: Sequence[Slot], place: int | None = None
) -> Iterator[Event]:
    """Add the owners of some slots to a fight. Without a `place`, each goes by its score."""
    turns = ctx.state.turns
    newcomers = [slot.owner for slot in new if slot.owner is not None]
    yield from _join(ctx, newcomers, (*turns.order, *newcomers))
    # One who left in this round still has their slot.
    new = [slot for slot in new if all(slot.owner != it.owner for it in turns.slots)]
    slots = with_slots(turns.slots, new)
    if place is not None:
        slots = (*turns.slots[:place], *new, *turns.slots[place:])
    earlier = [n for n, slot in enumerate(slots) if slot not in new]
    present = None if turns.slot is None else earlier[turns.slot]
    news = not all(ctx.state.character(who).secret for who in newcomers)
    yield from set_slots(ctx.state, slots, present, turns.gone, news=news)
    # Until somebody has acted, a better roll still goes first.
    if news and turns.round == 1 and not turns.gone and _first_slot(ctx.state, 0) != present:
        yield from _open_slot(ctx, 0)


def claim_slot(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """Give a character the slot that is open. One who was not in the fight joins it."""
    turns, name = ctx.state.turns, ctx.state.character(who).name
    if who in turns.gone:
        ctx.refuse(
            "core.one-slot", f"Each takes one slot a round, and {name} has had one in this round."
        )
    if who not in turns.order:
        ctx.warn(f"{name} joins without a slot of their own. initiative add would bring one.")
        yield from _join(ctx, [who], (*turns.order, who))
    yield from bring_on(ctx.state, [who])
    yield from _give_turn(ctx, who)


def check_once_each(state: State, order: Sequence[int]) -> None:
    if twice := {state.character(who).name for who in order if order.count(who) > 1}:
        raise BadInput(f"Each has one place in the order: name {listed(sorted(twice))} once.")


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
        yield from _set_order(state, order)
        if state.turns.slots:
            yield from set_slots(state, ())
        yield from _begin(ctx, order)
        yield from _give_turn(ctx, order[0])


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
            return _pass_slot(ctx)
        if up is None or not able(ctx.state, order):
            raise self.no_order()
        return _pass_turn(ctx, order[order.index(up) + 1 :])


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
            return _join(ctx, [self.who], (*order[:place], self.who, *order[place:]))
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
                yield from _pass_slot(ctx)
        elif turns.up == self.who:
            if not able(ctx.state, ctx.state.turns.order):
                raise Refusal(
                    "core.no-initiative",
                    "Nobody else can take a turn. To end the fight: encounter end",
                )
            yield from _pass_turn(ctx, turns.order[place + 1 :])
