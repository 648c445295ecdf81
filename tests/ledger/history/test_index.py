"""The index answers as a replay does. Memory has no index, so a copy there is the oracle."""

import random
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, LedgerError, Refusal
from campaign_ledger.ledger.history import history, states
from campaign_ledger.ledger.history.history import History
from campaign_ledger.ledger.history.index import outline, pages, search
from campaign_ledger.ledger.permissions import ANY_PLAYER, Access
from campaign_ledger.ledger.queries import world
from campaign_ledger.ledger.storage import MemoryStore, open_store
from campaign_ledger.tools.verbs.base import tool_for
from campaign_ledger.tools.verbs.catalog import grammar_for
from tests.benchmarks.campaigns import play
from tests.conftest import seeded_roller
from tests.ledger.conftest import sql
from tests.ledger.history.histories import some_history

GM = Access()
ADA, BO = (Access(name, "player", f"player:{name.lower()}") for name in ("Ada", "Bo"))
ODDITIES = """
note mara to=Ada -- Only Ada hears the nightjar.
roll mara d20 to=Ada
note secret -- The canary waits under the quay.
note -- O'Neil's snake_case café sells 2d6+1 小笼包 at the Überharbour 🎲.
character add "Old Marlowe" npc rules=none
note -- Marlowe nods.
character rename marlowe "The Captain"
note -- The captain and Marlowe are one.
item add mara "Brass key"
give mara izzo brass
item remove izzo brass
clock add Tide 4
clock tick tide
clock remove tide
scene start Landing location=dock
"""
QUESTIONS = """
find rain quay
find the nightjar
find canary zorn1x
find o'neil 2d6+1
find 笼包
find case +
log --text arbour
log --text "he rain"
log --text 笼 --last 3
log --text ightja
log --text e --last 9
log --text . --last 40
log --kind wound --character mara
log --session 2 --scene 4-5
why mara.meter.coin
why rook.wounds
why table.scene
why table.roll.total
why table.clock.tide
why izzo.gear.brass-key.count
about mara
about captain
about docks
where key
where relic1x
where nothing
stats
stats --session 2
status --at scene:2
status --at session:1
""".strip().splitlines()


@pytest.fixture(autouse=True)
def small(monkeypatch):
    """Pages of a few entries, so that a short campaign has many."""
    for owner, name, value in (
        (search.Search, "size", 4),
        (outline.Outline, "size", 16),
        (pages, "BATCH", 64),
        (pages, "_LEAST_TO_SWITCH", 32),
        (states, "FAR", 30),
        (history, "EVERY", 25),
    ):
        monkeypatch.setattr(owner, name, value)


def answer(ledger, line):
    tool = tool_for(tokenize(line), grammar_for(SHIPPED_GAMES), SHIPPED_GAMES)
    try:
        with ledger.reading() as reader:
            return tool.read(reader)
    except BadInput as error:
        return str(error)


def replayed(ledger):
    store = MemoryStore()
    store.fill(row.data for row in ledger.history.journal.rows())
    return Ledger(History(store, SHIPPED_GAMES, checkpoints=False), Access())


def assert_as_replayed(ledger, lines=QUESTIONS, users=(GM, ADA)):
    oracle = replayed(ledger)
    for access in users:
        for line in lines:
            found, expected = (answer(it.acting(access), line) for it in (ledger, oracle))
            assert found == expected, (line, access.by)


def played(location, seed=0):
    ledger = Ledger.create(location)
    ledger.backups, ledger.roller = False, seeded_roller(seed)
    play(ledger, 130, seed)
    ledger.run(ODDITIES + "note -- Time passes.\n" * 20)
    return ledger


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "road.campaign"
    played(path).close()
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path / "road.campaign")


@pytest.fixture
def summarized(monkeypatch):
    """The places of the entries that are indexed."""
    places, summarize = [], search.summarize
    monkeypatch.setattr(search, "summarize", lambda it: places.append(it.length) or summarize(it))
    return places


def test_every_question_is_answered_as_by_a_replay(location, summarized):
    with played(location) as ledger:
        assert_as_replayed(ledger, users=(GM, ANY_PLAYER, ADA, BO))
        assert answer(ledger.acting(ADA), "find nightjar") != []
        assert answer(ledger.acting(BO), "find nightjar") == []
    assert 250 < len(summarized) < 2 * 170  # each entry once for the GM, and once for all players


@pytest.mark.parametrize("seed", range(2))
def test_that_holds_whatever_the_history(location, seed, tmp_path):
    chance = random.Random(seed)
    with played(location, seed) as ledger:
        for turn in range(14):
            if turn == 4:
                ledger.save_as(tmp_path / "laptop.campaign")
                with Ledger.open(tmp_path / "laptop.campaign") as laptop:
                    laptop.run("note -- Rain on the laptop.\n" * 9 + "amend 90 -- Quay. ")
            with suppress(Refusal, BadInput):
                if turn == 9:
                    ledger.merge(tmp_path / "laptop.campaign", conflicts="drop")
                ledger.run(some_history(chance, ledger.last_seen(), turn))
            lines, at = chance.sample(QUESTIONS[:-2], 6), chance.randint(1, 170)
            lines += [f"{lines.pop()} --at {at}", f"get --at {at}", f"status --at scene:{turn % 6}"]
            with Ledger.open(location) as fresh:
                assert_as_replayed(chance.choice([ledger, fresh]), lines)


def test_a_log_of_the_last_0_has_no_limit_with_a_filter_as_without(path):
    with Ledger.open(path) as ledger:
        found = answer(ledger, "log --text rain")
        assert found and answer(ledger, "log --text rain --last 0") == found


def test_a_question_indexes_only_what_is_new_or_was_corrected(path, summarized):
    def indexed_after(script):
        summarized.clear()
        with Ledger.open(path) as ledger:
            ledger.run(script)
            ledger.find("rain")
            return len(summarized)

    assert indexed_after("") > 150
    assert indexed_after("") == 0
    assert indexed_after("note -- More.\n" * 8) == 8
    assert 16 <= indexed_after("amend 145 -- Changed.") <= 28
    assert indexed_after("rewind 150") == 0
    # A short visit to an old branch does not cost the main line its index.
    assert indexed_after("branch old at=40\n" + "note -- What if.\n" * 9) == 0
    assert indexed_after("switch main") == 0


def test_an_indexed_question_reads_no_old_row(path, monkeypatch):
    lines = [it for it in QUESTIONS if "tide" not in it and "brass" not in it][:-2]
    with Ledger.open(path) as ledger:
        expected = [answer(ledger, line) for line in lines]
    sql(path, "DELETE FROM journal WHERE originator_version BETWEEN 2 AND 100")
    with Ledger.open(path) as ledger:
        assert [answer(ledger, line) for line in lines] == expected


def flip(table, column, where):
    def damage(path):
        for key, data in sql(path, f"SELECT rowid, {column} FROM {table} WHERE {where}"):
            middle = len(data) // 2
            changed = data[:middle] + bytes([data[middle] ^ 3]) + data[middle + 1 :]
            sql(path, f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed, key)

    return damage


DAMAGE = {
    "no pages": "DROP TABLE index_pages",
    "no tokens": "DROP TABLE index_search_gm",
    "emptied tokens": "INSERT INTO index_search_gm (index_search_gm) VALUES ('delete-all')",
    "lost pages": "DELETE FROM index_pages WHERE page % 3 = 1",
    "text for pages": "UPDATE index_pages SET data = 'x' WHERE page > 0",
    "pages out of order": "UPDATE index_pages SET data = "
    "(SELECT data FROM index_pages WHERE part = 'search_gm' AND page = 2) WHERE page > 2",
    "a bit of the head": flip("index_pages", "data", "page = 0"),
    "a bit of each page": flip("index_pages", "data", "page > 0"),
    "a bit of the tokens": flip("index_search_gm_data", "block", "id > 10"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_rebuilt(path, damage, summarized):
    lines = ["log --text e", "find rain quay", "stats", "status --at scene:2"]
    with Ledger.open(path) as ledger:
        assert_as_replayed(ledger, lines, [GM])
    damage(path) if callable(damage) else sql(path, damage)
    for rebuilt in (True, False):
        summarized.clear()
        with Ledger.open(path) as ledger:
            assert_as_replayed(ledger, lines, [GM])
        assert bool(summarized) == rebuilt


@pytest.mark.parametrize("loss", ["DELETE FROM {} WHERE entry % 2 = 0", "DROP TABLE {}"])
def test_so_is_one_on_a_server(postgres_url, loss):
    with played(postgres_url) as ledger:
        ledger.find("rain")
        with ledger.history.store.datastore.cursor() as cursor:
            cursor.execute(loss.format("campaign_index_tokens").replace("%", "%%"))
        assert_as_replayed(ledger, QUESTIONS[:3])


def test_an_index_of_other_code_or_other_rows_is_not_believed(path, tmp_path, summarized):
    with played(tmp_path / "other.campaign", seed=1) as other:
        other.find("rain")
    with Ledger.open(path) as ledger:
        ledger.find("rain")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("ATTACH ? AS other", [str(tmp_path / "other.campaign")])
        for table in ("index_pages", "index_search_gm_data", "index_search_gm_idx"):
            database.execute(f"DELETE FROM main.{table}")
            database.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table}")
    with Ledger.open(path) as ledger:
        assert_as_replayed(ledger, QUESTIONS[:3], [GM])
    summarized.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "code_version", lambda games: "upgraded")
        with Ledger.open(path) as ledger:
            ledger.find("rain")
    assert len(summarized) > 150


@pytest.mark.parametrize("indexed", [False, True])
def test_a_read_only_file_answers_and_stays_as_it_is(path, indexed):
    with Ledger.open(path) as ledger:
        if indexed:
            assert_as_replayed(ledger, ["find rain", "stats"])
        ledger.run("amend 100 -- Rain on the quay.\n" + "note -- More rain.\n" * 20)
    before = path.read_bytes()
    with Ledger.on(open_store(path, read_only=True), Access()) as ledger:
        assert_as_replayed(ledger)
    assert path.read_bytes() == before


def test_a_locked_file_answers_and_keeps_its_index(path, monkeypatch, summarized):
    monkeypatch.setattr("campaign_ledger.ledger.storage.sqlite.LOCK_SECONDS", 0.5)
    with Ledger.open(path) as ledger, closing(sqlite3.connect(path)) as other:
        ledger.find("rain")
        ledger.run("note -- More rain.\n" * 8)
        other.execute("BEGIN IMMEDIATE")
        assert_as_replayed(ledger, ["find rain"], [GM])
        other.rollback()
        summarized.clear()
        ledger.find("rain")
        assert len(summarized) == 8


def test_another_program_may_change_the_index_in_the_middle_of_a_question(path, monkeypatch):
    with Ledger.open(path) as ledger, Ledger.open(path) as other:
        expected, read = ledger.find("rain"), search.Lookup.read

        def interrupted(lookup, *arguments, **options):
            monkeypatch.setattr(search.Lookup, "read", read)
            other.run("branch dry at=30\n" + "note -- No rain at all.\n" * 140)
            other.find("rain")
            return read(lookup, *arguments, **options)

        monkeypatch.setattr(search.Lookup, "read", interrupted)
        assert ledger.find("rain") == expected


def test_what_a_script_never_recorded_is_never_indexed(path, campaign):
    script = path.with_name("it.play")
    script.write_text("note -- A unicorn.\n" * 12 + "find unicorn\nno such verb")
    assert campaign("run it.play").status == 2
    with Ledger.open(path) as ledger:
        ledger.run("note -- A horse.\n" * 12)
        assert (ledger.find("unicorn"), len(ledger.find("horse"))) == ([], 12)


def test_a_dry_run_does_not_take_anothers_new_rows_for_its_own(path):
    with Ledger.open(path) as ledger, Ledger.open(path) as other:
        found = []

        def meanwhile(sides):
            other.run("note -- A horse.\n" * 12)
            other.find("horse")
            return 1

        def look(number, phrase, reader):
            if finds := phrase.words[0].text == "find":
                found.append(len(world.find(reader, phrase.words[1].text, None)))
            return finds

        ledger.roller = meanwhile
        script = "roll d6\n" + "note -- A unicorn.\n" * 12 + "find unicorn\nfind horse"
        ledger.run(script, dry_run=True, look=look)
        assert found == [12, 0]


def test_the_players_index_holds_no_secret_and_no_whispered_word(path):
    with Ledger.open(path) as ledger:
        for access in (Access(), ADA):
            ledger.acting(access).find("rain")
        whisper = ledger.find("nightjar")[0].number
        with pytest.raises(LedgerError, match="There is no entry"):
            ledger.acting(BO).get("mara.name", at=whisper)
        assert ledger.acting(ADA).get("mara.name", at=whisper) == "Mara"

    def has(part, word):
        query = "SELECT data FROM index_pages WHERE part = ? AND page >= 0"
        stored = b"".join(zlib.decompress(data) for (data,) in sql(path, query, part))
        matches = sql(path, f"SELECT rowid FROM index_{part} WHERE index_{part} MATCH ?", word)
        return word.encode() in stored, bool(matches)

    assert has("search_gm", "canary") == (True, True)
    assert has("search_players", "canary") == (False, False)
    assert has("search_players", "nightjar") == (True, False)  # for its own seat, in a page
