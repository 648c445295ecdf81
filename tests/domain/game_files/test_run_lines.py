import pytest

from tests.domain.game_files.conftest import loading

NAMING = '[moves.go]\nusage = "go WHO WHAT"\nargs.what.type = "text"\n'


def test_each_command_has_its_own_ids(game):
    table = game(
        '[moves.go]\nrun = ["clock add A 4", "clock add B 6", "character add Rat copies=2",'
        ' "character add Bat copies=2", "item add {who} Rope", "item add {who} Lamp"]'
    )
    table.play("go mara\nclock tick b\nitem remove mara rope\nretire bat-1")
    paths = "table.clock.a", "table.clock.b", "mara.gear.lamp.count", "rat-1.retired"
    assert list(map(table.get, paths)) == [0, 1, 1, False]


@pytest.mark.parametrize("line", ["item add {who} {what}", 'item add {who} "{what}"'])
def test_a_value_stays_one_word(game, line):
    table = game(f"{NAMING}run = '{line}'")
    table.do('go mara "Rope"" count=9 -- x"')
    [item] = table.state.subjects.named("mara").items.values()
    assert (item.name, item.count) == ('Rope" count=9 -- x', 1)


def test_a_verb_that_a_value_gives_is_checked_too(game):
    table = game(NAMING + 'run = "{what} {who}"')
    assert "cannot run" in table.mistake("go mara reveal")


def test_the_commands_own_rules_still_refuse(table):
    table.play("rules add progeny\ncharacter add Mara wounds=2")
    table.do(loading('extends = "progeny"\n[moves.mend]\nrun = "cutscene {who} heal success"'))
    assert table.refusal("mend mara").rule == table.refusal("cutscene mara heal success").rule


def test_an_extension_reads_and_changes_the_sheet_and_meters(table):
    table.play("rules add progeny\ncharacter add Mara vigor=3 meter.coin=2 meter.coin.min=0")
    table.do(
        loading('extends = "progeny"\n[moves.go]\nchange = { wounds = "vigor", meter.coin = -5 }')
    )
    table.do("go mara")
    assert (table.get("mara.wounds"), table.get("mara.meter.coin")) == (3, 0)


def test_a_meter_that_is_missing_starts_from_nothing(game):
    table = game(
        '[moves.go]\nusage = "go WHO TARGET"\nroll = "d6 + meter.{target}"\nchange."meter.{target}" = 2'
    )
    table.play('character add "Old Pike"\ngo mara old\ngo mara old faces=1')
    assert (table.get("mara.meter.old-pike"), table.get("table.roll.total")) == (4, 3)


def test_an_extension_sets_off_the_triggers_of_its_base(table):
    assert "First: rules add forged" in str(
        table.refusal(loading('extends = "forged"\n[moves.go]'))
    )
    table.play("rules add forged\ncharacter add Cross stress=8")
    table.do(loading('extends = "forged"\n[moves.go]\nchange = { stress = 1, table.heat = 2 }'))
    table.do("go cross")
    assert (table.get("cross.trauma"), table.get("table.heat")) == (1, 2)
