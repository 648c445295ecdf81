"""Merging into a copy that is only behind."""

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.history import history

EVENING = (
    "note -- J1\namend 6 -- First.\nmark here\nbranch side\nnote -- Aside.\nswitch main\nnote -- J2"
)


def rows(laptop):
    return [row.data for row in laptop.ledger.history.journal.rows()]


def test_it_takes_the_rows_byte_for_byte(pair):
    ida, joe = pair
    joe.play(EVENING)
    seal = ida.ledger.seal()
    preview = ida.merge(joe, dry_run=True)
    assert (preview.recorded, ida.ledger.seal(), ida.stories()) == (False, seal, "One. Two. Three.")
    receipt = ida.merge(joe)
    assert (receipt.kind, receipt.recorded, receipt.preview) == ("merge", True, preview.preview)
    assert [told.story for told in receipt.preview.picked] == ["J1", "J2"]
    assert receipt.warnings == ("The branch side comes along.",)
    assert (rows(ida), ida.table()) == (rows(joe), joe.table())
    assert ida.ledger.verify(seal).ok


def test_a_copy_with_nothing_new_says_so(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    for other in (joe, ida):
        receipt = ida.merge(other)
        assert (receipt.recorded, "has nothing new" in receipt.summary) == (False, True)


@pytest.mark.parametrize("evening", [EVENING, "note -- J1", "undo 2"])
def test_one_undo_takes_it_back_even_in_another_process(pair, evening):
    ida, joe = pair
    joe.play(evening)
    before = ida.table()
    ida.merge(joe)
    with Ledger.open(ida.location) as later:
        later.undo()
    assert ida.table() == before
    ida.do("redo")
    assert ida.table() == joe.table()


def test_it_stays_one_step_behind_later_entries_and_new_checkpoints(pair, monkeypatch):
    monkeypatch.setattr(history, "EVERY", 3)
    ida, joe = pair
    joe.play(EVENING)
    ida.merge(joe)
    ida.play("note -- Later.\n" * 5)
    assert ida.do("undo 7").summary.endswith("Undid the merge\nUndid #8  A note. “Three.”")
    assert ida.stories() == "One. Two."


@pytest.mark.parametrize("first", [0, 1])
def test_taken_back_it_is_as_if_it_never_was(pair, first):
    ida, joe = pair
    joe.play(EVENING)
    ida.merge(joe)
    ida.do("undo")
    pair[first].merge(pair[1 - first])
    pair[1 - first].merge(pair[first])
    assert ida.stories() == joe.stories() == "First. Two. Three. J1 J2"


def test_a_script_that_fails_merges_nothing(pair):
    ida, joe = pair
    joe.play(EVENING)
    before = ida.location.read_bytes()
    ida.ledger.run(f'merge "{joe.location}"\nundo\nexpect mara.meter.hp 9', dry_run=True)
    with pytest.raises(Exception, match="nothing was recorded"):
        ida.play(f'merge "{joe.location}"\nexpect mara.meter.hp 1')
    assert ida.location.read_bytes() == before
    ida.do("undo")
    assert ida.stories() == "One. Two."
