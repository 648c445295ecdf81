"""A receipt's head, and the answer to a repeated request."""

import pytest
from msgspec.structs import replace

from campaign_ledger.ledger import Ledger, Refusal

SET_UP = """
character add Mara player=Ana vigor=3 meter.hp=10 meter.hp.max=10
roll mara 1d6
note -- One.
mark first
branch side
note -- On the side.
switch main
"""


@pytest.fixture
def path(tmp_path):
    with Ledger.create(tmp_path / "it.campaign", rules=["progeny"]) as ledger:
        ledger.run(SET_UP)
    return tmp_path / "it.campaign"


@pytest.fixture
def gm(path):
    with Ledger.open(path) as ledger:
        yield ledger


@pytest.fixture
def other(path):
    with Ledger.open(path, by="Rook") as ledger:
        yield ledger


def assert_undo_is_stale(ledger, **seen):
    with pytest.raises(Refusal) as caught:
        ledger.do("undo", **seen)
    assert caught.value.rule == "history.stale"


@pytest.mark.parametrize("line", ["wound mara 1", "undo", "strike 4", "branch new", "mark here"])
def test_a_dry_run_names_the_head_that_stands(gm, other, line):
    stands = gm.do("note -- Mine.").head
    assert gm.do(line, dry_run=True).head == stands
    other.do("note -- Theirs.")
    assert_undo_is_stale(gm, seen=stands)


@pytest.mark.parametrize(
    ("line", "dry_run"), [("wound mara 1", True), ("mark here", False), ("publish side", False)]
)
def test_a_receipt_does_not_pass_over_an_entry_that_its_caller_has_not_seen(
    gm, other, line, dry_run
):
    mine = gm.do("note -- Mine.").head
    other.do("note -- Theirs.")
    assert gm.do(line, dry_run=dry_run).head == mine
    assert_undo_is_stale(gm)


def test_a_dry_run_of_a_script_is_no_look_at_the_campaign(gm, other):
    other.do("note -- Theirs.")
    gm.run("wound mara 1", dry_run=True)
    assert_undo_is_stale(gm)


def test_a_preview_names_the_head_that_it_was_worked_out_on(gm, other):
    theirs = other.do("note -- Theirs.").head
    assert gm.do("strike 4", dry_run=True).head == theirs
    assert gm.do("strike 4", seen=theirs).recorded


def test_the_head_of_another_copy_is_not_taken_for_ours(gm, path, tmp_path):
    with Ledger.create(tmp_path / "twin.campaign", rules=["progeny"]) as twin:
        twin.run(SET_UP)
        theirs = twin.do("note -- There.").head
    gm.do("note -- Here.")
    assert_undo_is_stale(gm, seen=theirs)


@pytest.mark.parametrize(
    "line",
    [
        "meter change mara hp +5",  # it has a warning
        "roll mara 3d6",
        "session start",
        "undo",
        "rewind 2",
        "mark first",
        "branch new at=2",
        "switch side",
        "publish side",
        "amend 3 conflicts=roll to roll mara 4d6 dice=d6:2",
        "amend 3 conflicts=roll to roll mara 4d6",
        "insert 2 then wound mara 1",
        "strike 2 conflicts=drop",
        "pick side",
    ],
)
def test_a_repeated_request_gets_the_first_receipt_whole(gm, other, path, line):
    first = gm.do(line, request_id="once")
    other.values()
    other.run("switch main\ncharacter add Later\nbranch later\nnote -- Later.")
    with Ledger.open(path) as again:
        seal = again.seal()
        assert again.do(line, request_id="once") == replace(first, repeated=True)
        assert again.seal() == seal


def test_an_entrys_first_receipt_comes_back_whatever_the_line(gm):
    first = gm.do("meter change mara hp +5", request_id="once")
    gm.run("undo\nnote -- Later.")
    assert first.warnings
    assert gm.do("roll 1d6", request_id="once") == replace(first, repeated=True)
    assert gm.recorded("once") == replace(first, repeated=True)


def test_another_line_under_a_corrections_id_still_gets_its_head_and_changes(gm):
    first = gm.do("insert 2 then wound mara 1", request_id="once")
    gm.do("wound mara 2")
    assert gm.do("undo", request_id="once") == replace(first, repeated=True, preview=None)


def test_an_undo_after_a_repeat_does_not_take_a_later_entry(gm, other):
    gm.do("wound mara 1", request_id="once")
    other.do("note -- Theirs.")
    repeat = gm.do("wound mara 1", request_id="once")
    assert_undo_is_stale(gm, seen=repeat.head)
    assert_undo_is_stale(gm)


def test_a_players_repeat_gets_the_first_receipt_whole(gm, path):
    with Ledger.open(path, players=True, by="Ana") as ana:
        firsts = {line: ana.do(line, request_id=line) for line in ("roll mara 9d6", "undo", "redo")}
        gm.do("wound mara 1")
        for line, first in firsts.items():
            assert ana.do(line, request_id=line) == replace(first, repeated=True)


def test_a_repeated_script_gets_its_first_answer(gm):
    script = "roll 5d6\nmeter change mara hp +5\nexpect mara.meter.hp 10\nsession start"
    first = gm.run(script, request_id="once")
    gm.do("meter change mara hp -5")
    assert (first.operations, first.checks, len(first.warnings)) == (3, 1, 1)
    assert gm.run(script, request_id="once") == replace(first, repeated=True)
    assert gm.run("note -- Other.", request_id="once").operations == 3


def test_a_repeat_far_behind_the_latest_checkpoint(gm, path, monkeypatch):
    monkeypatch.setattr("campaign_ledger.ledger.history.history.EVERY", 5)
    firsts = [gm.do("meter change mara hp -1", request_id=str(n)) for n in range(17)]
    with Ledger.open(path) as again:
        for n, first in enumerate(firsts):
            assert again.do("x", request_id=str(n)) == replace(first, repeated=True)


def test_a_repeated_correction_is_not_asked_about_again(campaign, path):
    assert campaign("--request-id once strike 4 --yes").status == 0
    answer = campaign("--request-id once strike 4")
    assert (answer.status, "already recorded" in answer.out) == (0, True)
