"""The shape of `rules.toml`, and what a table's own settings must keep to."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from ...core.errors import BadInput
from ...core.game import RuleSection
from .amounts import exact, is_tier

Count = Annotated[int, Meta(ge=0)]


class LevelRules(RuleSection, frozen=True):
    start: Count
    holds: bool
    offset: Count
    divisor: Annotated[int, Meta(ge=1)]


class MoraleRules(RuleSection, frozen=True):
    success_share: str
    steps: dict[str, Count]


class Rules(RuleSection, frozen=True):
    rounding: Literal["nearest", "up", "down"]
    standard_size: str
    level: LevelRules
    exertion: dict[str, Count]
    resistance: dict[str, Count]
    morale: MoraleRules


def problems(rules: Rules) -> Iterator[str]:
    for tier in (*rules.exertion, *rules.resistance, *rules.morale.steps):
        if not is_tier(tier):
            yield f'The name of a tier starts with a letter, and "{tier}" does not.'
    size, share = _number(rules.standard_size), _number(rules.morale.success_share)
    if size is None or size <= 0:
        yield "director.standard-size must be a number above 0, such as 1.5."
    if share is None or not 0 <= share <= 1:
        yield "director.morale.success-share must be from 0 to 1, such as 1/2."


def _number(text: str) -> Fraction | None:
    try:
        return exact(text)
    except BadInput:
        return None
