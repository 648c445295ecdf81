"""What a revised roll keeps, and what it takes back."""

import pytest

GAME = """
[sheet]
size = 5
hp = { type = "pool", max = "size" }

[moves.grow]
roll = "d6"
outcomes = [{ name = "no", when = "total > 3" }, { name = "yes", change.size = 2 }]

[moves.try]
usage = "try WHO [dc=]"
roll = "d6"
outcomes = [{ name = "done", when = "total >= (dc if given(dc) else 6)" }, { name = "not" }]

[moves.lift]
answers = ["grow", "try", "lift"]
roll = "d4"
revise = { who = "total" }
"""


@pytest.fixture
def table(game):
    return game(GAME)


def test_a_pool_and_its_maximum_are_taken_back_together(table):
    table.do("grow mara faces=1")
    assert (table.get("mara.hp"), table.get("mara.hp.max")) == (7, 7)
    table.do("lift mara faces=3")
    assert (table.get("mara.hp"), table.get("mara.hp.max")) == (5, 5)


def test_a_word_that_was_left_out_is_still_left_out(table):
    table.play("try mara faces=1\nlift mara faces=1")
    assert table.get("table.roll.outcome") == "not"


def test_the_dice_of_an_answer_do_not_replace_the_roll_that_it_revises(table):
    table.play("try mara faces=2\nlift mara faces=1\nlift mara faces=3")
    assert (table.get("table.roll.total"), table.get("table.roll.outcome")) == (6, "done")
