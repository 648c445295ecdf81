import pytest

from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.domain.games.rest import RULESET


@pytest.fixture(autouse=True)
def juno(table):
    table.play("rules add rest\ncharacter add Juno brawn=5 health=14")


def test_health_stays_between_nothing_and_its_maximum(table):
    assert "stops at 0" in table.do("wound juno 20").warnings[0]
    assert table.get("juno.health") == 0
    assert not table.do("heal juno 3").warnings
    assert "stops at 14" in table.do("heal juno 20").warnings[0]
    assert table.get("juno.health") == 14


@pytest.mark.parametrize(
    ("fields", "health", "maximum"),
    [("", 0, 0), ("health=8", 8, 8), ("health.max=8", 8, 8), ("health=0 health.max=8", 0, 8)],
)
def test_health_starts_full_unless_both_numbers_are_given(table, fields, health, maximum):
    table.do(f"character add Pike {fields}")
    assert (table.get("pike.health"), table.get("pike.health.max")) == (health, maximum)


def test_setting_one_number_of_health_moves_the_other_only_to_fit(table):
    table.play("""
        set juno health=9
        expect juno.health.max 14
        set juno health.max=20
        expect juno.health 9
        set juno health.max=5
        expect juno.health 5
    """)


def test_a_sheet_without_health_says_how_to_give_some(table):
    table.do("character add Pike")
    assert "set pike health=N" in table.do("wound pike 1").warnings[0]
    table.play("set pike health=7\nexpect pike.health.max 7")


def test_a_paper_sheet_can_be_copied_in_and_edited(table):
    table.play("""
        set juno injury.broken-arm=9 project.raft=2 project.raft.max=3
        set juno pending=lurk ability.lurk=scene-end
        expect juno.pending lurk
        set juno injury.broken=4 project.ra=3 ability.lurk=scene-start
        expect juno.injury.broken-arm 4
        expect juno.project.raft.done yes
        expect juno.pending lurk
        set juno injury.broken=0 pending=none
        expect juno.injury.broken-arm none
        expect juno.pending none
    """)


@pytest.mark.parametrize(
    "line",
    [
        "wound juno -1",
        "heal juno -1",
        "injury add juno Cut 0",
        "set juno brawn=-1",
        "set juno health=15",
        "set juno health=-1",
        "set juno health.max=-1",
        "set juno injury.cut=-1",
        "set juno project.raft=4 project.raft.max=3",
        "set juno project.raft=-1 project.raft.max=3",
        "set juno project.raft.max=0",
    ],
)
def test_numbers_out_of_range_are_refused(table, line):
    assert table.refusal(line).rule == "core.out-of-range"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("brwan=3", "Did you mean brawn"),
        ("project.raft=1", "project.raft.max=SCENES"),
        ("ability.lurk=noon", "scene-start"),
        ("pending=lurk", 'no ability "lurk"'),
    ],
)
def test_a_bad_field_names_the_way_out(table, fields, message):
    with pytest.raises(BadInput, match=message):
        table.do(f"set juno {fields}")


def test_an_echo_does_not_repeat_what_its_sentence_told(table):
    entry = table.do("set juno brawn=6 project.sea-raft=2 project.sea-raft.max=3").entry
    assert "Juno's sea raft stands at 2 and takes 3 scenes." in entry.text
    assert entry.numbers() == ["brawn 5 -> 6"]


def test_the_glance_sums_the_injuries(table):
    table.do("set juno injury.cut=3 injury.burn=4")
    ((juno, sheet),) = RULESET.game.sheets(table.state)
    stats = RULESET.sheet_stats(juno, sheet, RULESET.game.rules(table.state))
    glance = {stat.label: stat.text for stat in stats if stat.glance}
    assert glance == {"Health": "14/14", "Brawn": "5", "Total Severity": "7"}


def test_the_same_injury_twice_offers_to_worsen_it(table):
    table.do("injury add juno Cut 3")
    assert "set juno injury.cut=7" in str(table.refusal("injury add juno cut 4"))


def test_a_set_maximum_survives_the_correction_of_an_earlier_wound(table):
    table.play("""
        wound juno 5
        mark blow
        set juno health.max=20
        amend blow to wound juno 2
        expect juno.health 12
        expect juno.health.max 20
    """)


def test_a_wound_of_all_that_is_left_gets_no_warning(table):
    assert not table.do("wound juno 14").warnings
    assert table.get("juno.health") == 0
