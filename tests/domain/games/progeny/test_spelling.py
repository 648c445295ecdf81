from itertools import product

import pytest

from campaign_ledger.domain.games.progeny.spelling import one_slip_apart


def test_one_slip_is_one_letter_added_dropped_changed_or_swapped():
    words = ["".join(it) for size in range(5) for it in product("abc", repeat=size)]
    for word in words:
        cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
        slips = {a + new + b[n:] for a, b in cuts for new in ("", *"abc") for n in (0, 1)}
        slips |= {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
        assert {it for it in words if one_slip_apart(word, it)} == slips & {*words} - {word}


@pytest.mark.parametrize(
    "line",
    [
        "favor izzo apolo +1",
        "favor mara apolo +1",
        "set mara favor.apolo=1",
        "character add Oke favor.apolo=1",
        "breakthrough mara talent Dawn god=apolo -- Light.",
        "cutscene mara bond success god=apolo waive=now",
        "cutscene mara bond crit god=apolo talent=Dawn waive=now",
        "claim mara Dawn god=apolo",
        "define talent Dawn god=apolo",
        "rules set progeny.talent-definitions.dawn.god Apolo",
    ],
)
def test_a_god_one_slip_from_a_known_one_gets_one_warning(scene, line):
    scene.do("set mara owed=1")
    assert scene.do(line).warnings == ("Apolo is a new god. Did you mean Apollo?",)


@pytest.mark.parametrize("line", ["favor mara APOLLO +1", "favor mara Hermes +1"])
def test_a_known_god_or_a_distant_name_gets_none(scene, line):
    assert scene.do(line).warnings == ()


def test_the_refusal_that_a_slip_causes_names_the_god(scene):
    refusal = scene.refusal("breakthrough izzo talent Dawn god=apolol favor=1")
    assert str(refusal).endswith("Did you mean Apollo?")


@pytest.mark.parametrize("first", ["define talent", "breakthrough izzo talent"])
@pytest.mark.parametrize("second", ["define talent", "breakthrough mara talent"])
def test_a_domain_is_known_from_a_sheet_or_a_definition(scene, first, second):
    scene.do(f"{first} Shard domain=glass")
    warnings = scene.do(f"{second} Pane domain=galss -- It cracks.").warnings
    assert warnings == ("Galss is a new domain. Did you mean Glass?",)


def test_a_player_is_not_told_of_a_secret_characters_god(scene):
    scene.do("character add Vex npc secret favor.Hecate=3")
    assert scene.players.do("favor mara hecat +1").warnings == ()
