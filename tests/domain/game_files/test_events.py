import pytest

from campaign_ledger.domain.game_files.events import MoveMade


@pytest.mark.parametrize("outcome", ["{", "}", "{total}"])
def test_braces_in_an_outcome_stay_text_for_players(outcome):
    event = MoveMade("{who} hides.", 1, outcome=outcome, total=7)
    assert event.deed_template().format(who="Ogre") == f"Ogre hides: {outcome}"
