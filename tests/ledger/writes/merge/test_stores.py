"""Merging between files and servers, copies that cannot be trusted, and a merge that is killed."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from campaign_ledger.domain.games import SHIPPED
from campaign_ledger.domain.registry import SHIPPED_GAMES, Registry
from campaign_ledger.ledger import Ledger, LedgerError
from campaign_ledger.ledger.journal.rows import RowMapper
from campaign_ledger.ledger.storage import create_store
from tests.ledger.conftest import STEP, contents, count, sound, sql, started
from tests.ledger.storage.children import children
from tests.ledger.storage.server import PASSWORD
from tests.test_adding_a_game import luck  # noqa: F401

KILLS = int(os.environ.get("KILLS", "6"))
GOLDEN = Path(__file__).parents[3] / "golden"


def refused(ours, location):
    seal = ours.ledger.seal()
    with pytest.raises(LedgerError) as caught:
        ours.ledger.merge(location)
    assert ours.ledger.seal() == seal
    ours.do("note -- It still works.")
    return str(caught.value)


def rewritten(laptop, target, number):
    """A copy in which one row has another author's entry or title, and the chain is whole."""
    mapper, previous, rows = RowMapper("it", SHIPPED_GAMES), "", []
    for row in laptop.ledger.history.journal.rows():
        operation = replace(row.operation, previous=previous, check="")
        if row.originator_version == number:
            entries = tuple(replace(entry, by="Eve") for entry in operation.entries)
            operation = replace(operation, entries=entries, name="Forged")
        rows.append(mapper.new_row(row.originator_version, operation))
        previous = rows[-1].hash
    create_store(target, (row.data for row in rows))
    return target


def test_a_file_and_a_server_merge_both_ways(pair, postgres_url):
    ida, server = pair[0], pair[0].copy(postgres_url, "Joe")
    ida.play("note -- I1\nnote -- I2")
    server.merge(ida)
    assert server.ledger.seal() == ida.ledger.seal()
    server.play("undo\nredo\nnote -- J1")
    ida.do("note -- I3")
    receipt = ida.merge(server)
    server.merge(ida)
    assert ida.stories() == server.stories() == "One. Two. Three. I1 I2 I3 J1"
    assert PASSWORD not in str(receipt) + ida.location.read_bytes().decode("latin-1")


def test_another_campaign_is_refused(pair, laptops):
    assert "is another campaign (Harbour)" in refused(pair[0], laptops()[0].location)


@pytest.mark.parametrize("row", [3, 10])
def test_an_edited_row_is_refused(pair, row):
    ida, joe = pair
    joe.do("note -- Joe.")
    change = 'CAST(replace(CAST(state AS TEXT), \'"by":"\', \'"by":"x\') AS BLOB)'
    sql(joe.location, f"UPDATE journal SET state = {change} WHERE originator_version = ?", row)
    assert f"tampered with: row {row} was edited" in refused(ida, joe.location)


@pytest.mark.parametrize("row", [1, 3, 9])
def test_a_shared_row_that_was_rewritten_is_refused_though_its_chain_is_whole(pair, tmp_path, row):
    ida, joe = pair
    assert "tampered with" in refused(ida, rewritten(joe, tmp_path / "forged.campaign", row))


def test_so_is_a_row_that_an_earlier_merge_has_read(pair, tmp_path):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.do("note -- J1")
    joe.do("note -- J2")
    ida.merge(joe)
    assert "tampered with" in refused(ida, rewritten(joe, tmp_path / "forged.campaign", 10))


def test_a_newer_format_is_refused(pair):
    ida, joe = pair
    joe.do("note -- Joe.")
    sql(
        joe.location, "UPDATE journal SET topic = 'campaign-ledger/2' WHERE originator_version = 10"
    )
    assert "Please upgrade" in refused(ida, joe.location)


@pytest.mark.parametrize("script", ["rules add luck", "rules add luck\npush mara 1"])
def test_a_game_that_we_lack_is_refused(pair, luck, script):  # noqa: F811
    ida, joe = pair
    with Ledger.open(joe.location, games=Registry([*SHIPPED, luck])) as newer:
        newer.run(
            script.replace("push", "character add Nim rules=luck\npush").replace("mara", "nim")
        )
    assert "Please upgrade" in refused(ida, joe.location)


def test_what_is_no_campaign_is_refused(pair, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a campaign.")
    (tmp_path / "cut.campaign").write_bytes(pair[1].location.read_bytes()[:-3000])
    assert "not a campaign file" in refused(pair[0], tmp_path / "notes.txt")
    assert "damaged" in refused(pair[0], tmp_path / "cut.campaign")
    assert "no campaign file" in refused(pair[0], tmp_path / "missing")
    assert "no campaign file" in refused(pair[0], tmp_path)


def test_a_file_of_the_first_release_is_merged_and_left_as_it_was(tmp_path):
    (tmp_path / "old").mkdir()
    old = shutil.copy(GOLDEN / "format-1.campaign", tmp_path / "old")
    before = contents(tmp_path / "old")
    rows = [state for (state,) in sql(shutil.copy(old, tmp_path), "SELECT state FROM journal")]
    create_store(tmp_path / "ours.campaign", rows[:-12])
    with Ledger.open(tmp_path / "ours.campaign") as ours:
        ours.run("switch main\nnote -- Meanwhile.")
        assert ours.merge(old, conflicts="drop").preview.picked
        sound(ours)
    assert contents(tmp_path / "old") == before


@pytest.fixture(scope="module")
def ever_longer(tmp_path_factory):
    """Copies of one campaign, each 150 steps ahead of the one before."""
    folder = tmp_path_factory.mktemp("copies")
    first, *later = paths = [folder / f"{number}.copy" for number in range(13)]
    with started(None) as ledger:
        ledger.save_as(first)
        for path in later:
            ledger.run(f"{STEP}\n" * 150)
            ledger.save_as(path)
    return paths


@pytest.mark.parametrize("turn", range(KILLS))
def test_a_killed_merge_is_whole_or_absent(location, ever_longer, turn):
    """Every other turn, ours has gone on too."""
    first, *copies = ever_longer
    with Ledger.open(first) as other:
        other.save_as(location)
    with children(location) as (writer,):
        writer.send(*["note -- Ours."] * (turn % 2), *(f'merge "{path}"' for path in copies))
        answers = [writer.answer() for _ in range(1 + turn % 2)]
        time.sleep(random.Random(turn).uniform(0, 0.1))
        writer.process.kill()
        answers += writer.finish()
    done = len(answers) - turn % 2
    assert set(answers) == {"recorded"}
    assert done < len(copies), "it had finished before it was killed"
    with Ledger.open(location) as ledger:
        assert count(ledger) in (done * 150, (done + 1) * 150)
        ledger.merge(copies[done])
        assert count(ledger) == (done + 1) * 150
        sound(ledger)
