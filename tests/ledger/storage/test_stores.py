"""What every store promises. Each test runs on memory, SQLite and PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from eventsourcing.persistence import StoredEvent

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, Refusal, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from campaign_ledger.ledger.maintenance.copy import copy
from campaign_ledger.ledger.storage import open_store
from campaign_ledger.ledger.storage.row_format import TOPIC
from tests.ledger.conftest import STEP, count, interrupt, sound, stories


def add_row(ledger, topic, data, gap=0):
    store, number = ledger.history.store, sound(ledger).rows + 1 + gap
    store.journal.insert_events([StoredEvent(store.stream, number, topic, data)])


def test_what_one_writes_another_reads(join):
    one, other = join(), join()
    story = "Ærø \0 '; DROP TABLE journal; -- \\x00 %s 🎲"
    one.do(f"note -- {story}")
    assert stories(other) == [story]
    assert other.seal() == one.seal() == join().seal()


def test_the_loser_of_a_race_decides_again(join):
    one, other = join(), join()
    interrupt(one, other, "meter change mara count 10")
    receipt = one.do(STEP)
    assert (receipt.entry.number, receipt.repeated) == (4, False)
    assert count(one) == count(join()) == 11


def test_a_script_that_loses_a_race_leaves_nothing_of_its_first_try(join):
    one, other = join(), join()
    interrupt(one, other, "meter change mara count 10000")
    assert one.run(f"{STEP}\n" * (EVERY + 20)).operations == EVERY + 20
    assert count(one) == count(other) == count(join()) == 10000 + EVERY + 20
    assert sound(one).checkpoints >= 1


def test_a_script_that_fails_leaves_nothing(join):
    ledger = join()
    seal = ledger.seal()
    with pytest.raises(BadInput):
        ledger.run(f"{STEP}\n" * (EVERY + 20) + "nonsense")
    assert (ledger.seal(), count(ledger)) == (seal, 0)
    ledger.do(STEP)
    assert count(join()) == 1
    assert sound(ledger).ignored_checkpoints == 0


@pytest.mark.parametrize("committed", [False, True])
def test_ctrl_c_on_either_side_of_a_commit(join, committed):
    ledger = join()
    store = ledger.history.store

    def append(*given):
        del store.append
        if committed:
            store.append(*given)
        raise KeyboardInterrupt

    store.append = append
    with pytest.raises(KeyboardInterrupt):
        ledger.do(STEP)
    ledger.do(STEP)
    assert count(ledger) == count(join()) == 1 + committed


def test_a_repeated_request_counts_once(join):
    one, other = join(), join()
    first = one.do("roll 10d100", request_id="r1")
    one.do(STEP)
    for ledger in (one, other, join()):
        again = ledger.do("roll 10d100", request_id="r1")
        assert (again.repeated, again.entry) == (True, first.entry)
    assert [ledger.run(STEP, request_id="r2").repeated for ledger in (one, other)] == [False, True]
    assert [one.do("undo", request_id="r3").repeated for _ in range(2)] == [False, True]
    assert count(other) == 1


def test_a_request_that_recorded_nothing_may_come_again(join):
    ledger = join()
    ledger.do(STEP, request_id="r", dry_run=True)
    with pytest.raises(BadInput):
        ledger.run(f"{STEP}\nnonsense", request_id="r")
    assert not ledger.do(STEP, request_id="r").repeated
    assert count(ledger) == 1


@pytest.mark.parametrize("line", ["undo", "rewind 2", "strike 3"])
@pytest.mark.parametrize("racing", [False, True])
def test_a_stale_undo_or_correction_is_refused(join, line, racing):
    one, other = join(), join()
    one.do(STEP)
    if racing:
        interrupt(one, other, "note -- Theirs")
    else:
        other.do("note -- Theirs")
    with pytest.raises(Refusal) as caught:
        one.do(line)
    assert caught.value.rule == "history.stale"
    assert (count(one), stories(one)) == (1, ["Theirs"])
    assert one.do(line).recorded  # now that it has looked


def test_threads_share_a_ledger_while_others_write(join):
    ledgers = [join(), join()] * 4
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda ledger: [ledger.do(STEP) for _ in range(10)], ledgers))
    assert count(join()) == 80
    assert sound(ledgers[0]).rows == 83


@pytest.mark.parametrize(
    "use",
    [
        lambda ledger: ledger.do(STEP),
        lambda ledger: ledger.run(STEP),
        lambda ledger: ledger.acting(ledger.access),
        Ledger.values,
        Ledger.seal,
    ],
)
def test_a_closed_ledger_says_so(join, use):
    ledger = join()
    ledger.close()
    ledger.close()
    with pytest.raises(StorageError, match="has been closed"):
        use(ledger)


def test_a_newer_format_is_refused(join):
    ledger = join()
    add_row(ledger, "campaign-ledger/2", b"\xff")
    for use in (ledger.values, lambda: ledger.do(STEP), join):
        with pytest.raises(StorageError, match="upgrade campaign-ledger"):
            use()


@pytest.mark.parametrize(("gap", "problem"), [(0, "was edited"), (1, "is missing")])
def test_damage_is_named_and_never_copied(join, tmp_path, gap, problem):
    ledger = join()
    first = next(ledger.history.journal.stored()).state
    add_row(ledger, TOPIC, first if gap else first.replace(b"GM", b"Me"), gap)
    target = tmp_path / "copy.campaign"
    for use in (
        lambda: ledger.do(STEP),
        lambda: copy(ledger.history.store, target, SHIPPED_GAMES),
        join,
    ):
        with pytest.raises(StorageError, match=f"row 4 {problem}.*salvage"):
            use()
    assert not target.exists()


def test_a_copy_has_the_same_seal_and_its_own_checkpoints(join, tmp_path):
    ledger = join()
    ledger.run(f"{STEP}\n" * (EVERY + 20) + "undo\nstrike 5\nbranch other")
    there = tmp_path / "there.campaign"
    assert copy(ledger.history.store, there, SHIPPED_GAMES).seal == ledger.seal()
    with Ledger.open(there) as copied:
        assert copied.values() == ledger.values()
        assert sound(copied).checkpoints >= 1
    with closing(open_store(there)) as store, pytest.raises(BadInput, match="already exists"):
        copy(store, there, SHIPPED_GAMES)
