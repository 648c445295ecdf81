"""Campaigns that released versions stored. These files are never remade."""

import json
import shutil
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from campaign_ledger.domain.entries import Entry
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.journal.rows import OperationKind
from campaign_ledger.ledger.maintenance.verify import verify
from campaign_ledger.projections.changes import changes
from campaign_ledger.projections.narration import sentences
from campaign_ledger.projections.values import all_values, shown
from tests.test_docs import ROOT, blocks

HERE = Path(__file__).parent
GOLDEN = sorted(HERE.glob("*.campaign"))


def readings(ledger):
    """The seal, and for each branch its values and what each entry did to them."""
    with ledger.reading() as reader:
        found = {"seal": reader.seal}
        for name, head in reader.branches.items():
            found[f"{name}: values"] = all_values(reader.state(head))
            players = reader.players_view().state(head)
            found[f"{name}: players' values"] = all_values(players)
            found[f"{name}: changes"] = {
                f"#{step.entry.number} {it.path}": f"{shown(it.before)} -> {shown(it.after)}"
                for step in reader.steps(head)
                for it in changes(step.before, step.after)
                if not it.minor
            }
    return found


@pytest.fixture(params=GOLDEN, ids=lambda path: path.stem)
def golden(request, tmp_path):
    expected = json.loads(request.param.with_suffix(".json").read_text("utf-8"))
    return Path(shutil.copy(request.param, tmp_path)), expected


def test_it_opens_with_the_same_values(golden):
    path, expected = golden
    with Ledger.open(path) as ledger:
        found = readings(ledger)
    assert found.pop("seal") == expected.pop("seal")
    for part, values in expected.items():  # a later release may add paths
        assert {key: found[part].get(key) for key in values} == values, part


def test_every_entry_is_still_told_and_decided_as_it_was(golden):
    with Ledger.open(golden[0]) as ledger, ledger.reading() as reader:
        for branch in reader.branches:
            assert all(sentences(step) for step in reader.on(branch).steps())
            assert [
                it for it in ledger.audit(reader.on(branch)).findings if it.kind == "drift"
            ] == []


def test_it_verifies_and_takes_more(golden):
    path, expected = golden
    with Ledger.open(path) as ledger:
        ledger.run("redo\nmeter change zoe hp -1\namend blow to meter change zoe hp -3")
    with Ledger.open(path) as ledger:
        assert ledger.get("zoe.meter.hp") == 10 - 3 + 9 - 1
        verdict = verify(ledger.history.store, expected["seal"])
    assert verdict.ok
    assert verdict.rows == verdict.sealed_row + 3


def test_the_format_pages_reader_finds_the_same_lines(golden):
    [source], namespace = blocks(ROOT / "docs/format.md", "python"), {}
    exec(source, namespace)
    lines = namespace["branches"](golden[0])
    with Ledger.open(golden[0]) as ledger, ledger.reading() as reader:
        assert {name: [entry["number"] for entry in line] for name, line in lines.items()} == {
            name: [entry.number for entry in reader.entries(head)]
            for name, head in reader.branches.items()
        }


def test_the_format_pages_entry_is_as_it_would_be_stored():
    [shown] = blocks(ROOT / "docs/format.md", "json")
    stored = msgspec.json.encode(msgspec.json.decode(shown, type=Entry))
    assert msgspec.json.decode(stored) == msgspec.json.decode(shown)


def test_between_them_they_hold_every_command_event_and_operation(tmp_path):
    operations = []
    for path in GOLDEN:
        with Ledger.open(shutil.copy(path, tmp_path)) as ledger:
            operations += [row.operation for row in ledger.history.journal.rows()]
    entries = [it for each in operations for it in each.entries if isinstance(it, Entry)]
    assert {each.kind for each in operations} == set(get_args(OperationKind))
    assert {type(entry.command) for entry in entries} == set(SHIPPED_GAMES.stored_commands)
    assert {type(event) for entry in entries for event in entry.events} == set(SHIPPED_GAMES.events)
