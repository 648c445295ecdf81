from itertools import permutations

import pytest


@pytest.mark.parametrize(
    "order", list(permutations(["life-line", "talent Glint domain=glass", "capacity wit"]))
)
def test_a_cycle_completes_in_any_order(party, order):
    for choice in order:
        party.play("expect izzo.cycle.number 1\nscene start")
        receipt = party.do(f"breakthrough izzo {choice}")
    assert "Izzo completes cycle 1." in str(receipt)
    party.play("""
        expect izzo.cycle.number 2
        expect izzo.cycle.talents 0
        expect izzo.cycle.capacity 0
    """)


@pytest.mark.parametrize(
    ("before", "choice", "rule"),
    [
        ("scene end", "life-line", "scene-only"),
        ("intermission start 1", "life-line", "scene-only"),
        ("breakthrough izzo capacity wit", "life-line", "once-per-scene"),
        ("spotlight mara", "life-line", "spotlight"),
        ("act izzo clash fail", "life-line", "spotlight"),
        ("set izzo cycle.talents=2", "life-line", "cycle"),
        ("set izzo cycle.capacity=1", "capacity wit", "cycle"),
        ("set izzo life-lines=6", "life-line", "life-line-limit"),
        ("set izzo talents=Glint", "talent GLINT domain=glass", "talent-twice"),
        ("item remove izzo sabre", "talent Riposte handling=balanced", "needs-handling"),
        ("favor izzo apollo +2", "talent Sunfire god=apollo favor=4", "boon-favor"),
        ("set izzo vigor.min=0", "floor vigor 3", "floor-step"),
        ("set izzo zeal.min=1", "floor zeal 2", "floor-limit"),
        ("set izzo expertise=maneuver", "expertise clash capacity=vigor", "expertise-limit"),
        ("define capacity Faith", "expertise clash capacity=faith", "expertise-limit"),
        ("define capacity Faith", "capacity faith action=clash", "not-primary"),
        ("define action clash capacity=zeal", "capacity wit action=clash", "pairing"),
    ],
)
def test_each_limit_refuses_and_can_be_waived(scene, before, choice, rule):
    scene.do(before)
    assert scene.refusal(f"breakthrough izzo {choice}").rule == f"progeny.{rule}"
    assert "has a breakthrough" in str(scene.do(f'breakthrough izzo {choice} waive="A gift"'))


def test_a_refusal_says_what_the_cycle_has_left(scene):
    scene.do("set izzo cycle.capacity=1")
    assert str(scene.refusal("breakthrough izzo capacity wit")).startswith(
        "A cycle is 2 talents and 1 capacity increase. "
        "All that Izzo has left in this one is 2 talents."
    )


def test_the_fiction_is_asked_for(scene):
    assert "fiction" in scene.do("breakthrough izzo life-line").warnings[0]
    assert not scene.do("breakthrough mara life-line -- She gets up again.").warnings


def test_a_broken_weapon_still_teaches_its_handling(scene):
    scene.play("""
        break izzo sabre
        breakthrough izzo talent Riposte handling=balanced
        expect izzo.talents Riposte
    """)


def test_a_floor_holds_the_score_up(scene):
    scene.play("""
        breakthrough izzo floor vigor 2
        expect izzo.vigor 4
        capacity izzo vigor -4
        expect izzo.vigor 2
        expect izzo.vigor.at-minimum yes
        refused breakthrough mara floor wit 0
    """)


def test_a_waived_floor_passes_the_maximum_and_still_holds(scene):
    scene.play("""
        set izzo zeal.min=1
        breakthrough izzo floor zeal 2 waive="A vow"
        capacity izzo zeal -1
        intermission start 1
        expect izzo.zeal 3
        expect izzo.zeal.max 2
    """)


def test_the_first_pairing_holds_for_the_campaign(scene):
    assert scene.refusal("breakthrough izzo expertise craft").rule == "progeny.unpaired"
    receipt = scene.do("breakthrough izzo capacity wit action=craft")
    assert "Craft belongs to Wit" in str(receipt)
    scene.play("""
        refused breakthrough mara expertise craft capacity=zeal
        expect mara.craft.luck none
        breakthrough mara expertise craft
        expect mara.craft.luck 3
        set mara craft=2
        expect mara.craft.luck 5
        scene start
        refused breakthrough mara expertise craft waive="Twice over"
    """)


def test_a_waived_extra_talent_does_not_carry_into_the_next_cycle(scene):
    scene.play("""
        set izzo cycle.talents=2
        breakthrough izzo life-line waive="A gift"
        expect izzo.cycle.talents 3
        scene start
        breakthrough izzo capacity wit
        expect izzo.cycle.number 2
        expect izzo.cycle.talents 0
    """)


def test_unclaimed_breakthroughs_are_reminded_of_only_in_a_scene(scene):
    scene.play("character add Guard npc\nbreakthrough izzo life-line")
    assert scene.reminders() == ["Breakthrough unclaimed this scene: Mara."]
    scene.do("scene end")
    assert scene.reminders() == []
