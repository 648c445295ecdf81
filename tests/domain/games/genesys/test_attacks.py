import pytest


@pytest.fixture
def table(table):
    table.play("""
        character add Vex npc kind=nemesis wounds.max=30 strain.max=20 soak=12
        weapon add rook Axe skill=melee damage=+3 crit=3
        weapon add wren "Heavy rifle" skill=ranged-heavy damage=9 range=long
        weapon add wren Cannon skill=gunnery damage=15
    """)
    return table


def pool(table, line):
    table.do(f"{line} result=1s")
    return table.get("table.check.pool")


@pytest.mark.parametrize(
    ("words", "dice"),
    [
        ("rook axe guard", "gggpp"),
        ("rook unarmed guard", "gggpp"),
        ("wren bow guard", "yggp"),
        ("wren bow guard range=engaged", "yggpp"),
        ("wren bow guard range=medium", "yggpp"),
        ("wren bow guard range=long", "yggppp"),
        ("wren bow guard range=extreme", "yggpppp"),
        ("wren rifle guard range=engaged", "gggppp"),
        ("wren bow guard range=long difficulty=easy", "yggp"),
        ("wren bow guard cover", "yggpk"),
        ("rook axe guard cover", "gggpp"),
    ],
)
def test_the_difficulty_follows_from_the_skill_and_the_range(table, words, dice):
    assert pool(table, f"attack {words}") == dice


def test_the_answer_names_the_range_that_was_assumed(table):
    assert "p for short range" in str(table.do("attack wren bow guard result=1s"))


@pytest.mark.parametrize(
    "words",
    [
        "wren rifle guard range=extreme",
        "rook axe guard range=short",
        "wren cannon vex range=engaged",
    ],
)
def test_a_target_out_of_reach_is_refused(table, words):
    assert table.refusal(f"attack {words}").rule == "genesys.range"


def test_defence_and_adversary_count_unless_the_pool_is_typed(table):
    table.do("set vex defense=1 defence.ranged=2 adversary=2")
    assert pool(table, "attack rook axe vex") == "gggrrk"
    assert pool(table, "attack wren bow vex") == "yggrpkk"
    assert pool(table, "attack wren bow vex cover") == "yggrpkk"
    assert pool(table, "attack wren bow vex difficulty=hard") == "yggrrpkk"
    assert pool(table, "attack wren bow vex pool=ygp") == "ygp"


def test_equipped_gear_adds_defence_for_four_dice_at_most(table):
    table.play("""
        armor add vex Plate soak=0 defence=2
        weapon add vex Shield skill=melee damage=+0 qualities="Defensive 3,Deflection 1"
        expect vex.defence.melee 5
        expect vex.defence.ranged 3
    """)
    assert pool(table, "attack rook axe vex") == "gggppkkkk"
    table.do("unequip vex shield")
    assert pool(table, "attack rook axe vex") == "gggppkk"


@pytest.mark.parametrize(
    ("qualities", "wounds", "strain", "dice"),
    [
        ("Knockdown", 3, 0, "gggpp"),
        ("Pierce 2", 5, 0, "gggpp"),
        ("Breach 1", 13, 0, "gggpp"),
        ("Breach 1,Pierce 5", 15, 0, "gggpp"),
        ("Stun Damage,pierce1", 0, 4, "gggpp"),
        ("Accurate 2,Inaccurate 1", 3, 0, "gggbbppk"),
    ],
)
def test_qualities(table, qualities, wounds, strain, dice):
    table.do(f'weapon add rook Thing skill=melee damage=14 qualities="{qualities}"')
    assert pool(table, "attack rook thing vex") == dice
    assert (table.get("vex.wounds"), table.get("vex.strain")) == (wounds, strain)


def test_other_qualities_are_named_for_the_table(table):
    table.do('weapon add rook Torch skill=melee damage=1 qualities="Burn 2,Pierce 1"')
    assert "For the table to apply: Burn 2." in str(table.do("attack rook torch vex result=1f"))


def test_a_slip_in_a_quality_is_pointed_out(table):
    line = "weapon add rook Pick skill=melee damage=1 qualities="
    assert "needs its rating" in table.mistake(f"{line}Pierce")
    assert "Did you mean Pierce?" in table.do(f'{line}"Peirce 2"').warnings[0]


def test_vicious_adds_to_the_critical_that_the_wounds_make_due(table):
    table.play("""
        weapon add rook Saw skill=melee damage=20 qualities="Vicious 2"
        attack rook saw guard result=1s
        crit guard roll=30 name="Deep cut"
        expect guard.crits 50
    """)


def test_an_extra_hit_can_pierce(table):
    table.play("hit guard 5 pierce=2\nexpect guard.wounds 4")


def test_an_opposed_check_takes_the_opponents_dice(table):
    assert pool(table, "check rook stealth vs=wren vs-skill=medicine") == "ggrrp"
    assert "both" in table.mistake("check rook stealth vs=wren")
    assert "no other" in table.mistake("check rook stealth vs=wren vs-skill=cool difficulty=1")


@pytest.mark.parametrize(
    ("words", "dice"),
    [
        ("rook medicine assist=wren", "yyg"),
        ("wren arcana assist=rook", "ygg"),  # her Intellect and his rank
        ("wren medicine assist=rook", "yygb"),
        ("wren medicine force=2", "yygww"),
    ],
)
def test_help_and_force_dice(table, words, dice):
    assert pool(table, f"check {words} difficulty=simple") == dice


def test_a_result_takes_spaces_and_force_pips(table):
    receipt = table.do('check rook cool difficulty=formidable force=2 result="2s 1th 2l 1k"')
    assert "2 successes, 1 threat, 2 light pips and 1 dark pip" in str(receipt)
    assert not receipt.warnings


def test_a_setting_exempts_simple_checks_from_washes(table):
    table.play("""
        refused check rook cool difficulty=simple result=wash
        rules set genesys.washes.exempt-simple yes
        check rook cool difficulty=simple result=wash
        refused check rook cool difficulty=easy result=wash
    """)
