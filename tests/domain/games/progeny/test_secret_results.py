import pytest

from campaign_ledger.domain.games.progeny.state import GAME

DEFINE = "define cutscene Pry cost=2 fail=Canary1 success=Canary2 crit=Canary3"
KEY = "progeny.custom-cutscenes.pry"


@pytest.fixture
def pry(intermission):
    intermission.play(f"set mara player=Ana\n{DEFINE} secret -- Canary4\nmark defined")
    return intermission


def seen(table):
    """The markers in all that players have: their state and their entries."""
    with table.players.ledger.reading() as reader:
        text = repr([reader.state(), *reader.entries()])
    return [number for number in range(1, 6) if f"Canary{number}" in text]


def test_players_see_the_name_the_cost_and_then_each_result_that_is_rolled(pry):
    assert pry.players.log()[-1] == "The cutscene Pry is on offer, for 2 segments."
    assert seen(pry) == []
    assert pry.player("Ana").do("cutscene mara pry success").summary.endswith("Canary2.")
    assert seen(pry) == [2]
    assert pry.do("cutscene izzo pry success").summary.endswith("Canary2.")
    pry.do("cutscene izzo pry fail")
    assert seen(pry) == [1, 2]


def test_rules_show_marks_what_is_still_secret(campaign):
    campaign("init it")
    script = f"rules add progeny\ncharacter add Mara\n{DEFINE} secret\nintermission start 1"
    campaign("run -", script + "\ncutscene mara pry fail")
    for view, crit in (("gm", ["Canary3"]), ("players", [])):
        lines = campaign(f"--as {view} rules show {KEY}").out.splitlines()
        assert [f"{KEY}.crit", *crit, "secret"] in map(str.split, lines)
        assert [f"{KEY}.fail", "Canary1", "added"] in map(str.split, lines)


def test_a_secret_characters_roll_tells_nothing(pry):
    pry.do("character add Vex secret")
    assert pry.do("cutscene vex pry crit").summary.endswith("Canary3.")
    pry.do("reveal vex")
    assert seen(pry) == []


def test_a_players_dry_run_shows_no_result(pry):
    assert "Canary" not in repr(pry.player("Ana").do("cutscene mara pry crit", dry_run=True))
    assert "Canary3" in str(pry.do("cutscene mara pry crit", dry_run=True))
    assert seen(pry) == []


def test_only_the_gm_can_take_back_the_roll_that_showed_a_result(pry):
    ana = pry.player("Ana")
    ana.do("cutscene mara pry crit")
    assert "only the GM can undo" in str(ana.refusal("undo"))
    pry.do("undo", seen=pry.ledger.last_seen().token)
    assert seen(pry) == []


@pytest.mark.parametrize("flags", ["--dry-run", "--request-id used"])
def test_a_script_that_is_not_recorded_shows_no_result(campaign, flags):
    campaign("init it")
    campaign(
        "run -", f"rules add progeny\ncharacter add Mara\n{DEFINE} secret\nintermission start 1"
    )
    campaign("--as players --request-id used note -- Hello.")
    answer = campaign(f"--as players {flags} run -", "cutscene mara pry crit\nlog\nrules show")
    assert answer.status == 0
    assert "Canary" not in answer.out + answer.err


@pytest.mark.parametrize("line", [f"set {KEY}.crit Canary5", f"load {KEY}.crit=Canary5"])
def test_a_house_rule_cannot_write_a_hidden_result(pry, line):
    assert pry.refusal(f"rules {line}").rule == "progeny.secret-result"
    pry.do(f"rules set {KEY}.cost 3")
    assert seen(pry) == []


def test_a_new_secret_definition_hides_every_result_again(pry):
    pry.do("cutscene mara pry crit")
    pry.do(DEFINE.replace("Canary3", "Canary5") + " secret")
    assert GAME.rules(pry.players.state).custom_cutscenes["pry"].crit == ""
    assert seen(pry) == [3]
    assert pry.do("cutscene mara pry crit").summary.endswith("Canary5.")


def test_a_new_open_definition_replaces_the_hidden_results_with_a_warning(pry):
    receipt = pry.do("define cutscene Pry cost=2 fail=A success=B crit=C")
    assert "players can read its results" in receipt.warnings[-1]
    assert pry.do("cutscene mara pry crit").summary.endswith(": C.")
    assert seen(pry) == []


@pytest.mark.parametrize("line", ["last to cutscene mara pry crit", f"defined to {DEFINE}"])
def test_a_correction_says_that_it_would_show_a_result(pry, line):
    pry.do("cutscene mara pry fail")
    assert pry.do(f"amend {line}", dry_run=True).preview.exposed


def test_a_cutscene_may_still_be_called_secret(party):
    party.do("define cutscene secret cost=2 fail=A success=B crit=C")
    assert GAME.rules(party.players.state).custom_cutscenes["secret"].crit == "C"
