import pytest

from campaign_ledger.ledger import Forbidden


@pytest.fixture
def table(table):
    table.play("note -- One.\nnote secret -- Two.\nnote -- Three.")
    return table


def test_players_do_not_learn_of_a_secret_entry_by_its_pin(table):
    assert "stays out of the players' recap" in table.do("pin 2 -- Why.").warnings[0]
    assert table.do("omit 2").warnings == ()
    table.do("omit 3")
    assert table.players.log()[2:] == ["#3 is kept out of the recap."]


def test_a_pin_becomes_secret_with_its_entry(table):
    table.play("pin 3\namend 3 with secret")
    assert table.players.log() == ["A note. -- One."]


def test_a_secret_pin_stays_secret_when_its_entry_is_struck(table):
    table.play("pin 2\nstrike 2")
    assert table.players.log() == ["A note. -- One.", "A note. -- Three."]


@pytest.mark.parametrize("correction", ["strike 3", "move 3 after=last"])
def test_a_pin_is_no_conflict_when_its_entry_goes(table, correction):
    table.play(f"pin 3\nnote -- Four.\n{correction}")
    assert "#3 is pinned to the recap." in table.players.log()


def test_mistakes(table):
    table.do("pin 1")
    assert str(table.refusal("omit last")).endswith("Did you mean: omit 1")
    assert "no entry #9" in table.mistake("pin 9")
    assert isinstance(table.players.refusal("pin 1"), Forbidden)
