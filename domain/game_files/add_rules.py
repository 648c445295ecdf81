"""`rules add`: enabling an installed game, or loading a game from a file."""

import re
from collections.abc import Iterator
from typing import Annotated

from ..common.house_rules import RulesAdded
from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import FieldType, Scope
from ..core.names import UnknownName, match
from ..core.ruleset import games_of, ruleset_of
from ..core.state import State
from .events import GameLoaded


def is_path(word: str) -> bool:
    return bool(re.search(r"[./\\]", word))


def game_names(state: State) -> list[str]:
    """The games that need no file: those installed or loaded, and the shipped files."""
    return list(dict.fromkeys([*state.games, *games_of(state).files]))


class _GameOrPath(FieldType):
    def parse(self, text: str, scope: Scope) -> str:
        try:
            return match(text, {game: game for game in game_names(scope.state)}, "game")
        except UnknownName as error:
            if is_path(text):
                return text
            raise UnknownName(f"{error} For your own game, name its file: NAME.toml") from None

    def choices(self, scope: Scope) -> list[str]:
        return [game for game in game_names(scope.state) if game not in scope.state.rules]


class FileText(FieldType):
    """A whole file as one word of a line, with `\\n` for each line end."""

    def parse(self, text: str, scope: Scope) -> str:
        return re.sub(r"\\([\\n])", lambda found: "\n" if found[1] == "n" else "\\", text)

    def format(self, value: str, scope: Scope) -> str:
        return value.replace("\\", "\\\\").replace("\n", "\\n")


class AddRules(Command, frozen=True, tag="core.rules-add"):
    """Enable a game by its name, or load your own from a TOML file.

    Its rules enter the log, so the file is not needed again: the entry stores it as `file-text`.
    A changed file holds from its entry on. If characters would lose values by it, add `drop`.
    """

    usage = "rules add GAME"
    example = "rules add progeny"
    newer_switches = ("drop",)
    read_into = {"game": ("file_text",)}

    game: Annotated[str, _GameOrPath()]
    drop: bool = False
    encoding: str = ""
    file_text: Annotated[str, FileText()] = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.file_text and not is_path(self.game):
            raise BadInput(f"{self.game} needs no file-text. Leave that out.")
        if text := self.file_text or self._shipped_text(ctx):
            from .loading import load_game

            yield from load_game(ctx, text, drop=self.drop)
            return
        if is_path(self.game):
            raise BadInput("Files cannot be read from here. Load the game in a terminal.")
        game = ruleset_of(ctx.state, self.game).game
        if self.game in ctx.state.rules:
            raise Refusal("core.game-on", f"{game.title} is already enabled.")
        # Like dice, the numbers are reused: a later release's defaults must not reach back.
        recorded = (each for each in ctx.recorded if isinstance(each, RulesAdded))
        yield next(recorded, None) or RulesAdded(self.game, game.default_rules)

    def _shipped_text(self, ctx: DecisionContext) -> str:
        recorded = (each.text for each in ctx.recorded if isinstance(each, GameLoaded))
        path = games_of(ctx.state).files.get(self.game)
        return next(recorded, "") or (path.read_text("utf-8") if path else "")
