from pathlib import Path

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES

GAME = """name = "mine"
extends = "forged"
[moves.go]
roll = "d6"
change.stress = "total"
[[examples]]
name = "Going"
play = '''
character add Cross
go cross
{}
'''
"""


@pytest.mark.parametrize("path", SHIPPED_GAMES.files.values(), ids=lambda path: path.stem)
def test_a_shipped_file_has_no_mistakes_and_its_examples_hold(campaign, path):
    answer = campaign(["rules", "check", str(path), "--json"]).json
    assert (answer["failures"], answer["examples"]) == ({}, 2)


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("expect cross.stress 1", 0, "1 example holds"),
        ("expect cross.stress 2", 1, "cross.stress is 1, not 2."),
        ("rules load other.toml", 1, "Files cannot be read from here"),
        ("export csv -o out.csv", 1, 'There is no verb "export"'),
        ("character add Rat copies=60", 1, "50 characters at most"),
    ],
)
def test_an_example_is_played_and_reaches_no_file(campaign, line, status, said):
    Path("mine.toml").write_text(GAME.format(line))
    answer = campaign("rules check mine.toml")
    assert (answer.status, said in answer.out) == (status, True)
    assert [path.name for path in Path().iterdir()] == ["mine.toml"]


def test_mistakes_are_bad_input(campaign):
    Path("mine.toml").write_text(GAME.replace("change.stress", "change.stres"))
    answer = campaign("rules check mine.toml")
    assert answer.status == 2
    assert "moves.go.change.stres: " in answer.err


def test_export_keeps_a_file_that_is_there(campaign):
    Path("mine.toml").write_text("mine")
    assert campaign("rules export fifth -o mine.toml").status == 2
    assert Path("mine.toml").read_text() == "mine"
    assert 'extends = "progeny"' in campaign("rules export progeny").err


def test_a_move_has_help_and_is_typed_in_a_terminal(campaign):
    assert "death-save WHO" in campaign("help fifth").out
    Path("mine.toml").write_text(GAME)
    campaign("init it --rules forged,mine.toml")
    campaign("character add Cross")
    assert "go WHO [faces=] [total=] [secret]   (Mine)" in campaign("help go").out
    assert "stress 0 -> 4" in campaign("go cross faces=4").out
    assert "Cross uses go" in campaign("why cross.stress").out
    assert "go Cross faces=4" in campaign("show last").out
    assert "Did you mean resist" in campaign("resits cross").err
    assert "Blades in the Dark" in " ".join(campaign("rules show forged.credit").out.split())
