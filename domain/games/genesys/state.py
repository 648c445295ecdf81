"""What Genesys keeps: a sheet for each of its characters, and the table's shared things."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

from ...core.game import Game
from ...core.ids import EntryId, ItemId
from ...core.recaps import Harm, RecapRules
from ...core.records import Record
from ...core.subjects import Character
from .rules import Characteristic, Rules

Rank = Literal["character", "minion", "rival", "nemesis"]
Range = Literal["engaged", "short", "medium", "long", "extreme"]
RANGES: tuple[Range, ...] = get_args(Range)
TOP_TIER = 5
_MOST_GROUP_RANKS = 5


class Gear(Record, frozen=True):
    """An item's numbers, before Superior. One with a skill is a weapon; one with soak, armor."""

    skill: str = ""
    damage: int = 0
    plus_brawn: bool = False
    soak: int | None = None
    superior: bool = False
    clangy: int = 0
    effects: tuple[str, ...] = ()
    crit: int = 0  # 0 for no rating
    range: Range | None = None
    qualities: tuple[str, ...] = ()  # as in `Pierce 2`
    defence: int = 0


CriticalId = tuple[EntryId, int]  # the entry that made it, and its place among those that it made


class Critical(Record, frozen=True):
    id: CriticalId
    total: int
    name: str = ""


class Talent(Record, frozen=True):
    name: str
    rank: int = 0  # 0 if it is not ranked
    tier: int = 0  # of its first rank; 0 if that is not known

    def __str__(self) -> str:
        return f"{self.name} {self.rank}" if self.rank else self.name

    @property
    def tiers(self) -> list[int]:
        """The tier that each rank counts at."""
        ranks = range(self.rank or 1) if self.tier else ()
        return [min(TOP_TIER, self.tier + earlier) for earlier in ranks]


class Unspent(Record, frozen=True):
    """What is left of a character's latest check."""

    advantage: int = 0
    triumph: int = 0
    threat: int = 0
    despair: int = 0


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
    defence_melee: int = 0  # without gear
    defence_ranged: int = 0
    adversary: int = 0
    count: int = 1  # of a minion group
    group_skills: tuple[str, ...] = ()
    career_skills: tuple[str, ...] = ()
    talents: tuple[Talent, ...] = ()
    unspent: Unspent = Unspent()
    stimpacks: int = 0  # taken since they last slept
    tracks_strain: bool = False  # for a rival whose stat block gives a strain threshold

    @property
    def has_strain(self) -> bool:
        return self.kind != "minion" and (self.kind != "rival" or self.tracks_strain)

    @property
    def members(self) -> int:
        return self.count if self.kind == "minion" else 1

    @property
    def threshold(self) -> int:
        """The wound threshold of the whole, where `wounds_max` is one member's."""
        return self.wounds_max * self.members

    @property
    def standing(self) -> int:
        fallen = max(0, self.wounds - 1) // self.wounds_max
        return 0 if self.dead else max(0, self.members - fallen)

    @property
    def most_wounds(self) -> int:
        return 2 * self.threshold

    @property
    def incapacitated(self) -> bool:
        return self.dead or self.wounds > self.threshold or self.strain > self.strain_max

    def rank(self, skill: str) -> int:
        own = self.skills.get(skill, 0)
        if self.kind == "minion" and skill in self.group_skills:
            return max(own, min(_MOST_GROUP_RANKS, self.standing - 1))
        return own

    def falls_to_criticals(self, rules: Rules) -> bool:
        """Whether a critical takes out a member, and leaves no injury."""
        return self.kind == "minion" and (self.count > 1 or rules.criticals.fell_lone_minions)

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


class Wounding(Record, frozen=True, tag=True):
    """A hit that wounded, and has caused no critical yet."""

    target: int
    weapon: int | None


class Treatment(Record, frozen=True, tag=True):
    """A Medicine check, whose advantages may yet be spent another way."""

    patient: int
    passed: bool
    eased: int  # the strain that its unspent advantages took off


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
    # What each character's latest check did to another. A sheet must not name one who is secret.
    latest: dict[int, Wounding | Treatment] = {}


def _troubles(sheet: Sheet) -> Iterator[str]:
    yield from (each.name or "a critical injury" for each in sheet.crits)
    if sheet.incapacitated:
        yield "dead" if sheet.dead else "incapacitated"


_RECAP = RecapRules(
    (Harm(("wounds",), "wound", "wounds"), Harm(("strain",), "strain")),
    _troubles,
    is_group=lambda sheet: sheet.kind == "minion" and sheet.count > 1,
)
GAME = Game("genesys", "Genesys", Rules, Table(), Sheet, Path(__file__).parent, _RECAP)
