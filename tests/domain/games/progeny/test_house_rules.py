import pytest


def test_costs_tiers_and_caps_hold_from_that_entry_on(intermission):
    intermission.play("""
        cutscene mara heal fail
        rules set progeny.cutscenes.heal.cost 1
        rules set progeny.cutscenes.heal.fail 3
        cutscene mara heal fail
        expect mara.wounds 1
        expect mara.segments 9
        rules set progeny.intermission.max-lines 8
        rules set progeny.intermission.segments-per-line 3
        intermission start 8
        expect mara.segments 24
    """)


@pytest.mark.parametrize(
    ("setting", "lines", "expected"),
    [
        ("life-lines.default 5", "character add Oke", "oke.life-lines 5"),
        ("life-lines.max 7", "set izzo life-lines=7", "izzo.wounds.max 14"),
        ("life-lines.wounds-per-line 1", "wound mara 1", "mara.wounds 5"),
        ("act.takes-spotlight no", "act izzo clash success", "table.spotlight none"),
        ("act.failure-passes-spotlight no", "act izzo clash fail", "table.spotlight izzo"),
        ("act.crit-fail-token no", "act izzo clash crit-fail", "table.tokens 0"),
        ("breakthrough.increase-raises-score yes", "breakthrough izzo capacity wit", "izzo.wit 4"),
        (
            "breakthrough.per-scene 2",
            "breakthrough izzo life-line; breakthrough izzo life-line",
            "izzo.life-lines 5",
        ),
        (
            "breakthrough.needs-spotlight no",
            "spotlight dm; breakthrough izzo life-line",
            "izzo.life-lines 4",
        ),
        (
            "talents.repeatable yes",
            "set izzo talents=Glint; breakthrough izzo talent Glint domain=glass",
            "izzo.talents Glint,Glint",
        ),
        ("talents.floor-max 3", "breakthrough izzo floor vigor 3", "izzo.vigor.min 3"),
        ("talents.expertise-luck 2", "set izzo expertise=maneuver", "izzo.maneuver.luck 3"),
        (
            "talents.expertise-per-capacity 2",
            "set izzo expertise=maneuver; breakthrough izzo expertise clash capacity=vigor",
            "izzo.clash.luck 3",
        ),
        (
            "cycle.counts-cutscene-talents yes",
            "intermission start 2; cutscene izzo bond crit god=apollo",
            "izzo.cycle.talents 1",
        ),
        (
            "intermission.allotment character",
            "set izzo player=A; set mara player=A; intermission start 1; cutscene mara heal fail",
            "izzo.segments 2",
        ),
        (
            "armor.aetherial-types astral",
            "armor add izzo Veil type=astral coverage=full soak=2; break izzo veil",
            "izzo.gear.veil.soak 1",
        ),
    ],
)
def test_each_switch_changes_its_rule(scene, setting, lines, expected):
    scene.do(f"rules set progeny.{setting}")
    scene.play("\n".join([*lines.split("; "), f"expect {expected}"]))


def test_shortening_the_cycle_leaves_nobody_stuck(scene):
    scene.play("""
        set izzo cycle.talents=1 cycle.capacity=1
        rules set progeny.cycle.talents 1
        expect izzo.cycle.number 2
        breakthrough izzo capacity wit
        expect izzo.cycle.number 2
        expect izzo.cycle.capacity 1
    """)


def test_a_file_adds_cutscenes_and_handlings(intermission, tmp_path):
    file = tmp_path / "house.toml"
    file.write_text("""
        [progeny.handlings.finesse]
        actions = ["Maneuver", "Seduce"]

        [progeny.custom-cutscenes.carouse]
        name = "Carouse all night"
        cost = 5
        fail = "A debt"
        success = "A rumor"
        crit = "A friend"
    """)
    intermission.do(f'rules load "{file}"')
    told = str(intermission.do("cutscene izzo carouse success"))
    assert "Carouse all night (success): A rumor." in told
    assert not intermission.do("cutscene izzo handling fail weapon=sabre handling=finesse").warnings
    intermission.play("expect izzo.segments 3")


def test_definitions_are_used_like_the_shipped_ones(scene):
    scene.play("""
        define capacity "Iron Will" condition=Forsaken
        define action Study capacity=wit
        define handling Scholarly actions=study,craft
        set mara iron-will=2 study=1
        weapon add mara Tome handling=scholarly range=near
        breakthrough mara capacity wit action=study
        expect mara.study 2
        capacity mara iron -1
        intermission start 1
        expect mara.iron-will 2
    """)


@pytest.mark.parametrize(
    "line",
    [
        "define action Wounds",
        "define action Vigor",
        "define action Clash",
        "define action Maneuver capacity=wit",
        "define capacity Craft",
        "define capacity Wit",
        "define cutscene Heal cost=2 fail=a success=b crit=c",
        "define cutscene Nap cost=1 fail=a success=b crit=c",
        "define cutscene Nap cost=-1 fail=a success=b crit=c waive=Why",
        "rules set progeny.cutscenes.heal.cost -1",
        "rules set progeny.life-lines.max 2",
        "rules set progeny.custom-cost.min 5",
        "rules set progeny.actions.clash.capacity luck",
        "rules set progeny.handlings.finesse.actions maneuver,dance",
        "rules set progeny.custom-cutscenes.nap.cost 2",
        "rules load progeny.cycle.talents=0 progeny.cycle.capacity=0",
    ],
)
def test_rules_that_could_not_be_played_are_refused(party, line):
    party.play(f"refused {line}")
