import random
import re
from contextlib import contextmanager, suppress

import pytest

from campaign_ledger.ledger import Ledger, LedgerError
from campaign_ledger.projections.narration import sentences
from campaign_ledger.tools.exports import FORMATS
from tests.conftest import Table, seeded_roller
from tests.random_play import random_line
from tests.tools.exports.conftest import TESTS, export, text_of

STAGES = sorted(TESTS.glob("stages/*.play"))
SCRIPTS = sorted(TESTS.glob("scripts/*.play"))


@contextmanager
def rebuilt(script):
    with Ledger.create() as ledger:
        ledger.roller = lambda sides: pytest.fail("The script left a die to chance.")
        ledger.run(script)
        yield Table(ledger)


def story(table):
    """All that a line tells, but for its entries' numbers."""
    with table.ledger.reading() as reader:
        return [
            (re.sub("#[0-9]+", "#", sentences(step)), step.entry.command.story, step.entry.secret)
            for step in reader.steps()
        ]


def check_rebuild(table):
    with rebuilt(text_of(table, "play")) as again:
        assert again.values() == table.values()
        assert story(again) == story(table)
        if not table.ledger.last_seen().notice:
            assert again.players.values() == table.players.values()
    with rebuilt(text_of(table.players, "play")):
        pass


@pytest.mark.parametrize("script", STAGES + SCRIPTS, ids=lambda path: path.name)
def test_a_script_rebuilds_the_same_state(table, script):
    table.play(script.read_text(encoding="utf-8"))
    check_rebuild(table)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("stage", STAGES, ids=lambda path: path.name)
def test_so_it_does_after_rolled_dice_undo_and_corrections(table, stage, seed):
    table.ledger.roller = seeded_roller(seed)
    table.play("note -- A slip.\nundo\nnote -- To strike.\nroll 3d20")
    for line in stage.read_text(encoding="utf-8").splitlines():
        rolled = re.sub(r" (result|dice|roll|card|light|dark)=\S+", "", line)
        for attempt in (rolled, line):
            try:
                table.do(attempt)
                break
            except LedgerError:  # other dice make another story, where some lines do not fit
                continue
    table.play("roll 4d6kh3 secret\nmark hidden\nroll d8\nundo\nreveal hidden")
    table.play("strike 2\namend 3 to roll 2d20+1\ninsert 3 then note secret -- Added later.")
    table.play("branch other\nroll d100\nswitch main\npick other")
    assert len(story(table)) > 12
    check_rebuild(table)


@pytest.mark.parametrize("seed", range(4))
def test_so_it_does_after_random_play(table, seed):
    chance = random.Random(seed)
    table.play(STAGES[seed % len(STAGES)].read_text(encoding="utf-8"))
    length = len(story(table))
    for _ in range(150):
        with table.ledger.reading() as reader:
            line = random_line(chance, reader.scope())
        with suppress(LedgerError):
            table.do(line)
    assert len(story(table)) > length
    check_rebuild(table)
    assert all(export(view, name) for view in (table, table.players) for name in FORMATS)


def test_a_reveal_finds_its_entry_under_its_new_number(table):
    table.play("note -- a\nnote secret -- One.\nnote secret -- Two.\nclock add Doom 4 secret")
    table.play("mark entry-2\nreveal 2 -- At 2 bells.\nreveal 4\nstrike 1")
    check_rebuild(table)
    with rebuilt(text_of(table, "play")) as again:
        check_rebuild(again)
        assert again.get("table.clock.doom", at="entry-2") == 0


def test_awkward_text_waivers_and_renames_survive(awkward):
    awkward.do("note -- First\n\n  # indented\n-- dashes\u2028x\x0c y")
    awkward.play("character add Mara\ncharacter rename mara Vex\ncharacter add Mara")
    awkward.play('character retire vex\nroll vex d6 waive="a ghost"')
    check_rebuild(awkward)


def test_the_players_script_says_what_it_lacks(table):
    table.play("character add Mara\ncharacter add Shade npc secret\nreveal shade\nroll shade d6")
    table.do("clock add Tide 4 veiled -- It rises.\u2028note -- Not a command.")
    script = text_of(table.players, "play")
    assert "no backup" in script and "# Left out: Shade is revealed." in script
    with rebuilt(script) as again:
        assert [text for text, _, _ in story(again)] == ["Mara joins the story."]


def test_extracts_run_one_after_another(evening):
    with rebuilt("".join(text_of(evening, "play", session=number) for number in "012")) as again:
        assert again.values() == evening.values()
