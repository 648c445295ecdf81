"""A campaign with a game that this program lacks can be checked and copied, but not read."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaign_ledger.domain.games import SHIPPED
from campaign_ledger.domain.registry import Registry
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.history import history
from tests.test_adding_a_game import luck  # noqa: F401

BEFORE = "note secret -- zanzibar\n" + "note -- Onward.\n" * 11
AFTER = "\nnote -- Later.\nstrike 2\nbranch side\nnote -- Aside.\nundo"
PLAYED = {
    "its tags": "rules add luck\ncharacter add Nim\npush nim 1",
    "its rules alone": "rules add luck",
}


@pytest.fixture
def games(luck):  # noqa: F811
    return Registry([*SHIPPED, luck])


@pytest.fixture(params=PLAYED)
def made(request, campaign, games, monkeypatch):
    """What `copy` should say of it.campaign, which has checkpoints that the other program made."""
    monkeypatch.setattr(history, "EVERY", 5)
    with Ledger.create("it.campaign", games=games) as ledger:
        ledger.run(BEFORE + PLAYED[request.param] + AFTER)
        reader = ledger.last_seen()
    return {"rows": reader.rows, "seal": reader.seal, "last_entry": reader.last_number}


def seal_with(games, path):
    with Ledger.open(path, games=games) as ledger:
        assert ledger.verify().ok
        return ledger.seal()


def damage(row):
    with closing(sqlite3.connect("it.campaign")) as database, database:
        database.execute("UPDATE journal SET state = x'7b7d' WHERE originator_version = ?", [row])


@pytest.mark.parametrize("verb", ["backup", "copy it.campaign", "salvage"])
def test_it_is_copied_whole(campaign, games, made, verb):
    answer = campaign(f"{verb} new.campaign --json")
    assert answer.json == made | {"campaign": "new.campaign", "whole": True}
    assert seal_with(games, "new.campaign") == made["seal"]


@pytest.mark.parametrize("view", ["gm", "players"])
def test_its_seal_and_chain_are_checked(campaign, made, view):
    assert campaign(f"--as {view} seal").out == made["seal"] + "\n"
    found = campaign(f"--as {view} verify --seal {made['seal']} --json").json
    assert (found["ok"], found["rows"], found["sealed_row"]) == (True, made["rows"], made["rows"])
    assert "upgrade campaign-ledger" in campaign("verify").out
    assert campaign(f"verify --seal {'0' * 64}").status == 1


def test_damage_after_an_unknown_row_is_found_and_left_out(campaign, made):
    last = made["rows"]
    damage(last)
    assert campaign("verify --json").json["bad_row"] == last
    for line in ("seal", "backup new", "export jsonl"):
        answer = campaign(line)
        assert (answer.status, answer.out) == (3, "")
    saved = campaign("salvage new.campaign --json").json
    assert (saved["rows"], saved["whole"]) == (last - 1, False)


def test_it_goes_out_as_jsonl_and_comes_back(campaign, games, made):
    assert campaign("export jsonl -o it.jsonl").status == 0
    assert campaign("export jsonl").out == Path("it.jsonl").read_text("utf-8")
    report = campaign("-c new.campaign import it.jsonl --json").json
    assert report["entries"] == made["last_entry"]
    assert "upgrade campaign-ledger" in str(report["remarks"])
    assert seal_with(games, "new.campaign") == made["seal"]


@pytest.mark.parametrize(
    "line",
    ["status", "log", "audit", "note -- x", "undo", "export csv", "--as players export jsonl"],
)
def test_other_verbs_ask_for_an_upgrade_or_the_game(campaign, made, line):
    before = Path("it.campaign").read_bytes()
    answer = campaign(line)
    assert (answer.status, answer.out) == (3, "")
    assert "upgrade campaign-ledger, or open it with its game" in answer.err
    assert Path("it.campaign").read_bytes() == before


@pytest.mark.parametrize("played", PLAYED.values(), ids=PLAYED)
def test_a_program_that_has_it_open_stops_for_good(tmp_path, games, played):
    path = tmp_path / "it.campaign"
    with Ledger.create(path) as ours, Ledger.open(path, games=games) as theirs:
        theirs.run(played)
        for _ in range(2):
            with pytest.raises(StorageError, match="its game"):
                ours.do("note -- x")
