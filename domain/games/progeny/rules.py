"""The types of `rules.toml`, and what a table's own settings must keep to."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal

from msgspec import Meta

from ...core.game import RuleSection
from ...core.names import slug

Outcome = Literal["crit-fail", "fail", "success", "crit"]
OUTCOMES: dict[Outcome, str] = {
    "crit-fail": "critical failure",
    "fail": "failure",
    "success": "success",
    "crit": "critical success",
}
STANDARD_CUTSCENES = ("heal", "repair", "weapon", "armor", "handling", "bond")

# Capacities and actions stand beside these words in paths, and in `character add` and `set`.
_SHEET_WORDS = frozenset(
    {"wounds", "life-lines", "segments", "talents", "owed", "expertise", "favor", "cycle", "gear"}
    | {"meter", "name", "player", "npc", "secret", "retired", "rules", "story", "waive", "dice"}
)

Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=100)]


class Member(RuleSection, frozen=True, kw_only=True):
    """One of a list that a table may add to. Without a `name`, its key is shown."""

    name: str = ""


class CapacityRule(Member, frozen=True):
    primary: bool = False
    condition: str = ""


class ActionRule(Member, frozen=True):
    capacity: str = ""


class HandlingRule(Member, frozen=True):
    actions: tuple[str, ...]


class CustomCutscene(Member, frozen=True):
    cost: Count
    fail: str
    success: str
    crit: str
    crit_fail: str = ""

    def at(self, outcome: Outcome) -> str:
        return str(getattr(self, outcome.replace("-", "_")))


class DefinedTalent(Member, frozen=True):
    """A talent with its prerequisites. It has one of `domain`, `handling` and `god`."""

    domain: str = ""
    handling: str = ""
    god: str = ""
    favor: Annotated[int, Meta(ge=0)] = 0
    needs: tuple[str, ...] = ()  # other talents, by name
    text: str = ""


class Priced(RuleSection, frozen=True):
    cost: Count


class Tiered(Priced, frozen=True):
    crit_fail: Count
    fail: Count
    success: Count
    crit: Count

    def at(self, outcome: Outcome) -> int:
        return int(getattr(self, outcome.replace("-", "_")))


class ArmorCutscene(Priced, frozen=True):
    life_lines: Count


class CustomCost(RuleSection, frozen=True):
    min: Count
    max: Count


class Cutscenes(RuleSection, frozen=True):
    heal: Tiered
    repair: Tiered
    weapon: Priced
    armor: ArmorCutscene
    handling: Priced
    bond: Tiered


class Armor(RuleSection, frozen=True):
    aetherial_types: tuple[str, ...]


class LifeLines(RuleSection, frozen=True):
    default: Positive
    max: Positive
    wounds_per_line: Positive


class Act(RuleSection, frozen=True):
    takes_spotlight: bool
    failure_passes_spotlight: bool
    crit_fail_token: bool


class Breakthrough(RuleSection, frozen=True):
    per_scene: Positive
    needs_spotlight: bool
    increase_raises_score: bool


class CycleRule(RuleSection, frozen=True):
    talents: Count
    capacity: Count
    counts_cutscene_talents: bool


class Talents(RuleSection, frozen=True):
    repeatable: bool
    floor_max: Positive
    expertise_luck: Count
    expertise_per_capacity: Count


class Intermission(RuleSection, frozen=True):
    max_lines: Positive
    segments_per_line: Positive
    allotment: Literal["player", "character"]
    lengths: tuple[str, ...]


class Rules(RuleSection, frozen=True):
    capacities: dict[str, CapacityRule]
    actions: dict[str, ActionRule]
    handlings: dict[str, HandlingRule]
    armor: Armor
    life_lines: LifeLines
    act: Act
    breakthrough: Breakthrough
    cycle: CycleRule
    talents: Talents
    intermission: Intermission
    cutscenes: Cutscenes
    custom_cost: CustomCost
    custom_cutscenes: dict[str, CustomCutscene] = {}
    talent_definitions: dict[str, DefinedTalent] = {}

    def talent_key(self, name: str) -> str:
        """What all the names of one talent have in common: its key, if it is defined."""
        word = slug(name)
        if word in self.talent_definitions:
            return word
        return next((k for k, it in self.talent_definitions.items() if slug(it.name) == word), word)

    def capacity_of(self, action: str) -> str:
        """The capacity that an action is paired with, if it is yet."""
        return slug(self.actions[action].capacity)

    def actions_of(self, handling: str) -> list[str]:
        return [slug(action) for action in self.handlings[handling].actions]

    def costs(self) -> dict[str, int]:
        """What each cutscene costs, by its key."""
        standard = {key: getattr(self.cutscenes, key).cost for key in STANDARD_CUTSCENES}
        return standard | {key: custom.cost for key, custom in self.custom_cutscenes.items()}


def title(members: Mapping[str, Member], key: str) -> str:
    name = members[key].name if key in members else ""
    return name or key.replace("-", " ").capitalize()


def titles(members: Mapping[str, Member]) -> dict[str, str]:
    return {key: title(members, key) for key in members}


def problems(rules: Rules) -> Iterator[str]:
    """What would keep a table from playing by these rules."""
    if rules.life_lines.default > rules.life_lines.max:
        yield "progeny.life-lines.default cannot be above progeny.life-lines.max."
    if rules.custom_cost.min > rules.custom_cost.max:
        yield "progeny.custom-cost.min cannot be above progeny.custom-cost.max."
    if not rules.cycle.talents + rules.cycle.capacity:
        yield "progeny.cycle needs at least one talent or capacity increase."
    for action in rules.actions:
        if (capacity := rules.capacity_of(action)) and capacity not in rules.capacities:
            yield (
                f'progeny.actions.{action}.capacity: there is no capacity "{capacity}". '
                f"Choose from: {', '.join(rules.capacities)}."
            )
    for handling in rules.handlings:
        for action in rules.actions_of(handling):
            if action not in rules.actions:
                yield (
                    f'progeny.handlings.{handling}.actions: there is no action "{action}". '
                    f"Choose from: {', '.join(rules.actions)}."
                )
    yield from _clashes("a capacity", rules.capacities, {*_SHEET_WORDS, *rules.actions})
    yield from _clashes("an action", rules.actions, {*_SHEET_WORDS})
    yield from _clashes("a handling", rules.handlings, set())
    yield from _clashes("a custom cutscene", rules.custom_cutscenes, {*STANDARD_CUTSCENES})
    yield from _clashes("a talent", rules.talent_definitions, set())
    yield from _talent_problems(rules)


def _talent_problems(rules: Rules) -> Iterator[str]:
    needs = {}
    for key, talent in rules.talent_definitions.items():
        path, needs[key] = f"progeny.talent-definitions.{key}", map(rules.talent_key, talent.needs)
        if sum(map(bool, (talent.domain, talent.handling, talent.god))) != 1:
            yield f"{path} needs exactly one of domain, handling and god."
        if talent.favor and not talent.god:
            yield f"{path}.favor is what a boon needs, so it goes with a god."
        if talent.handling and slug(talent.handling) not in rules.handlings:
            yield (
                f'{path}.handling: there is no handling "{talent.handling}". '
                f"Choose from: {', '.join(rules.handlings)}."
            )
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        first, *rest = (title(rules.talent_definitions, key) for key in reversed(error.args[1]))
        yield f"{first} needs {', which needs '.join(rest)}, so nobody could learn it."


def _clashes(noun: str, members: Mapping[str, Member], taken: set[str]) -> Iterator[str]:
    for key, name in titles(members).items():
        words = {key, slug(name)}
        if not slug(name):
            yield f'"{name}" cannot name {noun}: it needs a letter or a digit.'
        elif words & taken:
            yield f'"{name}" already means something else, so it cannot name {noun}.'
        taken |= words
