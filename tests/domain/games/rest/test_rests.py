import pytest

from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.domain.games.rest import RULESET


@pytest.fixture(autouse=True)
def party(table):
    table.play("""
        rules add rest
        character add Juno brawn=6 health=12 health.max=16
        character add Pike brawn=5 health=10 injury.burn=3 injury.sprain=4
        scene start
    """)


def test_brawn_is_spent_on_health_and_then_on_severity(table):
    table.do("injury add juno Concussion 30")
    echo = str(table.do("rest juno"))
    assert "Juno rests. Juno recovers 4 Health. Juno's Concussion eases by 2, to 28." in echo
    assert (table.get("juno.health"), table.get("juno.injury.concussion")) == (16, 28)


def test_the_worst_injury_is_treated_first_and_the_rest_flows_on(table):
    table.play("""
        rest pike
        expect pike.injury.sprain none
        expect pike.injury.burn 2
    """)


def test_a_named_injury_is_treated_first_for_whoever_has_it(table):
    table.play("""
        injury add juno Cut 9
        rest juno,pike injury=bu
        expect pike.injury.burn none
        expect pike.injury.sprain 2
        expect juno.injury.cut 7
    """)


def test_only_the_injuries_of_those_resting_can_be_named(table):
    with pytest.raises(BadInput, match='no injury "burn"'):
        table.do("rest juno injury=burn")


def test_a_table_may_treat_the_mildest_first(table):
    table.play("""
        rules set rest.injury-order mildest
        rest pike
        expect pike.injury.burn none
        expect pike.injury.sprain 2
    """)


@pytest.mark.parametrize(("severity", "health", "left"), [(4, 14, "none"), (9, 12, 3)])
def test_a_table_may_spend_on_injuries_first(table, severity, health, left):
    table.play(f"""
        rules set rest.spend-first injuries
        injury add juno Cut {severity}
        rest juno
        expect juno.health {health}
        expect juno.injury.cut {left}
    """)


def test_one_rest_lasts_until_the_next_scene_starts(table):
    table.play("""
        rest juno
        refused rest juno
        scene end
        refused rest juno
        rest pike
        scene start
        rest juno,pike
    """)
    refusal = table.refusal("rest pike")
    assert refusal.rule == "rest.once-per-scene"
    assert "our reading" in str(refusal)
    assert "rest.limit" in str(refusal)


def test_a_group_rest_is_all_or_nothing(table):
    table.play("""
        rest pike
        refused rest juno,pike
        expect juno.health 12
    """)


def test_naming_someone_twice_rests_them_once(table):
    table.play("""
        wound juno 10
        rest juno,juno
        expect juno.health 8
    """)


def test_a_second_rest_can_be_waived(table):
    table.play("""
        rest pike
        rest pike waive="A week at the inn"
        expect pike.injury.burn none
    """)


def test_the_party_may_share_one_rest_that_npcs_and_secrets_stay_out_of(table):
    table.play("""
        rules set rest.limit party
        character add Guard npc brawn=1 health=5
        character add Mole secret brawn=1 health=5
        character add Clerk npc brawn=1 health=5
        rest guard,mole
        rest juno
        rest clerk
        refused rest clerk
    """)
    assert "The party may Rest once a scene, and Juno already" in str(table.refusal("rest pike"))


def test_the_party_button_rests_those_who_still_may(table):
    table.play("""
        character add "Dr. Vex, Jr" brawn=1 health=1 health.max=5
        character add Guard npc brawn=1 health=1 health.max=5
        rest pike
    """)
    (button,) = RULESET.shortcuts(table.state, None)
    assert table.do(button.line).entry.characters == ("Juno", "Dr. Vex, Jr")
    assert [it.ready for it in RULESET.shortcuts(table.state, None)] == [False]


def test_odd_rests_are_allowed_with_a_warning(table):
    table.play("""
        character add Hale brawn=2 health=5
        character add Frail health=1 health.max=5
    """)
    assert "nothing to recover" in table.do("rest hale").warnings[0]
    assert "no Brawn" in table.do("rest frail").warnings[0]
    table.do("encounter start")
    assert "encounter is still open" in table.do("rest juno").warnings[0]


def test_there_is_one_rest_before_the_first_scene(table):
    table.do("strike scene:1")
    assert "No scene has begun" in table.do("rest juno").warnings[0]
    assert table.refusal("rest juno").rule == "rest.once-per-scene"


def test_amending_a_wound_changes_what_a_later_rest_treats(table):
    table.play("""
        wound pike 1
        mark blow
        rest pike
        expect pike.injury.sprain none
        amend blow to wound pike 4
        expect pike.health 10
        expect pike.injury.sprain 3
    """)


def test_striking_an_injury_conflicts_with_the_rest_that_named_it(table):
    table.play("""
        injury add pike Cut 9
        mark cut
        rest pike injury=cut
        refused strike cut
        strike cut conflicts=waive
        expect pike.injury.burn 2
    """)


def test_striking_a_scene_conflicts_with_the_rest_that_it_allowed(table):
    table.play("""
        rest pike
        scene start
        rest pike
        refused strike scene:2
        strike scene:2 conflicts=drop
        expect pike.injury.burn 2
    """)
