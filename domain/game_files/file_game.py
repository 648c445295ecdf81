"""A game that was read from a file: its definition, with what follows from that."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..core.errors import Refusal
from ..core.game import Game
from ..core.records import Record, RuleData
from ..core.ruleset import ruleset_of
from ..core.state import State
from .definition import Move, RandomTable, Step, Trigger, Value
from .likeness import resolved
from .parameters import Parameter, all_choices, parameters
from .reading import read_definition
from .recaps import recap_rules
from .state import EMPTY_TABLE, Result, Sheet, Table

if TYPE_CHECKING:
    from .schema import Schema


class NoRules(Record, frozen=True):
    """A game file has no house rules: its numbers are in its text."""


class FileGame(Game[NoRules, Table, Sheet]):
    def __init__(self, text: str) -> None:
        self.text = text
        it, self.mistakes, self.spellings = read_definition(text)
        sheet, table = (_with_choices(each, it.constants) for each in (it.sheet, it.table))
        self.definition = it = replace(it, sheet=sheet, table=table, moves=resolved(it.moves))
        title = it.title or label_for(it.name)
        super().__init__(it.name, title, NoRules, EMPTY_TABLE, Sheet, Path(__file__).parent)
        self.recap = recap_rules(it, cache(lambda: self.sheet_schema.opened({})))
        self.sheet_game = it.name if it.sheet else it.extends
        self.moves = {
            name: _rolling_on(name, table) for name, table in it.random.items()
        } | it.moves
        self.parameters: dict[str, dict[str, Parameter]] = {
            name: {each.name: each for each in parameters(name, move, it.constants)}
            for name, move in self.moves.items()
        }
        self.ties = {key: value for key, value in it.sheet.items() if value.per}
        own = {key: value for key, value in it.sheet.items() if not value.per}
        self.sheet_values = _with_maximums(own)
        self.table_values = _with_maximums(it.table)

    @cached_property
    def default_rules(self) -> RuleData:
        """What `rules show` lists for it."""
        it = self.definition
        found = {"title": self.title} | ({"credit": it.credit} if it.credit else {}) | it.constants
        return {k: tuple(map(str, v)) if isinstance(v, tuple) else v for k, v in found.items()}

    def rules_or_default(self, state: State) -> NoRules:
        return NoRules()

    @cached_property
    def words(self) -> set[str]:
        """The choices, outcomes and moves, which a formula may write without quotes."""
        choosers = [*self.sheet_values.values(), *self.table_values.values()]
        words = {word for value in choosers for word in value.choices}
        for name, move in self.moves.items():
            words.update(word for each in self.parameters[name].values() for word in each.choices)
            words.update([name], (outcome.name for outcome in move.outcomes))
        return words

    @cached_property
    def fixed(self) -> dict[str, Result]:
        return {word: word for word in self.words} | self.definition.constants

    @cached_property
    def revises(self) -> bool:
        return any(move.revise for move in self.moves.values())

    @cached_property
    def keeps_rolls(self) -> bool:
        """Whether any move could ask about an earlier roll."""
        answers = any(move.answers for move in self.moves.values())
        return answers or self.revises or bool(re.search(r"(?i)\blast\.[\w{]", self.text))

    @cached_property
    def watchers(self) -> dict[str, list[tuple[Trigger, set[str]]]]:
        """The `on.change` triggers for each, with the values whose change could set one off.

        That set is empty where a trigger reads anything more.
        """
        from .formula_syntax import parse_formula

        found: dict[str, list[tuple[Trigger, set[str]]]] = {"character": [], "table": []}
        for trigger in self.definition.on.get("change", ()):
            schema = self.table_schema if trigger.for_ == "table" else self.sheet_schema
            names = {it.removeprefix(schema.prefix) for it in parse_formula(trigger.when).names}
            own = names & schema.values.keys()
            plain = names - own <= self.fixed.keys()
            found[trigger.for_ or "character"].append((trigger, own if plain else set()))
        return found

    @cached_property
    def sheet_schema(self) -> "Schema":
        from .schema import Schema

        return Schema(self.sheet_values, self.fixed, "who.", self.ties)

    @cached_property
    def table_schema(self) -> "Schema":
        from .schema import Schema

        return Schema(self.table_values, self.fixed, "table.", {})


def file_game(state: State, name: str) -> FileGame:
    """An enabled game that is about to decide something."""
    game = ruleset_of(state, name).game
    if not isinstance(game, FileGame):
        raise Refusal("core.game-off", f"{name} is not a game from a file at this point.")
    if game.mistakes:  # it had none when it was loaded
        raise Refusal(
            "core.newer-game",
            f"The file of {game.title} was loaded by a newer campaign-ledger. Upgrade to play it.",
        )
    return game


def label_for(name: str) -> str:
    words = re.sub(r"[-.]", " ", name)
    return words[:1].upper() + words[1:]


def table_roll(table: RandomTable) -> str:
    """Its dice: by default, one die with as many sides as its highest number."""
    ends = (int(end) for key in table.results for end in key.split("..") if end)
    return table.roll or f"d{max(ends, default=1)}"


def _rolling_on(name: str, table: RandomTable) -> Move:
    title = table.title or label_for(name)
    return Move(
        usage=name,
        help=f"Roll on a random table: {title}.",
        players=table.players,
        roll={"": table_roll(table)},
        tell=title,
        steps=(Step(tell=f"{{draw({name}, total)}}"),),
    )


def _with_choices(values: dict[str, Value], constants: dict[str, Result]) -> dict[str, Value]:
    return {key: replace(it, choices=all_choices(it, constants)) for key, it in values.items()}


def _with_maximums(values: dict[str, Value]) -> dict[str, Value]:
    """The values, and each maximum as a value of its own."""
    found = {}
    for key, it in values.items():
        found[key] = it
        if it.max:
            found[f"{key}.max"] = Value(type="number", is_=it.max, show="never")
        elif it.type == "pool":  # each character has their own
            found[f"{key}.max"] = Value(min="0", start=it.start, show="never")
            found[key] = replace(it, start="")
    return found
