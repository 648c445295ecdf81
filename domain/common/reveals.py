"""`reveal`: choosing the events that show players a secret."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext, EarlierEntry
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import LAST, FieldType, Scope
from ..core.ids import EntryId
from ..core.names import fold, match, matches, matches_any_word, slug, unknown
from ..core.ruleset import ruleset_of
from ..core.state import Names, State
from ..core.subjects import Subject
from .characters import CharacterAdded
from .clocks import ClockAdded, ClockAssigned, find_clock
from .items import ItemGained
from .lore import Described
from .meters import MeterSet, find_meter
from .notes import NoteWritten
from .revelations import (
    CharacterRevealed,
    CharacterUnveiled,
    ClockRevealed,
    DetailsDisclosed,
    EntryRevealed,
    ItemStoryRevealed,
    LoreRevealed,
    MeterRevealed,
    SubjectRevealed,
)
from .rolls import DiceRolled
from .subjects import SubjectAdded, SubjectLinked
from .turn_events import TurnTaken, game_turn_events
from .turn_order import announce

# Here "character" stands for a subject of any kind.
Secret = tuple[Literal["character", "clock", "entry"], EntryId]


def _things(state: State, *, hidden: bool) -> dict[Secret, str]:
    things: dict[Secret, str] = {}
    for who, character in state.subjects.items():
        if character.secret or character.veiled or not hidden:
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
        found = matches(text, pool) or matches(text, every) or matches_any_word(text, hidden)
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
    """Show players a secret subject or clock as it is now, or the secret at a point.

    A point may be a note, a roll, a `describe`, a `meter add`, or an `item add` with a story. With
    `veiled`, players learn of a secret NPC, but see no numbers until you reveal them again.
    """

    usage = "reveal WHAT"
    example = "reveal alarm"
    newer_switches = ("veiled",)

    what: Annotated[Secret, _SecretField()]
    veiled: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sort, number = self.what
        if sort == "entry":
            return self._entry(ctx, number)
        return self._subject(ctx, number) if sort == "character" else self._clock(ctx, number)

    def _check_not_veiled(self) -> None:
        if self.veiled:
            raise BadInput("Only a secret NPC can be revealed as veiled.")

    def _subject(self, ctx: DecisionContext, who: int) -> Iterator[Event]:
        it = ctx.state.subject(who, "character")
        if not (it.secret and it.npc):
            self._check_not_veiled()
        if not (it.secret or it.veiled):
            raise _no_secret(it.name)
        meters = {key: meter for key, meter in it.meters.items() if not meter.secret}
        if not it.is_character:
            yield SubjectRevealed(who, it.name, it.kind, it.retired, meters, it.items)
        elif it.veiled:
            yield CharacterUnveiled(who, it.game, meters, it.items)
        elif self.veiled:
            yield CharacterRevealed(who, it.name, npc=True, retired=it.retired, veiled=True)
        else:
            yield CharacterRevealed(
                who, it.name, it.player, it.npc, it.retired, it.game, meters, it.items
            )
        if it.game and not self.veiled:
            yield ruleset_of(ctx.state, it.game).disclose(who, it.sheet)
        if it.secret:
            yield from _details(ctx.state, it)

    def _clock(self, ctx: DecisionContext, number: int) -> Iterator[Event]:
        self._check_not_veiled()
        clock = find_clock(ctx.state, number)
        if not (clock.secret or clock.veiled):
            raise _no_secret(clock.name)
        yield ClockRevealed(number, clock.name, clock.size, clock.filled or 0)
        if clock.secret and clock.owner is not None:
            yield ClockAssigned(number, clock.owner)

    def _entry(self, ctx: DecisionContext, number: int) -> Iterator[Event]:
        earlier = ctx.recall(number)
        if earlier is None:
            raise Refusal("core.no-entry", f"There is no #{number} to reveal at this point.")
        first = earlier.events[0]
        if number in ctx.state.revealed or not any(event.secret for event in earlier.events):
            raise _no_secret(f"#{number}")
        if isinstance(first, CharacterAdded | SubjectAdded):
            yield from self._subject(ctx, first.who)
        elif isinstance(first, ClockAdded):
            yield from self._clock(ctx, first.clock)
        else:
            self._check_not_veiled()
            yield _told(ctx.state, number, earlier)


def _no_secret(name: str) -> Refusal:
    return Refusal("core.not-secret", f"{name} is not a secret: players can see it already.")


def _details(state: State, it: Subject) -> Iterator[Event]:
    """What was hidden only because it names a subject that was secret until now."""
    conditions = tuple(each.name for each in it.conditions.values())
    details = DetailsDisclosed(
        it.id, it.lore, it.status, it.due, it.yearly, it.offstage, conditions
    )
    if details != DetailsDisclosed(it.id):
        yield details
    for subject in state.subjects.values():
        for other in subject.links:
            if it.id in (subject.id, other) and not (
                subject.secret or state.subjects[other].secret
            ):
                yield SubjectLinked(subject.id, other)
    for number, clock in state.clocks.items():
        if clock.owner == it.id and not clock.secret:
            yield ClockAssigned(number, it.id)
    if it.id in state.turns.order and not game_turn_events(state):  # such a game does this itself
        yield from announce(state, state.turns.order)
        if state.turns.up == it.id:
            yield TurnTaken(it.id)


def _told(state: State, number: int, earlier: EarlierEntry) -> Event:
    """The event that shows what a secret entry holds."""
    first = earlier.events[0]
    if isinstance(first, ItemGained) and first.secret_story:
        if first.item not in state.secret_stories:
            raise _no_secret(f"The story of {first.name}")
        return ItemStoryRevealed(first.item, first.name, first.secret_story)
    if not isinstance(first, NoteWritten | DiceRolled | Described | MeterSet):
        raise Refusal(
            "core.not-revealable",
            f"#{number} is not a note or a roll, a describe or a meter add. "
            "Reveal its character or clock by name instead.",
        )
    about = None if first.who is None else state.subject(first.who)
    if about and (about.secret or (about.veiled and isinstance(first, MeterSet))):
        raise Refusal("core.still-secret", f"#{number} names {about.name}, so reveal them first.")
    if isinstance(first, MeterSet):
        meter = find_meter(state.subject(first.who), slug(first.meter.name))
        if not meter.secret:
            raise _no_secret(meter.name)
        return MeterRevealed(first.who, replace(meter, secret=False))
    if isinstance(first, Described):
        # Only what is still secret as it was written, and not a later secret under the same key.
        lore = state.subject(first.who).secret_lore
        facts = {key: text for key, text in first.facts.items() if lore.facts.get(key) == text}
        description = lore.description if lore.description == first.description else ""
        if not (facts or description):
            raise Refusal(
                "core.not-secret",
                f"#{number} holds no secret now: it was revealed, or a later entry replaced it.",
            )
        return LoreRevealed(first.who, description or None, facts)
    roll = replace(first, secret=False, to="") if isinstance(first, DiceRolled) else None
    markdown = isinstance(first, NoteWritten) and first.markdown
    return EntryRevealed(number, earlier.story, first.who, roll, markdown)
