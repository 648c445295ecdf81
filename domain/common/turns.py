"""Initiative order for any game: whose turn it is, and joining or leaving in mid-fight."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import Who
from ..core.names import listed
from ..core.ruleset import enabled_rulesets, ruleset_of
from ..core.state import Names, State
from ..core.values import Stat
from .scenes import EncounterStarted
from .stage import bring_on

NO_ORDER = "Nobody is waiting for a turn. To set an order: initiative WHO,WHO"


class InitiativeSet(Event, frozen=True, tag="core.initiative-set"):
    order: tuple[Who, ...]

    outward = True

    def evolve(self, state: State) -> State:
        return state.with_turns(order=self.order)

    def narrate(self, names: Names) -> str:
        order = f": {', '.join(map(names, self.order))}" if self.order else " is set"
        return f"{'With secret characters' if self.secret else 'Initiative order'}{order}."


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
        return state.with_turns(round=self.number, elapsed=state.turns.elapsed + 1)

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
        order = ", ".join(map(names, turns.order))
        yield Stat("Initiative", f"Round {turns.round}", order, ("initiative",), glance=True)
    if turns.up is not None:
        yield Stat("Initiative", "Turn", names(turns.up), ("turn",), glance=True, note=note)


def announce(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order as players may know it and then, if it holds secrets, the whole of it."""
    public = tuple(who for who in order if not state.subjects[who].secret)
    yield _events(state).order(public)
    if public != order:
        yield _events(state).order(order)


def _give_turn(ctx: DecisionContext, who: int) -> Iterator[Event]:
    character = ctx.state.character(who)
    if character.game:
        ruleset_of(ctx.state, character.game).warn_of_turn(ctx, who)
    if character.secret:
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
    if not (waiting := able(state, later)):
        yield _events(state).round(state.turns.round + 1)
        waiting = able(state, state.turns.order)
    yield from _give_turn(ctx, waiting[0])


class SetInitiative(Command, frozen=True, tag="core.initiative"):
    """Set the order of turns and start the first. It lasts until the encounter ends."""

    usage = "initiative ORDER"
    example = "initiative raider-1,goblin,raider-2"

    order: tuple[Who, ...]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        state = ctx.state
        if not self.order:
            raise BadInput("Name those who take turns, as in: initiative WHO,WHO")
        if twice := {state.character(who).name for who in self.order if self.order.count(who) > 1}:
            raise BadInput(f"Each has one place in the order: name {listed(sorted(twice))} once.")
        yield from announce(state, self.order)
        yield from bring_on(state, self.order)
        if not state.story.in_encounter:
            yield EncounterStarted(state.story.encounter + 1)
        yield _events(state).round(1)
        yield from _give_turn(ctx, self.order[0])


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
        if up is None or not able(ctx.state, order):
            raise self.no_order()
        return _pass_turn(ctx, order[order.index(up) + 1 :])


def _place_of(state: State, who: int) -> int:
    if who not in state.turns.order:
        name = state.character(who).name
        raise Refusal("core.not-in-order", f"{name} is not in the initiative order.")
    return state.turns.order.index(who)


class JoinInitiative(InOrder, frozen=True, tag="core.initiative-add"):
    """Put a character into the order, last or `after` another. The round and the turn stay."""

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
        yield InitiativeJoined(self.who)
        yield from bring_on(state, [self.who])
        order = (*order[:place], self.who, *order[place:])
        if state.character(self.who).secret:
            yield _events(state).order(order)  # alone, so that players see no entry at all
        else:
            yield from announce(state, order)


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
        if turns.up == self.who:
            if not able(ctx.state, ctx.state.turns.order):
                raise Refusal(
                    "core.no-initiative",
                    "Nobody else can take a turn. To end the fight: encounter end",
                )
            yield from _pass_turn(ctx, turns.order[place + 1 :])
