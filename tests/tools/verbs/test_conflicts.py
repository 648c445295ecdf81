"""The questions that a correction asks in a terminal."""

import json

import pytest

from campaign_ledger.ledger import Ledger


@pytest.mark.parametrize(
    ("line", "answers", "story"),
    [
        ("amend 7 to wound tull 3", "\ny\n", "A boathook."),
        ("amend 7 to wound tull 3", "n\ny\n", ""),
        ("amend 7 to wound tull 3 -- An oar.", "y\n", "An oar."),
        ("amend 10 to roll d6", "\ny\n", ""),
        ("amend 10 to roll d6 secret", "y\ny\n", "Who is watching?"),
    ],
)
def test_an_amendment_offers_to_keep_the_story(evening, line, answers, story):
    assert evening(line, answers).status == 0
    stories = {told["number"]: told["story"] for told in evening("log --json").json}
    assert stories[int(line.split()[1])] == story


def test_an_invalid_answer_lists_the_keys_and_enter_applies_nothing(evening):
    answer = evening("strike 7", "what\n\n")
    assert (answer.status, answer.err) == (1, "Type y for yes or n for no.\n")
    assert evening("get mara.wounds").out == "3\n"


def test_settling_shows_only_what_is_new(evening):
    answer = evening("amend 11 to intermission start 1", "x\nd\ny\n")
    assert answer.status == 0
    assert answer.err == "Type d for drop, w for waive or c for cancel.\n"
    assert answer.out.count("#12  ") == answer.out.count("#13  ") == 1
    assert answer.out.count("  now  Scene 1 ends.") == 1
    assert "Tull: segments 2 -> 0" in answer.out.split("With that settled:")[1]


def test_real_dice_are_typed_from_a_list_of_their_faces(evening):
    answer = evening("amend 9 to check rook stealth difficulty=2", "t\n\nt\nf\n9\nt\n8\ny\n")
    assert answer.status == 0
    assert "3=f+f    4=th" in answer.out
    assert "Type the face's number" in answer.err
    assert "faces 1 to 8, not 9" in answer.err
    assert evening("get table.check.advantage").out == "-1\n"


CLANGY = "insert 9 then armor add rook Mail soak=1 clangy=1"


@pytest.fixture
def sneaking(evening):
    """#14 is a check that a setback die showing a failure would turn into a wash."""
    evening("check rook stealth difficulty=1 dice=ability:2,ability:1,difficulty:1")
    return evening


def test_faces_typed_for_a_wash_add_to_those_typed_before(sneaking):
    answer = sneaking(CLANGY, "t\n3\nt\n4\n4\n1\n1\ny\n")
    assert (answer.status, answer.err) == (0, "")
    assert "setback:3" in sneaking("show 14").out


def test_rolling_the_rest_keeps_the_faces_that_were_typed(sneaking):
    answer = sneaking(CLANGY, "t\n3\nr\ny\n")
    assert answer.status == 0
    assert "still to be rolled" in answer.out
    with Ledger.open("harbour.campaign") as ledger, ledger.reading() as reader:
        setback = next(it for it in reader.latest(1)[0].entry.dice if it.die == "setback")
    assert (setback.face, setback.typed) == (3, True)


def test_a_mistyped_face_of_a_later_entry_is_asked_again(sneaking):
    answer = sneaking(CLANGY, "t\n9\nt\n1\ny\n")
    assert answer.status == 0
    assert "faces 1 to 6, not 9" in answer.err


def test_in_a_terminal_conflicts_are_settled_one_by_one(out, campaign, monkeypatch):
    campaign("run -", "cutscene mara heal success\n" * 3)
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    assert campaign("amend 10 to intermission start 1", stdin="d\nw\nn\n").status == 1
    assert out("get mara.segments --at 13") == "2\n"
    assert campaign("amend 10 to intermission start 1", stdin="d\nw\ny\n").status == 0
    assert [told["number"] for told in json.loads(out("log --last 2 --json"))] == [12, 14]
