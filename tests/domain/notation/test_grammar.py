import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.core.verbs import game_of, help_of, tag_of
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import Phrase, Word, joined, quote, tokenize, untokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, LedgerError
from campaign_ledger.ledger.writes.scripts import numbered_lines, script_line
from tests.random_play import STAGES, WORDS, random_line, stage_steps

AWKWARD = [*WORDS, 'a "b"', "“c”", "d=e", "--", "-x", "-2", "#4", "f, g", "g.h", "npc", "东京", "—"]


def test_the_stages_use_every_command_and_event():
    entries = [step.entry for step in stage_steps()]
    assert {type(entry.command) for entry in entries} == set(SHIPPED_GAMES.stored_commands)
    assert {type(event) for entry in entries for event in entry.events} == set(SHIPPED_GAMES.events)


@pytest.mark.parametrize("command", SHIPPED_GAMES.commands, ids=tag_of)
def test_each_command_has_help_and_an_example_that_is_played(command):
    assert help_of(command)
    stage = (STAGES / f"{game_of(command)}.play").read_text("utf-8")
    assert command.example in stage.splitlines()


@pytest.mark.parametrize("verb", SHIPPED_GAMES.commands, ids=tag_of)
def test_every_command_survives_format_then_parse(verb):
    chance = random.Random(tag_of(verb))
    for step in stage_steps():
        if type(step.entry.command) is not verb:
            continue
        scope = Scope(step.before, lambda point: int(point) if point.isdigit() else 1)
        commands = [step.entry.command]
        for _ in range(20):
            try:
                line = random_line(chance, scope, verb, AWKWARD)
                commands.append(command_grammar(SHIPPED_GAMES).parse(tokenize(line), scope).verb)
            except LedgerError:
                continue
        for command in commands:
            line = command_grammar(SHIPPED_GAMES).format(command, scope)
            assert command_grammar(SHIPPED_GAMES).parse(tokenize(line), scope).verb == command, line


@given(st.lists(st.text(), max_size=4))
def test_any_text_is_one_word_once_quoted(texts):
    phrase = tokenize(" ".join(["verb", *map(quote, texts)]))
    assert [(word.text, word.key) for word in phrase.words[1:]] == [(text, "") for text in texts]
    assert tokenize(untokenize(phrase)) == phrase


@given(st.text(alphabet='a -#"\n\t\x0c', min_size=1))
def test_a_story_of_many_lines_survives_a_script(text):
    line = f"note -- x{text}x"
    [(_, read)] = numbered_lines(script_line(line))
    assert tokenize(read).story == tokenize(line).story


def test_a_story_is_kept_as_typed():
    assert (
        tokenize('note  --  She said "go -- now, and  k=v').story == 'She said "go -- now, and  k=v'
    )


def test_quotes_group_words_and_an_apostrophe_is_a_letter():
    assert tokenize('x “The docks” O\'Brien goal="get out" -2') == Phrase(
        (
            Word("x"),
            Word("The docks", quoted=True),
            Word("O'Brien"),
            Word("get out", quoted=True, key="goal"),
            Word("-2"),
        )
    )


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["scene", "start", "The docks", "goal=get out"], 'scene start "The docks" goal="get out"'),
        (["scene", "start", "“The", "docks”"], "scene start “The docks”"),
        (["item", "add", "mara", '6" nail'], 'item add mara "6"" nail"'),
        (["note", "--", "a b", '"c'], 'note -- a b "c'),
        (["wound mara 2"], "wound mara 2"),
    ],
)
def test_a_terminals_arguments_make_the_line_that_was_meant(arguments, line):
    assert joined(arguments) == line


def test_names_ignore_case_and_accents_and_may_be_cut_short(table):
    table.play('character add Émile\ncharacter add Em\ncharacter add "Dr. Emmet Vex"')
    assert table.do("NOTE emi -- x").entry.characters == ("Émile",)
    assert table.do("note EM -- x").entry.characters == ("Em",)
    assert table.do("note dr-em -- x").entry.characters == ("Dr. Emmet Vex",)
    assert table.get("dr-emmet-vex.name") == table.get("DR.name") == "Dr. Emmet Vex"
    with pytest.raises(BadInput, match="could be Émile or Em"):
        table.do("note e -- x")


def test_options_take_dashes_and_any_order(table):
    table.play("character add Mara\nmeter add mara hp --max 9 4 min=0\nclock add --secret Doom 3")
    assert [table.get(f"mara.meter.hp{part}") for part in ("", ".min", ".max")] == [4, 0, 9]
    assert table.state.clocks[3].secret


def test_a_quoted_switch_is_a_name(table):
    table.do('clock add "secret" 4')
    assert table.players.get("table.clock.secret.max") == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wuond mara 1", "Did you mean wound"),
        ("wound mraa 1", "Did you mean Mara?"),
        ("wound mara", "needs AMOUNT"),
        ("wound mara two", '"two" is not a whole number'),
        ("wound mara 1 2", '"2" is one word too many'),
        ("wound mara 99999999999", "too large"),
        ("cutscene mara haal success", "Did you mean heal?"),
        ("cutscene mara heal sucess", "Did you mean success?"),
        ("clock tik", "Did you mean tick?"),
        ("clock add X 3 secrte", "Did you mean secret?"),
        ("scene start gaol=x", "Did you mean goal?"),
        ("scene start goal=x goal=y", "goal is given twice"),
        ('scene start "The docks', "never closed"),
        ("note", "needs its text"),
        ("undo -- why not", "takes no story"),
        ('wound mara 1 waive=""', "needs a reason"),
        ("wound mara 1 dice=d6:1", "does not roll"),
        ("amend 2 wound mara 1", 'needs "to"'),
        ("note -- \udcff", "not valid Unicode"),
        ("", "no command"),
    ],
)
def test_a_slip_is_named(table, line, message):
    table.play("rules add progeny\ncharacter add Mara vigor=1 wit=1 zeal=1")
    with pytest.raises(BadInput) as caught:
        table.do(line)
    assert message in str(caught.value)
