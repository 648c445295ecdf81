"""The slips of a first evening, and what the terminal says to each."""

import json
import sys
from pathlib import Path

import pytest

from campaign_ledger.domain.core.blocks import Line, note
from campaign_ledger.ledger import Ledger
from campaign_ledger.projections.changes import Change
from campaign_ledger.projections.prose import change_lines
from campaign_ledger.tools.cli import main
from campaign_ledger.tools.terminal.screen import wrapped

EVENING = """
character add Mara vigor=2 wit=4 zeal=3
character add Tull vigor=3 wit=3 zeal=3
character add Rook rules=genesys
scene start "The docks"
wound mara 3 -- A boathook.
clock add Alarm 4
check rook stealth difficulty=1 dice=ability:2,ability:2,difficulty:1
roll d6 secret -- Who is watching?
intermission start 3
cutscene tull heal success
cutscene tull heal success
"""


@pytest.fixture
def evening(campaign, monkeypatch):
    campaign("init harbour --rules progeny,genesys")
    assert campaign("run -", EVENING).status == 0
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    return campaign


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("tick alarm", "Did you mean clock tick?"),
        ("session start Low tide", 'in quotes: "Low tide"'),
        ("initiative rook mara tull", "commas: rook,mara,tull"),
        ("note The tide turns", "The text goes after a lone --."),
        ("roll mara 2d6 + 1", "spaces: 2d6+1"),
        ("check rook stealth 2", "An option needs its key"),
        ("why mara wounds", "dots: mara.wounds"),
        ("cutscene mara", "cutscene WHO heal OUTCOME"),
        ("destiny flip", "needs SIDE (light or dark)."),
        ("attack rook mara", "needs WHO, WEAPON and TARGET: 1 word more."),
        ("strike 7 conflicts=x", '"x" is not drop, waive or roll.'),
        ("clock add Alarm 6", "amend entry 8."),
    ],
)
def test_a_slip_is_answered_with_its_mend(evening, line, advice):
    answer = evening(line)
    assert answer.status
    assert advice in answer.err


def test_a_threshold_typed_as_wounds_is_pointed_out(evening):
    assert "The threshold is wounds.max=" in evening("character add A rules=genesys wounds=14").out
    for fields in ("B wounds=3", "C wounds=14 wounds.max=13"):
        assert "Note" not in evening(f"character add {fields} rules=genesys").out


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


def test_a_stray_answer_is_told_the_keys_and_enter_applies_nothing(evening):
    answer = evening("strike 7", "what\n\n")
    assert (answer.status, answer.err) == (1, "Type y for yes or n for no.\n")
    assert evening("get mara.wounds").out == "3\n"


def test_settling_tells_only_what_is_new(evening):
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


def test_help_says_what_verbs_do_and_what_a_sheet_takes(campaign):
    lines = [" ".join(line.split()) for line in campaign("--help").out.splitlines()]
    assert "redo Bring back what was just undone" in lines
    assert "strike Take an entry out, and decide everything after it again" in lines
    assert "get Print the bare value at a path" in lines
    assert {it["group"] for it in campaign("help history --json").json} == {"History"}
    assert len(campaign("help rest --json").json) > 5
    assert "social-energy" in campaign("help character add").out


def test_wrapped_text_hangs_below_its_label():
    entry = Line("text", "one two three", 2, "#4  was")
    assert wrapped(entry, 19) == "  #4  was  one two\n           three"
    assert wrapped(Line("numbers", "a 1 -> 2    b 3 -> 4", 2), 18) == "  a 1 -> 2\n  b 3 -> 4"
    assert wrapped(Line("numbers", "one long change", 2), 15) == "  one long\n  change"
    [named] = change_lines([Change("", "Mara", "a", 1, 2), Change("", "Mara", "b", 3, 4)], 0)
    assert wrapped(named, 18) == "Mara: a 1 -> 2\n  b 3 -> 4"
    assert wrapped(note("one two three"), 14) == "Note: one two\n      three"


def test_text_that_looks_like_a_label_is_not_one():
    assert wrapped(Line("story", "#4  was  one two three"), 19) == "#4  was  one two\nthree"


@pytest.mark.parametrize("line", ["--json --as plyers status", "--json -c"])
def test_a_misused_flag_is_reported_in_json_too(campaign, line):
    answer = campaign(line)
    assert (answer.status, json.loads(answer.err)["error"]["kind"]) == (2, "bad-input")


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


def test_an_undo_says_when_it_took_back_someone_elses_entry(evening):
    evening("--as players --by Rook strain rook +2")
    assert "what Rook entered" in evening("undo").out
    assert "entered" not in evening("undo").out


@pytest.mark.parametrize(
    "line",
    [
        "mark last",
        "branch LAST",
        'verify --seal ""',
        "copy harbour.campaign harbour.campaign-journal",
    ],
)
def test_what_would_quietly_mean_something_else_is_refused(evening, line):
    assert evening(line).status == 2


def test_a_misspelt_new_member_gets_a_note(evening):
    assert "Did you mean stealth" in evening("rules set genesys.skills.steath agility").out
    assert "Note" not in evening("rules set genesys.skills.juggling agility").out
    assert "Note" not in evening("rules set genesys.skills.stealth cunning").out


def test_a_rule_file_may_hold_a_decimal(evening):
    Path("house.toml").write_text("[director]\nstandard-size = 2.5")
    assert evening("run -", "rules add director\nrules load house.toml").status == 0
    assert "2.5" in evening("rules show director.standard-size").out


def test_a_preview_says_so_when_only_secrecy_changes(evening):
    evening("run -", "character add Spy npc secret rules=none\nnote spy -- He waits.")
    out = evening("amend 14 to character add Spy npc rules=none --dry-run").out
    assert "now  public" in out
    assert "no change" not in out


@pytest.mark.parametrize("how", ["amend last to", "insert last then"])
def test_a_preview_warns_of_a_sooth_card_that_it_would_turn_up(evening, how):
    evening(
        "run -", "destiny set light=5 dark=0\ndefine card 4 Knife -- Doom.\nsooth draw rook card=3"
    )
    assert "No longer secret" in evening(f"{how} sooth draw rook card=4 --dry-run").out
    assert "No longer secret" not in evening(f"{how} sooth draw rook card=3 --dry-run").out


def test_the_command_works_without_streams(evening, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(SystemExit) as left:
        patched.setattr(sys, "argv", ["campaign", "wound", "mara", "1"])
        for name in ("stdout", "stderr"):
            patched.setattr(sys, name, None)
        main()
    assert (left.value.code, evening("get mara.wounds").out) == (0, "4\n")
