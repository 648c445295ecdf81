import random
import sqlite3
import zlib
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path

import pytest

from campaign_ledger.domain.entries import evolve
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, Refusal
from campaign_ledger.ledger.history import checkpoints, history
from campaign_ledger.ledger.history.history import History
from campaign_ledger.ledger.journal.rows import RowMapper
from campaign_ledger.ledger.maintenance.verify import verify
from campaign_ledger.ledger.permissions import ANY_PLAYER, Access
from campaign_ledger.ledger.queries.reader import reader_for
from campaign_ledger.ledger.storage import open_store
from tests.benchmarks.campaigns import play
from tests.conftest import seeded_roller
from tests.ledger.history.histories import some_history

STAGES = sorted((Path(__file__).parents[2] / "stages").glob("*.play"))


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr(history, "EVERY", 10)


def counting(path, coins=35):
    """A campaign whose meter counts its entries, with a checkpoint at every tenth row."""
    with Ledger.create(path) as ledger:
        ledger.run(
            "character add Mara\nmeter add mara Coin 0\n" + "meter change mara coin +1\n" * coins
        )
    return path


@pytest.fixture
def path(tmp_path):
    return counting(tmp_path / "road.campaign")


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def kept(path):
    return dict(sql(path, "SELECT originator_version, state FROM checkpoints"))


def put(path, row, data):
    sql(path, "UPDATE checkpoints SET state = ? WHERE originator_version = ?", data, row)


def edited(data, old, new):
    text = zlib.decompress(data)
    assert old in text
    return zlib.compress(text.replace(old, new))


def falsify(path):
    """Make the last checkpoint lie, so that an answer shows whether it was used."""
    put(path, 30, edited(kept(path)[30], b'"id":1,', b'"id":1,"npc":true,'))


def coins(path):
    with Ledger.open(path) as ledger:
        return "misled" if ledger.get("mara.npc") else ledger.get("mara.meter.coin")


def verdict(path):
    with closing(open_store(path)) as store:
        return verify(store)


def test_opening_decodes_only_the_rows_since_the_last_checkpoint(path, monkeypatch):
    assert list(kept(path)) == [10, 20, 30]
    decoded, decode = set(), RowMapper.to_domain_event

    def spy(mapper, stored):
        decoded.add(stored.originator_version)
        return decode(mapper, stored)

    monkeypatch.setattr(RowMapper, "to_domain_event", spy)
    assert coins(path) == 35
    assert decoded == set(range(31, 39))


def test_verify_counts_the_checkpoints_that_agree(path):
    found = verdict(path)
    assert (found.ok, found.checkpoints, found.ignored_checkpoints) == (True, 3, 0)


def test_a_checkpoint_that_another_zlib_packed_agrees_too(path):
    put(path, 20, zlib.compress(zlib.decompress(kept(path)[20]), zlib.Z_NO_COMPRESSION))
    found = verdict(path)
    assert (found.ok, found.checkpoints, found.ignored_checkpoints) == (True, 3, 0)


AFTER_COIN = (
    b'}},"fresh_meters":{"coin":0}}}},"ids":{"mara":1},"active":[1]}}'  # the rest of a stored state
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"17" + AFTER_COIN + b',"public"', b"18" + AFTER_COIN + b',"public"'),
        (b"17" + AFTER_COIN + b"}", b"18" + AFTER_COIN + b"}"),
        (b'"last_number":19', b'"last_number":9'),
        (b'"position":[20,19]', b'"position":[19,18]'),
    ],
    ids=["state", "players' state", "heads", "position"],
)
def test_verify_names_a_whole_checkpoint_that_is_wrong(path, old, new):
    put(path, 20, edited(kept(path)[20], old, new))
    found = verdict(path)
    assert (found.ok, found.bad_row, found.checkpoints) == (False, None, 2)
    assert found.problems[0] == "The checkpoint at row 20 disagrees with the journal."


DAMAGE = {
    "empty": lambda data: b"",
    "text": lambda data: "checkpoint",
    "null": lambda data: None,
    "cut short": lambda data: data[:-3],
    "a flipped bit": lambda data: data[:40] + bytes([data[40] ^ 4]) + data[41:],
    "not JSON": lambda data: zlib.compress(b"\xff{"),
    "not Unicode": lambda data: edited(data, b"Mara", b"M\xffra"),
    "an unknown field": lambda data: edited(data, b'"name":"Mara"', b'"name":"Mara","age":3'),
    "an unknown game": lambda data: edited(data, b'"name":"Mara"', b'"name":"Mara","game":"go"'),
    "another row's": lambda data: edited(data, b'"rows":30', b'"rows":20'),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_checkpoint_is_passed_over_and_made_again(path, damage):
    falsify(path)
    put(path, 30, damage(kept(path)[30]))
    found = verdict(path)
    assert (found.ok, found.checkpoints, found.ignored_checkpoints) == (True, 2, 1)
    assert coins(path) == 35
    found = verdict(path)
    assert (found.ok, found.checkpoints, found.ignored_checkpoints) == (True, 3, 0)
    with Ledger.open(path) as ledger:
        ledger.run("meter change mara coin +1\n" * 5)
    assert coins(path) == 40
    assert 40 in kept(path)


def test_a_checkpoint_made_from_other_rows_is_passed_over(path, tmp_path):
    other = counting(tmp_path / "other.campaign")
    falsify(other)
    assert coins(other) == "misled"
    put(path, 30, kept(other)[30])
    assert coins(path) == 35


def test_a_checkpoint_beyond_the_last_row_is_passed_over(path):
    sql(path, "DELETE FROM journal WHERE originator_version > 25")
    assert coins(path) == 22
    with Ledger.open(path) as ledger:
        ledger.run("meter change mara coin -1\n" * 8)
    assert coins(path) == 14
    assert verdict(path).ok


def test_checkpoints_from_other_code_are_passed_over_and_then_replaced(path, monkeypatch):
    falsify(path)
    monkeypatch.setattr(checkpoints, "code_version", lambda games: "upgraded")
    assert coins(path) == 35
    with Ledger.open(path) as ledger:
        ledger.do("note -- A new version.")
    assert sql(path, "SELECT originator_id FROM checkpoints") == [("campaign:upgraded",)] * 3
    assert verdict(path).checkpoints == 3


@pytest.mark.parametrize(
    "name", ["domain/games/rest/health.py", "ledger/history/heads.py", "projections/players.py"]
)
def test_any_change_to_the_code_that_folds_is_other_code(name, monkeypatch):
    def edited(file, *_, **__):
        return BytesIO(Path(file).read_bytes() + b"#" * Path(file).match(name))

    today = checkpoints.code_version(SHIPPED_GAMES)
    monkeypatch.setattr(checkpoints, "open", edited, raising=False)
    assert checkpoints.code_version.__wrapped__(SHIPPED_GAMES) != today


@pytest.mark.parametrize("loss", ["DELETE FROM checkpoints", "DROP TABLE checkpoints"])
def test_a_campaign_needs_no_checkpoints(path, loss):
    with Ledger.open(path) as ledger:
        seal = ledger.seal()
    sql(path, loss)
    with Ledger.open(path) as ledger:
        assert ledger.seal() == seal
        ledger.do("meter change mara coin +1")
    assert coins(path) == 36
    assert verdict(path).ok


@pytest.mark.parametrize(
    "line",
    [
        "status",
        "status --as players",
        "log",
        "get --at 12",
        "why mara.meter.coin",
        "verify",
        "audit",
        "export markdown",
        "expect mara.meter.coin 35",
        "note --dry-run -- Perhaps.",
        "strike 5 --dry-run",
    ],
)
def test_only_the_first_look_after_an_upgrade_writes(path, campaign, line):
    journal, saved = sql(path, "SELECT * FROM journal"), kept(path)
    sql(path, "UPDATE checkpoints SET originator_id = 'campaign:older'")
    assert campaign(line).status == 0
    assert (sql(path, "SELECT * FROM journal"), kept(path)) == (journal, saved)
    assert sql(path, "SELECT * FROM checkpoints WHERE originator_id = 'campaign:older'") == []
    before = path.read_bytes()
    assert campaign(line).status == 0
    assert path.read_bytes() == before


def test_rows_that_were_never_committed_leave_no_checkpoint(path):
    with Ledger.open(path) as ledger:
        with pytest.raises(BadInput):
            ledger.run("meter change mara coin +100\n" * 25 + "no such verb")
        ledger.run("meter change mara coin +100\n" * 25, dry_run=True)
        ledger.run("meter change mara coin +1\n" * 5)
    assert list(kept(path)) == [10, 20, 30, 40]
    assert coins(path) == 40
    assert verdict(path).checkpoints == 4


def test_two_writers_may_save_the_same_checkpoint(path):
    with Ledger.open(path) as first, Ledger.open(path) as second:
        first.run("meter change mara coin +1\n" * 5)
        second.run("meter change mara coin +1\n" * 10)
    assert list(kept(path)) == [10, 20, 30, 40, 50]
    assert coins(path) == 50


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.stem)
def test_every_games_state_comes_back_from_a_checkpoint(table, stage, monkeypatch):
    monkeypatch.setattr(history, "EVERY", 1)
    table.ledger.folder = stage.parent
    table.play(stage.read_text(encoding="utf-8"))
    found = verify(table.ledger.history.store)
    assert (found.problems, found.ignored_checkpoints) == ((), 0)
    assert found.checkpoints > 5


@pytest.mark.parametrize("seed", range(4))
def test_every_answer_is_that_of_a_plain_fold_whatever_the_history(table, seed):
    chance, store = random.Random(seed), table.ledger.history.store
    play(table.ledger, 150, seed)
    for turn in range(40):
        writer = Ledger.on(store, table.ledger.access)  # each starts from a checkpoint
        writer.roller = seeded_roller(turn)
        with suppress(Refusal, BadInput):
            writer.run(some_history(chance, writer.last_seen(), turn))
        quick, slow = (
            History(store, SHIPPED_GAMES),
            History(store, SHIPPED_GAMES, checkpoints=False),
        )
        assert quick.heads.rows > 140
        quick.catch_up()
        slow.catch_up()
        assert quick.heads == slow.heads
        for access in (Access(), ANY_PLAYER):
            reader, plain = reader_for(quick, access), reader_for(slow, access)
            earlier = [position for position, _ in plain.backwards()] or [plain.head]
            ends = [*reader.branches.values(), chance.choice(earlier)]
            for end in ends:
                events = (event for entry in plain.entries(end) for event in entry.events)
                assert reader.state(end) == evolve(SHIPPED_GAMES.empty_state(), events)
    kinds = {row.operation.kind for row in slow.journal.rows()}
    assert kinds >= {"undo", "branch"} and kinds & {"amend", "strike", "insert"}
    found = verify(store)
    assert (found.problems, found.ignored_checkpoints) == ((), 0)


def test_a_failed_script_leaves_no_state_behind_for_the_rows_that_take_its_place(path):
    with Ledger.open(path) as ledger:
        with pytest.raises(BadInput):
            ledger.run("meter change mara coin +100\n" * 15 + "typo")
        assert not [
            at for at in ledger.history.states.anchors if at.row > ledger.history.heads.rows
        ]
        ledger.run("meter change mara coin -1\n" * 15)
        assert ledger.get("mara.meter.coin", at=45) == 35 - 8
