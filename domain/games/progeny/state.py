"""What Progeny keeps: a sheet for each character, and the table's tokens and spotlight."""

from pathlib import Path
from typing import Literal

from ...core.game import Game
from ...core.ids import ItemId
from ...core.recaps import Harm, RecapRules
from ...core.records import Record
from .rules import Outcome, Rules

DM: Literal["dm"] = "dm"


class Capacity(Record, frozen=True):
    score: int = 0
    min: int = 0
    max: int = 0

    @property
    def at_minimum(self) -> bool:
        return self.score <= self.min

    def clamped(self, score: int) -> int:
        # A waived Capacity Floor can put the minimum above the maximum. The minimum then holds.
        return max(self.min, min(self.max, score))


class Gear(Record, frozen=True):
    """An item's numbers. A weapon has a handling, armor has a type, and anything can break."""

    handling: tuple[str, ...] = ()
    range: str = ""
    type: str = ""
    coverage: str = ""
    soak: int = 0
    soak_lost: int = 0  # of `soak`, by aetherial armor
    broken: bool = False

    @property
    def soak_left(self) -> int:
        return self.soak - self.soak_lost

    @property
    def repairs_needed(self) -> int:
        return self.soak_lost + self.broken


class Source(Record, frozen=True):
    """Where a talent comes from. At most one is given, and none for one copied from paper."""

    domain: str = ""
    handling: str = ""
    god: str = ""


class Talent(Record, frozen=True):
    name: str
    source: Source = Source()


class Favor(Record, frozen=True):
    god: str
    segments: int = 0


class Cycle(Record, frozen=True):
    number: int = 1
    talents: int = 0
    capacity: int = 0


class Sheet(Record, frozen=True):
    life_lines: int
    wounds: int = 0
    capacities: dict[str, Capacity] = {}
    actions: dict[str, int] = {}
    expertise: tuple[str, ...] = ()
    talents: tuple[Talent, ...] = ()
    owed: tuple[Source, ...] = ()
    favor: dict[str, Favor] = {}  # by the god's slug
    gear: dict[ItemId, Gear] = {}
    cycle: Cycle = Cycle()
    claimed_in: int = 0  # the scene of the last breakthrough
    claims: int = 0  # breakthroughs in that scene
    segments: int | None = None  # None without an allotment in an open intermission

    def capacity(self, key: str) -> Capacity:
        return self.capacities.get(key) or Capacity()

    def gear_of(self, item: int) -> Gear:
        return self.gear.get(item) or Gear()

    def wounds_max(self, rules: Rules) -> int:
        return self.life_lines * rules.life_lines.wounds_per_line


class Table(Record, frozen=True):
    tokens: int = 0
    spotlight: int | Literal["dm"] | None = None
    clock: int = 0  # segments on the open intermission's clock
    spotlit: tuple[tuple[int, int], ...] = ()  # who last had the spotlight in which scene, in order
    # The results of secret cutscenes that nobody has rolled. In the players' state each is empty.
    unrolled: dict[str, dict[Outcome, str]] = {}


_RECAP = RecapRules((Harm(("wounds",), "wound", "wounds"),))
GAME = Game("progeny", "Progeny", Rules, Table(), Sheet, Path(__file__).parent, _RECAP)
