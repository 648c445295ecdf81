"""Capacities, wounds, favor, gear, actions, the spotlight and tokens."""

import pytest


def test_a_capacity_stops_at_both_ends(scene):
    assert "maximum, 4" in scene.do("capacity izzo vigor +1").warnings[0]
    assert "Izzo is at minimum Vigor." in str(scene.do("capacity izzo vigor -9"))
    scene.play("""
        expect izzo.vigor 0
        expect izzo.vigor.at-minimum yes
        capacity izzo vigor +2
        expect izzo.vigor 2
        expect izzo.vigor.at-minimum no
    """)


def test_a_defined_condition_is_named_at_the_minimum(scene):
    scene.do("define capacity vigor condition=Exhausted")
    assert "at minimum Vigor: Exhausted." in str(scene.do("capacity izzo vigor -4"))


def test_wounds_stop_at_a_full_track_and_at_none(scene):
    receipt = scene.do("wound mara 4")
    assert "last life line is full" in str(receipt)
    assert "3 unmarked" in receipt.warnings[0]
    scene.play("""
        expect mara.wounds 6
        heal mara 9
        expect mara.wounds 0
        refused wound mara -1
        refused heal mara -1
    """)
    assert scene.do("heal mara 1").warnings == ("Mara had no wounds to heal.",)


def test_favor_is_kept_for_each_god_and_stops_at_none(scene):
    scene.play("""
        favor izzo APOLLO +2
        favor izzo "Night Mother" +1
        expect izzo.favor.apollo 3
        favor izzo "night mother" -5
        expect izzo.favor.night-mother 0
        expect mara.favor.apollo none
    """)
    assert "apart from Apollo" in scene.do("favor izzo apo +1").warnings[0]


@pytest.mark.parametrize(
    ("outcome", "spotlight", "tokens", "reminded"),
    [
        ("crit-fail", "dm", 1, True),
        ("fail", "dm", 0, False),
        ("success", "izzo", 0, False),
        ("crit", "izzo", 0, True),
    ],
)
def test_an_action_moves_the_spotlight_by_its_outcome(scene, outcome, spotlight, tokens, reminded):
    scene.do("spotlight mara")
    assert bool(scene.do(f"act izzo clash {outcome}").warnings) == reminded
    scene.play(f"""
        expect table.spotlight {spotlight}
        expect table.tokens {tokens}
        expect izzo.vigor 4
    """)


@pytest.mark.parametrize(
    "line", ["scene end", "scene start", "intermission start 1", "character retire izzo"]
)
def test_the_spotlight_clears(scene, line):
    scene.play(f"""
        spotlight izzo
        {line}
        expect table.spotlight none
    """)


def test_the_dm_spends_only_tokens_held(scene):
    scene.play("""
        token gain
        token spend
        expect table.tokens 0
        refused token spend
        refused token spend waive="Just once"
    """)


def test_anything_carried_can_break(scene):
    scene.play("""
        item add izzo Lantern
        expect izzo.gear.lantern.broken no
        break izzo lantern
        expect izzo.gear.lantern.broken yes
        armor add izzo Mail type=heavy coverage=full soak=2
        break izzo mail
        expect izzo.gear.mail.soak 2
    """)
    assert scene.do("break izzo mail").warnings == ("Mail was already Broken.",)


def test_aetherial_armor_breaks_one_soak_at_a_time(scene):
    scene.play("""
        armor add mara Mantle type=Aetherial coverage=full soak=2
        break mara mantle
        expect mara.gear.mantle.soak 1
        expect mara.gear.mantle.broken yes
        break mara mantle
        break mara mantle
        expect mara.gear.mantle.soak 0
        expect mara.gear.mantle.soak.max 2
        refused armor add mara Rags type=light coverage=none soak=-1
    """)
