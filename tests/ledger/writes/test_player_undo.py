"""A player's undo and redo, which no secret of the GM's may change."""

import random
import re

import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.common.notes import NoteWritten, WriteNote
from campaign_ledger.ledger import Forbidden, Ledger, LedgerError, Refusal
from campaign_ledger.ledger.permissions import player_access
from campaign_ledger.ledger.writes.player_undo import redoable, undoable

SET_UP = """
rules add progeny
character add Mara player=Ana vigor=3 meter.coin=0
character add Tull player=Ben vigor=3 meter.coin=0
"""


def seated(gm, name):
    return gm.acting(player_access(gm.last_seen().state(), name))


@pytest.fixture
def gm(table):
    table.play(SET_UP)
    return table.ledger


@pytest.fixture
def ana(gm):
    return seated(gm, "Ana")


def numbers(ledger):
    with ledger.reading() as reader:
        return [entry.number for entry in reader.entries()]


def test_a_player_undoes_past_a_secret_entry_which_stays(gm, ana):
    ana.do("wound mara 1")
    gm.do("roll 1d20 secret")
    undone = ana.undo()
    assert (undone.kind, str(undone)) == snapshot(
        ("undo", "Undid #4  Mara takes 1 wound.\n     Mara: wounds 1 -> 0")
    )
    assert (numbers(gm), gm.get("mara.wounds")) == ([1, 2, 3, 5], 0)
    assert gm.undo().summary == "Undid Ana's undo of #4"
    assert numbers(gm) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("before", ["", "note secret -- Before."])
@pytest.mark.parametrize("after", ["", "note secret -- After.", "note secret -- Gone.\nundo"])
def test_a_redo_brings_back_the_same_dice(gm, ana, before, after):
    rolled = ana.do("roll mara 20d20").entry
    gm.run(before)
    ana.undo()
    gm.run(after)
    redone = ana.redo()
    assert (redone.kind, redone.summary) == ("redo", f"Redid #4  {rolled.text}")
    assert numbers(ana) == [1, 2, 3, 4]
    with pytest.raises(Forbidden):
        ana.redo()


def test_only_the_player_who_undid_can_redo(gm, ana):
    ana.do("wound mara 1")
    gm.values()
    gm.undo()
    with pytest.raises(Forbidden):
        ana.redo()
    ana.do("wound mara 1")
    ana.undo()
    with pytest.raises(Forbidden):
        seated(gm, "Ben").redo()


def test_what_the_gm_entered_or_amended_in_a_players_name_is_not_theirs_to_undo(gm, ana):
    gm.acting(gm.access._replace(by="Ana")).do("wound mara 1")
    with pytest.raises(Forbidden):
        ana.undo()
    ana.do("wound mara 1")
    gm.values()
    gm.do("amend last to wound mara 3")
    with pytest.raises(Forbidden):
        ana.undo()


@pytest.mark.parametrize(
    ("turns", "left", "text"),
    [
        ("waivable", [1, 2, 3, 5], "Undid #4 (later entries: 1 changed). On main."),
        ("impossible", [1, 2, 3], "Undid #4 (later entries: 1 dropped). On main."),
        ("public", [1, 2, 3], "Undid #4 (later entries: 1 dropped). On main."),
    ],
)
def test_a_secret_entry_that_rests_on_the_undone_one(gm, ana, monkeypatch, turns, left, text):
    def decide(self, turn):
        paid = turn.state.character(2).meters["coin"].value > 0
        if not paid and turns == "waivable":
            turn.refuse("test.unpaid", "Mara has no coin.")
        elif not paid and turns == "impossible":
            raise Refusal("test.unpaid", "Mara has no coin.")
        yield NoteWritten(secret=paid or turns != "public")

    monkeypatch.setattr(WriteNote, "decide", decide)
    ana.do("meter change mara coin +1")
    gm.do("note secret -- Hidden.")
    assert ana.undo().summary == "Undid #4  Mara gains 1 coin."
    assert (numbers(gm), numbers(ana)) == (left, [1, 2, 3])
    with gm.reading() as reader:
        assert [it.text for it in gm.audit(reader).findings if it.kind == "correction"] == [text]
    ana.redo()
    assert numbers(gm) == [1, 2, 3, 4, 5]


def _secret(chance, gm):
    """Something that players cannot see."""
    gm.values()
    number = gm.do("note secret -- Hidden.").entry.number
    gm.run(
        chance.choice(
            [
                "",
                "undo",
                "undo\nredo",
                f"strike {number}",
                f"amend {number} to roll 1d6 secret faces=2",
                "insert 2 then note secret -- Earlier.",
                f"branch b{number}\nwound mara 1\nswitch main",
                f"undo\nmark m{number}",
            ]
        )
    )


def _seen(ledger, line):
    """What a player is told, but for the entries' numbers, which have gaps."""
    try:
        receipt = ledger.do(line)
        told = receipt.kind, str(receipt)
    except LedgerError as error:
        told = error.kind, str(error)
    with ledger.reading() as reader:
        lit = [bool(it(ledger.history, reader)) for it in (undoable, redoable)]
    return re.sub(r"#[0-9]+|\\n *", "", repr(told)), lit, ledger.values()


@pytest.mark.parametrize("seed", range(5))
def test_players_get_the_same_answers_with_and_without_secrets(seed):
    chance, tables = random.Random(seed), [Ledger.create(), Ledger.create()]
    for gm in tables:
        gm.run(SET_UP)
    seats = [{name: seated(gm, name) for name in ("Ana", "Ben")} for gm in tables]
    done = set()
    for turn in range(100):
        if chance.random() < 0.5:
            _secret(chance, tables[1])
        name, who = chance.choice([("Ana", "mara")] * 4 + [("Ben", "tull")])
        line = chance.choice([f"meter change {who} coin +{turn}", "undo", "redo"])
        plain, hidden = (_seen(each[name], line) for each in seats)
        assert hidden == plain, (turn, line)
        done.add(plain[0].split("'")[1])
    assert done >= {"entry", "undo", "redo", "forbidden"}
    with tables[1].reading() as reader:
        assert tables[1].audit(reader).ok


def test_no_secret_changes_a_players_head(gm, ana):
    head = ana.do("wound mara 1").head
    gm.do("note secret -- Hidden.")
    assert ana.do("expect mara.wounds 1").head == head
    assert ana.do("undo", seen=head).recorded
