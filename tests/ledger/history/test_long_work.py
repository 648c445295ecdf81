"""Long work holds up nobody, finishes while others play, and leaves no lasting cost."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from eventsourcing.persistence import StoredEvent

from campaign_ledger.domain.common.meters import MeterChanged
from campaign_ledger.ledger import Ledger, Refusal
from campaign_ledger.ledger.history import history, states, write_turn
from campaign_ledger.ledger.history.write_turn import WriteTurn
from campaign_ledger.ledger.maintenance.copy import copy
from campaign_ledger.ledger.writes import rebuild
from tests.ledger.conftest import STEP, count, interrupt, sound, sql, started, stories
from tests.ledger.history.test_checkpoints import edited, kept, put

STEPS = history.LONG + 20


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.fixture
def pair(join):
    one = join()
    one.run(f"{STEP}\n" * STEPS)
    return one, join()


@pytest.mark.parametrize(
    ("line", "more", "times"),
    [
        ("amend 3 to meter change mara count 5", 4, 1),
        ("strike 3", -1, 1),
        ("move 3 after=9", 0, 1),
        ("insert 3 then meter change mara count 7", 7, 1),
        ("insert 3 then item add mara Key", 0, 2),  # the key's id is the entry's number
    ],
)
def test_a_long_correction_takes_in_what_was_played_meanwhile(pair, monkeypatch, line, more, times):
    one, other = pair
    interrupt(one, other, "meter change mara count 1000 -- Theirs\nitem add mara Rope")
    decided = counting(monkeypatch, rebuild, "decide")
    assert one.do(line).recorded
    assert count(one) == count(other) == STEPS + 1000 + more
    assert (stories(one), one.get("mara.gear.rope.count")) == (["Theirs"], 1)
    assert sum(number == 100 for _, _, _, number, *_ in decided) <= 2 * times
    assert sum(number == 2 + STEPS + 2 for _, _, _, number, *_ in decided) <= 1
    with one.reading() as reader:
        numbers = [entry.number for entry in reader.entries()]
        assert len(set(numbers)) == len(numbers)
        assert one.audit(reader).ok
    assert sound(one).ignored_checkpoints == 0
    one.undo()
    assert count(other) == STEPS + 1000


@pytest.mark.parametrize("theirs", ["pay mara count 220", "undo", "branch other"])
def test_it_is_refused_before_it_drops_an_entry_that_the_gm_has_not_seen(pair, theirs):
    one, other = pair
    interrupt(one, other, theirs)
    with pytest.raises(Refusal) as caught:
        one.do("strike 3 conflicts=drop")
    assert caught.value.rule == "history.stale"
    assert count(one) == {"undo": STEPS - 1, "branch other": STEPS}.get(theirs, 0)
    assert not WriteTurn(one.history.store).is_taken()


def test_it_is_refused_before_it_gives_away_a_secret_that_the_gm_has_not_seen(join):
    one, other = join(), join()
    one.run("character add Shade npc secret\n" + f"{STEP}\n" * STEPS)
    interrupt(one, other, "note shade -- The killer.")
    with pytest.raises(Refusal) as caught:
        one.do("amend 3 to character add Shade npc")
    assert caught.value.rule == "history.stale" and one.get("shade.secret")


def test_a_script_finishes_at_a_busy_table_and_so_does_every_tap(pair):
    (one, other), taps, done, attempts = pair, [], threading.Event(), []

    def tap():
        while not done.is_set():
            taps.append(other.do(STEP))

    def roll(sides):
        """In the middle of each attempt, wait for a tap. None can come once the turn is ours."""
        attempts.append(seen := len(taps))
        while len(taps) < seen + 2 and not WriteTurn(one.history.store).is_taken():
            done.wait(0.001)
        return 1

    one.roller = roll
    with ThreadPoolExecutor() as pool:
        tapping = pool.submit(tap)
        try:
            one.run("meter change mara count 1000\nroll 1d6")
        finally:
            done.set()
        tapping.result()
    assert len(attempts) >= 2
    assert count(one) == STEPS + 1000 + len(taps)


def test_the_turn_of_a_writer_who_was_killed_lapses(join, monkeypatch):
    monkeypatch.setattr(write_turn, "SILENCE", 0.05)
    ledger = join()
    store = ledger.history.store
    store.checkpoints.insert_events([StoredEvent(store.turn_stream, 1, "turn", b"killed")])
    assert WriteTurn(store).is_taken()
    ledger.do(STEP)
    assert (count(ledger), WriteTurn(store).is_taken()) == (1, False)


def test_a_writer_who_shows_signs_of_life_keeps_the_turn(join, monkeypatch):
    store, now = join().history.store, 0

    def note():
        store.checkpoints.insert_events([StoredEvent(store.turn_stream, now + 1, "turn", b"busy")])

    def a_second_passes(_):
        nonlocal now
        now += 1
        if now == 10:
            store.drop_notes(store.turn_stream)
        elif now % 3 == 0:
            note()

    note()
    clock = SimpleNamespace(monotonic=lambda: now, sleep=a_second_passes)
    monkeypatch.setattr(write_turn, "time", clock)
    assert WriteTurn(store).wait() == 10


def test_other_threads_read_while_an_entry_waits_for_its_turn(join, monkeypatch):
    ledger, waiting, wait = join(), threading.Event(), WriteTurn.wait
    monkeypatch.setattr(WriteTurn, "wait", lambda self: waiting.set() or wait(self))
    holder = WriteTurn(ledger.history.store)
    assert holder.take()
    with ThreadPoolExecutor() as pool:
        entry = pool.submit(ledger.do, STEP)
        assert waiting.wait(30)
        assert count(ledger) == 0
        holder.give_up()
        assert entry.result().recorded


def test_others_record_while_a_session_is_backed_up(path, monkeypatch):
    def copy_rows(store, target):
        with ThreadPoolExecutor() as pool:
            pool.submit(ledger.do, STEP).result(30)

    monkeypatch.setattr("campaign_ledger.ledger.maintenance.backup.copy_rows", copy_rows)
    with Ledger.open(path) as ledger, ledger.reading():  # as the web table holds it
        ledger.run("session start\nsession end")
        assert count(ledger) == 4


@pytest.mark.parametrize("meanwhile", [False, True])
def test_an_open_table_does_not_replay_anothers_long_correction(pair, monkeypatch, meanwhile):
    monkeypatch.setattr(history, "EVERY", 100)
    (one, other), folded = pair, []
    one.do("note -- This one leaves a checkpoint.")
    if meanwhile:
        interrupt(one, other, "note -- Play goes on.")
    commit = one.history.journal.commit

    def and_look():
        commit()
        folded.extend([counting(monkeypatch, MeterChanged, "evolve"), count(other)])
        folded[0] = len(folded[0])

    one.history.journal.commit = and_look
    one.do("strike 3")
    assert folded == [0, STEPS - 1]


def test_a_correction_that_was_killed_does_not_cost_its_repeat_a_checkpoint(pair, monkeypatch):
    monkeypatch.setattr(history, "EVERY", 100)
    one, _ = pair
    checkpoints, row = one.history.checkpoints, one.history.heads.rows + 1
    left = StoredEvent(checkpoints.stream, row, "checkpoint", b"saved ahead of a commit")
    one.history.store.checkpoints.insert_events([left])
    one.do("strike 3")
    assert checkpoints.latest().heads.rows == row


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    """Each of twelve corrections of early entries left a checkpoint."""
    monkeypatch.setattr(history, "EVERY", 50)
    monkeypatch.setattr(states, "FAR", 60)
    with started(tmp_path / "road.campaign", 150) as ledger:
        for number in range(14, 2, -1):
            ledger.do(f"amend {number} -- Corrected.")
            ledger.do("note -- Play goes on.")
    return tmp_path / "road.campaign"


def test_verify_and_backup_replay_a_line_once_however_often_it_was_corrected(
    corrected, monkeypatch
):
    folds = counting(monkeypatch, MeterChanged, "evolve")
    with Ledger.open(corrected) as ledger:
        found = sound(ledger)
        assert (found.checkpoints, found.ignored_checkpoints) == (len(kept(corrected)), 0)
        copy(ledger.history.store, corrected.with_name("copy.campaign"), ledger.games)
    assert len(folds) < 10 * 150  # the GM's and the players', as played and as corrected, twice


def test_verify_still_checks_the_checkpoint_of_the_line_that_stands(corrected):
    row, data = max(kept(corrected).items())
    put(corrected, row, edited(data, b'"value":150', b'"value":151'))
    with Ledger.open(corrected) as ledger:
        assert f"at row {row} disagrees" in ledger.verify().problems[0]


def test_opening_folds_many_amendments_of_one_entry_once(path, monkeypatch):
    with Ledger.open(path) as ledger:
        ledger.run(f"{STEP}\n" * 30 + "amend 3 -- Again.\n" * 40)
    assert sql(path, "SELECT * FROM checkpoints") == []
    folds = counting(monkeypatch, MeterChanged, "evolve")
    with Ledger.open(path) as ledger:
        assert count(ledger) == 33
    assert len(folds) <= 2 * 33
