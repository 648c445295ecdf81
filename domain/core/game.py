"""A game's typed handle on its own parts of the state: its rules, its table and its sheets."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from .errors import Refusal
from .names import without_the
from .recaps import RecapRules
from .records import Record, RuleData
from .state import State
from .subjects import Character

R = TypeVar("R", bound=Record)
T = TypeVar("T", bound=Record)
S = TypeVar("S", bound=Record)


class RuleSection(Record, frozen=True, rename="kebab"):
    """The base of a game's typed rule data, and of each section in it."""


def nested(data: RuleData) -> dict[str, Any]:
    """Dotted keys as the tables that they stand for."""
    tree: dict[str, Any] = {}
    for key, value in data.items():
        *sections, leaf = key.split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
        branch[leaf] = value
    return tree


def dotted(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested tables as dotted keys, each with its value."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, tuple(value) if isinstance(value, list) else value


def as_data(record: Record) -> RuleData:
    """A record of plain values, less its defaults, in a form that needs no game to be stored."""
    return dict(dotted(msgspec.to_builtins(record)))


def from_data(data: RuleData, kind: type[R]) -> R:
    return msgspec.convert(nested(data), kind)


class Unseen(Refusal):
    """A sheet that is missing, perhaps only because this is the players' state."""

    def __init__(self, name: str, game: str) -> None:
        super().__init__("core.other-sheet", f"{name} has no {game} sheet that you can see.")


class Game(Generic[R, T, S]):
    def __init__(
        self,
        name: str,
        title: str,
        rules: type[R],
        table: T,
        sheet: type[S],
        folder: Path,
        recap: RecapRules | None = None,
    ) -> None:
        self.name = name
        self.title = title
        self.rules_type = rules
        self.empty_table = table
        self.sheet_type = sheet
        self.folder = folder  # holds its code, its rules.toml and any demo.play
        self.recap = recap or RecapRules()
        self._typed: dict[int, tuple[RuleData, R]] = {}

    @cached_property
    def default_rules(self) -> RuleData:
        """The numbers that `rules add` enters: constant data that ships with the code."""
        import tomllib

        return dict(dotted(tomllib.loads((self.folder / "rules.toml").read_text("utf-8"))))

    def rules_or_default(self, state: State) -> R:
        """The rules in force or else the default ones, for what is read before `rules add`."""
        if self.name not in state.rules:
            state = state.with_rules(self.name, self.default_rules)
        return self.rules(state)

    def rules(self, state: State) -> R:
        """The rules in force."""
        data = state.rules.get(self.name)
        if data is None:
            raise Refusal(
                "core.game-off",
                f"{self.title} is not enabled here. To enable it: rules add {self.name}",
            )
        # States share their rule data, so it is typed once. Holding `data` keeps its id unique.
        cached = self._typed.get(id(data))
        if cached is None:
            if len(self._typed) > 64:
                self._typed.clear()
            cached = self._typed[id(data)] = data, from_data(data, self.rules_type)
        return cached[1]

    def table(self, state: State) -> T:
        table: T = state.tables.get(self.name, self.empty_table)
        return table

    def sheet(self, state: State, who: int) -> S:
        character = state.character(who)
        if character.game != self.name:
            if character.veiled and not character.game:
                raise Unseen(character.name, self.title)
            title = without_the(self.title)
            raise Refusal("core.other-sheet", f"{character.name} has no {title} sheet.")
        sheet: S = character.sheet
        return sheet

    def sheets(self, state: State) -> list[tuple[Character, S]]:
        """The active characters who have this game's sheet."""
        return [(each, each.sheet) for each in state.active() if each.game == self.name]

    def on_stage(self, state: State) -> list[tuple[Character, S]]:
        """Those of `sheets` whom reminders and rolls for all concern."""
        return [(each, sheet) for each, sheet in self.sheets(state) if not each.offstage]

    def with_table(self, state: State, **changes: Any) -> State:
        table = replace(state.tables.get(self.name, self.empty_table), **changes)
        return replace(state, tables={**state.tables, self.name: table})

    def with_sheet(self, state: State, who: int, **changes: Any) -> State:
        character = state.subjects[who]
        return state.including(replace(character, sheet=replace(character.sheet, **changes)))
