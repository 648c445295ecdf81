import pytest

from campaign_ledger.domain.games.progeny.reports import cycles
from campaign_ledger.domain.notation.completion import complete
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.projections.sheets import sheet


@pytest.fixture
def defined(scene):
    scene.play("""
        define talent "Shard Step" domain=glass -- Step between panes.
        define talent Mirrors domain=glass needs="shard step"
        define talent Riposte handling=balanced
        define talent Sunfire god=apollo favor=4
        mark sunfire
    """)
    return scene


def talent_lines(table, who=2):
    lines = sheet(table.state, who).lines
    return [(it.label, it.text, it.story) for it in lines if it.section == "Talents"]


def test_a_definition_tells_its_prerequisites(defined):
    told = defined.do("define talent Noon god=apollo favor=6 needs=sunfire,mirrors").summary
    assert told == "Noon is a boon from Apollo, and needs 6 favor, Sunfire and Mirrors."


def test_the_start_of_its_name_is_enough_and_the_sheet_shows_its_text(defined):
    defined.do("breakthrough izzo talent sha")
    shown = ("Shard Step", "a talent of the Glass domain", "Step between panes.")
    assert talent_lines(defined) == [shown]


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("izzo talent mirrors", "needs-talent"),
        ("izzo talent mirrors domain=glass", "needs-talent"),
        ("mara talent riposte", "needs-handling"),
        ("izzo talent sunfire", "boon-favor"),
        ("izzo talent sunfire god=apollo favor=1", "boon-favor"),
        ("izzo talent riposte domain=glass", "talent-source"),
    ],
)
def test_each_prerequisite_is_checked_and_can_be_waived(defined, line, rule):
    assert defined.refusal(f"breakthrough {line}").rule == f"progeny.{rule}"
    defined.do(f"breakthrough {line} waive=agreed")
    assert defined.get(f"{line.split()[0]}.talents") == [line.split()[2].title()]


def test_a_talent_from_a_paper_sheet_counts_as_learned(defined):
    defined.do('set izzo talents="shard step"')
    assert defined.refusal("breakthrough izzo talent shard").rule == "progeny.talent-twice"
    defined.do("breakthrough izzo talent mirrors")


def test_a_renamed_talent_is_still_the_same_one(defined):
    defined.play("""
        breakthrough izzo talent shard
        rules set progeny.talent-definitions.shard-step.name "Glass Step"
        scene start
        refused breakthrough izzo talent glass
        breakthrough izzo talent mirrors
    """)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("breakthrough izzo talent s", "could be Shard Step or Sunfire"),
        ("breakthrough izzo talent Ripost3", "Did you mean Riposte?"),
        ("breakthrough izzo talent riposte favor=2", "goes with god="),
        ("define talent Dash", "one of domain=, handling=, god="),
        ("define talent Dash domain=wind god=hermes", "one of domain=, handling=, god="),
        ("define talent Dash domain=wind favor=1", "goes with god="),
        ("define talent Dash handling=heavy", 'no handling "heavy"'),
    ],
)
def test_a_mistake_is_named(defined, line, message):
    assert message in defined.mistake(line)


def test_talents_cannot_need_each_other(defined):
    refusal = defined.refusal('define talent "Shard Step" domain=glass needs=mirrors')
    assert "Shard Step needs Mirrors, which needs Shard Step," in str(refusal)
    assert "Dash needs Dash," in str(defined.refusal("define talent Dash domain=wind needs=dash"))


def test_a_needed_talent_that_nobody_knows_gets_a_warning(defined):
    [warning] = defined.do("define talent Dash domain=wind needs=mirors").warnings
    assert warning == "Mirors is not a defined talent, and nobody has it. Did you mean Mirrors?"


def test_defining_it_again_replaces_every_part(defined):
    assert defined.do("define talent sunfire domain=sun").warnings == (
        "This replaces the earlier Sunfire.",
    )
    defined.do("breakthrough mara talent sunfire")
    assert talent_lines(defined, 3) == [("Sunfire", "a talent of the Sun domain", "")]


def test_an_undefined_name_is_taken_as_typed_with_a_warning_if_it_is_close(defined):
    receipt = defined.do("breakthrough izzo talent Sun god=apollo -- Light.")
    assert receipt.warnings == ("Sun is not a defined talent. Did you mean Sunfire?",)
    assert defined.get("izzo.talents") == ["Sun"]


def test_a_claim_settles_the_debt_that_its_talent_belongs_to(defined):
    defined.play("""
        intermission start 6
        cutscene izzo handling crit weapon=sabre handling=dynamic
        cutscene izzo bond crit god=apollo
    """)
    assert defined.refusal("claim izzo riposte").rule == "progeny.talent-source"
    assert cycles(defined.state)[0].may_name == ("Sunfire",)
    assert defined.do("claim izzo sunf").warnings == ()
    assert defined.get("izzo.talents") == ["Sunfire"]
    assert cycles(defined.state)[0].owed == ("a talent of Dynamic handling",)


def test_a_name_is_not_taken_for_the_start_of_a_talent_of_another_source(defined):
    defined.play("intermission start 2\ncutscene izzo bond crit god=apollo talent=Shard")
    assert defined.get("izzo.talents") == ["Shard"]


def test_a_debt_from_paper_takes_any_talent_whose_prerequisites_hold(defined):
    defined.play("""
        set mara owed=1
        refused claim mara riposte
        claim mara "shard step"
        refused claim mara mirrors
    """)
    assert talent_lines(defined, 3)[0][:2] == ("Shard Step", "a talent of the Glass domain")


def test_a_cutscene_teaches_only_a_talent_of_its_own_source(defined):
    defined.do("intermission start 6")
    line = "cutscene mara weapon crit name=Foil range=close talent=riposte handling="
    assert defined.refusal(line + "chaos").rule == "progeny.talent-source"
    defined.do(line.replace("riposte", "rip") + "balanced")
    assert defined.get("mara.talents") == ["Riposte"]


@pytest.mark.parametrize(
    "correction",
    [
        "strike gift",
        "strike sunfire",
        "amend sunfire to define talent Sunfire god=apollo favor=5",
        "amend sunfire to define talent Sunfire god=apollo needs=riposte",
    ],
)
def test_a_correction_checks_the_prerequisites_again(defined, correction):
    defined.play("favor izzo apollo +3\nmark gift\nbreakthrough izzo talent sunfire")
    assert len(defined.do(correction, dry_run=True).preview.conflicts) == 1


def test_cycles_lists_what_each_character_could_take(defined):
    def open_to():
        return [it.may_learn for it in cycles(defined.state)]

    assert open_to() == [("Shard Step", "Riposte"), ("Shard Step",)]
    defined.play("favor izzo apollo +3\nbreakthrough izzo talent shard\nset mara cycle.talents=2")
    assert open_to() == [("Mirrors", "Riposte", "Sunfire"), ()]


def test_completion_offers_the_talents_within_reach(defined):
    with defined.ledger.reading() as reader:
        grammar, line = command_grammar(SHIPPED_GAMES), "breakthrough izzo talent "
        found = complete(grammar, line, reader.scope(), lambda _: True)
    assert [it.text.strip('"').lower().replace("-", " ") for it in found] == [
        "shard step",
        "riposte",
    ]


def test_a_rule_file_defines_talents(scene, tmp_path):
    file = tmp_path / "talents.toml"
    file.write_text('[progeny.talent-definitions.dawn]\ngod = "apollo"\nfavor = 1\nneeds = []\n')
    scene.ledger.folder = tmp_path
    assert scene.do("rules load talents.toml").warnings == ()
    scene.do("refused breakthrough mara talent dawn")
    assert "Dawn, a boon from Apollo" in scene.do("breakthrough izzo talent dawn").summary


@pytest.mark.parametrize("part", ["text Hello", "handling heavy", "favor 2"])
def test_a_house_rule_cannot_make_half_a_talent(scene, part):
    assert (
        scene.refusal(f"rules set progeny.talent-definitions.dash.{part}").rule == "core.bad-rule"
    )
