"""The Director's sheet and table."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from ...core.commands import Command
from ...core.field_types import Who
from ...core.game import Game
from ...core.pools import Pool
from ...core.recaps import Harm, RecapRules
from ...core.records import Record
from ...core.state import State
from .amounts import Tiered
from .rules import Rules

PoolName = Literal["energy", "social-energy", "morale"]
POOLS: dict[PoolName, str] = {
    "energy": "Energy",
    "social-energy": "Social Energy",
    "morale": "Morale",
}
Degree = Literal[
    "true-vulnerability",
    "extreme-vulnerability",
    "major-vulnerability",
    "moderate-vulnerability",
    "minor-vulnerability",
    "none",
    "minor-resistance",
    "moderate-resistance",
    "major-resistance",
    "extreme-resistance",
    "true-immunity",
]


class Mitigation(Record, frozen=True):
    hazard: str
    degree: Degree


class Sheet(Record, frozen=True):
    size: str
    pools: dict[PoolName, Pool] = {}
    mitigations: dict[str, Mitigation] = {}  # by the hazard's slug

    def pool(self, name: PoolName) -> Pool:
        return self.pools.get(name, Pool())

    @property
    def panicked(self) -> bool:
        """Morale is at 0. A sheet that gives no Morale has none to lose."""
        morale = self.pool("morale")
        return morale.value == 0 < morale.max


class Table(Record, frozen=True):
    level: int | None = None  # until a scene sets one


_RECAP = RecapRules(
    tuple(
        Harm((pool,), title, verb="loses" if pool == "morale" else "spends", falls=True)
        for pool, title in POOLS.items()
    ),
    lambda sheet: ["in a panic"] if sheet.panicked else [],
)
GAME = Game("director", "Director", Rules, Table(), Sheet, Path(__file__).parent, _RECAP)


def tiered(noun: str, tiers: Callable[[Rules], Mapping[str, int]]) -> Tiered:
    """The kind of a word that is a number or one of the tiers in force."""
    return Tiered(
        noun, lambda scope: tiers(GAME.rules(scope.state)) if GAME.name in scope.state.rules else {}
    )


class Ruling(Command, frozen=True):
    """The base of the Director's commands. Each is about one character, and none is a player's."""

    who: Who

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(character.game == GAME.name for character in state.active())
