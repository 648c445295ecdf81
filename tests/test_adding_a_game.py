"""The game in docs/adding-a-game.md, loaded from a folder outside the package."""

import re
import runpy
from pathlib import Path

import pytest

from campaign_ledger.domain.games import SHIPPED
from campaign_ledger.domain.registry import SHIPPED_GAMES, Registry
from campaign_ledger.ledger import BadInput, Ledger, StorageError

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
