import pytest


def test_a_player_improvises_with_no_definition(intermission):
    intermission.players.do("cutscene mara improvise crit-fail cost=3 action=craft -- It explodes.")
    assert intermission.log()[-1].startswith(
        "Mara improvises a cutscene (Craft, critical failure)."
    )
    assert intermission.log()[-1].endswith("-- It explodes.")
    assert (intermission.get("mara.segments"), intermission.get("table.tokens")) == (9, 1)


@pytest.mark.parametrize("rest", ["", "cost=2", "-- She sings."])
def test_it_needs_its_cost_and_its_story(intermission, rest):
    assert "cost=N -- WHAT HAPPENED" in intermission.mistake(f"cutscene mara improvise fail {rest}")


@pytest.mark.parametrize(
    ("before", "cost", "rule"),
    [
        ("note -- Nothing.", 1, "progeny.custom-cost"),
        ("note -- Nothing.", 5, "progeny.custom-cost"),
        ("set mara segments=3", 4, "progeny.segments"),
        ("scene start", 2, "progeny.intermission-only"),
    ],
)
def test_it_keeps_the_limits_of_any_custom_cutscene(intermission, before, cost, rule):
    intermission.do(before)
    assert intermission.refusal(f"cutscene mara improvise fail cost={cost} -- Sings.").rule == rule


@pytest.mark.parametrize("name", ["Improvise", "Improvised raft"])
def test_without_a_cost_the_word_still_names_a_defined_cutscene(intermission, name):
    intermission.do(f'define cutscene "{name}" cost=4 fail=Sinks success=Floats crit=Flies')
    told = intermission.do("cutscene mara improvise success").summary
    assert told == f"Mara plays the cutscene {name} (success): Floats."
    intermission.do("cutscene mara improvise success cost=2 -- She sings.")
    assert intermission.get("mara.segments") == 6
