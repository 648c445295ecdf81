"""Skills: how they are named, and the dice that a sheet gives for one."""

import re
from collections.abc import Iterable
from typing import Annotated

from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.field_types import Named, Scope
from ...core.names import listed, slug
from .rules import Characteristic, Rules
from .state import GAME, Sheet


def skill_key(text: str, rules: Rules) -> str:
    """A skill as books print it, as its key: `Ranged (Light)`, `Knowledge: Lore`."""
    if (key := slug(text)) in rules.skills:
        return key
    key = slug(re.sub(r"[-:()]", " ", text))
    short = key.removeprefix("knowledge-")
    return short if key not in rules.skills and short in rules.skills else key


class _SkillField(Named):
    def parse(self, text: str, scope: Scope) -> str:
        return str(super().parse(skill_key(text, GAME.rules_or_default(scope.state)), scope))


Skill = Annotated[
    str,
    _SkillField("skill", lambda scope: {s: s for s in GAME.rules_or_default(scope.state).skills}),
]


def titled(key: str) -> str:
    return " ".join(word.capitalize() for word in key.split("-"))


def check_known(skill: str, rules: Rules) -> None:
    if skill not in rules.skills:
        raise Refusal(
            "genesys.no-skill",
            f"There is no {titled(skill)} skill at this point. "
            f"To add it: rules set genesys.skills.{skill} CHARACTERISTIC",
        )


def characteristic_for(sheet: Sheet, skill: str, rules: Rules) -> Characteristic:
    check_known(skill, rules)
    return sheet.pairings.get(skill) or rules.skills[skill]


def skill_dice(sheet: Sheet, skill: str, rules: Rules) -> str:
    return dice_for(
        sheet.characteristics[characteristic_for(sheet, skill, rules)], sheet.rank(skill)
    )


def dice_for(rating: int, rank: int) -> str:
    fewer, more = sorted((rating, rank))
    return "y" * fewer + "g" * (more - fewer)


def choose_skill(
    ctx: DecisionContext, sheet: Sheet, typed: str, usual: tuple[str, ...], rule: str
) -> str:
    """The typed skill or else the best of those that a rule allows: most dice, then most y."""
    if not typed:
        pools = {each: skill_dice(sheet, each, GAME.rules(ctx.state)) for each in map(slug, usual)}
        return max(pools, key=lambda skill: (len(pools[skill]), pools[skill].count("y")))
    if not among(typed, usual):
        ctx.refuse(
            f"genesys.{rule}-skill",
            f"That check uses {listed(map(titled, usual), 'or')}, not {titled(typed)}.",
            setting=f"genesys.{rule}.skills",
        )
    return typed


def among(skill: str, skills: Iterable[str]) -> bool:
    """Whether a list in the rules, which a table types as it likes, holds this skill."""
    return skill in map(slug, skills)
