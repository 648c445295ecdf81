"""The destiny pool. It belongs to the table, so characters of any game roll for it."""

from collections.abc import Iterator
from typing import Literal

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event, Tally
from ...core.field_types import Who, WhoOrGm
from ...core.names import listed
from ...core.state import Names, State
from .dice import DICE, Symbols, pips, roll
from .state import GAME

Side = Literal["light", "dark"]


def rolled(state: State) -> tuple[int | None, ...]:
    """Who has rolled this session, with None for the GM."""
    table = GAME.table(state)
    return table.rolled if table.rolled_in == state.story.session else ()


def _seats_rolled(state: State) -> set[str | None]:
    return {state.subjects[who].seat for who in rolled(state) if who is not None}


def set_by_hand(state: State) -> bool:
    """Whether a pool was entered this session, and nobody has rolled in it."""
    return GAME.table(state).set_in == state.story.session and not rolled(state)


def yet_to_roll(state: State) -> list[int | None]:
    """A character for each player who has not rolled this session, and then None for the GM."""
    seats = _seats_rolled(state)
    waiting: list[int | None] = [
        min(characters, key=lambda each: each.secret).id
        for seat, characters in state.seats().items()
        if seat not in seats and not all(each.offstage for each in characters)
    ]
    if GAME.rules(state).destiny.gm_rolls and None not in rolled(state):
        waiting.append(None)
    return waiting


def _having_rolled(state: State, who: int | None) -> State:
    return GAME.with_table(state, rolled=(*rolled(state), who), rolled_in=state.story.session)


class DestinyRolled(Event, frozen=True, tag="genesys.destiny-rolled"):
    who: WhoOrGm
    light: int = 0
    dark: int = 0

    outward = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return _having_rolled(state, self.who)

    def narrate(self, names: Names) -> str:
        roller = "The GM" if self.who is None else names(self.who)
        return f"{roller} rolls for destiny: {listed(pips(self.light, self.dark)) or 'no pips'}."


class DestinyRollDisclosed(Event, frozen=True, tag="genesys.destiny-roll-disclosed"):
    """Players learn that a character just revealed has rolled. The GM's state knows already."""

    who: Who

    quiet = True
    outward = True

    def evolve(self, state: State) -> State:
        return state if self.who in rolled(state) else _having_rolled(state, self.who)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has rolled for destiny this session."


class _PoolChanged(Event, frozen=True):
    light: int
    dark: int

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, light=self.light, dark=self.dark)


class DestinyPooled(_PoolChanged, frozen=True, tag="genesys.destiny-pooled"):
    quiet = True

    def narrate(self, names: Names) -> str:
        return f"The destiny pool holds {self.light} light and {self.dark} dark."


class DestinySet(_PoolChanged, frozen=True, tag="genesys.destiny-set"):
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return GAME.with_table(super().evolve(state), set_in=state.story.session)

    def narrate(self, names: Names) -> str:
        return f"The destiny pool is set to {self.light} light and {self.dark} dark."


class DestinyFlipped(_PoolChanged, frozen=True, tag="genesys.destiny-flipped"):
    side: Side

    recap_as = "minor"

    def narrate(self, names: Names) -> str:
        return f"A {self.side} Destiny Point is spent, and turns {_other(self.side)}."

    def recap(self, names: Names) -> str:
        return f"A {self.side} Destiny Point is spent."

    def tally(self) -> Iterator[Tally]:
        yield Tally("Destiny flips", None, self.side)


def _other(side: Side) -> Side:
    return "dark" if side == "light" else "light"


def flip(state: State, side: Side) -> DestinyFlipped:
    table, step = GAME.table(state), 1 if side == "light" else -1
    return DestinyFlipped(table.light - step, table.dark + step, side)


def nothing_to_flip(state: State, side: Side) -> str:
    """Why no point of this side can be spent; empty if one can."""
    table = GAME.table(state)
    if getattr(table, side):
        return ""
    if not table.light + table.dark:
        return "The destiny pool is empty. To fill it: destiny roll"
    return f"No {side} Destiny Point is left. One comes back when a {_other(side)} one is spent."


class RollDestiny(Command, frozen=True, tag="genesys.destiny-roll"):
    """Roll a force die for the destiny pool, once a session for each player and the GM.

    With no name, roll for all who have yet to. `light` or `dark` gives the pips on a real die.
    A session's first roll replaces the old pool.
    """

    usage = "destiny roll [WHO]"
    example = "destiny roll rook light=2"
    by_players = True

    who: tuple[WhoOrGm, ...] = ()
    light: int | None = None
    dark: int | None = None

    def actors(self, state: State) -> list[int | None]:
        return list(self.who) or [None]

    @classmethod
    def offered(cls, state: State) -> bool:
        return GAME.name in state.rules and bool(yet_to_roll(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        typed = self._typed(ctx)
        rollers = list(self.who) or yet_to_roll(ctx.state)
        if not rollers:
            raise Refusal(
                "genesys.destiny-once",
                "Nobody is left to roll for destiny this session. For the next: session start",
            )
        if len(set(rollers)) < len(rollers):
            raise BadInput("Name each roller once.")
        table = GAME.table(ctx.state)
        light, dark = (table.light, table.dark) if rolled(ctx.state) else (0, 0)
        if not ctx.state.story.in_session:
            ctx.warn("No session is open. Everyone rolls afresh after the next session start.")
        elif set_by_hand(ctx.state):
            ctx.warn(
                "A session's first roll replaces the pool, even one entered by hand. "
                "To add to that one instead: undo, then destiny set"
            )
        for who in rollers:
            _check_may_roll(ctx, who)
            purpose = "destiny" if len(self.who) == 1 else f"destiny {who or 'gm'}"
            if typed is not None:
                ctx.dice.note_typed(purpose, listed(pips(typed.light, typed.dark)))
            face = typed or roll(ctx.dice, purpose, "w")
            light, dark = light + face.light, dark + face.dark
            yield DestinyRolled(who, face.light, face.dark)
        yield DestinyPooled(light, dark)

    def _typed(self, ctx: DecisionContext) -> Symbols | None:
        if self.light is None and self.dark is None:
            return None
        if len(self.who) != 1:
            raise BadInput("Name the one who rolled those pips, as in: destiny roll gm light=1")
        face = Symbols(light=self.light or 0, dark=self.dark or 0)
        at_least(0, min(face.light, face.dark), "The number of pips")
        if face not in DICE["w"].faces:
            ctx.refuse(
                "genesys.force-die",
                "A force die shows 1 or 2 pips, all light or all dark. "
                "To enter the whole pool: destiny set light=N dark=N",
            )
        return face


def _check_may_roll(ctx: DecisionContext, who: int | None) -> None:
    state = ctx.state
    if who is None:
        name, seat_taken = "The GM", None in rolled(state)
        if not GAME.rules(state).destiny.gm_rolls:
            ctx.refuse(
                "genesys.destiny-gm",
                "Only players roll for destiny at this table.",
                setting="genesys.destiny.gm-rolls",
            )
    else:
        character = state.character(who)
        name = character.player or character.name
        seat_taken = character.seat in _seats_rolled(state)
        if character.npc:
            ctx.refuse(
                "genesys.destiny-npc",
                f"Players roll for destiny, and {character.name} is an NPC. "
                "For the GM's own die: destiny roll gm",
            )
    if seat_taken:
        ctx.refuse(
            "genesys.destiny-once",
            f"{name} has rolled for destiny this session, and each player rolls once. "
            "To change that roll, amend it.",
        )


class FlipDestiny(Command, frozen=True, tag="genesys.destiny-flip"):
    """Spend a Destiny Point of this side, which turns it over. The dark ones are the GM's."""

    usage = "destiny flip SIDE"
    example = "destiny flip light"
    by_players = True

    side: Side

    def actors(self, state: State) -> list[int | None]:
        return [None] if self.side == "dark" else []

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(GAME.table(state).light or GAME.table(state).dark)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if problem := nothing_to_flip(ctx.state, self.side):
            raise Refusal("genesys.destiny-empty", problem)
        yield flip(ctx.state, self.side)


class SetDestiny(Command, frozen=True, tag="genesys.destiny-set-pool"):
    """Enter the destiny pool as it lies on the table. A side left out stays as it is."""

    usage = "destiny set"
    example = "destiny set light=2 dark=2"

    light: int | None = None
    dark: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.light is None and self.dark is None:
            raise BadInput("Give the points, as in: destiny set light=2 dark=2")
        table = GAME.table(ctx.state)
        light = table.light if self.light is None else self.light
        dark = table.dark if self.dark is None else self.dark
        at_least(0, min(light, dark), "The number of Destiny Points")
        yield DestinySet(light, dark)
