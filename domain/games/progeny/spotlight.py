"""The spotlight. While a secret character holds it, players see it with the DM."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from ...core.commands import Command, DecisionContext
from ...core.events import Event, Tally
from ...core.field_types import CharacterField, Who
from ...core.ids import CharacterId
from ...core.names import listed
from ...core.state import Names, State
from .state import DM, GAME


def _held_in_secret(state: State) -> bool:
    holder = GAME.table(state).spotlight
    return isinstance(holder, int) and state.subjects[holder].secret


def holder_name(state: State) -> str:
    """Who has the spotlight; empty if nobody is recorded."""
    holder = GAME.table(state).spotlight
    return state.subjects[holder].name if isinstance(holder, int) else "the DM" if holder else ""


def longest_without(state: State) -> str:
    """`Mara (since scene 2)`, of the players' characters on stage. Empty if nobody is waiting."""
    table = GAME.table(state)
    party = {each.id: each.name for each, _ in GAME.on_stage(state) if not each.npc}
    turns = {who: scene for who, scene in table.spotlit if who in party}
    if len(party) < 2 or not turns:
        return ""
    if never := [name for who, name in party.items() if who not in turns]:
        return f"{listed(never)} (not yet had it)"
    who, scene = next(iter(turns.items()))
    return party[who] if scene in (0, state.story.scene) else f"{party[who]} (since scene {scene})"


class SpotlightTaken(Event, frozen=True, tag="progeny.spotlight-taken"):
    who: Who

    quiet = True
    outward = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        others = (each for each in GAME.table(state).spotlit if each[0] != self.who)
        spotlit = (*others, (self.who, state.story.scene))
        return GAME.with_table(state, spotlight=self.who, spotlit=spotlit)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has the spotlight."

    def tally(self) -> Iterable[Tally]:
        return [Tally("Spotlight", self.who, "turns")]


class SpotlightPassed(Event, frozen=True, tag="progeny.spotlight-passed"):
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, spotlight=DM)

    def narrate(self, names: Names) -> str:
        return "The DM has the spotlight."

    def tally(self) -> Iterable[Tally]:
        return [Tally("Spotlight", "The DM", "turns")]


class SpotlightVeiled(Event, frozen=True, tag="progeny.spotlight-veiled"):
    """What players get when a secret character takes it. The GM's state already knows better."""

    quiet = True

    def evolve(self, state: State) -> State:
        return state if _held_in_secret(state) else GAME.with_table(state, spotlight=DM)

    def narrate(self, names: Names) -> str:
        return "The DM has the spotlight."


class SpotlightCleared(Event, frozen=True, tag="progeny.spotlight-cleared"):
    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, spotlight=None)

    def narrate(self, names: Names) -> str:
        return "Nobody has the spotlight."


def move_spotlight(ctx: DecisionContext, who: int | None) -> Iterator[Event]:
    """Give it to a character, or with None to the DM."""
    hidden = _held_in_secret(ctx.state)
    seen_with_dm = hidden or GAME.table(ctx.state).spotlight == DM
    if who is None:
        yield SpotlightPassed(secret=hidden)
    else:
        yield SpotlightTaken(who)
        if _held_in_secret(ctx.state) and not seen_with_dm:
            yield SpotlightVeiled()


class Spotlight(Command, frozen=True, tag="progeny.spotlight"):
    """Give the spotlight to a character, or to `dm`. It clears when the scene ends."""

    usage = "spotlight WHO"
    example = "spotlight izzo"

    who: Annotated[CharacterId | None, CharacterField(gm=DM)]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return move_spotlight(ctx, self.who)
