import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import sqrt

import pytest

from campaign_ledger.domain.core.dice import Dice
from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.domain.engine import decide
from campaign_ledger.domain.games.genesys.checks import MakeCheck
from campaign_ledger.domain.games.genesys.dice import DICE, could_show, total, upgraded
from campaign_ledger.domain.games.genesys.odds import NEGLIGIBLE, odds


def every_roll(pool):
    return [total(faces) for faces in product(*(DICE[letter].faces for letter in pool))]


def outcomes(success, advantage, triumph, despair):
    return success > 0, advantage > 0, advantage < 0, triumph > 0, despair > 0


@pytest.mark.parametrize(
    ("pool", "chance"), [("yr", "25/72"), ("ggpp", "891/2048"), ("yggpp", "7997/12288")]
)
def test_the_chance_of_success_matches_the_eote_dice_package(pool, chance):
    assert odds(pool).one_roll.success == Fraction(chance)


@pytest.mark.parametrize("triumph_stands", [True, False])
@pytest.mark.parametrize("pool", ["yr", "gbpk", "ybrw", "k"])
def test_odds_match_a_count_of_every_roll(pool, triumph_stands):
    rolls = every_roll(pool)
    standing = [
        roll
        for roll in rolls
        if roll.net_success
        or roll.net_advantage
        or (triumph_stands and roll.triumph + roll.despair)
    ]

    def shares(some):
        met = [outcomes(r.net_success, r.net_advantage, r.triumph, r.despair) for r in some]
        return [Fraction(sum(column), len(rolls)) for column in zip(*met, strict=True)]

    found = odds(pool, triumph_stands=triumph_stands)
    assert list(found.one_roll) == shares(rolls)
    assert found.wash == 1 - Fraction(len(standing), len(rolls))
    again = odds(upgraded(pool), triumph_stands=triumph_stands).with_washes
    for whole, first, rest in zip(found.with_washes, shares(standing), again, strict=True):
        assert abs(whole - first - found.wash * rest) < NEGLIGIBLE
    assert 0 < found.unresolved < NEGLIGIBLE


def test_force_dice_alone_never_wash():
    assert (odds("ww").wash, odds("ww").unresolved) == (0, 0)


def test_too_large_a_pool_is_bad_input():
    assert odds("g" * 30).one_roll.success == 1 - Fraction(1, 2**30)
    with pytest.raises(BadInput, match="30 dice at most"):
        odds("g" * 31)


def test_every_real_roll_is_one_that_its_pool_could_show():
    assert all(could_show("ybrk", roll) for roll in every_roll("ybrk"))


@pytest.mark.parametrize("reroll", [True, False])
def test_seeded_checks_match_the_odds(table, reroll):
    table.do(f"rules set genesys.washes.reroll {reroll}")
    state, chance, trials = table.state, random.Random(1), 4000
    command = MakeCheck(next(iter(state.subjects)), "cool", pool="yr")
    seen = Counter()
    for _ in range(trials):
        dice = Dice(lambda sides: chance.randint(1, sides))
        check = decide(state, command, dice, 99).events[0].check
        met = outcomes(check.success, check.advantage, check.triumph, check.despair)
        seen.update(index for index, happened in enumerate(met) if happened)
    # For this pool the wash rule moves the chance of success by 9 standard errors.
    for index, p in enumerate(odds("yr").with_washes if reroll else odds("yr").one_roll):
        assert abs(seen[index] / trials - p) < 3.5 * sqrt(p * (1 - p) / trials)
