"""The game in docs/adding-a-game.md, installed as the page says in a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from campaign_ledger.domain.registry import SHIPPED_GAMES

ROOT = Path(__file__).parents[1]
PLAY = """
import sys
from campaign_ledger.ledger import Ledger

with Ledger.create("luck.campaign") as ledger:
    ledger.run(sys.stdin.read())
with Ledger.open("luck.campaign") as ledger:
    print(ledger.do("push nim 2"))
"""


def test_the_example_game_loads_plays_and_replays(tmp_path):
    page = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    package = tmp_path / "campaign_ledger"
    for layer in ("domain", "projections", "ledger"):
        shutil.copytree(ROOT / layer, package / layer)
    (package / "__init__.py").touch()
    (game := package / "domain" / "luck").mkdir()
    (game / "rules.toml").write_text(blocks["toml"], "utf-8")
    (game / "__init__.py").write_text(blocks["python"], "utf-8")
    games = package / "domain" / "games.py"
    listed = r"from . import luck\n\1luck.RULESET, "
    source = re.sub(r"^(_SHIPPED.*?= \[)", listed, games.read_text("utf-8"), flags=re.MULTILINE)
    games.write_text(source, "utf-8")

    played = subprocess.run(
        [sys.executable, "-c", PLAY],
        input=blocks["text"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert played.returncode == 0, played.stderr
    assert "Nim pushes their luck." in played.stdout
    assert "luck 5 -> 3" in played.stdout
    assert "luck" not in SHIPPED_GAMES
