"""The shape of `rules.toml`, with limits that keep any accepted setting playable."""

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


class Criticals(RuleSection, frozen=True):
    per_unhealed: Amount
    easy: Positive
    average: Positive
    hard: Positive
    daunting: Positive

    def severity(self, total: int) -> str:
        tiers = ("easy", "average", "hard", "daunting")
        return next((tier for tier in tiers if total <= getattr(self, tier)), "fatal")


class TurnRules(RuleSection, frozen=True):
    maneuver_strain: Amount
    maneuver_advantages: Amount


class Destiny(RuleSection, frozen=True):
    gm_rolls: bool


class Washes(RuleSection, frozen=True):
    reroll: bool
    dice_only: bool
    triumph_stands: bool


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
