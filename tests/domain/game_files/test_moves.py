import pytest

from campaign_ledger.domain.game_files import formulas
from campaign_ledger.ledger import Forbidden, Ledger
from campaign_ledger.projections.stats import stats
from tests.domain.game_files.conftest import loading

LUCK = """
[sheet]
nerve = { min = 0, max = 4, start = 1 }
luck = { min = 0, max = 3, start = 3 }

[moves.push]
usage = "push WHO [POINTS=1]"
players = true
args.points = { min = 0 }
refuse = [{ rule = "run-out", when = "points > luck", say = "{who} has only {luck} Luck." }]
roll = "2d6 + nerve + points"
change = { luck = "-points" }
outcomes = [
  { name = "doubles", when = "natural == 12 and matches == 2" },
  { name = "clean", when = "total >= 10", tell = "{who} gets away with it." },
  { name = "costly", tell = "{who} pays for it.", change = { nerve = -1 } },
]

[moves.swap]
usage = "swap WHO TARGET"
set = { luck = "target.luck", target.luck = "luck" }

[moves.boost]
answers = "push"
total = "last.total + last.points"

[moves.oppose]
usage = "oppose WHO TARGET"
roll = "d6"
outcomes = [{ name = "wins", when = "total > target.last.total" }, { name = "loses" }]
"""


def test_a_move_rolls_tells_and_changes(game):
    table = game(LUCK)
    table.do("push mara 2 faces=1,3 -- Through the window.")
    assert table.log()[-1] == (
        "Mara uses push: 2d6+3 gives 7 (1, 3), costly. Mara pays for it. -- Through the window."
    )
    paths = "mara.luck", "mara.nerve", "table.roll.total", "table.roll.outcome"
    assert list(map(table.get, paths)) == [1, 0, 7, "costly"]
    table.do("character rename mara Voss")
    assert table.do("push voss outcome=clean").entry.kind == "push"
    assert table.log()[-1] == "Voss uses push: clean. Voss gets away with it."


def test_a_refusal_has_its_rule_and_can_be_waived(game):
    table = game(LUCK)
    refusal = table.refusal("push mara 4")
    assert (refusal.rule, str(refusal)) == ("trial.run-out", "Mara has only 3 Luck.")
    table.do("push mara 4 waive=Once")
    assert table.get("mara.luck") == 0
    assert not table.refusal("push mara -1 waive=Once").waivable


def test_a_typed_total_is_enough_unless_the_faces_matter(game):
    table = game(LUCK)
    table.do("push mara total=11")
    assert table.get("table.roll.outcome") == "clean"
    assert "needs the matches of its roll" in table.mistake("push mara total=14")
    assert "only one of" in table.mistake("push mara total=9 faces=3,4")


@pytest.mark.parametrize(
    ("lines", "pool", "total"),
    [
        ('roll = "{n}d6"', "3 faces=2,5,5", 12),
        ('roll = "{n}d6"\ntotal = "highest"', "3 faces=2,5,4", 5),
        ('roll = "{n}d6>=5"', "3 faces=2,5,6", 2),
        ('roll = "{n}d6"\ntotal = "matches"', "4 faces=2,5,2,2", 3),
        ('roll = "{n}d6>=5 + 1"', "-2", 1),
        ('roll = "d6 + {n} - {n}"', "-2 faces=4", 4),
    ],
)
def test_a_pool_is_read_as_the_file_says(game, lines, pool, total):
    table = game(f'[moves.go]\nusage = "go N"\n{lines}')
    table.do(f"go {pool}")
    assert table.get("table.roll.total") == total


def test_one_steps_formulas_all_see_the_values_from_before(game):
    table = game(LUCK)
    table.play("set tull luck=1\nswap mara tull")
    assert (table.get("mara.luck"), table.get("tull.luck")) == (1, 3)


def test_a_move_answers_the_characters_own_last_roll_once(game):
    table = game(LUCK)
    table.play("push mara 2 faces=1,1\npush tull faces=6,5\nboost mara")
    assert table.get("table.roll.total") == 7
    assert table.refusal("boost mara").rule == "trial.nothing-to-answer"
    table.do("oppose tull mara faces=6")
    assert table.get("table.roll.outcome") == "loses"


@pytest.mark.parametrize(
    ("per", "renewal"),
    [
        ("turn", "turn next"),
        ("round", "turn next\nturn next"),
        ("encounter", "encounter start"),
        ("scene", "scene start"),
        ("session", "session start"),
        ("day", "date Tuesday"),
    ],
)
def test_a_limit_is_each_characters_own_and_comes_back(game, per, renewal):
    table = game(f'[moves.go]\nlimit = 2\nper = "{per}"')
    table.play("initiative mara,tull\ngo mara\ngo mara\ngo tull")
    assert table.refusal("go mara").rule == "trial.limit"
    table.play(f"{renewal}\ngo mara")
    assert table.log()[-1] == "Mara uses go."


def test_players_have_only_the_moves_and_characters_that_are_theirs(game):
    ana = game(LUCK).player("Ana")
    ana.do("push mara")
    for line in ("push tull", "swap mara tull", "push mara secret", "push mara 9 waive=x"):
        assert isinstance(ana.refusal(line), Forbidden)


def test_a_correction_decides_later_moves_again_with_their_dice(game):
    table = game(LUCK)
    table.play("push mara faces=4,4\npush mara 2 faces=1,1")
    table.do("amend 2 to character add Mara nerve=0")
    assert table.log()[3] == "Mara uses push: 2d6+1 gives 9 (4, 4), costly. Mara pays for it."
    table.do("amend 5 with points=1")
    assert table.get("mara.luck") == 1
    table.play("amend 5 with points=2\namend 4 -- Quietly.")
    assert table.get("mara.luck") == 0
    assert "#5" in str(table.refusal("amend 4 to push mara 2"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("push", "shove"), "has no move push"),
        (("points", "amount"), "push takes no points"),
        (("min = 0 }", "min = 0, max = 1 }"), "points must be 1 or less"),
    ],
)
def test_a_move_conflicts_with_a_corrected_file_that_it_does_not_fit(game, change, cause):
    table = game(LUCK)
    table.do("push mara 2")
    changed = LUCK.replace(*change).replace(*map(str.upper, change))
    preview = table.do(f"amend 1 to {loading(changed)}", dry_run=True).preview
    assert cause in preview.effects[-1].problem
    assert "not enabled" in table.do("strike 1", dry_run=True).preview.effects[-1].problem


def test_moves_count_in_stats(game):
    table = game(LUCK)
    table.play("push mara faces=6,5\npush mara faces=1,1\nswap tull mara")
    with table.ledger.reading() as reader:
        found = stats(reader.tallies(reader.head, None), reader.state())
    assert [it.counts for it in found["Moves"]] == [{"push": 2}, {"swap": 1}]
    assert found["Outcomes"][0].counts == {"clean": 1, "costly": 1}


def test_a_replay_evaluates_no_formula(game, tmp_path, monkeypatch):
    table = game(LUCK)
    table.play("push mara\nboost mara\nswap mara tull")
    table.ledger.save_as(tmp_path / "it.campaign")
    monkeypatch.delattr(formulas, "_compiled")
    with Ledger.open(tmp_path / "it.campaign") as ledger:
        assert ledger.values() == table.values()
        with pytest.raises(NameError):
            ledger.do("push mara")


def test_a_shared_verb_goes_by_the_sheet(table):
    table.play("rules add fifth\nrules add rest\ncharacter add Thorn hp=9")
    table.play("character add Juno rules=rest health=9\ndamage thorn 5\nwound juno 5")
    table.play("heal thorn 2\nheal juno 3")
    assert (table.get("thorn.hp"), table.get("juno.health")) == (6, 7)
    assert table.refusal("damage juno 1").rule == "core.other-sheet"


def test_a_move_hides_the_verbs_of_a_game_that_is_off(game):
    table = game('[moves.crit]\nusage = "crit WHAT"\nargs.what.type = "text"\ntell = "{what}"')
    table.do("crit heal")
    assert table.log()[-1] == "heal."


def test_named_dice_are_read_apart_and_pushed(game):
    table = game("""
    [sheet]
    might = 2
    kit = 1
    [moves.try]
    roll = { base = "{might}d6", skill = "{0}d6", gear = "{kit}d6" }
    total = "count(faces, 6)"
    [moves.push]
    answers = "try"
    roll.base = "{count(last.faces.base, 2, 5)}d6"
    total = "last.total + count(faces, 6)"
    change.kit = "-count(last.faces.gear, 1)"
    """)
    table.play("try mara faces=6,3,1\npush mara faces=6")
    assert (table.get("table.roll.total"), table.get("mara.kit")) == (2, 0)


def test_a_roll_subtracts_one_value_from_another(game):
    table = game('[sheet]\nwits = 5\nfear = 2\n[moves.go]\nroll = "d6 + wits - fear"')
    table.do("go mara faces=1")
    assert table.get("table.roll.total") == 4


def test_a_range_that_ends_in_a_minus_is_that_number_or_less(game):
    table = game('[random.omen]\nroll = "2d6"\nresults = { "6-" = "Bad", "7+" = "Good" }')
    table.do("omen faces=1,1")
    assert "Bad" in table.log()[-1]


def test_a_move_like_another_leaves_out_the_words_that_it_does_not_take(game):
    table = game(
        '[moves.a]\nusage = "a WHO N"\nargs.n.min = 1\nroll = "d6"\n'
        '[moves.b]\nusage = "b WHO"\nlike = "a"'
    )
    table.do("b mara faces=4")
    assert table.get("table.roll.total") == 4


def test_dice_rolled_once_for_several_add_each_ones_own_number(game):
    table = game(
        '[sheet]\nwits = 0\nhp = 0\n[moves.mend]\nusage = "mend WHO N"\nseveral = true\n'
        'args.n.type = "rolled"\nchange.hp = "n"'
    )
    table.play("set tull wits=3\nmend mara,tull d4+wits dice=d4:2")
    assert (table.get("mara.hp"), table.get("tull.hp")) == (2, 5)


def test_a_limit_for_a_scene_ends_with_the_session_at_a_table_without_scenes(game):
    table = game("[moves.go]\nlimit = 1")
    table.play("session start\ngo mara")
    table.refusal("go mara")
    table.play("session end\nsession start\ngo mara")
    assert table.log()[-1] == "Mara uses go."


def test_a_switch_starts_from_a_value_below_it(game):
    table = game('[sheet]\nbig = { type = "switch", start = "size > 2" }\nsize = 3')
    assert table.get("mara.big") is True
