import pytest


def test_a_hit_is_damage_less_soak(table):
    table.play("""
        hit rook 3
        expect rook.wounds 0
        hit rook 8
        expect rook.wounds 5
        hit rook 7 stun
        expect rook.strain 4
        refused hit rook -1
        refused wound rook 0
        heal rook 9
        strain rook -9
        expect rook.wounds 0
        expect rook.strain 0
    """)
    assert table.do("heal rook 1").warnings


@pytest.mark.parametrize(("verb", "threshold"), [("wound", 14), ("strain", 13)])
def test_only_strictly_above_a_threshold_is_incapacitated(table, verb, threshold):
    table.play(f"""
        {verb} rook {threshold}
        expect rook.incapacitated no
        {verb} rook 1
        expect rook.incapacitated yes
        expect rook.crits.due {int(verb == "wound")}
    """)


def test_wounds_stop_at_twice_the_threshold_and_a_critical_is_due_until_rolled(table):
    table.play("wound rook 20\nwound rook 20\nexpect rook.wounds 28\nheal rook 28")
    assert table.reminders() == ["Rook is due 1 critical injury: crit rook"]
    table.do("crit rook")
    assert table.reminders() == []


@pytest.mark.parametrize("kind", ["minion", "rival"])
def test_minions_and_rivals_take_strain_as_wounds(table, kind):
    table.play(f"""
        set guard kind={kind}
        strain guard +2
        hit guard 5 stun
        expect guard.wounds 4
        expect guard.strain 0
    """)


@pytest.mark.parametrize(
    ("total", "severity"),
    [
        *[(40, "Easy"), (41, "Average"), (90, "Average"), (91, "Hard"), (125, "Hard")],
        *[(126, "Daunting"), (150, "Daunting"), (151, "Fatal")],
    ],
)
def test_the_severity_of_a_critical(table, total, severity):
    assert f"{total} ({severity})" in str(table.do(f"crit rook roll=1 bonus={total - 1}"))
    assert table.get("rook.dead") == (severity == "Fatal")


@pytest.mark.parametrize("named", ["2", "100"])
@pytest.mark.parametrize(
    ("correction", "left"),
    [
        ("strike easy", []),
        ("insert start then crit rook roll=5", [5, 30]),
        ("insert hard then set rook crits=100,7", [7]),
    ],
)
def test_a_correction_leaves_a_heal_on_its_own_critical(table, named, correction, left):
    table.play("mark start\ncrit rook roll=20\nmark easy\ncrit rook roll=90\nmark hard")
    table.play(f"crit heal rook {named}\n{correction}")
    assert table.get("rook.crits") == left


def test_a_heal_conflicts_with_striking_its_critical(table):
    table.play("crit rook roll=20\nmark easy\ncrit rook roll=90\ncrit heal rook 1")
    assert "does not have the critical injury from #" in str(table.refusal("strike easy"))


def test_each_unhealed_critical_adds_ten(table):
    table.play("""
        crit rook roll=30
        crit rook roll=30
        crit rook roll=30
        expect rook.crits 30,40,50
        crit heal rook 40
        crit heal rook 1
        crit rook roll=5
        expect rook.crits 50,15
        refused crit heal rook 7
        refused crit rook roll=101
        refused crit rook roll=0
    """)


@pytest.mark.parametrize(
    ("band", "halved", "wounds", "strain"),
    [
        ("short", "yes", 2, 5),
        ("short", "no", 7, 10),
        ("medium", "yes", 12, 10),
        ("medium", "no", 27, 20),
        ("long", "yes", 15, 30),
        ("extreme", "yes", 15, 40),
    ],
)
def test_falls(table, band, halved, wounds, strain):
    table.play(f"rules set genesys.fall.halved {halved}\nfall rook {band}")
    assert (table.get("rook.wounds"), table.get("rook.strain")) == (wounds, strain)


@pytest.mark.parametrize(("band", "total"), [("long", 60), ("extreme", 85)])
def test_a_great_fall_adds_to_its_one_critical(table, band, total):
    table.play(f"""
        fall rook {band}
        expect rook.crits.due 1
        crit rook roll=10
        expect rook.crits {total}
    """)


def test_a_check_breaks_a_fall_and_a_bad_one_makes_it_no_worse(table):
    table.play("""
        fall rook medium result=3s+2a
        expect table.check.pool gggpp
        expect rook.wounds 9
        expect rook.strain 8
        fall wren short skill=athletics result=2f+2th
        expect table.check.pool ggpp
        expect wren.wounds 3
        expect wren.strain 5
        refused fall wren short skill=charm
    """)


def test_sleep_heals_one_wound_and_all_strain(table):
    table.play("""
        set rook wounds=4 strain=20
        sleep rook,wren,rook
        expect rook.wounds 3
        expect rook.strain 0
        expect rook.incapacitated no
    """)
