"""Characters: adding them, copying them, and writing on their sheets directly."""

import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated

from msgspec.structs import replace

from ..core import limits
from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import new_name
from ..core.field_types import AnySubject, Named, NewName, Scope, SheetWords, Who
from ..core.ids import GEAR_KEY, STRIDE, FieldKey
from ..core.names import a_or_an, sentence
from ..core.ruleset import ruleset_of, sheet_games
from ..core.state import Names, State
from ..core.subjects import Character, Lore
from .conditions import unshift
from .fields import is_secret_field, number_in, write_fields
from .items import ItemReceived
from .lore import Described
from .meters import meter_set
from .stage import StageChanged
from .subjects import SubjectRenamed, SubjectRetired, SubjectReturned, check_free

NO_GAME = "none"


class CharacterAdded(Event, frozen=True, tag="core.character-added"):
    who: Who
    name: str
    player: str = ""
    npc: bool = False
    veiled: bool = False

    outward = True

    def evolve(self, state: State) -> State:
        character = Character(
            self.who, self.name, self.player, self.npc, self.secret, veiled=self.veiled
        )
        return state.including(character)

    def narrate(self, names: Names) -> str:
        role = " as an NPC" if self.npc else f", played by {self.player}" if self.player else ""
        return sentence(f"{self.name} joins the story{role}")

    def recap(self, names: Names) -> str:
        return f"{self.name} appears." if self.npc else self.narrate(names)


class SheetChosen(Event, frozen=True, tag="core.sheet-chosen"):
    who: Who
    game: str

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, game=self.game)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} takes {names.state.a_sheet_of(self.game)}."


class CharacterRecast(Event, frozen=True, tag="core.character-recast"):
    who: Who
    player: str = ""
    npc: bool = False

    quiet = True
    outward = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, player=self.player, npc=self.npc)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} changes hands."


class SheetEdited(Event, frozen=True, tag="core.sheet-edited"):
    """Marks a direct `set`, for the audit. The events after it carry the new values."""

    who: AnySubject
    fields: tuple[FieldKey, ...]

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        what = "'s sheet" if names.state.subjects[self.who].is_character else ""
        return f"{names(self.who)}{what} is set by hand."


def _games(scope: Scope) -> dict[str, str]:
    return {game: game for game in (*sheet_games(scope.state), NO_GAME)}


SheetGame = Annotated[str, Named("enabled game", _games)]


def _choose_sheet(ctx: DecisionContext, who: int, game: str) -> Iterator[Event]:
    character = ctx.state.character(who)
    if character.game and game != character.game:
        raise Refusal(
            "core.has-sheet",
            f"{character.name} already has {ctx.state.a_sheet_of(character.game)}. "
            "To change game, amend the entry that added them.",
        )
    if game not in (NO_GAME, character.game):
        ruleset_of(ctx.state, game).game.rules(ctx.state)
        yield SheetChosen(who, game)


def _copy(ctx: DecisionContext, who: int, model: Character) -> Iterator[Event]:
    """Give a new character all that the model has, unharmed."""
    if model.game:
        ruleset = ruleset_of(ctx.state, model.game)
        yield SheetChosen(who, model.game)
        yield ruleset.disclose(who, ruleset.unharmed(model.sheet, ruleset.game.rules(ctx.state)))
    for key, meter in model.meters.items():
        fresh = model.fresh_meters.get(key, meter.value)
        value = (meter.max or 0) if fresh is None else fresh
        yield meter_set(who, replace(meter, value=meter.clamped(value)))
    for number, item in model.items.items():
        yield ItemReceived(who, number, item)
    for lore, hidden in ((model.lore, False), (model.secret_lore, True)):
        if lore != Lore():
            yield Described(who, lore.description or None, lore.facts, hidden, secret=hidden)


def _without_conditions(ctx: DecisionContext, who: int) -> Character:
    conditions = ctx.state.character(who).conditions.values()
    trial = ctx.trial(lambda it: (event for each in conditions for event in unshift(it, who, each)))
    return trial.state.character(who)


class AddCharacter(Command, frozen=True, tag="core.character-add"):
    """Add a character, with the first enabled game's sheet unless `rules` names another.

    The fields are the words of the sheet's paths, so a table can start from paper sheets. Players
    see a `veiled` character's name and deeds, but no numbers. `like` makes an unharmed copy of
    another character, and `copies` makes several, with numbers after their name.
    """

    usage = "character add NAME"
    example = "character add Nim player=Sam meter.coin=3"
    newer_switches = ("veiled", "offstage")
    for_retired = True

    name: NewName
    player: NewName = ""
    npc: bool = False
    secret: bool = False
    rules: SheetGame = ""
    fields: SheetWords = {}
    veiled: bool = False
    offstage: bool = False
    like: Who | None = None
    copies: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.veiled and self.secret:
            raise BadInput("A character is veiled or secret, not both.")
        model = None if self.like is None else _without_conditions(ctx, self.like)
        names = self._names(ctx.state)
        ids = [ctx.number + index * STRIDE for index in range(len(names))]
        for who, name in zip(ids, names, strict=True):
            yield from self._add(ctx, who, name, model)
        if self.offstage:
            yield StageChanged(tuple(ids), onstage=False)

    def _names(self, state: State) -> list[str]:
        if self.copies is None:
            return [self.name]
        at_least(1, self.copies, "The number of copies")
        if self.copies > limits.COPIES:
            raise BadInput(f"That is too many copies: {limits.COPIES} at most in one entry.")
        numbered = (new_name(f"{self.name} {number}") for number in count(1))
        return list(islice((it for it in numbered if not state.subjects.named(it)), self.copies))

    def _add(
        self, ctx: DecisionContext, who: int, name: str, model: Character | None
    ) -> Iterator[Event]:
        check_free(ctx.state, name, who)
        npc, secret, veiled, fields = self.npc, self.secret, self.veiled, self.fields
        if model and not self.player:
            npc = npc or model.npc
        if model and not (secret or veiled):
            secret, veiled = model.secret, model.veiled
        if veiled and self.player:
            raise BadInput("Only an NPC can be veiled: a player must see their own sheet.")
        yield CharacterAdded(who, name, self.player, npc or veiled, veiled, secret=secret)
        if model:
            yield from _copy(ctx, who, model)
            if self.rules:
                yield from _choose_sheet(ctx, who, self.rules)
        else:
            usual = next(iter(sheet_games(ctx.state)), NO_GAME)
            yield from _choose_sheet(ctx, who, self.rules or usual)
            # There is nothing to add to yet, so in `meter.c+=1` the sign is part of the name.
            fields = {key.removesuffix("="): text for key, text in fields.items()}
        yield from write_fields(ctx, who, fields)


class RenameCharacter(Command, frozen=True, tag="core.character-rename"):
    """Rename a character. Their history follows them."""

    usage = "character rename WHO NAME"
    example = 'character rename mara "Mara Voss"'
    for_retired = True

    who: Who
    name: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        check_free(ctx.state, self.name, self.who)
        yield SubjectRenamed(self.who, ctx.state.character(self.who).name, self.name)


class RetireCharacter(Command, frozen=True, tag="core.character-retire"):
    """Take a character off the table. `set WHO retired=no` brings them back."""

    usage = "character retire WHO"
    example = "character retire mara -- She sails with the morning tide."

    who: Who

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield SubjectRetired(self.who)


class SetFields(Command, frozen=True, tag="core.set"):
    """Write values straight onto a sheet, outside the rules. The audit lists every use.

    `FIELD+=N` and `FIELD-=N` add to a number, or take from it.
    """

    usage = "set WHO"
    example = "set mara player=Ana"
    for_retired = True

    who: AnySubject
    player: str | None = None
    npc: bool | None = None
    retired: bool | None = None
    rules: SheetGame = ""
    fields: SheetWords = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        character = ctx.state.subject(self.who)
        own = ("player", "npc", "retired")
        keys = [key for key in own if getattr(self, key) is not None]
        if self.rules:
            keys.append("rules")
        if not character.is_character and (wrong := [key for key in keys if key != "retired"]):
            raise BadInput(f"{character.name} is {a_or_an(character.kind)}, and has no {wrong[0]}.")
        if character.veiled and self.npc is False:
            raise Refusal("core.veiled", f"{character.name} is veiled. Reveal them first.")
        keys += self.fields
        self._warn_of_plus(ctx)
        if not keys:
            raise BadInput("Say what to set, as in: set WHO FIELD=VALUE")
        secret = any(is_secret_field(character, key) for key in keys)
        yield SheetEdited(self.who, tuple(keys), secret=secret)
        if self.player is not None or self.npc is not None:
            player = character.player if self.player is None else self.player
            npc = character.npc if self.npc is None else self.npc
            yield CharacterRecast(self.who, player and new_name(player), npc)
        if self.retired is not None and self.retired != character.retired:
            yield SubjectRetired(self.who) if self.retired else SubjectReturned(self.who)
        if self.rules:
            yield from _choose_sheet(ctx, self.who, self.rules)
        yield from write_fields(ctx, self.who, self.fields)

    def _warn_of_plus(self, ctx: DecisionContext) -> None:
        for key, text in self.fields.items():
            plus = re.fullmatch(r"\+([0-9]{1,9})", text)
            if plus and not (GEAR_KEY.fullmatch(key) or key.endswith("=")):
                was = number_in(ctx.state, self.who, key)
                if was not in (None, 0, int(plus[1])):
                    ctx.warn(f"{key} was {was}, and is now {plus[1]}. To add: {key}+={plus[1]}")
