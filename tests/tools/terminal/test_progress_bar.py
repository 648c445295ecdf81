import itertools
import re
import sys
import threading
from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger, progress
from campaign_ledger.ledger.progress import tracked, watched
from campaign_ledger.tools.terminal import progress_bar

SCRIPT = "meter change mara coin +1\n" * 30
ERASED = "\x1b[2K"
LONG = [
    "status",
    "run more.play",
    "verify",
    "audit",
    "why mara.meter.coin",
    "strike 3 --dry-run",
    "show 1",
    "export markdown -o road.md",
    "replay",
]


@pytest.fixture
def slow(campaign, monkeypatch):
    """The command, on a machine where each step of a loop takes a quarter of a second."""
    with Ledger.create("road.campaign") as ledger:
        ledger.run("character add Mara\nmeter add mara Coin 0\n" + SCRIPT)
    Path("more.play").write_text(SCRIPT)
    monkeypatch.setitem(progress.tracked.__kwdefaults__, "after", 5)
    monkeypatch.setattr(progress_bar, "monotonic", itertools.count(1, 0.25).__next__)
    monkeypatch.setenv("TERM", "xterm")
    return campaign


@pytest.fixture
def terminal(monkeypatch, capsys):
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda stream: stream is sys.stderr)


@pytest.mark.parametrize("line", LONG)
def test_long_work_shows_a_bar_on_a_terminal_and_erases_it(slow, terminal, line):
    answer = slow(line)
    assert answer.status == 0
    assert re.search("━.*[0-9]%", answer.err)
    assert answer.err.endswith(ERASED)
    assert "━" not in answer.out


def test_a_script_has_a_bar_of_its_own(slow, terminal):
    assert "Running" in slow("run more.play").err


@pytest.mark.parametrize("line", LONG)
def test_a_pipe_gets_no_bar(slow, line):
    assert slow(line).err == ""


def test_json_gets_no_bar(slow, terminal):
    assert slow("verify --json").err == ""


def test_a_dumb_terminal_gets_no_bar(slow, terminal, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    assert slow("verify").err == ""


def test_quick_work_gets_no_bar(slow, terminal, monkeypatch):
    monkeypatch.setattr(progress_bar, "monotonic", itertools.count(1, 0.001).__next__)
    assert slow("audit").err == ""


def test_the_bar_is_gone_before_an_error_is_told(slow, terminal):
    Path("more.play").write_text(SCRIPT + "no such verb")
    drawn, _, told = slow("run more.play").err.rpartition(ERASED)
    assert "Running" in drawn
    assert 'There is no verb "no"' in told


def test_time_spent_waiting_for_the_user_is_not_work(capsys, terminal, monkeypatch):
    monkeypatch.setattr(progress_bar, "monotonic", iter([1, 1.1, 60, 60.1]).__next__)
    watcher = progress_bar.Bar()
    for _ in range(2):
        watcher.advance("Replaying", 1, 2)
        watcher.finish()
    assert capsys.readouterr().err == ""


def test_a_watcher_hears_only_its_own_thread():
    heard = []

    class Watcher:
        def advance(self, doing, done, total):
            heard.append((doing, done, total))

        def finish(self):
            heard.append("finished")

    def work(doing):
        assert list(tracked("abc", doing, lambda: 3, after=1)) == ["a", "b", "c"]

    with watched(Watcher()):
        work("Ours")
        request = threading.Thread(target=work, args=["Theirs"])
        request.start()
        request.join()
    work("Later")
    assert heard == [("Ours", 1, 3), ("Ours", 2, 3), "finished"]
