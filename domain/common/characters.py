"""Characters: who they are, and writing on their sheets directly."""

from collections.abc import Iterator
from typing import Annotated

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import (
    Fields,
    Named,
    NewName,
    Scope,
    Who,
    integer,
    named_key,
    new_name,
    yes_no,
)
from ..core.ids import FieldKey
from ..core.names import sentence, slug, unknown
from ..core.ruleset import ruleset_of
from ..core.state import Names, State
from ..core.subjects import Character
from .items import ItemEquipped
from .meters import write_meters

RESERVED = ("table", "gm", "dm")
NO_GAME = "none"


class CharacterAdded(Event, frozen=True, tag="core.character-added"):
    who: Who
    name: str
    player: str = ""
    npc: bool = False

    def evolve(self, state: State) -> State:
        character = Character(self.who, self.name, self.player, self.npc, self.secret)
        return state.including(character)

    def narrate(self, names: Names) -> str:
        role = " as an NPC" if self.npc else f", played by {self.player}" if self.player else ""
        return sentence(f"{self.name} joins the story{role}")


class SheetChosen(Event, frozen=True, tag="core.sheet-chosen"):
    who: Who
    game: str

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, game=self.game)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} takes a {self.game.title()} sheet."


class CharacterRenamed(Event, frozen=True, tag="core.character-renamed"):
    who: Who
    was: str
    name: str

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, name=self.name)

    def narrate(self, names: Names) -> str:
        return sentence(f"{self.was} is now called {self.name}")


class CharacterRecast(Event, frozen=True, tag="core.character-recast"):
    who: Who
    player: str = ""
    npc: bool = False

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, player=self.player, npc=self.npc)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} changes hands."


class CharacterRetired(Event, frozen=True, tag="core.character-retired"):
    who: Who

    highlight = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, retired=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} leaves the story."


class CharacterReturned(Event, frozen=True, tag="core.character-returned"):
    who: Who

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, retired=False)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} returns to the story."


class SheetEdited(Event, frozen=True, tag="core.sheet-edited"):
    """Marks a direct `set`, for the audit. The events after it carry the new values."""

    who: Who
    fields: tuple[FieldKey, ...]

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet is set by hand."


def _games(scope: Scope) -> dict[str, str]:
    return {game: game for game in (*scope.state.rules, NO_GAME)}


SheetGame = Annotated[str, Named("enabled game", _games)]


def _check_free(state: State, name: str, who: int) -> None:
    if slug(name) in RESERVED:
        raise BadInput(f'"{name}" is a reserved word. Choose another name.')
    if (other := state.subjects.named(name)) and other.id != who:
        raise Refusal(
            "core.name-taken",
            f"There is already a {'retired ' * other.retired}character called {other.name}. "
            "Choose another name, or change that one with set or character rename.",
        )


def _write(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    """Core takes meters and what is equipped; the character's game takes the rest."""
    character = ctx.state.character(who)
    meters: dict[str, str] = {}
    rest: dict[str, str] = {}
    items = {number: item.name for number, item in character.items.items()}
    for stored, text in fields.items():
        key = named_key(stored, items)
        parts = key.split(".")
        if parts[0] == "meter" and len(parts) > 1:
            meters[key.removeprefix("meter.")] = text
        elif len(parts) == 3 and parts[::2] == ["gear", "equipped"]:
            yield ItemEquipped(who, int(stored.split(".")[1]), yes_no(text))
        elif key == "secret":
            raise BadInput(
                "Secrecy is not a field. To show a character: reveal WHO. "
                "To hide one, amend the entry that added them."
            )
        else:
            rest[key] = text
    yield from write_meters(ctx, who, meters)
    if not character.game:
        game = next(iter(ctx.state.rules), "")
        way = f"give them one (set WHO rules={game})" if game else "enable a game (rules add GAME)"
        for key in rest:
            raise BadInput(
                f'{character.name} has no game\'s sheet, so "{key}" means nothing. Keep it as a '
                f"meter (meter.{key}={rest[key]}), or first {way}."
            )
    elif rest or character.sheet is None:
        yield from ruleset_of(ctx.state, character.game).write_sheet(ctx, who, rest)


def _choose_sheet(ctx: DecisionContext, who: int, game: str) -> Iterator[Event]:
    character = ctx.state.character(who)
    if character.game and game != character.game:
        raise Refusal(
            "core.has-sheet",
            f"{character.name} already has a {character.game.title()} sheet. "
            "To change game, amend the entry that added them.",
        )
    if game not in (NO_GAME, character.game):
        ruleset_of(ctx.state, game).game.rules(ctx.state)
        yield SheetChosen(who, game)


def unknown_field(key: str, known: list[str]) -> BadInput:
    """The error for a word that a sheet does not take."""
    return unknown(key, [*known, "player", "npc"], "field")


def field_number(key: str, text: str, least: int = 0) -> int:
    """The whole number that a sheet's field is given. An error names the field."""
    try:
        number = integer(text)
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
    at_least(least, number, key)
    return number


class AddCharacter(Command, frozen=True, tag="core.character-add"):
    """Add a character, with the first enabled game's sheet unless `rules` names another.

    The fields are the words of the sheet's paths, so a table can start from paper sheets.
    """

    usage = "character add NAME"
    example = "character add Nim player=Sam meter.coin=3"

    name: NewName
    player: NewName = ""
    npc: bool = False
    secret: bool = False
    rules: SheetGame = ""
    fields: Fields = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        _check_free(ctx.state, self.name, ctx.number)
        yield CharacterAdded(ctx.number, self.name, self.player, self.npc, secret=self.secret)
        game = self.rules or next(iter(ctx.state.rules), NO_GAME)
        yield from _choose_sheet(ctx, ctx.number, game)
        yield from _write(ctx, ctx.number, self.fields)


class RenameCharacter(Command, frozen=True, tag="core.character-rename"):
    """Rename a character. Their history follows them."""

    usage = "character rename WHO NAME"
    example = 'character rename mara "Mara Voss"'
    for_retired = True

    who: Who
    name: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        _check_free(ctx.state, self.name, self.who)
        yield CharacterRenamed(self.who, ctx.state.character(self.who).name, self.name)


class RetireCharacter(Command, frozen=True, tag="core.character-retire"):
    """Take a character off the table. `set WHO retired=no` brings them back."""

    usage = "character retire WHO"
    example = "character retire mara -- She sails with the morning tide."

    who: Who

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield CharacterRetired(self.who)


class SetFields(Command, frozen=True, tag="core.set"):
    """Write values straight onto a sheet, outside the rules. The audit lists every use."""

    usage = "set WHO"
    example = "set mara player=Ana"
    for_retired = True

    who: Who
    player: str | None = None
    npc: bool | None = None
    retired: bool | None = None
    rules: SheetGame = ""
    fields: Fields = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        character = ctx.state.character(self.who)
        own = ("player", "npc", "retired")
        keys = [key for key in own if getattr(self, key) is not None]
        keys += ["rules"] * bool(self.rules) + list(self.fields)
        if not keys:
            raise BadInput("Say what to set, as in: set WHO FIELD=VALUE")
        yield SheetEdited(self.who, tuple(keys))
        if self.player is not None or self.npc is not None:
            player = character.player if self.player is None else self.player
            npc = character.npc if self.npc is None else self.npc
            yield CharacterRecast(self.who, player and new_name(player), npc)
        if self.retired is not None and self.retired != character.retired:
            yield CharacterRetired(self.who) if self.retired else CharacterReturned(self.who)
        if self.rules:
            yield from _choose_sheet(ctx, self.who, self.rules)
        yield from _write(ctx, self.who, self.fields)
