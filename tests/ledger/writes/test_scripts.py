"""Scripts, and the checks in them."""

import pytest

from campaign_ledger.ledger import BadInput, Refusal


def test_a_script_reports_every_error_by_line_and_records_nothing(table):
    seal = table.ledger.seal()
    with pytest.raises(BadInput) as caught:
        table.ledger.run("character add Mara\n\n# fine\nnote maro -- x\nredo\n", name="a.play")
    first, second, last = str(caught.value).splitlines()
    assert first.startswith('a.play:4: There is no character "maro".')
    assert second.startswith("a.play:5: There is nothing to redo.")
    assert last.startswith("2 errors; nothing was recorded.")
    assert (table.ledger.seal(), table.get("mara.name")) == (seal, None)
    assert table.do("note -- x").entry.number == 1


def test_an_interrupted_script_leaves_nothing(table):
    def interrupt(sides):
        raise KeyboardInterrupt

    table.ledger.roller = interrupt
    with pytest.raises(KeyboardInterrupt):
        table.play("character add Mara\nroll 1d6")
    assert table.get("mara.name") is None
    assert len(list(table.ledger.history.journal.stored())) == 1


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("expect table.phase scene", Refusal),
        ("expect table.phase none", Refusal),
        ("expect table.phaze between", Refusal),
        ("refused note -- legal", Refusal),
        ("refused ntoe -- a typo", BadInput),
        ("refused expect table.phase scene", BadInput),
    ],
)
def test_a_check_can_fail(table, line, error):
    with pytest.raises(error):
        table.play(line)
    assert len(list(table.ledger.history.journal.stored())) == 1


def test_a_story_goes_on_over_lines_that_start_with_two_hyphens(table):
    table.play("note -- One.\n--\n-- Two.\nnote\n-- Three.")
    with table.ledger.reading() as reader:
        assert [entry.command.story for entry in reader.entries()] == ["One.\n\nTwo.", "Three."]
