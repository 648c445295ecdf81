from pathlib import Path

import pytest

from campaign_ledger.domain.game_files import checker
from campaign_ledger.domain.game_files.events import GameLoaded
from campaign_ledger.domain.game_files.file_game import file_game
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Refusal
from tests.domain.game_files.conftest import loading

FIRST = """
[sheet]
luck = { min = 0, max = 5, start = 2 }
scars = { type = "list" }
twice = { is = "luck * 2" }
[table]
doom = {}
[moves.gain]
change.luck = 1
[moves.idle]
"""


def test_a_changed_file_holds_from_its_entry_and_says_what_changes(game):
    table = game(FIRST)
    table.do("gain mara")
    second = FIRST.replace("* 2", "* 3").replace("luck = 1", "luck = 2").replace("idle", "wait")
    receipt = table.do(loading(second.replace("[table]", "nerve = { start = 4 }\n[table]")))
    said = " ".join(str(receipt).split())
    assert "Mara: twice 6 -> 9 nerve 4" in said
    assert receipt.warnings == (
        "New moves: wait.",
        "Changed moves: gain.",
        "Moves that are gone: idle.",
    )
    table.do("gain mara")
    assert [table.get("mara.luck", at=4), table.get("mara.luck")] == [3, 5]
    table.play("undo 2\nidle mara")
    assert table.get("mara.nerve") is None


@pytest.mark.parametrize(
    ("change", "lost", "path", "left"),
    [
        (("max = 5", "max = 3"), "Mara's luck (5)", "mara.luck", 3),
        (("scars =", "marks ="), "Mara's scars (Burn)", "mara.scars", None),
        (('"list"', '"list", choices = ["cut"]'), "Mara's scars (Burn)", "mara.scars", []),
        (('"list"', '"switch"'), "Mara's scars (Burn)", "mara.scars", False),
        (("doom", "gloom"), "the table's doom (1)", "table.doom", None),
    ],
)
def test_no_value_is_dropped_unasked(game, change, lost, path, left):
    table = game(FIRST)
    table.play("set mara luck=5 scars=Burn\ntable set doom=1\ncharacter retire mara")
    line = loading(FIRST.replace(*change))
    assert str(table.refusal(line)).startswith(f"This file has no room for {lost}.")
    table.do(f"{line} drop")
    assert table.get(path) == left


def test_the_same_file_is_not_loaded_twice_and_a_sheet_cannot_go(game):
    table = game(FIRST)
    assert table.refusal(loading(FIRST)).rule == "core.game-on"
    assert table.refusal(loading("[moves.idle]") + " drop").rule == "core.has-sheet"
    assert "are in its file" in table.mistake("rules set trial.luck 3")


def test_a_later_release_does_not_reach_back(table, monkeypatch, tmp_path):
    table.play("note -- Before.\nrules add forged\ncharacter add Cross stress=8")
    later = tmp_path / "forged.toml"
    later.write_text(SHIPPED_GAMES.files["forged"].read_text("utf-8").replace("max = 9", "max = 7"))
    monkeypatch.setitem(SHIPPED_GAMES.files, "forged", later)
    monkeypatch.setattr(checker.reserved, "TOOL_VERBS", {"vice"})
    table.do("amend 1 to note -- Earlier.")
    assert table.get("cross.stress.max") == 9


def test_a_file_from_a_later_release_replays_but_is_not_played():
    text = 'name = "later"\nnovelty = 1\n[moves.go]'
    state = GameLoaded("later", "Later", text).evolve(SHIPPED_GAMES.empty_state())
    with pytest.raises(Refusal, match="Upgrade"):
        file_game(state, "later")


@pytest.mark.parametrize("game", SHIPPED_GAMES.files)
def test_a_shipped_game_plays_the_same_as_a_users_own_file(campaign, game):
    assert campaign(f"rules export {game} -o mine.toml").status == 0
    mine = Path("mine.toml")
    mine.write_text(mine.read_text("utf-8").replace(f'name = "{game}"', 'name = "mine"'), "utf-8")
    script = (Path(__file__).parents[2] / "scripts" / f"{game}.play").read_text("utf-8")
    campaign("init it --rules mine.toml")
    mine.unlink()
    answer = campaign("run -", script.replace(f"rules add {game}", ""))
    assert answer.status == 0, answer.err
    assert 'name = "mine"' in campaign("rules export mine").out


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig").replace(b"\n", b"\r\n"),
        lambda text: f"```toml\n{text}```\n".encode(),
        lambda text: text.replace('"list"', "“List”").replace("luck", "Luck").encode(),
    ],
    ids=["utf-16", "notepad", "fenced", "word processor"],
)
def test_a_file_as_people_save_it(table, tmp_path, saved):
    (tmp_path / "My game.txt").write_bytes(saved(f'name = "trial"\n{FIRST}'))
    table.ledger.folder = tmp_path
    table.play('rules add "My game.txt"\ncharacter add Mara scars=a,b\ngain mara')
    assert (table.get("mara.twice"), table.get("mara.scars")) == (6, ["a", "b"])


def test_a_file_is_refused_where_it_cannot_be_read(table, tmp_path):
    (tmp_path / "long.toml").write_text("#" * 90_001)
    (tmp_path / "broken.toml").write_text("name = \n")
    table.ledger.folder = tmp_path
    assert "90,000 characters at most" in table.mistake("rules add long.toml")
    assert "broken.toml is not valid TOML" in table.mistake("rules add broken.toml")
    assert "name its file: NAME.toml" in table.mistake("rules add luck")
    table.ledger.folder = None
    assert "cannot be read from here" in table.mistake("rules add long.toml")


def test_a_value_keeps_its_number_under_a_new_name(game):
    table = game('[sheet]\nhp = { type = "pool" }\nbond = { per = "character" }')
    table.do("set mara hp=3 hp.max=7 bond.tull=2")
    renamed = (
        '[sheet]\nlife = { type = "pool", was = "hp" }\ntie = { per = "character", was = "bond" }'
    )
    table.do(loading(renamed))
    assert [table.get(f"mara.{it}") for it in ("life", "life.max", "tie.tull", "hp")] == [
        3,
        7,
        2,
        None,
    ]


def test_a_change_can_be_made_to_reach_back_after_it_was_loaded(game):
    table = game(FIRST)
    second = loading(FIRST.replace("luck = 1", "luck = 2"))
    table.play(f"gain mara\n{second}\namend 1 to {second}")
    assert table.get("mara.luck") == 4


def test_a_name_that_another_game_has_too_gets_a_warning(game):
    table = game("[table]\ndoom = 0\n[moves.pray]")
    [warning] = table.do(loading("[table]\ndoom = 0\n[moves.pray]", "other")).warnings
    assert warning.startswith("Trial has pray and table.doom too")
