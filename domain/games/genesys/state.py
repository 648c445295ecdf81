"""What Genesys keeps: a sheet for each of its characters, and the table's shared things."""

from pathlib import Path
from typing import Literal

from ...core.game import Game
from ...core.ids import EntryId, ItemId
from ...core.records import Record
from ...core.subjects import Character
from .rules import Characteristic, Rules

Rank = Literal["character", "minion", "rival", "nemesis"]


class Gear(Record, frozen=True):
    """An item's numbers, before Superior. One with a skill is a weapon; one with soak, armor."""

    skill: str = ""
    damage: int = 0
    plus_brawn: bool = False
    soak: int | None = None
    superior: bool = False
    clangy: int = 0
    effects: tuple[str, ...] = ()


CriticalId = tuple[EntryId, int]  # the entry that made it, and its place among those that it made


class Critical(Record, frozen=True):
    id: CriticalId
    total: int


class Sheet(Record, frozen=True):
    characteristics: dict[str, int]
    wounds_max: int
    strain_max: int
    kind: Rank = "character"
    skills: dict[str, int] = {}
    pairings: dict[str, Characteristic] = {}  # skills that use another characteristic here
    wounds: int = 0
    strain: int = 0
    soak: int | None = None  # without armor; None follows Brawn
    crits: tuple[Critical, ...] = ()
    crits_due: tuple[int, ...] = ()  # what each adds to its roll
    dead: bool = False
    gear: dict[ItemId, Gear] = {}
    treated: tuple[int, int] | None = None  # the scene and encounter of the last Medicine check
    recovered: int = 0  # the last encounter after which they recovered strain

    @property
    def has_strain(self) -> bool:
        return self.kind not in ("minion", "rival")

    @property
    def most_wounds(self) -> int:
        return 2 * self.wounds_max

    @property
    def incapacitated(self) -> bool:
        return self.dead or self.wounds > self.wounds_max or self.strain > self.strain_max

    def damage_of(self, gear: Gear, rules: Rules) -> int:
        bonus = rules.superior.damage if gear.superior and rules.superior.bonuses else 0
        return gear.damage + bonus + (self.characteristics["brawn"] if gear.plus_brawn else 0)


def soak_of(gear: Gear, rules: Rules) -> int:
    if gear.soak is None:
        return 0
    return gear.soak + (rules.superior.soak if gear.superior and rules.superior.bonuses else 0)


def in_use(character: Character) -> dict[int, Gear]:
    """The numbers of what a character has equipped."""
    gear: dict[int, Gear] = character.sheet.gear
    return {n: gear[n] for n, item in character.items.items() if item.equipped and n in gear}


def total_soak(character: Character, rules: Rules) -> int:
    sheet: Sheet = character.sheet
    own = sheet.characteristics["brawn"] if sheet.soak is None else sheet.soak
    return own + sum(soak_of(gear, rules) for gear in in_use(character).values())


class Check(Record, frozen=True):
    """How a check came out. `success` and `advantage` are net: below 0, failure and threat."""

    pool: str  # as last rolled
    washes: int = 0
    success: int = 0
    advantage: int = 0
    triumph: int = 0
    despair: int = 0
    light: int = 0
    dark: int = 0

    @property
    def passed(self) -> bool:
        return self.success > 0


class Card(Record, frozen=True):
    name: str = ""
    meaning: str = ""


class Table(Record, frozen=True):
    light: int = 0
    dark: int = 0
    rolled: tuple[int | None, ...] = ()  # who rolled destiny, with None for the GM
    rolled_in: int | None = None  # the session in which they did
    set_in: int | None = None  # the last session in which the pool was set by hand
    check: Check | None = None
    acted: bool = False  # in the present turn
    maneuvers: int = 0
    lull: tuple[int, int] | None = None  # the session and scene in which an encounter last ended
    cards: dict[int, Card] = {}
    drawn: tuple[int, ...] = ()


GAME = Game("genesys", "Genesys", Rules, Table(), Sheet, Path(__file__).parent)
