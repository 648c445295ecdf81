import pytest

from campaign_ledger.ledger import BadInput


def test_a_games_command_needs_the_game(table):
    assert "rules add genesys" in str(table.refusal("destiny flip light"))


def test_a_house_rule_holds_from_its_entry_on_and_undoes(table):
    table.play("""
        rules add progeny
        refused intermission start 7
        rules set progeny.intermission.max-lines 8
        intermission start 7
        undo 2
    """)
    assert table.refusal("intermission start 7").rule == "progeny.clock-size"


def test_a_bad_rule_file_names_every_fault_and_loads_nothing(table, tmp_path):
    (tmp_path / "house.toml").write_text(
        "[progeny.intermission]\nmax-lines = 8\nmax-lnes = 9\nallotment = 'team'"
    )
    table.do("rules add progeny")
    table.ledger.folder, before = tmp_path, table.state
    with pytest.raises(BadInput) as caught:
        table.do("rules load house.toml")
    assert "Did you mean progeny.intermission.max-lines" in str(caught.value)
    assert "Choose from: " in str(caught.value).splitlines()[1]
    assert table.state == before


def test_an_incomplete_member_of_the_rules_is_named(table):
    table.do("rules add progeny")
    refusal = table.refusal("rules set progeny.custom-cutscenes.forage.cost 2")
    assert str(refusal).startswith("progeny.custom-cutscenes.forage: it also needs")
