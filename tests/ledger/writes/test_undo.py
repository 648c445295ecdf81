"""Undo, redo and rewind."""

import pytest
from inline_snapshot import snapshot

from campaign_ledger.ledger import BadInput
from tests.ledger.conftest import TWO_SESSIONS


@pytest.fixture
def table(table):
    table.play(TWO_SESSIONS)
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


def test_rewind_takes_back_a_session_in_one_step(table):
    assert str(table.do("rewind session:2")).startswith("Rewound to #5, setting aside 2 entries.")
    assert (table.get("mara.meter.hp"), table.get("table.session")) == (9, 2)
    assert table.do("undo").summary == "Undid the rewind to #5"
    assert table.get("mara.meter.hp") == 7


def test_rewind_stays_on_its_branch(table):
    table.play("branch side\nnote -- x\nswitch main")
    with pytest.raises(BadInput, match="rewind stays on main"):
        table.do("rewind side")
