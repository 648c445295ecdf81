"""All that a formula can do with whole numbers, truth values, texts and lists."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from ..core import limits
from ..core.errors import BadInput
from ..core.names import slug
from .state import Result


class FormulaProblem(BadInput):
    """Why a formula has no result. Whoever evaluates it adds which formula that is."""


def shown(value: Result) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def number(value: Result) -> int:
    """A truth value counts as 1 or 0."""
    if not isinstance(value, int):
        kind = "a list" if isinstance(value, tuple) else f'the text "{value[:80]}"'
        raise FormulaProblem(f"it needs a number, and has {kind}")
    if abs(value) > limits.NUMBER:
        raise FormulaProblem(f"numbers stop at {limits.NUMBER:,}")
    return int(value)


def as_list(*values: Result) -> tuple[int | str, ...]:
    """Values in one list. A list among them gives its members."""
    found = tuple(it for value in values for it in (value if isinstance(value, tuple) else [value]))
    if len(found) > limits.DICE:
        raise FormulaProblem(f"a list stops at {limits.DICE:,} members")
    return found


def same(left: Result, right: Result) -> bool:
    """Texts are the same in any letter case. The text "3" is the number 3."""
    return left == right or slug(shown(left)) == slug(shown(right))


def _arithmetic(operation: Callable[[int, int], int]) -> Callable[[Result, Result], int]:
    def checked(left: Result, right: Result) -> int:
        try:
            return number(operation(number(left), number(right)))
        except ZeroDivisionError:
            raise FormulaProblem("it divides by 0") from None

    return checked


def _ordering(test: Callable[[int, int], bool]) -> Callable[[Result, Result], bool]:
    return lambda left, right: test(number(left), number(right))


def _add(left: Result, right: Result) -> Result:
    if isinstance(left, int) and isinstance(right, int):
        return number(left + right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return as_list(left, right)
    if len(text := shown(left) + shown(right)) > limits.TEXT:
        raise FormulaProblem(f"a text stops at {limits.TEXT:,} characters")
    return text


def _power(base: int, exponent: int) -> int:
    if not 0 <= exponent <= limits.POWER:
        raise FormulaProblem(f"a power must be from 0 to {limits.POWER}")
    return int(base**exponent)


def _equal(left: Result, right: Result) -> bool:
    if isinstance(left, int) and isinstance(right, int):
        return left == right
    text = shown(left if isinstance(left, str) else right)
    if type(left) is not type(right) and "" not in (left, right) and not text.isdecimal():
        # Usually a word such as `str` was meant as text, and is a value's name too.
        raise FormulaProblem("it compares two kinds of value. Put text in 'quotes'")
    return same(left, right)


def _contains(member: Result, members: Result) -> bool:
    if not isinstance(members, tuple):
        raise FormulaProblem('"in" needs a list after it')
    return any(same(member, each) for each in members)


def _count(members: Result, low: Result | None = None, high: Result | None = None) -> int:
    found = as_list(members)
    if low is None:
        return len(found)
    if high is None:
        return sum(same(each, low) for each in found)
    return sum(number(low) <= number(each) <= number(high) for each in found)


def _numbers(values: tuple[Result, ...]) -> list[int]:
    return [number(each) for each in as_list(*values)]


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(operator.floordiv),
    ast.FloorDiv: _arithmetic(operator.floordiv),
    ast.Mod: _arithmetic(operator.mod),
    ast.Pow: _arithmetic(_power),
    ast.USub: lambda value: -number(value),
    ast.UAdd: number,
    ast.Not: operator.not_,
    ast.Eq: _equal,
    ast.NotEq: lambda left, right: not _equal(left, right),
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
    ast.In: _contains,
    ast.NotIn: lambda member, members: not _contains(member, members),
}

FUNCTIONS: dict[str, Callable[..., Result]] = {
    "min": lambda *values: min(_numbers(values), default=0),
    "max": lambda *values: max(_numbers(values), default=0),
    "sum": lambda *values: number(sum(_numbers(values))),
    "abs": lambda value: abs(number(value)),
    "count": _count,
}
