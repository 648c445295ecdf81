"""Each limit at its very edge, where one more or one less is another rule."""

import pytest

from campaign_ledger.domain.games.progeny.cutscenes import DeepenBond, HealWounds


def test_a_cutscene_outside_an_intermission_is_refused_for_that_reason(scene):
    assert scene.refusal("cutscene mara heal success").rule == "progeny.intermission-only"


def test_a_floor_may_reach_the_maximum(scene):
    scene.play("breakthrough izzo floor zeal 2\nexpect izzo.zeal.min 2\nscene start")
    assert "Choose another capacity" in str(scene.refusal("breakthrough izzo floor zeal 1"))


@pytest.mark.parametrize(("score", "told"), [(0, False), (1, True), (2, True), (3, False)])
def test_a_floor_tells_of_the_minimum_only_when_it_is_newly_reached(scene, score, told):
    scene.do(f"set izzo vigor={score}")
    assert ("at minimum Vigor" in str(scene.do("breakthrough izzo floor vigor 2"))) == told


def test_the_minimum_is_reached_once(scene):
    assert "at minimum Zeal" in str(scene.do("capacity izzo zeal -2"))
    again = str(scene.do("capacity izzo zeal -1"))
    assert "stays at 0" in again
    assert "at minimum Zeal" not in again


def test_the_last_wound_fills_the_track_once(scene):
    last = scene.do("wound mara 1")
    assert "last life line is full" in str(last)
    assert not last.warnings
    assert "last life line" not in str(scene.do("wound mara 1"))


def test_favor_may_fall_to_nothing_without_a_warning(scene):
    assert not scene.do("favor izzo apollo -1").warnings


def test_a_sheet_may_be_set_to_its_limits(intermission):
    intermission.play("""
        set mara wounds=6 segments=2
        set mara segments=12
        expect mara.wounds 6
        expect mara.segments 12
        intermission end
    """)
    assert intermission.refusal("set mara segments=2").rule == "progeny.no-allotment"


def test_the_longest_intermission_has_its_length(party):
    assert "two months or more" in str(party.do("intermission start 6"))


def test_a_custom_cutscene_may_cost_the_most(intermission):
    intermission.play("""
        define cutscene Vigil cost=4 fail=Little success=Some crit=Much
        cutscene izzo vigil fail
        expect izzo.segments 8
    """)


def test_settings_may_meet_their_own_limits(party):
    party.play("""
        rules set progeny.life-lines.default 6
        rules set progeny.custom-cost.min 4
        character add Oke
        expect oke.wounds.max 12
    """)


def test_repairs_that_just_suffice_need_no_list(intermission):
    intermission.play("""
        item add izzo Lantern
        break izzo lantern
        break izzo sabre
        cutscene izzo repair success
        expect izzo.gear.lantern.broken no
        expect izzo.gear.sabre.broken no
    """)


def test_aetherial_armor_without_soak_breaks_like_any_other(intermission):
    intermission.play("""
        cutscene izzo armor fail name=Veil type=aetherial coverage=full
        expect izzo.gear.veil.broken yes
    """)


def test_armor_may_bring_the_sixth_life_line_and_never_takes_a_seventh_away(intermission):
    intermission.play('set izzo life-lines=5\nset mara life-lines=7 waive="A giant"')
    armor = "armor crit name=Plate type=heavy coverage=full"
    assert not intermission.do(f"cutscene izzo {armor}").warnings
    intermission.play(f"cutscene mara {armor}\nexpect izzo.life-lines 6\nexpect mara.life-lines 7")


def test_a_cutscene_talent_never_overfills_a_cycle(intermission):
    intermission.play("""
        rules set progeny.cycle.counts-cutscene-talents yes
        set izzo cycle.talents=2
        cutscene izzo bond crit god=apollo
        expect izzo.cycle.talents 2
    """)
    assert not intermission.do("claim izzo Sunfire").warnings


def test_a_cutscene_is_offered_while_the_segments_just_cover_it(party):
    party.do("intermission start 1")
    assert HealWounds.offered(party.state)
    assert not DeepenBond.offered(party.state)
