"""Carrying out a line: refusals, errors and notices."""

import json

import pytest
from inline_snapshot import snapshot


def test_a_refusal_gives_the_rule_and_what_would_work(out):
    out("cutscene mara heal success")
    out("cutscene mara heal success")
    line = "cutscene mara weapon success name=Bow handling=support range=far"
    assert out(line, status=1) == snapshot("""\
Mara has 2 segments left; Gain New Weapon costs 4. Mara can afford: heal, repair.
To allow it anyway, add waive="your reason".
""")


def test_every_answer_says_when_players_are_on_another_branch(out, campaign):
    out("switch what-if")
    for line in ("get mara.wounds", "wound mara 1", "seal", "wound nobody 1", "verify"):
        assert campaign(line).err.endswith("You are on what-if; players see main.\n"), line
    assert campaign("--branch main get mara.wounds") == (0, "4\n", "")


def test_errors_go_to_standard_error_as_json_too(out, campaign):
    answer = campaign("redo --json")
    assert (answer.status, answer.out) == (1, "")
    assert json.loads(answer.err)["error"]["rule"] == "history.nothing-to-redo"


def test_an_option_typed_after_the_story_is_pointed_out(out):
    assert "--secret is part of the story" in out("note -- The duke did it --secret")
    assert "waive= is part of the story" in out("intermission start 9 -- long waive=ok", status=1)
    assert "part of the story" not in out("note -- --yes, said nobody")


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
def test_a_typo_gets_a_suggestion(evening, line, advice):
    answer = evening(line)
    assert answer.status
    assert advice in answer.err


@pytest.mark.parametrize(
    "line",
    [
        "mark last",
        "branch LAST",
        'verify --seal ""',
        "copy harbour.campaign harbour.campaign-journal",
    ],
)
def test_a_reserved_or_empty_argument_is_refused(evening, line):
    assert evening(line).status == 2
