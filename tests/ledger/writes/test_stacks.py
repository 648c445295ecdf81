"""An item is followed into another stack of the same thing."""

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.writes.corrections import Conflicts
from tests.conftest import Table
from tests.ledger.conftest import sound

ARROWS = """
character add Mara
item add mara Arrow count=3
item add mara Arrow count=5
use mara arrow 2
set mara gear.arrow.equipped=no
"""


def played(script):
    table = Table(Ledger.create())
    table.play(script)
    return table


@pytest.mark.parametrize(
    ("correction", "left"),
    [("strike 2", 3), ("move 2 after=3", 6), ("insert 1 then item add mara Arrow", 7)],
)
def test_later_entries_follow_a_stack_that_another_entry_now_begins(correction, left):
    table = played(ARROWS)
    table.do(correction)
    assert table.get("mara.gear.arrow.count") == left
    assert table.get("mara.gear.arrow.equipped") is False
    sound(table.ledger)


def test_a_weapon_with_other_numbers_is_another_thing():
    table = played(
        "rules add genesys\ncharacter add Rook\nweapon add rook Maul skill=melee damage=5\n"
        "unequip rook maul\nitem remove rook maul\nweapon add rook Maul skill=melee damage=9"
    )
    with pytest.raises(Conflicts, match="does not have that item"):
        table.do("move 4 after=last")
