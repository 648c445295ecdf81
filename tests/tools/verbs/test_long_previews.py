"""A long preview leads with what needs a decision and what is different now."""

import pytest
from inline_snapshot import snapshot

EVENINGS = (
    "character add Mara meter.hp=99\ncharacter add Spy secret meter.hp=9\n"
    "session start\nitem add mara Key\nreveal spy\n"
    + "meter change mara hp -1\n" * 8
    + "session start\nitem remove mara key\n"
    + "meter change mara hp -2\n" * 12
)


@pytest.fixture
def played(campaign):
    campaign("init it")
    assert campaign("run -", EVENINGS).status == 0
    return campaign


def test_it_is_folded(played):
    assert played("strike session:1 whole --dry-run").out == snapshot("""\
If session 1, which is 11 entries (#3 to #13), were struck:
Against the rules now:
  #15  Mara no longer has Key.
       Mara does not have that item at this point.
Without those, the present would differ:
  Spy is now a secret.
  Mara: hp 67 -> 75
  session 2 -> 1
Taken out:
  #3  Session 1 begins.
  #4  Mara gains Key.
  and 9 more
Changed:
  #14  was  Session 1 ends. Session 2 begins.
       now  Session 1 begins.
  #16  Mara loses 2 hp.
       was  hp 91 -> 89
       now  hp 99 -> 97
  and 11 more
To see all of this preview, add --full.
A dry run: nothing was recorded. To settle the conflicts, add conflicts=drop.
""")


def test_full_and_json_fold_nothing(played):
    whole = played("strike session:1 whole --dry-run --full").out
    assert [n for n in range(3, 28) if f"#{n}  " not in whole] == []
    assert " more" not in whole
    preview = played("strike session:1 whole --dry-run --json").json["preview"]
    assert (len(preview["struck"]), len(preview["effects"])) == (11, 14)


def test_a_terminal_can_unfold_it_before_it_answers(played, monkeypatch):
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    answer = played("strike session:1 whole conflicts=drop", "m\ny\n")
    folded, unfolded = answer.out.split("m for more")
    assert ("#27  " in folded, "#27  " in unfolded, answer.status) == (False, True, 0)
    assert played("get table.session").out == "1\n"


def test_what_stops_being_secret_is_never_folded(played):
    played("run -", "character add Mole secret\nreveal mole\nundo\n")
    played("run -", "note mole -- Digs.\n" * 20 + "reveal mole")
    shown = played("move last after=28 --dry-run").out
    assert shown.split("No longer secret")[1].split("The present")[0].count("Digs.") == 20


def test_many_conflicts_are_counted_and_not_all_listed(played):
    answer = played("strike 1 --yes")
    assert "22 entries would not stand" in answer.err
    assert "and 12 more" in answer.err and "and 12 more" in answer.out
