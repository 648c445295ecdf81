"""The exact odds of a pool, on one roll and under the wash rule.

A chain of washes has no last link, so it is followed until the chance of still washing is below
`NEGLIGIBLE`. That remainder is reported as `unresolved`, and is counted towards no outcome: each
true chance lies between the figure given and that figure plus `unresolved`.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import NamedTuple

from ...core.errors import BadInput
from .dice import DICE, Symbols, can_wash, read_pool, upgraded

MOST_DICE = 30
NEGLIGIBLE = Fraction(1, 10**9)


class Chances(NamedTuple):
    success: Fraction  # one net success or more
    advantage: Fraction  # one net advantage or more
    threat: Fraction
    triumph: Fraction  # at least one
    despair: Fraction


class Odds(NamedTuple):
    pool: str
    one_roll: Chances
    wash: Fraction  # that the first roll is a wash
    with_washes: Chances
    rolls: int  # how many rolls of the chain were followed
    unresolved: Fraction  # that all of those rolls are washes


def odds(pool: str, *, triumph_stands: bool = True) -> Odds:
    """The odds of a typed pool. With `triumph_stands`, a Triumph or a Despair is never a wash."""
    pool = read_pool(pool)
    if len(pool) > MOST_DICE:
        raise BadInput(f"Odds are worked out for {MOST_DICE} dice at most, not {len(pool)}.")
    chances = [Fraction(0)] * len(Chances._fields)
    washes: list[Fraction] = []
    reached, current = Fraction(1), pool
    while reached >= NEGLIGIBLE:
        standing, wash = _one_link(current, triumph_stands=triumph_stands)
        chances = [so_far + reached * more for so_far, more in zip(chances, standing, strict=True)]
        washes.append(wash)
        reached *= wash
        current = upgraded(current)
    return Odds(pool, _one_roll(pool), washes[0], Chances(*chances), len(washes), reached)


def _one_link(pool: str, *, triumph_stands: bool) -> tuple[Chances, Fraction]:
    """The chances that one roll stands with each outcome, and the chance that it washes."""
    chances = _one_roll(pool)
    if not can_wash(pool):
        return chances, Fraction(0)
    if triumph_stands:
        return chances, _cancelling(pool, lambda face: not (face.triumph or face.despair))
    wash = _cancelling(pool, lambda face: True)
    return chances._replace(
        triumph=chances.triumph - wash + _cancelling(pool, lambda face: not face.triumph),
        despair=chances.despair - wash + _cancelling(pool, lambda face: not face.despair),
    ), wash


def _one_roll(pool: str) -> Chances:
    def above_zero(score: Callable[[Symbols], int]) -> Fraction:
        return Fraction(sum(n for sum_, n in _ways(pool, score).items() if sum_ > 0), _rolls(pool))

    return Chances(
        above_zero(lambda face: face.net_success),
        above_zero(lambda face: face.net_advantage),
        above_zero(lambda face: -face.net_advantage),
        above_zero(lambda face: face.triumph),
        above_zero(lambda face: face.despair),
    )


def _cancelling(pool: str, allowed: Callable[[Symbols], bool]) -> Fraction:
    """The chance that all symbols cancel, with every die on an allowed face."""
    base = 2 * len(pool) + 1  # more than any count of advantages, so that one sum holds both

    def score(face: Symbols) -> int | None:
        return face.net_success * base + face.net_advantage if allowed(face) else None

    good = _ways("".join(letter for letter in pool if letter in "ygb"), score)
    bad = _ways("".join(letter for letter in pool if letter not in "ygb"), score)
    return Fraction(sum(count * bad[-sum_] for sum_, count in good.items()), _rolls(pool))


def _ways(pool: str, score: Callable[[Symbols], int | None]) -> Counter[int]:
    """How many rolls give each sum of scores. A face scored None is left out."""
    ways = Counter({0: 1})
    for letter in pool:
        before, ways = ways, Counter()
        for step, faces in Counter(map(score, DICE[letter].faces)).items():
            if step is not None:
                for sum_, count in before.items():
                    ways[sum_ + step] += count * faces
    return ways


def _rolls(pool: str) -> int:
    return prod(len(DICE[letter].faces) for letter in pool)
