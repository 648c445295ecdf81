"""The process: a whole line given as one argument, missing streams, and being ended."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from campaign_ledger.tools.cli import main


@pytest.fixture
def started(campaign):
    campaign("init game")
    campaign("note -- First.")
    return campaign


@pytest.mark.parametrize("line", ["--json 'roll d6 -- It`s on.'", "'roll d6 -- It`s on.' --json"])
def test_json_goes_on_either_side(started, line):
    assert started(line).json["recorded"]
    assert "It`s on." in started("log").out
    assert "--json" not in started("log").out


def test_dry_run_before_a_quoted_line_records_nothing(started):
    answer = started("--dry-run 'note -- Second.'")
    assert answer.status == 0
    assert "Second." in answer.out
    assert "Second." not in started("log").out


@pytest.mark.parametrize("flag", ["--yes", "-y"])
def test_yes_before_a_quoted_line_applies_a_correction(started, flag):
    assert started(f"{flag} 'amend 1 to note -- Second.'").status == 0
    assert "Second." in started("log").out


def test_a_flag_in_a_story_stays_in_the_story(started):
    started("note -- Use --json here.")
    assert "Use --json here." in started("log").out


def test_the_command_works_without_streams(evening, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(SystemExit) as left:
        patched.setattr(sys, "argv", ["campaign", "wound", "mara", "1"])
        patched.setattr(signal, "signal", lambda *_: None)
        for name in ("stdout", "stderr"):
            patched.setattr(sys, name, None)
        main()
    assert (left.value.code, evening("get mara.wounds").out) == (0, "4\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(("name", "format"), [("SIGTERM", "markdown"), ("SIGHUP", "obsidian")])
def test_an_export_that_is_ended_leaves_no_draft(started, name, format):
    ended = f"""
import os, pathlib, signal
from campaign_ledger.tools.cli import main
signal.signal(signal.{name}, signal.SIG_DFL)
pathlib.Path.replace = pathlib.Path.rename = lambda *_: signal.raise_signal(signal.{name})
main()"""
    before = sorted(Path().iterdir())
    done = subprocess.run([sys.executable, "-c", ended, "export", format, "-o", "out"], check=False)
    assert sorted(Path().iterdir()) == before
    assert done.returncode == 128 + getattr(signal, name)
