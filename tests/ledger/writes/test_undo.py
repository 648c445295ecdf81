"""Undo, redo, rewind, marks, branches and points."""

import pytest
from inline_snapshot import snapshot

from campaign_ledger.ledger import BadInput


@pytest.fixture
def table(table):
    table.play("""
        character add Mara meter.hp=10
        session start
        scene start
        meter change mara hp -1
        session start
        scene start
        meter change mara hp -2 -- A boathook.
    """)
    return table


def test_undo_and_redo_name_what_they_did(table):
    assert str(table.do("undo 2")) == snapshot("""\
Undid #7  Mara loses 2 hp. “A boathook.”
Undid #6  Scene 1 ends. Scene 2 begins.
     Mara: hp 7 -> 9
     scene 2 -> 1\
""")
    assert str(table.do("redo")) == snapshot("""\
Redid #6  Scene 1 ends. Scene 2 begins.
     scene 1 -> 2\
""")


def test_undo_goes_all_the_way_or_not_at_all(table):
    assert str(table.refusal("undo 8")) == "Only 7 steps can be undone, not 8."
    table.do("undo 7")
    assert table.refusal("undo").rule == "history.nothing-to-undo"
    table.do("redo 7")
    assert table.get("mara.meter.hp") == 7


def test_a_number_is_never_used_again(table):
    table.do("undo")
    assert table.do("note -- x").entry.number == 8
    with pytest.raises(BadInput, match="#7 is not on main: it was undone"):
        table.get("mara.meter.hp", at=7)


def test_marks_switches_and_publishing_are_not_undo_steps(table):
    table.play("undo\nmark here\nbranch side\nswitch main\npublish side\nredo")
    assert table.get("mara.meter.hp") == 7


def test_rewind_takes_back_a_session_in_one_step(table):
    assert str(table.do("rewind session:2")).startswith("Rewound to #5, setting aside 2 entries.")
    assert (table.get("mara.meter.hp"), table.get("table.session")) == (9, 2)
    assert table.do("undo").summary == "Undid the rewind to #5"
    assert table.get("mara.meter.hp") == 7


def test_a_new_branch_steps_back_one_entry_at_a_time(table):
    table.play("branch side at=session:2\nundo 2\nexpect mara.meter.hp 10\nredo")
    assert table.get("mara.meter.hp") == 9
    assert table.get("mara.meter.hp", at="main") == 7
    assert table.get("mara.meter.hp", at="main@scene:1") == 10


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


def test_marks_and_branches_do_not_share_a_name(table):
    table.do("mark here")
    assert [table.refusal(line).rule for line in ("branch HERE", "mark main", "branch Main")] == [
        "history.name-taken"
    ] * 3


def test_an_undone_strike_does_not_move_a_mark(table):
    table.play("mark hit\nstrike hit\nundo 2")
    with pytest.raises(BadInput, match="which is not on main"):
        table.get("mara.meter.hp", at="hit")


def test_rewind_stays_on_its_branch(table):
    table.play("branch side\nnote -- x\nswitch main")
    with pytest.raises(BadInput, match="rewind stays on main"):
        table.do("rewind side")


def test_last_is_the_latest_entry(table):
    table.do("amend last to meter change mara hp -3")
    assert table.get("mara.meter.hp") == 6
