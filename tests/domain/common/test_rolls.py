import pytest

from campaign_ledger.ledger import BadInput, Ledger


@pytest.mark.parametrize(
    ("roll", "total"),
    [("2d6+1 faces=3,4", 8), ("4d6kh3 faces=1,6,4,4", 14), ("2d20kl faces=9,2", 2),
     ("D%-1d4-2 faces=50,3", 45)],
)  # fmt: skip
def test_dice_add_up(table, roll, total):
    assert f": {total} (" in table.do(f"roll {roll}").entry.text


@pytest.mark.parametrize("roll", ["7", "0d6", "d0", "2d6kh3", "2d6+", "1001d6", "2d6 faces=1"])
def test_a_bad_roll_is_bad_input(table, roll):
    with pytest.raises(BadInput):
        table.do(f"roll {roll}")


def test_a_face_that_the_die_lacks_is_refused(table):
    assert table.refusal("roll 1d6 faces=7 waive=please").rule == "core.no-face"


def test_the_ledgers_own_dice_show_every_face_and_no_other():
    entry = Ledger.create().do("roll 1000d6").entry
    assert set(entry.text.partition("(")[2].rstrip(").").split(", ")) == set("123456")
