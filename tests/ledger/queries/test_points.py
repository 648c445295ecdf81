"""Points: entry numbers, marks, scenes and `last`."""

import pytest

from campaign_ledger.ledger import BadInput
from tests.ledger.conftest import TWO_SESSIONS


@pytest.fixture
def table(table):
    table.play(TWO_SESSIONS)
    return table


def test_a_mark_on_a_struck_entry_means_the_one_before(table):
    table.play("mark hit\nnote -- later\nstrike hit\nstrike 6")
    with table.ledger.reading() as reader:
        assert reader.number("hit") == 5


def test_a_mark_is_not_silently_moved_by_undo(table):
    table.play("mark hit\nundo")
    with pytest.raises(BadInput, match="The mark hit names #7, which is not on main"):
        table.get("mara.meter.hp", at="hit")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rewind scene:3", "main has 2 scenes"),
        ("rewind 99", "no entry #99"),
        ("switch mian", "Did you mean main?"),
        ("mark 12", "would read as a point"),
        ("branch a@b", "would read as a point"),
        ("undo 0", "1 or more"),
    ],
)
def test_a_bad_point_or_name_is_explained(table, line, message):
    with pytest.raises(BadInput, match=message):
        table.do(line)


def test_an_undone_strike_does_not_move_a_mark(table):
    table.play("mark hit\nstrike hit\nundo 2")
    with pytest.raises(BadInput, match="which is not on main"):
        table.get("mara.meter.hp", at="hit")


def test_last_is_the_latest_entry(table):
    table.do("amend last to meter change mara hp -3")
    assert table.get("mara.meter.hp") == 6
