"""Revealing a secret. Each event carries all that players need, since they saw nothing before."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import LAST, FieldType, Scope, Who
from ..core.ids import ClockId, EntryId, ItemId
from ..core.names import fold, match, matches, sentence, slug, unknown
from ..core.ruleset import ruleset_of
from ..core.state import Clock, Names, State
from ..core.subjects import Character, Item, Meter
from .characters import CharacterAdded
from .clocks import ClockAdded, find_clock, with_clock
from .notes import NoteWritten
from .rolls import DiceRolled


class CharacterRevealed(Event, frozen=True, tag="core.character-revealed"):
    who: Who
    name: str
    player: str = ""
    npc: bool = False
    retired: bool = False
    game: str = ""
    meters: dict[str, Meter] = {}
    items: dict[ItemId, Item] = {}

    highlight = True

    def evolve(self, state: State) -> State:
        if self.who in state.subjects:
            return state.with_subject(self.who, secret=False)
        character = Character(
            self.who,
            self.name,
            self.player,
            self.npc,
            retired=self.retired,
            game=self.game,
            meters=self.meters,
            items=self.items,
        )
        return state.including(character)

    def narrate(self, names: Names) -> str:
        return f"{self.name} is revealed."


class ClockRevealed(Event, frozen=True, tag="core.clock-revealed"):
    clock: ClockId
    name: str
    size: int
    filled: int

    highlight = True

    def evolve(self, state: State) -> State:
        return with_clock(state, self.clock, Clock(self.name, self.size, self.filled))

    def narrate(self, names: Names) -> str:
        return f"The clock {self.name} is revealed, at {self.filled} of {self.size}."


class EntryRevealed(Event, frozen=True, tag="core.entry-revealed"):
    """A secret note or roll, now in the open."""

    entry: EntryId
    text: str = ""
    who: Who | None = None
    roll: DiceRolled | None = None

    highlight = True

    def evolve(self, state: State) -> State:
        return replace(state, revealed=(*state.revealed, self.entry))

    def narrate(self, names: Names) -> str:
        about = "" if self.who is None or self.roll else f" on {names(self.who)}"
        told = filter(None, (self.roll.narrate(names) if self.roll else "", self.text))
        return sentence(f"Revealed from #{self.entry}{about}: {' '.join(told)}")


Secret = tuple[Literal["character", "clock", "entry"], EntryId]


def _things(state: State, *, hidden: bool) -> dict[Secret, str]:
    things: dict[Secret, str] = {}
    for who, character in state.subjects.items():
        if character.secret or not hidden:
            things["character", who] = character.name
    for number, clock in state.clocks.items():
        if clock.secret or clock.veiled or not hidden:
            things["clock", number] = clock.name
    return things


class _SecretField(FieldType):
    """A character, a clock or a point. `clock:NAME` and `character:NAME` tell namesakes apart."""

    def parse(self, text: str, scope: Scope) -> Secret:
        every, hidden = _things(scope.state, hidden=False), _things(scope.state, hidden=True)
        sort, _, name = text.partition(":")
        if fold(sort) in ("character", "clock") and name:
            return match(name, {k: v for k, v in every.items() if k[0] == fold(sort)}, fold(sort))
        if scope.point and re.fullmatch(r"#?[0-9]+|(scene|session):.*|.*@.*", fold(text)):
            return "entry", scope.point(text)
        # One pool, so that a prefix never reveals the wrong secret. A branch's name is not in it.
        marks = {("mark", name): name for name in (LAST, *scope.marks)}
        pool: dict[Any, str] = {**hidden, **marks}
        found = matches(text, pool) or matches(text, every)
        if len(found) > 1:
            ways = (f"@{k[1]}" if k in marks else f"{k[0]}:{slug(every[k])}" for k in found)
            raise BadInput(f'"{text}" could be {" or ".join(ways)}.')
        if found and found[0] not in marks:
            secret: Secret = found[0]
            return secret
        if not (found and scope.point) or (found[0][1] == LAST != fold(text)):
            raise unknown(text, pool.values(), "mark, secret character or hidden clock")
        return "entry", scope.point(found[0][1])

    def format(self, value: Secret, scope: Scope) -> str:
        if value[0] == "entry":
            return str(value[1])
        return f"{value[0]}:{slug(Names(scope.state)(value[1]))}"

    def choices(self, scope: Scope) -> list[str]:
        return list(_things(scope.state, hidden=True).values())


class Reveal(Command, frozen=True, tag="core.reveal"):
    """Show players a secret character or clock as it is now, or the note or roll at a point."""

    usage = "reveal WHAT"
    example = "reveal alarm"

    what: Annotated[Secret, _SecretField()]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sort, number = self.what
        reveal = {"character": _character, "clock": _clock, "entry": _entry}[sort]
        return reveal(ctx, number)


def _no_secret(name: str) -> Refusal:
    return Refusal("core.not-secret", f"{name} is not a secret: players can see it already.")


def _character(ctx: DecisionContext, who: int) -> Iterator[Event]:
    it = ctx.state.character(who)
    if not it.secret:
        raise _no_secret(it.name)
    yield CharacterRevealed(
        who, it.name, it.player, it.npc, it.retired, it.game, it.meters, it.items
    )
    if it.game:
        yield ruleset_of(ctx.state, it.game).disclose(who, it.sheet)


def _clock(ctx: DecisionContext, number: int) -> Iterator[Event]:
    clock = find_clock(ctx.state, number)
    if not (clock.secret or clock.veiled):
        raise _no_secret(clock.name)
    yield ClockRevealed(number, clock.name, clock.size, clock.filled or 0)


def _entry(ctx: DecisionContext, number: int) -> Iterator[Event]:
    earlier = ctx.recall(number)
    if earlier is None:
        raise Refusal("core.no-entry", f"There is no #{number} to reveal at this point.")
    first = earlier.events[0]
    if number in ctx.state.revealed or not any(event.secret for event in earlier.events):
        raise _no_secret(f"#{number}")
    if isinstance(first, CharacterAdded):
        yield from _character(ctx, first.who)
    elif isinstance(first, ClockAdded):
        yield from _clock(ctx, first.clock)
    elif isinstance(first, NoteWritten | DiceRolled):
        if first.who is not None and (about := ctx.state.character(first.who)).secret:
            raise Refusal(
                "core.still-secret", f"#{number} names {about.name}, so reveal them first."
            )
        roll = replace(first, secret=False) if isinstance(first, DiceRolled) else None
        yield EntryRevealed(number, earlier.story, first.who, roll)
    else:
        raise Refusal(
            "core.not-revealable",
            f"#{number} is not a note or a roll. Reveal its character or clock by name instead.",
        )
