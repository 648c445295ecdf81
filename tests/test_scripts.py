"""Whole scripts, with their own `expect` and `refused` lines."""

from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger

HERE = Path(__file__).parent
SCRIPTS = sorted([*HERE.glob("scripts/*.play"), *HERE.glob("stages/*.play")])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_script_holds_and_replays_to_the_same_values(script, tmp_path):
    with Ledger.create(tmp_path / "it.campaign") as ledger:
        ledger.folder = script.parent
        ran = ledger.run(script.read_text("utf-8"), name=script.name)
        values = ledger.values()
    assert ran.operations
    with Ledger.open(tmp_path / "it.campaign") as ledger:
        assert ledger.values() == values
