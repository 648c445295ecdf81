"""Exact numbers. They are stored as reduced strings, so `1.5` is kept as `3/2`."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from ...core import limits
from ...core.errors import BadInput, Refusal
from ...core.field_types import FieldType, Scope
from ...core.names import listed, match

_EXACT = r"[+-]?([0-9]{1,20}(/0{0,9}[1-9][0-9]{0,19})?|[0-9]{0,20}\.[0-9]{1,20})"


def exact(text: str) -> Fraction:
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(_EXACT, text):
        raise BadInput(f'"{text[:80]}" is not a number. Write it as 3, 1.5 or 3/2.')
    number = Fraction(text)
    if max(abs(number.numerator), number.denominator) > limits.NUMBER:
        raise BadInput(f"{text} has too many digits: nine at most.")
    return number


def stored(text: str) -> str:
    return str(exact(text))


def shown(number: Fraction) -> str:
    """As a decimal where three places are exact, and otherwise as a fraction."""
    if number.denominator == 1 or 1000 % number.denominator:
        return str(number)
    whole, thousandths = divmod(int(abs(number) * 1000), 1000)
    return f"{'-' * (number < 0)}{whole}.{thousandths:03}".rstrip("0")


def not_negative(text: str, what: str) -> Fraction:
    if (number := Fraction(text)) < 0:
        raise Refusal("core.out-of-range", f"{what} must be 0 or more, not {shown(number)}.")
    return number


def is_tier(word: str) -> bool:
    return word[:1].isalpha()


class Tiered(FieldType):
    """A number, or a tier's name. The name is stored, so it follows a corrected house rule."""

    def __init__(self, noun: str, tiers: Callable[[Scope], Mapping[str, int]]) -> None:
        self.noun = noun
        self.tiers = tiers

    def parse(self, text: str, scope: Scope) -> str:
        if not is_tier(text):
            return stored(text)
        return match(text, {tier: tier for tier in self.tiers(scope)}, self.noun)

    def choices(self, scope: Scope) -> list[str]:
        return list(self.tiers(scope))


def worth(word: str, tiers: Mapping[str, int], what: str) -> Fraction:
    """The number that a `Tiered` word stands for."""
    if not is_tier(word):
        return not_negative(word, what)
    if word not in tiers:
        raise Refusal(
            "director.no-tier",
            f'{what} has no tier "{word}" at this point. Give a number, {listed(tiers, "or")}.',
        )
    return Fraction(tiers[word])
