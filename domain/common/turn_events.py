"""The events of the initiative order."""

from typing import NamedTuple

from msgspec.structs import replace

from ..core.events import Event
from ..core.field_types import Who
from ..core.ruleset import enabled_rulesets
from ..core.state import Names, State


class InitiativeSet(Event, frozen=True, tag="core.initiative-set"):
    order: tuple[Who, ...]

    outward = True
    recap_as = "aside"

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

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_turns(round=self.number, elapsed=state.turns.elapsed + 1, gone=())

    def narrate(self, names: Names) -> str:
        return f"Round {self.number} begins."


class TurnPassed(Event, frozen=True, tag="core.turn-passed"):
    """All that players learn of a secret character's turn."""

    quiet = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_turns(up=None)

    def narrate(self, names: Names) -> str:
        return "The turn passes."


class TurnTaken(Event, frozen=True, tag="core.turn-taken"):
    who: Who

    outward = True
    recap_as = "aside"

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


def turn_events(state: State) -> TurnEvents:
    return game_turn_events(state) or TurnEvents()
