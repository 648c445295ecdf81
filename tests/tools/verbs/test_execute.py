"""The command line, as it reads."""

import json
import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger.notation.usages import usage_of
from campaign_ledger.tools.verbs.base import Query
from tests.catalog import GRAMMAR, TOOLS

EVENING = """
character add Mara player=Ana vigor=2 wit=4 zeal=3 wounds=1
character add Tull vigor=3 wit=3 zeal=3 life-lines=2
session start "Low tide"
scene start "The docks"
clock add Alarm 4 veiled
clock tick alarm
wound mara 3 -- A boathook.
breakthrough tull life-line -- He gets up.
intermission start 3
branch what-if
cutscene mara heal fail
switch main
"""


@pytest.fixture
def out(campaign):
    campaign("init harbour --rules progeny")
    assert campaign("run -", EVENING).status == 0

    def out(line, status=0):
        answer = campaign(line)
        assert answer.status == status, answer.err
        return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "WHEN", answer.out + answer.err)

    return out


def test_an_entry_is_echoed_in_the_games_words(out):
    assert out("cutscene mara heal success") == snapshot("""\
#12  Mara heals in a cutscene (success).
     wounds 4 -> 2    segments 6 -> 4
""")


def test_a_refusal_gives_the_rule_and_what_would_work(out):
    out("cutscene mara heal success")
    out("cutscene mara heal success")
    line = "cutscene mara weapon success name=Bow handling=support range=far"
    assert out(line, status=1) == snapshot("""\
Mara has 2 segments left; Gain New Weapon costs 4. Mara can afford: heal, repair.
To allow it anyway, add waive="your reason".
""")


def test_status(out):
    assert out("status") == snapshot("""\
Harbour
Session 1: Low tide · Intermission

              Vigor   Wit   Zeal   Wounds   Segments
─────────────────────────────────────────────────────
 Mara (Ana)   2/2     4/4   3/3    4/6      6
 Tull         3/3     3/3   3/3    0/6      6

 Interruption Tokens   0
 Intermission          6 segments

Clocks
 Alarm   ●○○○   1/4   veiled

Reminders
 - Segments unspent: Mara 6, Tull 6.
 - Swap gear and play cutscenes as far as the story puts them within reach.
""")


def test_clocks_for_the_gm_and_for_players(out):
    assert out("clocks") + out("clocks --as players") == snapshot("""\
 Alarm   ●○○○   1/4   veiled
 Alarm   ◌◌◌◌   ?/4   veiled
""")


def test_get(out):
    assert [out("get mara.wounds"), out("get ma.wounds --at scene:1")] == ["4\n", "1\n"]
    lines = out("get").splitlines()
    assert "table.phase intermission" in lines
    assert lines == sorted(lines)
    assert "Did you mean mara.wounds" in out("get mara.wuonds", status=2)


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ("--character tull", [3, 9, 10]),
        ("--kind wound", [8]),
        ("--kind clock", [6, 7]),
        ("--text BOATHOOK", [8]),
        ("--session 0", [1, 2, 3]),
        ("--scene 1 --last 2", [9, 10]),
        ("--at what-if --last 1", [11]),
    ],
)
def test_log_filters(out, filters, numbers):
    assert [told["number"] for told in json.loads(out(f"log {filters} --json"))] == numbers


def test_why_explains_a_derived_value_through_a_rename(out):
    out("character rename tull Sergeant")
    assert out("why sergeant.wounds.max") == snapshot("""\
sergeant.wounds.max is 6
#3  Tull joins the story.
    none -> 4
    WHEN by GM
#9  Tull has a breakthrough. Tull gains 1 life line.
    He gets up.
    4 -> 6
    session 1, scene 1 (The docks), WHEN by GM
""")


def test_why_explains_a_value_that_is_gone(out):
    out("clock remove alarm")
    causes = json.loads(out("why table.clock.alarm --json"))["causes"]
    assert [(it["before"], it["after"]) for it in causes] == [(None, 0), (0, 1), (1, None)]


def test_diff_branches_and_stats(out):
    out("cutscene mara heal success")
    assert out("diff main what-if") + out("branches") + out("stats") == snapshot("""\
From main to what-if:
  Mara: wounds 2 -> 3
Only main has 1 entry:
  #12  Mara heals in a cutscene (success).
       wounds 4 -> 2    segments 6 -> 4
Only what-if has 1 entry:
  #11  Mara heals in a cutscene (failure).
       wounds 4 -> 3    segments 6 -> 4
 Branch       Forked after   Latest
─────────────────────────────────────────────────────────────────────
 main                        #12      you are here, players see this
 └─ what-if   #10            #11
Outcomes
        success   share
────────────────────────
 Mara   1         100%

Segments spent
        Heal Wounds   share
────────────────────────────
 Mara   2             100%

""")


def test_show_and_replay(out):
    assert out("show 8") + out("replay --from 8 --to 9") == snapshot("""\
#8  Mara takes 3 wounds.
    A boathook.
    Mara: wounds 1 -> 4

 Entered   WHEN by GM
 During    session 1, scene 1
 Command   wound Mara 3 -- A boathook.
 Events    Mara takes 3 wounds.
#8  Mara takes 3 wounds.
    A boathook.
    Mara: wounds 1 -> 4
#9  Tull has a breakthrough. Tull gains 1 life line.
    He gets up.
    Tull: wounds max 4 -> 6    life lines 2 -> 3    cycle talents 0 -> 1
""")


def test_a_correction_needs_a_yes_where_nobody_can_be_asked(out):
    assert out("amend 8 to wound mara 1", status=1) == snapshot("""\
If #8 were amended:
  was  Mara takes 3 wounds.
       A boathook.
       wounds 1 -> 4
  now  Mara takes 1 wound.
       wounds 1 -> 2
2 later entries stay the same.
The present would differ:
  Mara: wounds 4 -> 2
Note: The story goes too. To keep it, type it again after --.
Nothing was changed. To apply it, add --yes.
""")
    assert "add --yes" not in out("amend 8 to wound mara 1 --dry-run")
    assert out("get mara.wounds") == "4\n"
    out("amend 8 to wound mara 1 --yes")
    assert out("get mara.wounds") == "2\n"


def test_in_a_terminal_conflicts_are_settled_one_by_one(out, campaign, monkeypatch):
    campaign("run -", "cutscene mara heal success\n" * 3)
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    assert campaign("amend 10 to intermission start 1", stdin="d\nw\nn\n").status == 1
    assert out("get mara.segments --at 13") == "2\n"
    assert campaign("amend 10 to intermission start 1", stdin="d\nw\ny\n").status == 0
    assert [told["number"] for told in json.loads(out("log --last 2 --json"))] == [12, 14]


def test_every_answer_says_when_players_are_on_another_branch(out, campaign):
    out("switch what-if")
    for line in ("get mara.wounds", "wound mara 1", "seal", "wound nobody 1", "verify"):
        assert campaign(line).err.endswith("You are on what-if; players see main.\n"), line
    assert campaign("--branch main get mara.wounds") == (0, "4\n", "")


def test_users_text_is_never_markup_or_a_control_code(out):
    out(["character", "add", "[bold]Vex[/red]", "rules=none"])
    out(["note", "--", "\x1b[2Jgone"])
    assert "[bold]Vex[/red]" in out("status")
    assert "\x1b" not in out("log") + out("operations") + out("show 13")


@pytest.mark.parametrize("tool", [t for t in TOOLS if issubclass(t, Query)], ids=lambda t: t.usage)
def test_every_reading_verb_runs_its_example_and_changes_nothing(out, tool):
    before = Path("harbour.campaign").read_bytes()
    assert out(tool.example).strip()
    assert json.loads(out(f"{tool.example} --json")) is not None
    assert Path("harbour.campaign").read_bytes() == before


def test_every_verb_has_help_with_an_example(campaign):
    for verb in GRAMMAR.verbs:
        assert (
            f"Example: campaign {verb.example}\n" in campaign(f"{usage_of(verb).name} --help").out
        )


def test_errors_go_to_standard_error_as_json_too(out, campaign):
    answer = campaign("redo --json")
    assert (answer.status, answer.out) == (1, "")
    assert json.loads(answer.err)["error"]["rule"] == "history.nothing-to-redo"


def test_a_wrong_expect_exits_1_with_its_line(out, campaign):
    answer = campaign("run -", "wound mara 1\nexpect mara.wounds 4")
    assert answer.status == 1
    assert answer.err.startswith("stdin:2: mara.wounds is 5, not 4.")
    assert out("get mara.wounds") == "4\n"


def test_a_script_may_look_and_a_dry_run_records_nothing(out, campaign):
    assert "\n5\n" in campaign("run -", "wound mara 1\nget mara.wounds\nundo").out
    seal = out("seal")
    assert campaign("run - --dry-run", "wound mara 1").out.startswith("A dry run")
    assert out("seal") == seal


def test_which_campaign_is_meant(campaign, monkeypatch):
    assert campaign("status").status == 3
    assert campaign("-c typo.campaign status").status == 3
    assert not list(Path().iterdir())
    campaign("init one")
    assert campaign("init one.campaign").status == 2
    assert campaign("status").out.startswith("One\n")
    campaign("init two")
    assert "one.campaign and two.campaign" in campaign("status").err
    monkeypatch.setenv("CAMPAIGN", "two.campaign")
    assert campaign("status").out.startswith("Two\n")
    assert campaign("status -c one.campaign").out.startswith("One\n")


@pytest.mark.parametrize("game", ["", *SHIPPED_GAMES])
def test_a_demo_runs_twice_and_its_suggestions_work(campaign, game):
    assert campaign(f"demo {game}").status == 0
    answer = campaign(f"demo {game}")
    assert "Timeline" in answer.out
    suggestions = [
        line.split("campaign ", 1)[1] for line in answer.out.split("Try next:\n")[1].splitlines()
    ]
    for line in suggestions:
        if line != "serve":
            assert campaign(line).status == 0, line
    assert [path.name for path in Path().iterdir()] == ["demo.campaign"]


@pytest.mark.parametrize("touch", ["demo", "init demo", None])
def test_the_demo_overwrites_nothing_but_its_untouched_self(campaign, touch):
    if touch:
        campaign(touch)
        campaign("mark mine" if touch == "demo" else "status")
    else:
        Path("demo.campaign").write_text("my notes")
    before = Path("demo.campaign").read_bytes()
    assert campaign("demo").status == 2
    assert Path("demo.campaign").read_bytes() == before


def test_an_option_typed_after_the_story_is_pointed_out(out):
    assert "--secret is part of the story" in out("note -- The duke did it --secret")
    assert "waive= is part of the story" in out("intermission start 9 -- long waive=ok", status=1)
    assert "part of the story" not in out("note -- --yes, said nobody")


def test_a_campaign_is_found_by_the_name_that_init_was_given(out):
    assert out("-c harbour get mara.wounds") == "4\n"


def test_a_mistyped_view_is_not_the_gms(out):
    assert (
        out("--as plyers status", status=2) == 'There is no view "plyers". Did you mean players?\n'
    )
