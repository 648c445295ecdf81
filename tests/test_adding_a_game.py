"""The game in docs/adding-a-game.md, loaded from a folder outside the package."""

import re
import runpy
from functools import partial
from pathlib import Path

import pytest

from campaign_ledger.domain.games import SHIPPED
from campaign_ledger.domain.registry import SHIPPED_GAMES, Registry
from campaign_ledger.ledger import BadInput, Ledger, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from tests.tools.web.conftest import own_links, serving  # noqa: F401

PAGE = (Path(__file__).parents[1] / "docs" / "adding-a-game.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


@pytest.fixture
def luck(tmp_path):
    (folder := tmp_path / "luck").mkdir()
    (folder / "rules.toml").write_text(BLOCKS["toml"], "utf-8")
    (folder / "__init__.py").write_text(BLOCKS["python"], "utf-8")
    return runpy.run_path(str(folder / "__init__.py"))["RULESET"]


@pytest.mark.parametrize("others", [(), SHIPPED], ids=["alone", "with the shipped games"])
def test_the_example_game_loads_plays_and_replays(tmp_path, luck, others):
    games, path = Registry([*others, luck]), tmp_path / "luck.campaign"
    with Ledger.create(path, games=games) as ledger:
        ledger.run(BLOCKS["text"])
    with Ledger.open(path, games=games) as ledger:
        answer = str(ledger.do("push nim 2"))
    assert "Nim pushes their luck." in answer
    assert "luck 5 -> 3" in answer


def test_other_campaigns_do_not_get_the_game(tmp_path, luck):
    with Ledger.create(tmp_path / "luck.campaign", rules=["luck"], games=Registry([luck])) as it:
        it.do("character add Nim")
    assert "luck" not in SHIPPED_GAMES
    with Ledger.create() as ledger, pytest.raises(BadInput, match='no game "luck"'):
        ledger.do("rules add luck")
    with pytest.raises(StorageError, match="upgrade"):
        Ledger.open(tmp_path / "luck.campaign")


def test_a_registry_refuses_two_games_of_one_name_and_a_foreign_tag(luck):
    with pytest.raises(ValueError, match="two games called luck"):
        Registry([luck, luck])
    with pytest.raises(ValueError, match='must start with "luck'):
        Registry([type(luck)(SHIPPED[0].commands, luck.events)])


@pytest.fixture
def games(luck):
    return Registry([luck])


@pytest.fixture
def lucky(campaign, games):
    """The `campaign` command with Luck as its only game, on a campaign that has a secret."""
    command = partial(campaign, games=games)
    assert command("init it --rules luck").status == 0
    assert command("run -", "character add Nim\ncharacter add Shade secret luck=1").status == 0
    return command


def test_its_commands_and_reports_work_on_the_command_line(lucky):
    assert "Nim pushes their luck." in lucky("push nim 2").out
    assert lucky("fortunes").out == "Luck left\n Nim     1\n Shade   1\n"
    assert lucky("fortunes ni --at 2 --json").json == {"Nim": 3}
    assert "Nim   1" in lucky("run -", "fortunes nim").out
    assert "Nim   1" in lucky("play", "fortunes nim").out
    assert "luck.points" in lucky("rules show").out
    assert lucky("verify").status == lucky("audit").status == 0


def test_its_report_shows_players_no_secret(lucky):
    assert lucky("--as players fortunes --json").json == {"Nim": 3}
    answer = lucky("--as players fortunes shad")
    assert answer.status == 2
    assert "Shade" not in answer.err


def test_help_lists_its_verbs_and_no_other_games(lucky):
    groups = {it["name"]: it["group"] for it in lucky("help --json").json}
    assert (groups["push"], groups["fortunes"]) == ("Luck", "Look")
    assert not groups.keys() & {"cutscene", "cycles", "destiny flip", "death-save"}
    assert "luck   push" in lucky("help").out
    assert "fortunes [WHO] [at=]" in lucky("help fortunes").out
    assert 'no verb "cycles"' in lucky("cycles").err


@pytest.mark.parametrize(
    ("typed", "word"),
    [("pus", "push"), ("fortu", "fortunes"), ("fortunes n", "Nim"), ("help luc", "luck")],
)
def test_a_system_shell_completes_its_verbs(lucky, monkeypatch, capsys, typed, word):
    monkeypatch.setenv("_CAMPAIGN_COMPLETE", "zsh_complete")
    monkeypatch.setenv("CAMPAIGN_LINE", f"campaign {typed}")
    with pytest.raises(SystemExit):
        lucky([])
    assert f"whole\t{word}\t" in capsys.readouterr().out


def test_a_party_sheet_imports_into_it(lucky):
    Path("party.csv").write_text("name,luck\nOda,2\n")
    assert lucky("-c new.campaign import party.csv --rules luck").status == 0
    assert lucky("-c new.campaign fortunes --json").json == {"Oda": 2}


@pytest.mark.parametrize("verb", ["backup", "copy it.campaign", "salvage"])
def test_a_copy_gets_checkpoints_for_the_game(lucky, verb):
    lucky("run -", "note -- Later.\n" * EVERY)
    assert lucky(f"{verb} copy.backup").status == 0
    verdict = lucky("-c copy.backup verify --json").json
    assert (verdict["checkpoints"], verdict["ignored_checkpoints"]) == (1, 0)


def test_a_game_without_a_demo_says_so(lucky):
    assert lucky("demo luck") == (2, "", "The game luck has no demo.\n")


def test_its_commands_and_reports_work_on_the_web(lucky, games):
    with serving("it.campaign", games=games) as served:
        gm, nim = served.page("GM"), served.page("Nim")
        assert "nim.luck" in gm.get().text
        assert 'data-form="luck.push"' in nim.get("commands").text
        assert "push Nim" in nim.post("form", verb="luck.push").text
        form = {"verb": "luck.push", "values": {"who": "Nim", "points": "2"}}
        assert "Nim pushes their luck." in nim.enter(form=form).text
        assert nim.post("complete", line="fortu").json()["words"][0]["text"] == "fortunes"
        assert '<th scope="row">Shade</th><td>1</td>' in gm.enter(line="fortunes").text
        report = nim.enter(line="fortunes").text
        assert '<th scope="row">Nim</th><td>1</td>' in report
        assert "Shade" not in report
