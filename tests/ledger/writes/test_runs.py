"""Striking, moving and picking runs of entries, and whole sessions and scenes."""

import random

import pytest
from inline_snapshot import snapshot

from campaign_ledger.ledger import Ledger, LedgerError
from campaign_ledger.ledger.permissions import Access
from campaign_ledger.ledger.queries.entry_notation import command_line
from campaign_ledger.ledger.writes.corrections import Conflicts
from tests.conftest import Table
from tests.ledger.conftest import sound

SESSIONS = """
character add Mara meter.hp=10
session start
scene start Docks
meter change mara hp -1
scene end
scene start Market
roll mara 1d20
session end
place add Lighthouse
session start
meter change mara hp -2 -- Still in the market.
scene start Cliffs
meter change mara hp -3
session start
scene start Lamp
note -- The end.
"""


@pytest.fixture
def played(table):
    table.play(SESSIONS)
    return table


def numbers(table):
    with table.ledger.reading() as reader:
        return [entry.number for entry in reader.entries()]


def findings(table, kind):
    with table.ledger.reading() as reader:
        return [it for it in table.ledger.audit(reader).findings if it.kind == kind]


@pytest.mark.parametrize(
    ("words", "gone"),
    [
        ("4 through=4", [4]),
        ("11 through=13", [11, 12, 13]),
        ("session:3 through=last", [14, 15, 16]),
        ("session:1 whole", [2, 3, 4, 5, 6, 7, 8]),
        ("session:2 whole", [10, 11, 12, 13]),
        ("session:3 --whole", [14, 15, 16]),
        ("scene:1 whole", [3, 4, 5]),
        ("scene:2 whole", [6, 7, 9, 11]),
        ("12 whole", [12, 13]),
    ],
)
def test_a_run_is_struck_in_one_step(played, words, gone):
    before = played.values()
    receipt = played.do(f"strike {words}")
    assert numbers(played) == [n for n in range(1, 17) if n not in gone]
    assert [told.number for told in receipt.preview.struck] == gone
    assert findings(played, "drift") == []
    played.do("undo")
    assert (numbers(played), played.values()) == (list(range(1, 17)), before)


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("4 after=7", [1, 2, 3, 5, 6, 7, 4, 8, 9, 10, 11, 12, 13, 14, 15, 16]),
        ("16 after=0", [16, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]),
        ("12 through=13 after=5", [1, 2, 3, 4, 5, 12, 13, 6, 7, 8, 9, 10, 11, 14, 15, 16]),
        (
            "session:2 whole after=session:3",
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 14, 15, 16, 10, 11, 12, 13],
        ),
        (
            "session:3 whole after=session:1",
            [1, 2, 3, 4, 5, 6, 7, 8, 14, 15, 16, 9, 10, 11, 12, 13],
        ),
        ("scene:1 whole after=session:3", [1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 3, 4, 5, 15, 16]),
        ("scene:2 whole after=10", [1, 2, 3, 4, 5, 8, 10, 6, 7, 9, 11, 12, 13, 14, 15, 16]),
    ],
)
def test_a_run_is_moved_in_one_step(played, words, order):
    roll = played.log()[6]
    played.do(f"move {words}")
    assert numbers(played) == order
    assert roll in played.log()
    assert findings(played, "drift") == []
    sound(played.ledger)
    played.do("undo")
    assert numbers(played) == list(range(1, 17))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("strike 7 through=4", "#4 comes before #7"),
        ("strike 4 whole", "#4 starts no session or scene"),
        ("strike session:1 whole through=9", "not both"),
        ("strike session:9 whole", "There is no session 9"),
        ("strike 0 through=4", "before the first entry"),
        ("strike 4 through=side@7", "is on side"),
        ("move 4", "needs after="),
        ("move 4 after=", "after= needs a point"),
        ("move 4 through=7 after=5", "#5 is itself being moved"),
        ("move 4 after=side@7", "is on side"),
        ("pick side session=9", "There is no session 9"),
        ("pick side session=0", "1 or more"),
        ("pick side session=1 entries=4", "not both"),
    ],
)
def test_a_slip_changes_nothing(played, line, message):
    played.play("branch side\nswitch main")
    assert message in played.mistake(line)


def test_a_move_to_where_it_is_records_nothing(played):
    assert not played.do("move 4 through=6 after=3").recorded


def test_a_mark_called_whole_is_still_a_point(played):
    played.play("mark whole\nstrike whole")
    assert numbers(played)[-1] == 15


def test_a_mark_in_a_struck_run_falls_back_to_before_it(played):
    played.play("mark end\nstrike session:3 whole\nnote -- After.")
    assert played.ledger.get("table.session", at="end") == 2


def test_an_entry_cannot_move_before_what_it_names(played):
    with pytest.raises(Conflicts, match="#4: The character added by #1 does not exist"):
        played.do("move 4 after=0")
    assert "(entries: 2 changed, 1 dropped)" in played.do("move 4 after=0 conflicts=drop").summary


def test_a_move_past_a_reveal_says_what_players_would_see(table):
    table.play("character add Spy secret meter.hp=5\nmeter change spy hp -1 -- Poison.\nreveal spy")
    preview = table.do("move 2 after=3", dry_run=True).preview
    assert [told.story for told in preview.exposed] == ["Poison."]


def test_the_audit_names_the_run_and_its_author(played):
    cy = played.ledger.acting(Access("Cy"))
    cy.do("move 16 after=13 -- It came earlier.")
    cy.do("strike session:1 whole -- A false start.")
    assert [(it.by, it.text, it.detail) for it in findings(played, "correction")] == snapshot(
        [
            ("Cy", "Moved #16 after #13. On main.", "It came earlier."),
            (
                "Cy",
                "Struck 7 entries (#2 to #8) (later entries: 6 changed). On main.",
                "A false start.",
            ),
        ]
    )
    [roll] = findings(played, "abandoned-roll")
    assert (roll.number, roll.undone.how, roll.undone.by) == (7, "struck", "Cy")
    assert cy.undo(2).summary == snapshot("""\
Undid the striking of 7 entries (#2 to #8)
Undid the move of #16\
""")


def test_one_session_is_picked(played):
    played.play("branch side at=9\nnote -- Meanwhile.\npick main session=2")
    assert numbers(played)[9:] == [17, 10, 11, 12, 13]
    assert played.get("mara.meter.hp") == 4
    assert not played.do("pick main session=2").recorded


def test_a_picked_session_brings_back_all_of_itself_but_no_single_struck_entry(played):
    played.play("branch side\nstrike 11")
    assert "struck here: #11" in played.do("pick main session=2").warnings[0]
    played.play("undo\nstrike session:2 whole\npick main session=2")
    assert numbers(played)[-4:] == [10, 11, 12, 13]


@pytest.mark.parametrize("seed", range(6))
def test_any_run_moved_or_struck_gives_the_table_of_playing_what_is_left(played, seed):
    chance = random.Random(seed)
    for _ in range(6):
        line = numbers(played)
        first = chance.randrange(len(line))
        run = f"{line[first]} through={chance.choice(line[first : first + 3])} conflicts=drop"
        try:
            played.do(chance.choice([f"strike {run}", *(f"move {run} after={n}" for n in line)]))
        except LedgerError as error:
            assert "itself being moved" in str(error)
    with played.ledger.reading() as reader:
        script = "\n".join(command_line(step, dice=True) for step in reader.steps())
    again = Table(Ledger.create())
    again.play(script)
    assert (again.values(), again.log()) == (played.values(), played.log())
