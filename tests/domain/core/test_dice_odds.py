from collections import Counter
from fractions import Fraction

import pytest

from campaign_ledger.domain.core.dice import Dice, NeedsDice
from campaign_ledger.domain.core.dice_formulas import read_formula, roll_formula
from campaign_ledger.domain.core.dice_odds import totals
from campaign_ledger.ledger import BadInput

DEEPEST = Fraction(1, 10**5)


def enumerated(formula):
    """Every way that the dice can fall, through the code that rolls them."""
    found, ways = Counter(), [((), Fraction(1))]
    while ways:
        faces, chance = ways.pop()
        try:
            found[roll_formula(formula, Dice(typed=faces), "roll").total] += chance
        except NeedsDice as needs:
            die = needs.missing[0]
            if chance > DEEPEST:
                sides = range(1, die.sides + 1)
                ways += [((*faces, (die.name, face)), chance / die.sides) for face in sides]
    return found


@pytest.mark.parametrize(
    "text",
    [
        "2d6+1",
        "d8-d4-2",
        "4d4dl1",
        "3d4dh1",
        "2d8kl",
        "2d6r1",
        "3d4r<=2kh2",
        "3d6>=5",
        "3d4r1<2",
        "4df",
    ],
)
def test_the_odds_are_those_of_rolling(text):
    assert totals(read_formula(text)) == enumerated(read_formula(text))


@pytest.mark.parametrize("text", ["d6!", "2d4!", "2d4!kh1", "2d4!>=3", "d4!r1", "d4!r4", "d4-d4!"])
def test_the_odds_of_exploding_dice_are_those_of_rolling(text):
    odds, counted = totals(read_formula(text)), enumerated(read_formula(text))
    unfinished = 1 - sum(counted.values())
    assert unfinished < Fraction(1, 1000)
    assert sum(odds.values()) == 1
    assert all(0 <= odds[total] - counted[total] <= unfinished for total in odds)


@pytest.mark.parametrize("text", ["101d2", "30d100", "30d20kh3", "40d6!", "d999999"])
def test_too_large_a_roll_has_no_odds(text):
    with pytest.raises(BadInput):
        totals(read_formula(text))
