import json
from pathlib import Path

import pytest

from campaign_ledger.tools.verbs.base import Query
from tests.catalog import TOOLS


@pytest.mark.parametrize("tool", [t for t in TOOLS if issubclass(t, Query)], ids=lambda t: t.usage)
def test_every_reading_verb_runs_its_example_and_changes_nothing(out, tool):
    out("item add mara Key")
    before = Path("harbour.campaign").read_bytes()
    assert out(tool.example).strip()
    assert json.loads(out(f"{tool.example} --json")) is not None
    assert Path("harbour.campaign").read_bytes() == before
