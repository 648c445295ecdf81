"""The few events that every game from a file is told in."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ..common.rolls import result_text
from ..core.events import Event, MoveTold, Tally
from ..core.field_types import Who
from ..core.names import sentence, without_the
from ..core.records import RuleData, RuleValue
from ..core.ruleset import games_of
from ..core.state import LastRoll, Names, State
from .state import (
    KeptRoll,
    Period,
    Sheet,
    Uses,
    ValueKey,
    kept_rolls,
    period,
    sitting,
    table_of,
    uses_key,
)

_NAMED = re.compile(r"(\{who\}|\{target\})")


def _literal(text: str) -> str:
    """For a template, in which a brace would start a field."""
    return re.sub("[{}]", r"\g<0>\g<0>", text)


def _with_table(state: State, game: str, **changes: Any) -> State:
    return replace(state, tables={**state.tables, game: replace(table_of(state, game), **changes)})


def _merged(old: RuleData, new: RuleData, gone: tuple[str, ...]) -> RuleData:
    values = old | new
    return {key: values[key] for key in values if key not in gone} if gone else values


class GameLoaded(Event, frozen=True, tag="core.game-loaded"):
    game: str
    title: str
    text: str
    again: bool = False

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        files = {**state.game_files, self.game: self.text}
        games: Any = games_of(state).with_files(files)
        return replace(state.with_rules(self.game, {}), game_files=files, games=games)

    def narrate(self, names: Names) -> str:
        title = without_the(self.title)
        if self.again:
            return f"The {title} rules change from here on."
        return f"The campaign takes up the {title} rules."


class SheetWritten(Event, frozen=True, tag="core.sheet-written"):
    who: Who
    values: dict[ValueKey, RuleValue] = {}
    gone: tuple[ValueKey, ...] = ()

    quiet = True

    def evolve(self, state: State) -> State:
        character = state.subjects[self.who]
        old = character.sheet.values if character.sheet else {}
        sheet = Sheet(_merged(old, self.values, self.gone))
        return state.including(replace(character, sheet=sheet))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet changes."


class TableWritten(Event, frozen=True, tag="core.table-written"):
    game: str
    values: RuleData = {}
    gone: tuple[str, ...] = ()

    quiet = True

    def evolve(self, state: State) -> State:
        old = table_of(state, self.game).values
        return _with_table(state, self.game, values=_merged(old, self.values, self.gone))

    def narrate(self, names: Names) -> str:
        return "The table's values change."


class TableEdited(Event, frozen=True, tag="core.table-edited"):
    """Marks a `table set`, for the audit. The events after it carry the new values."""

    fields: tuple[str, ...]

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return "The table's values are set by hand."


class Told(Event, frozen=True, tag="core.told"):
    """A sentence from a game file. `{who}` and `{target}` stay in it, so that a rename follows."""

    text: str
    who: Who | None = None
    target: Who | None = None
    veiled_text: str = ""  # what players are told instead, if `text` holds a veiled number

    outward = True

    def _named(self, names: Names) -> str:
        ids = {"{who}": self.who, "{target}": self.target}
        parts = _NAMED.split(self.text)
        return "".join(names(who) if (who := ids.get(part)) else part for part in parts)

    def narrate(self, names: Names) -> str:
        return sentence(self._named(names))

    def deed_template(self) -> str:
        ids = {"{who}": self.who, "{target}": self.target}
        parts = _NAMED.split(self.veiled_text or self.text)
        return "".join(it if ids.get(it) else _literal(it) for it in parts)


class Highlighted(Told, frozen=True, tag="core.highlighted"):
    highlight = True


class MoveMade(Told, frozen=True, tag="core.move-made"):
    move: str = ""  # empty where an earlier roll is revised
    formula: str = ""  # empty where no dice were rolled
    faces: tuple[int, ...] = ()
    total: int | None = None
    outcome: str = ""

    def evolve(self, state: State) -> State:
        if self.total is None and not self.outcome:
            return state
        return replace(state, roll=LastRoll(self.total, self.outcome))

    def narrate(self, names: Names) -> str:
        total = "" if self.total is None else result_text(self.total, self.faces)
        rolled = f"{self.formula} gives {total}" if self.formula else total
        return sentence(self._with_results(self._named(names), rolled))

    def recap(self, names: Names) -> str:
        return sentence(self._with_results(self._named(names), ""))

    def move_told(self) -> MoveTold:
        roles = {"who": self.who, "target": self.target}
        names = f"{self.move}.{self.outcome}", self.move
        return MoveTold(names, {role: who for role, who in roles.items() if who})

    def deed_template(self) -> str:
        escaped = replace(self, outcome=_literal(self.outcome))
        return escaped._with_results(super().deed_template(), "")

    def _with_results(self, text: str, rolled: str) -> str:
        results = ", ".join(filter(None, (rolled, self.outcome.replace("-", " "))))
        return f"{text.removesuffix('.')}: {results}" if results else text

    def tally(self) -> Iterator[Tally]:
        if self.move:
            yield Tally("Moves", self.who, self.move)
        if self.move and self.outcome:
            yield Tally("Outcomes", self.who, self.outcome)


class MoveCounted(Event, frozen=True, tag="core.move-counted"):
    game: str
    move: str
    per: Period
    count: int
    who: Who | None = None

    quiet = True

    def evolve(self, state: State) -> State:
        uses = {uses_key(self.move, self.who): Uses(period(state, self.per), self.count)}
        return _with_table(state, self.game, uses=table_of(state, self.game).uses | uses)

    def narrate(self, names: Names) -> str:
        return f"That is use {self.count} of {self.move} in this {self.per}."


class RollKept(Event, frozen=True, tag="core.roll-kept"):
    """What a later move may ask about a character's roll."""

    game: str
    who: Who
    roll: KeptRoll

    quiet = True

    def evolve(self, state: State) -> State:
        rolls = {**kept_rolls(state, self.game), self.who: self.roll}
        return _with_table(state, self.game, rolls=rolls, rolls_from=sitting(state))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s roll can be answered."


EVENTS = (
    GameLoaded,
    SheetWritten,
    TableWritten,
    TableEdited,
    Told,
    Highlighted,
    MoveMade,
    MoveCounted,
    RollKept,
)
