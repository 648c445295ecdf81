"""A real server, whose file is copied, renamed and restored under it."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest

from campaign_ledger.ledger import Ledger
from tests.ledger.conftest import STEP, counted, files, played_on, sound, started, stories
from tests.ledger.storage.children import command
from tests.tools.web.conftest import client_of, events, process

pytestmark = pytest.mark.skipif(os.name == "nt", reason="there a process cannot be asked to stop")


class Table:
    def __init__(self, running):
        self.running = running
        first = json.loads(running.stdout.readline())
        self.client = client_of(first["url"])
        self.headers = {"Authorization": f"Bearer {first['gm_token']}"}

    def send(self, line=STEP):
        return self.client.post("/api/commands", json={"line": line}, headers=self.headers)

    def tap(self, times=1, line=STEP):
        assert [self.send(line).status_code for _ in range(times)] == [200] * times

    def refusal(self):
        """What a tap and a look are both told."""
        answers = [self.send(), self.client.get("/api/state", headers=self.headers)]
        assert [answer.status_code for answer in answers] == [503, 503]
        (message,) = {answer.json()["error"]["message"] for answer in answers}
        assert "game.campaign" not in message
        return message


@pytest.fixture
def serve(tmp_path_factory):
    @contextmanager
    def serving(path):
        home = tmp_path_factory.mktemp("home")
        with process(home, "-c", path, "--json", "serve", "--port", 0) as running:
            table = Table(running)
            with table.client:
                yield table
        assert running.returncode == 0

    return serving


def notes(path):
    with Ledger.open(path) as ledger:
        sound(ledger)
        return stories(ledger)


def test_renamed_then_played_on_and_renamed_back(serve, path):
    with serve(path) as table:
        table.tap(line="note -- 0")
        new = path.rename(path.with_name("new.campaign"))
    with Ledger.open(new) as ledger:
        for number in range(1, 6):
            ledger.do(f"note -- {number}")
    new.rename(path)
    assert (files(path.parent), notes(path)) == ([path.name], list("012345"))


def test_another_laptops_copy_is_moved_over_it(serve, path):
    other = played_on(path, path.with_name("other"), "note -- Theirs\n" * 100)
    data = other.read_bytes()
    with serve(path) as table:
        table.tap(line="note -- Ours")
        other.replace(path)
        assert "stop campaign-ledger and start it again" in table.refusal()
    assert (files(path.parent), path.read_bytes()) == ([path.name], data)
    assert notes(path) == ["Theirs"] * 100


def test_renamed_and_then_written_from_a_terminal(serve, path):
    with serve(path) as table:
        table.tap(30)
        new = path.rename(path.with_name("new.campaign"))
        assert command("-c", new, *STEP.split()).returncode == 0
        assert "Put the file back" in table.refusal()
    assert (files(path.parent), counted(new)) == ([new.name], 3 + 31)


@pytest.mark.parametrize("of", ["this campaign", "another"])
def test_a_backup_is_copied_over_it(serve, path, of):
    backup = path.with_name("kept.backup")
    with serve(path) as table:
        if of == "another":
            started(backup, 3).close()
        else:
            assert command("-c", path, "backup", backup).returncode == 0
        table.tap(5)
        shutil.copyfile(backup, path)
        assert "replaced or restored" in table.refusal()
        assert f"{path} was replaced or restored" in table.running.stderr.readline()
    assert path.read_bytes() == backup.read_bytes()
    with serve(path) as table:
        table.tap()
    assert counted(path) == 4


def test_a_plain_copy_during_play_has_every_entry(serve, path):
    with serve(path) as table, events(table.client, table.headers) as heads:
        next(heads)
        for turn in range(1, 7):
            table.tap(10)
            assert counted(shutil.copy(path, path.with_name("copy"))) == 3 + 10 * turn


def test_the_terminal_says_what_to_do_before_anyone_taps_and_play_then_goes_on(serve, path):
    with serve(path) as table:
        with events(table.client, table.headers) as heads:
            next(heads)
            moved = path.rename(path.with_name("moved"))
            assert list(heads) == []
        moved.rename(path)
        table.tap()
        table.running.terminate()
        assert "Put the file back" in table.running.stderr.read()
    assert counted(path) == 4
