"""Several processes on one campaign, and processes or servers that die while writing."""

import os
import random
import time

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.maintenance.copy import copy
from tests.ledger.conftest import STEP, count, files, sound, started, stories
from tests.ledger.storage.children import children

KILLS = int(os.environ.get("KILLS", "6"))  # `make faults` raises it
SCRIPT = 40  # lines


def together(players, requests):
    for child, request in zip(players, requests, strict=False):
        child.send(request)
    return sorted(child.answer() for child in players[: len(requests)])


def test_eight_writers_lose_and_double_nothing(location, tmp_path):
    started(location).close()
    told = [[f"{writer}.{turn}" for turn in range(70)] for writer in range(8)]
    with children(location, 8) as writers:
        for child, own in zip(writers, told, strict=True):
            child.send(*(f"{STEP} -- {story}" for story in own))
        assert [[child.answer() for _ in range(70)] for child in writers] == [["recorded"] * 70] * 8
        for child in writers:  # so that they all close at once
            child.send()
        assert [(child.finish(), child.process.exitcode) for child in writers] == [([], 0)] * 8
    assert files(tmp_path) in ([], ["game.campaign"])
    with Ledger.open(location) as ledger:
        found = stories(ledger)
        assert [[it for it in found if it[0] == str(writer)] for writer in range(8)] == told
        assert count(ledger) == 560
        assert sound(ledger).checkpoints >= 1


def test_races_at_the_table(location):
    names = ["Ana", "Bo", "Cy", "Di", "Ed"]
    with started(location) as gm, children(location, 5) as players:
        gm.run("\n".join(["rules add genesys", *(f"character add {name}" for name in names)]))
        for turn in range(5):
            gm.do("session start")
            rolls = [f"destiny roll {name} light=2" for name in names]
            assert together(players, rolls) == ["recorded"] * 5
            assert gm.get("table.destiny.light") == 10

            gm.do("destiny set light=1 dark=0")
            refusal, won = together(players, ["destiny flip light"] * 2)
            assert (refusal.partition(".")[0], won) == ("genesys", "recorded")
            assert (gm.get("table.destiny.light"), gm.get("table.destiny.dark")) == (0, 1)

            answers = together(players, [(STEP, f"request {turn}")] * 5)
            assert answers == ["recorded"] + ["repeated"] * 4
            assert count(gm) == turn + 1
        sound(gm)


def test_of_two_undos_of_one_entry_the_second_is_stale(location):
    with started(location, 3) as gm, children(location, 2) as players:
        assert together(players, ["undo"] * 2) == ["history.stale", "recorded"]
        assert count(gm) == 2


def plan(kind):
    """Requests for a writer that is to be killed, and what each adds to `count`."""
    if kind == "entry":
        lines, gain = [STEP] * 10_000, 1
    elif kind == "script":
        lines, gain = [f"{STEP}\n" * SCRIPT] * 1000, SCRIPT
    else:  # every later entry comes out differently, so the row is a long one
        lines, gain = [f"amend 2 to meter add mara Count {n}" for n in range(1, 1000)], 1
    return [(line, f"request {index}") for index, line in enumerate(lines)], gain


@pytest.mark.parametrize("turn", range(KILLS))
def test_a_killed_writer_loses_nothing_that_it_acknowledged(location, tmp_path, turn):
    kind = ("entry", "script", "correction")[turn % 3]
    requests, gain = plan(kind)
    started(location, 30).close()
    with children(location) as (writer,):
        writer.send(*requests)
        answers = [writer.answer()]
        time.sleep(random.Random(turn).uniform(0, 0.1))
        writer.process.kill()
        answers += writer.finish()
        assert writer.process.exitcode != 0
    done = len(answers)
    assert answers == ["recorded"] * done
    assert done < len(requests), "it had finished before it was killed"
    with Ledger.open(location) as ledger:
        assert count(ledger) - 30 in (done * gain, (done + 1) * gain)
        # The request that got no answer is sent again, and counts once whatever became of it.
        again = [ledger.run(text, request_id=it) for text, it in requests[done - 1 : done + 1]]
        assert again[0].repeated
        assert count(ledger) - 30 == (done + 1) * gain
        sound(ledger)
    assert files(tmp_path) in ([], ["game.campaign"])


def test_a_backup_during_play_ends_between_two_requests(location, tmp_path):
    with started(location) as ledger, children(location) as (writer,):
        writer.send(*[f"{STEP}\n" * SCRIPT] * 60)
        for turn in range(4):
            assert [writer.answer() for _ in range(10)] == ["recorded"] * 10
            made = copy(ledger.history.store, tmp_path / f"{turn}.backup", SHIPPED_GAMES)
            with Ledger.open(made.campaign) as backup:
                assert count(backup) % SCRIPT == 0
                assert count(backup) >= (turn + 1) * 10 * SCRIPT


@pytest.mark.parametrize("mode", ["immediate", "fast"])
def test_writers_outlast_a_restart_of_the_server(postgres, postgres_url, mode):
    started(postgres_url).close()
    requests = [STEP, STEP, f"{STEP}\n{STEP}"]
    with children(postgres_url, 3) as writers:
        for child, request in zip(writers, requests, strict=True):
            child.send(*[request] * 199)
        first = [child.answer() for child in writers]
        postgres.stop(mode)
        for child, request in zip(writers, requests, strict=True):  # and these find it gone
            child.send(request)
        postgres.start()
        with Ledger.open(postgres_url) as ledger:
            rest = [answer for child in writers for answer in child.finish()]
            assert first + rest == ["recorded"] * 600
            assert count(ledger) == 800
            sound(ledger)


def test_a_server_that_stays_away_is_reported_and_found_again(postgres, postgres_url, monkeypatch):
    monkeypatch.setattr("campaign_ledger.ledger.storage.postgres.RESTART_SECONDS", 0.2)
    with started(postgres_url, 1) as ledger:
        postgres.stop()
        try:
            with pytest.raises(StorageError, match="lost its server"):
                ledger.do(STEP)
        finally:
            postgres.start()
        ledger.do(STEP)
        assert count(ledger) == 2
