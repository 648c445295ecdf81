"""The process: a whole line given as one argument, and missing streams."""

import sys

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
        for name in ("stdout", "stderr"):
            patched.setattr(sys, name, None)
        main()
    assert (left.value.code, evening("get mara.wounds").out) == (0, "4\n")
