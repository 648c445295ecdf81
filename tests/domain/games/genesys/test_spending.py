import pytest

from campaign_ledger.ledger import Forbidden


@pytest.fixture
def table(table):
    table.do('weapon add rook Pick skill=melee damage=+2 crit=2 qualities="Vicious 1"')
    return table


def test_a_critical_costs_the_rating_each_time(table):
    table.play("""
        attack rook pick guard result=1s+5a
        refused spend rook crit times=3
        spend rook crit times=2 roll=30
        expect guard.crits 50
        expect rook.unspent.advantage 1
    """)
    assert table.refusal("spend rook crit").rule == "genesys.no-wounding-hit"


def test_a_triumph_pays_before_advantages(table):
    table.play("""
        attack rook pick guard result=1tr+3a
        spend rook crit triumph times=2 roll=1
        expect guard.crits 21
        expect rook.unspent.triumph 0
        expect rook.unspent.advantage 1
    """)


@pytest.mark.parametrize(
    "lines",
    [
        "attack rook pick guard result=1f+4a",
        "set guard soak=9\nattack rook pick guard result=1s+4a",
        "attack rook pick guard stun result=1s+4a",
        "attack rook pick guard result=1s+4a\ncheck rook cool difficulty=1 result=4a",
    ],
    ids=["a miss", "all soaked", "only strain", "a later check"],
)
def test_a_critical_needs_a_hit_that_wounded(table, lines):
    table.play(lines)
    assert table.refusal("spend rook crit").rule == "genesys.no-wounding-hit"


def test_each_character_spends_from_their_own_latest_check(table):
    table.play("""
        strain rook +2
        check rook cool difficulty=1 result=3a
        check wren cool difficulty=3 upgrade-difficulty=1 result=2th+1d
        spend rook strain 1
        expect rook.strain 1
        spend rook 2a -- The lamp goes over.
        refused spend rook 1a
        spend wren 1th+1d
        expect wren.unspent.threat 1
        expect wren.unspent.despair 0
    """)


def test_threat_and_despair_are_the_gms_to_spend(table):
    table.play("set rook player=Sam\ncheck rook cool difficulty=2 upgrade=1 result=1tr+1th")
    assert isinstance(table.player("Sam").refusal("spend rook 1th"), Forbidden)
    table.player("Sam").do("spend rook 1tr")
    assert table.get("rook.unspent.triumph") == 0


@pytest.mark.parametrize("strain", [0, 1, 4, 9])
@pytest.mark.parametrize("result", ["1s+5a", "1f+4a"])
def test_healing_afterwards_leaves_the_patient_as_spending_at_the_time(table, strain, result):
    def patient(lines):
        table.play(f"mark before\n{lines}")
        found = [table.get(it) for it in ("rook.wounds", "rook.strain", "wren.unspent.advantage")]
        table.do("rewind before")
        return found

    table.do(f"set rook wounds=6 strain={strain}")
    line = f"medicine wren rook result={result}"
    assert patient(f"{line}\nspend wren heal 4") == patient(f"{line} spend=4")


def test_a_second_maneuver_uses_up_advantages(table):
    table.play("""
        initiative rook,guard
        attack rook pick guard result=1s+3a
        maneuver rook
        maneuver rook pay=advantage
        refused spend rook crit
    """)


def test_a_correction_that_takes_the_advantages_away_is_a_conflict(table):
    table.play("""
        attack rook pick guard result=1s+2a
        mark blow
        spend rook crit roll=5
        refused amend blow to attack rook pick guard result=1s+1a
    """)
