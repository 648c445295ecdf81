"""Marks and branches."""

import pytest

from tests.ledger.conftest import TWO_SESSIONS


@pytest.fixture
def table(table):
    table.play(TWO_SESSIONS)
    return table


def test_marks_switches_and_publishing_are_not_undo_steps(table):
    table.play("undo\nmark here\nbranch side\nswitch main\npublish side\nredo")
    assert table.get("mara.meter.hp") == 7


def test_a_new_branch_steps_back_one_entry_at_a_time(table):
    table.play("branch side at=session:2\nundo 2\nexpect mara.meter.hp 10\nredo")
    assert table.get("mara.meter.hp") == 9
    assert table.get("mara.meter.hp", at="main") == 7
    assert table.get("mara.meter.hp", at="main@scene:1") == 10


def test_marks_and_branches_do_not_share_a_name(table):
    table.do("mark here")
    assert [table.refusal(line).rule for line in ("branch HERE", "mark main", "branch Main")] == [
        "history.name-taken"
    ] * 3
