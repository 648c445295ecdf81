"""The Rest game's sheet and table. Named things are kept under their slugs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from ...core.errors import Refusal
from ...core.field_types import Named, Scope
from ...core.game import Game
from ...core.pools import Pool
from ...core.recaps import Harm, RecapRules
from ...core.records import Record
from ...core.state import State
from .rules import MOMENTS, Rules, When


class Injury(Record, frozen=True):
    name: str
    severity: int


class Project(Record, frozen=True):
    name: str
    scenes: int
    progress: int = 0

    @property
    def done(self) -> bool:
        return self.progress >= self.scenes


class Ability(Record, frozen=True):
    name: str
    when: When
    pending: bool = False


class Sheet(Record, frozen=True):
    brawn: int = 0
    health: Pool = Pool()
    injuries: dict[str, Injury] = {}
    projects: dict[str, Project] = {}
    abilities: dict[str, Ability] = {}
    rested_in: int | None = None  # the number of the scene

    def pending(self, *moments: When) -> list[str]:
        """The names of the abilities that have triggered and wait to be resolved."""
        waiting = (each for each in self.abilities.values() if each.pending)
        return [each.name for each in waiting if each.when in (moments or MOMENTS)]


class Table(Record, frozen=True):
    reminders: tuple[str, ...] = ()
    given_at: tuple[int, int, bool] | None = None  # they stand until the story moves on


_RECAP = RecapRules(
    (Harm(("health",), "Health", verb="loses", falls=True),),
    lambda sheet: [each.name for each in sheet.injuries.values()],
)
GAME = Game("rest", "Rest", Rules, Table(), Sheet, Path(__file__).parent, _RECAP)


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T")


def changed(things: dict[str, T], key: str, thing: T | None) -> dict[str, T]:
    """A copy with `thing` under `key`, or with nothing there."""
    if thing is None:
        return {other: each for other, each in things.items() if other != key}
    return {**things, key: thing}


def on_sheet(noun: str, things: Callable[[Sheet], Mapping[str, _HasName]]) -> Named:
    """The kind of a word that names something on the sheet, or sheets, of the verb's `who`."""

    def find(scope: Scope) -> dict[str, str]:
        who = scope.values.get("who")
        owners = map(scope.state.subjects.get, who if isinstance(who, tuple) else (who or 0,))
        sheets = [each.sheet for each in owners if each and each.game == GAME.name]
        return {key: thing.name for sheet in sheets for key, thing in things(sheet).items()}

    return Named(noun, find)


def held(state: State, who: int, noun: str, things: Mapping[str, T], key: str) -> T:
    """A thing that a stored command names, and that a correction may have taken away."""
    if key not in things:
        name = state.character(who).name
        raise Refusal(f"rest.no-{noun}", f'{name} has no {noun} "{key}" at this point.')
    return things[key]


def anyone(state: State, has: Callable[[Sheet], object] = lambda _: True) -> bool:
    return any(has(sheet) for _, sheet in GAME.sheets(state))
