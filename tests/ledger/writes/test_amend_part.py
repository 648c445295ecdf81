"""`amend POINT with ...` and `amend POINT -- STORY`."""

import pytest
from msgspec.structs import replace

from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.core.game import Game
from campaign_ledger.domain.notation.arguments import scope_of, with_arguments
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import Phrase, Word
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES, registry_of
from campaign_ledger.ledger.permissions import Access
from campaign_ledger.ledger.queries.show import show
from tests.random_play import staged

CAST = """
rules add progeny
rules add genesys
character add Mara player=Ana vigor=2 wit=4 zeal=3 life-lines=4 -- From the docks.
character add Tull vigor=3 wit=3 zeal=3
character add Rook rules=genesys wounds.max=12
item add mara Rope
item add tull Rope
"""


@pytest.fixture
def cast(table):
    table.play(CAST)
    return table


def shown(table, point="last"):
    with table.ledger.reading() as reader:
        return show(reader, point)


@pytest.mark.parametrize(
    ("line", "changes", "after"),
    [
        ("wound mara 3 -- A hook.", "amount=2", "wound Mara 2 -- A hook."),
        ("wound mara 3 -- A hook.", "who=tull --amount 1", "wound Tull 1 -- A hook."),
        ("wound mara 3 -- A hook.", "amount=2 -- An oar.", "wound Mara 2 -- An oar."),
        ("wound mara 3 -- A hook.", "story=", "wound Mara 3"),
        ("clock add Alarm 4", "secret size=6", "clock add Alarm 6 secret"),
        ("clock add Alarm 4 veiled", "veiled=no --secret", "clock add Alarm 4 secret"),
        ("scene start Docks goal=Flee", 'goal= title="The docks"', 'scene start "The docks"'),
        ("scene start Docks goal=Flee", "title=", "scene start goal=Flee"),
        ("scene start Docks", "title=to", "scene start to"),
        ("set mara wit=3 zeal=1", "wit=2 vigor=1", "set Mara wit=2 zeal=1 vigor=1"),
        ("set mara wit=3 zeal=1", "wit=", "set Mara zeal=1"),
        ("set mara wit=3 zeal=1", "wit-=1", "set Mara zeal=1 wit-=1"),
        ("set mara gear.rope.count+=2", "who=tull", "set Tull gear.rope.count+=2"),
        ("describe mara story=Long -- Tall.", "story=Short", "describe Mara story=Short -- Tall."),
        ("unequip mara rope", "who=tull", "unequip Tull Rope"),
        ("roll mara 2d6 faces=1,2", "faces=5,6", "roll Mara 2d6 faces=5,6"),
    ],
)
def test_only_what_is_named_changes(cast, line, changes, after):
    cast.do(line)
    cast.do(f"amend last with {changes}")
    assert shown(cast).command == after
    amended = cast.values()
    cast.play(f"undo 2\n{after}")
    assert cast.values() == amended


def test_a_sheets_field_changes_and_later_entries_follow(cast):
    cast.do("wound mara 3")
    cast.ledger.acting(Access("Cy")).do('amend 3 with vigor=3 reason="A misread sheet"')
    assert (cast.get("mara.vigor.max"), cast.get("mara.wit"), cast.get("mara.wounds")) == (3, 4, 3)
    details = shown(cast, "3")
    assert (details.entry.story, details.entry.by) == ("From the docks.", "GM")
    assert (details.corrected.by, details.corrected.reason) == ("Cy", "A misread sheet")


def test_the_preview_of_a_changed_sheet_says_what_changes_on_it(cast):
    cast.do("set mara wit=1")
    preview = str(cast.do("amend 3 with wit=3", dry_run=True))
    assert "Mara: wit 4 -> 3" in preview.partition("Changed:")[0]


def test_another_character_may_mean_another_games_verb(cast):
    cast.do("wound mara 3")
    cast.do("amend last with who=rook")
    assert (cast.get("mara.wounds"), cast.get("rook.wounds")) == (0, 3)


def test_the_dice_stay_unless_they_are_typed_again(cast):
    cast.do("roll mara 3d20")
    dice = shown(cast).dice
    cast.play("amend last with formula=3d20+1 who=tull\namend last -- For the door.")
    assert shown(cast).dice == dice
    assert cast.refusal("amend last with formula=4d20").rule == "history.conflicts"
    cast.do("amend last with dice=d20:1,d20:2,d20:3")
    assert cast.log()[-1] == "Tull rolls 3d20+1: 7 (1, 2, 3). -- For the door."


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "amend last with amont=2",
            'has no "amont". Did you mean amount? The keys of wound are who,',
        ),
        ("amend last with 2", '"2" needs its key'),
        ("amend last with", "needs KEY=VALUE words"),
        ("amend last with amount=two", 'amount=: "two" is not a whole number'),
        ("amend last with amount=", "cannot be empty"),
        ("amend last with amount=1 amount=2", "amount is given twice"),
        ("amend last with story=a -- b", "story is given twice"),
        ("amend last with who=nobody", "who=: "),
        ("amend 3 with vigr=3", "Did you mean vigor,"),
        ("amend 8 with story=", "note needs its text"),
        ("amend 9 with who=rook", "Give item= too."),
        ("amend last", "amend POINT [conflicts=] [reason=] -- TEXT"),
        ("amend last amount=2", "amend POINT [conflicts=] [reason=] with CHANGES"),
        ("amend last wound mara 2 -- A hook.", 'needs "to" before its command'),
        ("amend 0 -- A story.", "before the first entry"),
    ],
)
def test_a_slip_is_answered_with_what_would_work(cast, line, message):
    cast.play("note -- Rain.\nunequip mara rope\nwound mara 3")
    assert message in cast.mistake(line)


def test_a_change_that_changes_nothing_records_nothing(cast):
    assert not cast.do("amend 3 with vigor=2").recorded
    assert not cast.do("amend 3 -- From the docks.").recorded


def test_a_rule_can_be_waived_and_the_waiver_taken_away(cast):
    cast.do("intermission start 3")
    assert cast.refusal("amend last with lines=7").waivable
    cast.do('amend last with lines=7 waive="A long winter"')
    cast.do("amend last with lines=4 waive=")
    assert shown(cast).command == "intermission start 4"


def test_a_new_story_is_no_reason_and_a_secret_stays_one(cast):
    cast.do("note secret -- The tide hides a door.")
    cast.do("amend last -- The tide hides a gate.")
    assert shown(cast).corrected.reason == ""
    assert not any("tide" in line for line in cast.players.log())
    preview = cast.do("amend last with secret=no", dry_run=True).preview
    assert [told.story for told in preview.exposed] == ["The tide hides a gate."]


def test_an_item_takes_its_new_story(cast):
    cast.do("amend 6 -- Tarred hemp.")
    assert cast.state.subjects.named("Mara").items[6].story == "Tarred hemp."


def test_a_new_story_does_not_bring_in_newer_rules(cast, monkeypatch):
    rules, newer = cast.state.rules, {"progeny": {"a-new-setting": True}}
    monkeypatch.setattr(
        Game, "default_rules", property(lambda it: rules[it.name] | newer.get(it.name, {}))
    )
    cast.do("amend 1 -- We begin.")
    assert cast.state.rules == rules


@pytest.mark.parametrize("game", ["core", *SHIPPED_GAMES])
def test_every_argument_of_every_verb_can_be_named(game):
    """Each is taken back to its default, and then given by its key."""
    with staged(game).reading() as reader:
        for entry in reader.entries():
            command, state = reader.command_at(str(entry.number))
            grammar, scope = command_grammar(registry_of(state)), reader.scope()
            scope.state = state
            for key, field in usage_of(type(command)).arguments.items():
                if (value := getattr(command, field.name)) != field.default:
                    text = field.type.format(value, scope_of(command, Scope(state)))
                    old = command
                    if not field.required and key in usage_of(type(command)).options:
                        old = replace(command, **{field.name: field.default})
                    changes = Phrase((Word(text, key=key),))
                    assert with_arguments(grammar, old, changes, scope) == (command, ())


@pytest.mark.parametrize("game", ["core", *SHIPPED_GAMES])
def test_a_new_story_leaves_every_verbs_arguments_and_dice(game):
    ledger = staged(game)
    with ledger.reading() as reader:
        before = list(reader.entries())
    for entry in before:
        ledger.do(f"amend {entry.number} -- Told again.")
    with ledger.reading() as reader:
        after = [(it.command, it.dice, it.secret) for it in reader.entries()]
    assert after == [
        (replace(it.command, story="Told again."), it.dice, it.secret) for it in before
    ]


def write_two_files(table, folder, text):
    table.ledger.folder = folder
    for name, value in ("first", 3), ("second", 4):
        (folder / f"{name}.toml").write_text(text.format(value))


def test_another_game_file_replaces_the_first(table, tmp_path):
    write_two_files(table, tmp_path, 'name = "luck"\n[table]\ndoom = {}')
    table.do("rules add first.toml")
    assert table.get("table.doom") == 3
    table.do("amend last with game=second.toml")
    assert table.get("table.doom") == 4


def test_another_file_of_house_rules_replaces_the_first(table, tmp_path):
    write_two_files(table, tmp_path, "progeny.intermission.max-lines = {}")
    table.play("rules add progeny\nrules load first.toml")
    assert table.state.rules["progeny"]["intermission.max-lines"] == 3
    table.do("amend last with file=second.toml")
    assert table.state.rules["progeny"]["intermission.max-lines"] == 4


def test_another_calendar_file_brings_its_own_start_date(table, tmp_path):
    write_two_files(table, tmp_path, 'today = "1 Thaw {}"\n[[months]]\nname = "Thaw"\ndays = 9')
    table.play("calendar load first.toml\ndate +1\namend 1 with file=second.toml")
    assert table.get("table.date") == "2 Thaw 4"
    table.do('amend 1 with file=first.toml today="5 Thaw 7"')
    assert table.get("table.date") == "6 Thaw 7"
