import pytest

from campaign_ledger.domain.core.errors import BadInput


@pytest.fixture(autouse=True)
def cast(table):
    table.play("""
        rules add director
        character add Bruk size=6 morale=80
        scene start level=5
    """)


@pytest.mark.parametrize(
    ("blow", "loss"),
    [
        ("minor failed", 4),
        ("moderate failed", 8),
        ("major failed", 16),
        ("extreme failed", 32),
        ("horror failed", 64),
        ("5 failed", 10),
        ("horror succeeded", 0),
        ("major succeeded share=1/3", 5),
        ("major succeeded share=0.25", 4),
        ("major succeeded share=1", 16),
    ],
)
def test_the_loss_follows_the_scene_and_ignores_size(table, blow, loss):
    table.do(f"morale bruk {blow} risk=11 dc=10")
    assert table.get("bruk.morale") == 80 - loss


@pytest.mark.parametrize("risk", [9, 10])
def test_risk_must_be_above_the_dc_unless_waived(table, risk):
    line = f"morale bruk minor risk={risk} dc=10 failed"
    assert table.refusal(line).rule == "director.risk-not-above-dc"
    table.do(f'{line} waive="It is his own brother"')
    assert table.get("bruk.morale") == 76


def test_a_table_may_set_the_share_of_a_success(table):
    table.play("""
        rules set director.morale.success-share 1/2
        morale bruk major risk=11 dc=10 succeeded
        expect bruk.morale 72
        morale bruk major risk=11 dc=10 succeeded share=0
        expect bruk.morale 72
    """)


@pytest.mark.parametrize("words", ["", "failed succeeded", "failed share=1/2"])
def test_the_outcome_must_be_clear(table, words):
    with pytest.raises(BadInput, match="failed"):
        table.do(f"morale bruk minor risk=11 dc=10 {words}")


@pytest.mark.parametrize("words", ["2 succeeded share=3/2", "2 succeeded share=-1", "-2 failed"])
def test_numbers_out_of_range_are_refused(table, words):
    assert table.refusal(f"morale bruk {words} risk=11 dc=10").rule == "core.out-of-range"


def test_panic_starts_once_at_nothing_and_ends_above_it(table):
    assert "panics" in str(table.do("morale bruk 40 risk=11 dc=10 failed"))
    assert table.reminders() == ["Bruk is panicking, and must flee or surrender."]
    again = str(table.do("morale bruk 1 risk=11 dc=10 failed"))
    assert "2 short" in again
    assert "panics" not in again
    assert "panic ends" in str(table.do("restore bruk morale 1"))
    assert (table.get("bruk.panicked"), table.reminders()) == (False, [])


def test_panic_follows_morale_that_is_set_by_hand(table):
    table.play("""
        set bruk morale=0
        expect bruk.panicked yes
        set bruk morale=3
        expect bruk.panicked no
        character add Cart
        expect cart.panicked no
    """)


def test_striking_a_blow_takes_back_the_panic_after_it(table):
    table.play("""
        morale bruk horror risk=11 dc=10 failed
        mark blow
        morale bruk major risk=11 dc=10 failed
        expect bruk.panicked yes
        strike blow
        expect bruk.morale 64
        expect bruk.panicked no
    """)


def test_a_table_may_have_a_success_take_the_whole_loss(table):
    table.do("rules set director.morale.success-share 1")
    told = str(table.do("morale bruk 40 risk=9 dc=8 succeeded"))
    assert "loses 80 Morale" in told
    assert "panics" in told
    assert "short" not in told
