"""Files that are cut short or corrupt, `salvage`, and checkpoints that go wrong."""

import random
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from campaign_ledger.ledger.maintenance.salvage import salvage
from campaign_ledger.ledger.storage.sqlite import APPLICATION_ID
from tests.ledger.conftest import STEP, count, files, sound, sql, started
from tests.ledger.storage.old_version import old_version

STEPS = 150


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The bytes of a campaign file, with long rows among the short, and each row's hash."""
    path = tmp_path_factory.mktemp("original") / "game.campaign"
    with started(path) as ledger:
        ledger.run("\n".join(f"{STEP} -- {'so ' * (n % 9 == 0) * n * 25}on" for n in range(STEPS)))
        seals = [row.hash for row in ledger.history.journal.rows()]
    return path.read_bytes(), seals


def salvaged(path, seals):
    """How many rows `salvage` saves. They are the original's first, and the file is unchanged."""
    before, target = path.read_bytes(), path.with_name("saved")
    try:
        saved = salvage(path, target, SHIPPED_GAMES)
    except StorageError as error:
        assert "estore a backup" in str(error)
        rows = 0
    else:
        rows = saved.rows
        assert saved.seal == seals[rows - 1]
        target.unlink()
    assert (files(path.parent), path.read_bytes()) == ([path.name], before)
    return rows


def test_a_file_cut_short_anywhere_points_to_salvage(campaign, tmp_path, original):
    data, seals = original
    path, saved = tmp_path / "game.campaign", []
    for size in [*range(4096, len(data), 4096 * 3), 200, 30_001, len(data) - 4096, len(data) - 1]:
        path.write_bytes(data[:size])
        for line in ("status", STEP, "verify", "backup kept"):
            answer = campaign(line)
            assert (answer.status, "campaign salvage" in answer.err) == (3, True), (size, line)
        assert path.read_bytes() == data[:size]
        saved.append((size, salvaged(path, seals)))
    for size, rows in saved:  # about as much is saved as was left
        assert rows >= (size / len(data) - 0.15) * len(seals), saved


def test_a_corrupt_file_gives_the_right_answer_or_a_way_out(tmp_path, original):
    data, seals = original
    path, chance, refused = tmp_path / "game.campaign", random.Random(1), 0
    for turn in range(60):
        start = chance.randrange(len(data) // 4096) * 4096 + chance.choice([0, 3, 8, 900, 4000])
        junk = chance.choice([bytes, chance.randbytes])(chance.choice([1, 4, 90]))
        path.write_bytes(data[:start] + junk + data[start + len(junk) :])
        try:
            with Ledger.open(path) as ledger:
                assert (count(ledger), ledger.seal()) == (STEPS, seals[-1]), turn
        except StorageError as error:
            assert "estore a backup" in str(error)
            refused += 1
            salvaged(path, seals)
    assert refused > 15


@pytest.mark.parametrize("page", [0, 1], ids=["header", "root"])
def test_all_is_saved_when_only_the_way_to_the_rows_is_lost(tmp_path, original, page):
    data, seals = original
    path = tmp_path / "game.campaign"
    path.write_bytes(data[: page * 4096] + bytes(4096) + data[(page + 1) * 4096 :])
    with pytest.raises(StorageError, match="campaign salvage"):
        Ledger.open(path)
    assert salvaged(path, seals) == len(seals)


def test_a_last_row_that_drops_out_of_its_page_is_missed_and_found(campaign, path):
    seal, data = campaign("seal").out.strip(), bytearray(path.read_bytes())
    data[4096 + 4] -= 1  # the journal's only page now counts one row fewer
    path.write_bytes(data)
    for line in ("verify", "backup kept"):
        assert "campaign salvage" in campaign(line).err
    assert campaign("salvage saved --json").json["seal"] == seal


def test_salvage_says_what_it_saved(campaign, path):
    sql(path, "UPDATE journal SET state = 'x' WHERE originator_version = 6")
    assert campaign("salvage rescued").out == snapshot("""\
Saved 5 rows, up to entry #4, in rescued.campaign.
Whatever came after is lost to the damage. A backup may hold more.
To see where it ends: campaign -c rescued.campaign log
This folder now has two campaigns. Move one away, or choose with -c FILE.
""")
    assert campaign("-c rescued.campaign get mara.meter.count").out == "2\n"
    assert campaign(f"-c rescued.campaign {STEP}").status == 0
    assert "already exists" in campaign("-c game.campaign salvage rescued").err
    assert "already exists" in campaign("-c game.campaign salvage game").err


def test_salvage_from_a_server(postgres, postgres_url, tmp_path):
    with started(postgres_url, 3) as ledger:
        lose = "DELETE FROM campaign_journal WHERE originator_id = %s AND originator_version = 5"
        postgres.sql(lose, [ledger.history.store.stream])
    saved = salvage(postgres_url, tmp_path / "saved", SHIPPED_GAMES)
    assert (saved.rows, saved.whole) == (4, False)


def test_a_checkpoint_that_disagrees_has_a_way_out(campaign, tmp_path):
    path = tmp_path / "game.campaign"
    with started(path, EVERY + 20) as ledger:
        seal = ledger.seal()
    for row, state in sql(path, "SELECT originator_version, state FROM checkpoints"):
        wrong = zlib.compress(zlib.decompress(state).replace(b'"Mara"', b'"Mona"'))
        sql(path, "UPDATE checkpoints SET state = ? WHERE originator_version = ?", wrong, row)
    answer = campaign("verify")
    assert (answer.status, "campaign salvage NEW.campaign" in answer.out) == (1, True)
    assert campaign("salvage fresh --json").json["whole"]
    with Ledger.open(tmp_path / "fresh.campaign") as ledger:
        assert (ledger.seal(), ledger.get("mara.name")) == (seal, "Mara")
        assert sound(ledger).checkpoints >= 1


def test_new_checkpoints_drive_out_those_of_other_code(location, monkeypatch):
    def kept(ledger, stream):
        return len(ledger.history.store.checkpoints.select_events(stream))

    with monkeypatch.context() as patch:
        patch.setattr(
            "campaign_ledger.ledger.history.checkpoints.code_version", lambda games: "older"
        )
        with started(location, EVERY + 20) as ledger:
            older = ledger.history.checkpoints.stream
            assert kept(ledger, older)
    with started(f"{location}-next", EVERY + 20) as neighbour, Ledger.open(location) as ledger:
        assert not kept(ledger, older)
        assert sound(ledger).checkpoints >= 1
        assert sound(neighbour).checkpoints >= 1


@pytest.mark.parametrize(("torn", "expected"), [(0, 3 + 1 + 200), (1, 3 + 1)])
def test_salvage_takes_the_whole_requests_in_the_log_that_a_crash_left(path, torn, expected):
    saved, log = path.with_name("saved"), Path(f"{path}-wal")
    with old_version(path) as old:
        old.record(STEP)
        old.record(f"{STEP}\n" * 200)
        old.kill()
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    log.write_bytes(log.read_bytes()[: log.stat().st_size - torn])
    assert not salvage(path, saved, SHIPPED_GAMES).whole
    with Ledger.open(saved) as ledger:
        assert count(ledger) == expected


def relaid(data, path, page, reserved):
    """The same campaign in a file whose pages have another size, or reserve their last bytes."""
    source = path.with_name("source")
    source.write_bytes(data)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(f"PRAGMA page_size = {page}")
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    empty = bytearray(path.read_bytes())
    empty[20], empty[105:107] = reserved, ((page - reserved) % 65536).to_bytes(2)
    path.write_bytes(empty)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for (statement,) in sql(source, "SELECT sql FROM sqlite_master"):
            database.execute(statement)
        database.execute("ATTACH ? AS source", [str(source)])
        database.execute("INSERT INTO journal SELECT * FROM source.journal")
    source.unlink()
    return path.read_bytes()


@pytest.mark.parametrize(
    ("page", "reserved"), [(4096, 12), (4096, 8), (4096, 255), (1024, 0), (8192, 32), (65536, 0)]
)
def test_salvage_reads_pages_of_any_layout(tmp_path, original, page, reserved):
    path, seals = tmp_path / "game.campaign", original[1]
    data = relaid(original[0], path, page, reserved)
    with Ledger.open(path) as ledger:
        assert sound(ledger).seal == seals[-1]
    path.write_bytes(data[:page] + bytes(page) + data[2 * page :])  # the journal's root
    assert salvaged(path, seals) == len(seals)
    path.write_bytes(data[: len(data) - page + 1])
    assert len(seals) > salvaged(path, seals) >= len(seals) * (1 - 4 * page / len(data))


@pytest.mark.parametrize("reserved", [0, 12])
@pytest.mark.parametrize("junk", [b"\0", b"\x10"])
def test_salvage_knows_the_usual_layouts_without_a_header(tmp_path, original, reserved, junk):
    path, seals = tmp_path / "game.campaign", original[1]
    path.write_bytes(junk * 100 + relaid(original[0], path, 4096, reserved)[100:])
    assert salvaged(path, seals) == len(seals)
