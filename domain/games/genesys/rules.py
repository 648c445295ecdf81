"""The shape of `rules.toml`, with limits that keep any accepted setting playable.

A default here is for campaigns that began before the key existed. It must decide their entries as
they were decided, so a new switch is off here even where `rules.toml` turns it on.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from ...core.game import RuleSection

Characteristic = Literal["brawn", "agility", "intellect", "cunning", "willpower", "presence"]
CHARACTERISTICS: tuple[Characteristic, ...] = get_args(Characteristic)

Amount = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
DiceCount = Annotated[int, Meta(ge=0, le=20)]
Choices = Annotated[tuple[str, ...], Meta(min_length=1)]


class SheetRules(RuleSection, frozen=True):
    characteristic: DiceCount
    threshold: Positive
    highest_rating: DiceCount
    sleep_heals: Amount


class Checks(RuleSection, frozen=True):
    hardest: DiceCount
    spend_later: bool = False


class Criticals(RuleSection, frozen=True):
    per_unhealed: Amount
    easy: Positive
    average: Positive
    hard: Positive
    daunting: Positive
    per_extra: Amount = 10
    fell_lone_minions: bool = False

    def severity(self, total: int) -> str:
        tiers = ("easy", "average", "hard", "daunting")
        return next((tier for tier in tiers if total <= getattr(self, tier)), "fatal")


class Ranges(RuleSection, frozen=True):
    engaged: DiceCount = 2
    short: DiceCount = 1
    medium: DiceCount = 2
    long: DiceCount = 3
    extreme: DiceCount = 4


class Attacks(RuleSection, frozen=True):
    melee_skills: tuple[str, ...] = ("brawl", "melee", "melee-light", "melee-heavy", "lightsaber")
    melee: DiceCount = 2
    range: Ranges = Ranges()
    engaged_heavy: DiceCount = 3
    most_defence: DiceCount = 4


class Advancement(RuleSection, frozen=True):
    per_rank: Amount = 5
    outside_career: Amount = 5
    per_tier: Amount = 5
    highest_rank: DiceCount = 5


class Stimpacks(RuleSection, frozen=True):
    heals: Amount = 5


class TurnRules(RuleSection, frozen=True):
    maneuver_strain: Amount
    maneuver_advantages: Amount


class Destiny(RuleSection, frozen=True):
    gm_rolls: bool


class Washes(RuleSection, frozen=True):
    reroll: bool
    dice_only: bool
    triumph_stands: bool
    exempt_simple: bool = False


class Medicine(RuleSection, frozen=True):
    advantages_heal: bool
    advantages_per_wound: Positive
    on_failure: bool
    self_penalty: DiceCount


class Recovery(RuleSection, frozen=True):
    triumph_bonus: bool
    triumph_successes: Positive
    skills: Choices


class Drop(RuleSection, frozen=True):
    damage: Amount
    strain: Amount


class Plunge(RuleSection, frozen=True):
    critical: Amount
    strain: Amount


class Falls(RuleSection, frozen=True):
    halved: bool
    difficulty: DiceCount
    skills: Choices
    short: Drop
    medium: Drop
    long: Plunge
    extreme: Plunge


class Clangy(RuleSection, frozen=True):
    enabled: bool
    skills: tuple[str, ...]


class Superior(RuleSection, frozen=True):
    bonuses: bool
    damage: Amount
    soak: Amount
    advantages: Amount


class Mental(RuleSection, frozen=True):
    as_maneuver: bool
    skills: tuple[str, ...]


class Encumbrance(RuleSection, frozen=True):
    by_argument: bool


class Spells(RuleSection, frozen=True):
    new_types: bool
    new: tuple[str, ...]
    strain: Amount
    skills: Choices
    difficulty: dict[str, DiceCount]


class Sooth(RuleSection, frozen=True):
    enabled: bool
    cards: Positive
    secret_names: bool


class Rules(RuleSection, frozen=True):
    sheet: SheetRules
    checks: Checks
    criticals: Criticals
    turn: TurnRules
    destiny: Destiny
    washes: Washes
    medicine: Medicine
    recovery: Recovery
    fall: Falls
    clangy: Clangy
    superior: Superior
    mental: Mental
    encumbrance: Encumbrance
    spells: Spells
    sooth: Sooth
    skills: dict[str, Characteristic]
    attacks: Attacks = Attacks()
    xp: Advancement = Advancement()
    stimpacks: Stimpacks = Stimpacks()
