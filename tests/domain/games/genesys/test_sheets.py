import pytest

from campaign_ledger.domain.core.errors import BadInput


def test_a_bare_sheet_is_an_average_human(table):
    table.play("""
        character add Pip brawn=3
        expect pip.agility 2
        expect pip.wounds.max 13
        expect pip.strain.max 12
        expect pip.wounds 0
        expect pip.stealth 0
        expect pip.soak 3
        set pip brawn=4
        expect pip.soak 4
        expect pip.wounds.max 13
    """)


def test_a_paper_sheet_can_be_entered_mid_campaign(table):
    table.play("""
        character add Pip wounds=13 wounds.max=12 strain=4 crits=30,95 crits.due=1 soak=5
        expect pip.incapacitated yes
        expect pip.crits 30,95
        expect pip.crits.due 1
        item add pip Cloak
        set pip gear.cloak.soak=1 gear.cloak.superior=yes gear.cloak.effects=Warm,Dry crits=none
        expect pip.soak 7
        expect pip.gear.cloak.effects Warm,Dry
        expect pip.crits none
    """)


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("Ranged (Light)", "ranged-light"),
        ("Piloting: Space", "piloting-space"),
        ("Knowledge: Core Worlds", "core-worlds"),
        ("melee-heavy", "melee-heavy"),
    ],
)
def test_skills_of_both_lists_are_known_as_books_print_them(table, typed, path):
    table.do(f'weapon add rook Thing skill="{typed}" damage=1')
    assert table.get("rook.gear.thing.skill") == path
    assert table.get(f"rook.{path}") == 0


def test_a_sheet_can_pair_a_skill_with_another_characteristic(table):
    table.play("""
        set wren lightsaber=1 willpower=4
        check wren lightsaber difficulty=1 result=1s
        expect table.check.pool ygp
        set wren lightsaber.characteristic=will
        expect wren.lightsaber.characteristic willpower
        check wren lightsaber difficulty=1 result=1s
        expect table.check.pool ygggp
    """)


def test_a_table_adds_a_skill_by_rule_data(table):
    with pytest.raises(BadInput, match=r"genesys\.skills\.NAME"):
        table.do("set rook sailing=2")
    table.play("""
        rules set genesys.skills.sailing brawn
        set rook sailing=2
        check rook sail difficulty=1 result=1s
        expect table.check.pool yygp
    """)


@pytest.mark.parametrize(
    "setting",
    [
        "skills.wounds brawn",
        "skills.player brawn",
        "fall.skills juggling",
        'recovery.skills ""',
        "criticals.easy 100",
        "medicine.advantages-per-wound 0",
        "sooth.cards 0",
    ],
)
def test_rules_that_could_not_be_played_are_refused(table, setting):
    assert table.refusal(f"rules set genesys.{setting}").rule == "core.bad-rule"


@pytest.mark.parametrize(
    "fields",
    ["brawn=-1", "stealth=11", "wounds=29", "wounds.max=0", "strain=-1", "kind=minion strain=2"],
)
def test_numbers_outside_the_limits_are_refused(table, fields):
    table.play(f"refused set rook {fields}")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("brawm=2", "brawn"),
        ("brawn=big", "brawn: "),
        ("kind=boss", "minion"),
        ("incapacitated=yes", "wounds and strain"),
        ("gear.bow.weight=2", "gear.bow.damage"),
        ("melee.characteristic=luck", "willpower"),
    ],
)
def test_a_bad_field_names_its_cause(table, fields, cause):
    with pytest.raises(BadInput, match=cause):
        table.do(f"set wren {fields}")


def test_armor_counts_only_while_it_is_worn(table):
    table.play("""
        armor add rook Mail soak=1 superior
        expect rook.soak 5
        unequip rook mail
        expect rook.soak 3
        equip rook mail
        item remove rook mail
        expect rook.soak 3
        expect rook.gear.mail.soak none
    """)


def test_superior_can_go_back_to_its_advantage_alone(table):
    table.play("""
        armor add rook Mail soak=1 superior
        weapon add rook Maul skill=melee damage=+2 superior
        expect rook.gear.maul.damage 6
        rules set genesys.superior.bonuses no
        expect rook.gear.maul.damage 5
        expect rook.soak 4
        attack rook maul guard difficulty=2 result=1s
        expect table.check.advantage 1
        expect guard.wounds 3
    """)


def test_a_rejected_load_is_not_carried(table):
    table.play("""
        armor add rook Plate soak=2
        carry rook plate accepted -- Rook has worn it for years.
        expect rook.soak 5
        carry rook plate rejected -- Not while swimming.
        expect rook.gear.plate.equipped no
        rules set genesys.encumbrance.by-argument no
        refused carry rook plate accepted
    """)


def test_part_of_an_items_name_is_not_taken_for_the_rejected_load(table):
    table.do('item add rook "Gold idol"')
    assert not table.do("carry rook gold accepted").warnings
    assert "Gold idol is still equipped" in table.do("carry rook gold rejected").warnings[0]
    assert table.get("rook.gear.gold-idol.equipped") is True
