"""A whole line given as one argument, with flags on either side."""

import pytest


@pytest.fixture(autouse=True)
def _started(campaign):
    campaign("init game")
    campaign("note -- First.")


@pytest.mark.parametrize("line", ["--json 'roll d6 -- It`s on.'", "'roll d6 -- It`s on.' --json"])
def test_json_goes_on_either_side(campaign, line):
    assert campaign(line).json["recorded"]
    assert "It`s on." in campaign("log").out
    assert "--json" not in campaign("log").out


def test_dry_run_before_a_quoted_line_records_nothing(campaign):
    answer = campaign("--dry-run 'note -- Second.'")
    assert answer.status == 0
    assert "Second." in answer.out
    assert "Second." not in campaign("log").out


@pytest.mark.parametrize("flag", ["--yes", "-y"])
def test_yes_before_a_quoted_line_applies_a_correction(campaign, flag):
    assert campaign(f"{flag} 'amend 1 to note -- Second.'").status == 0
    assert "Second." in campaign("log").out


def test_a_flag_in_a_story_stays_in_the_story(campaign):
    campaign("note -- Use --json here.")
    assert "Use --json here." in campaign("log").out
