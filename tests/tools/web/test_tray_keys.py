"""The keys of a tray, and the faces and verdict of the roll that it makes."""

import re

import pytest

from campaign_ledger.domain.core.dice_formulas import read_formula
from campaign_ledger.domain.core.trays import formula_dice
from tests.tools.web.fights import FIGHTS
from tests.tools.web.test_pages import attributes
from tests.tools.web.test_trays import drawn, tray


def test_an_attack_offers_foes_first_and_a_key_for_every_face(serve):
    ana = serve(FIGHTS["fifth"] + "damage guard 99").page("Ana")
    text = tray(ana, "fifth.attack", target="Vex")[2]
    targets = re.findall('type="radio" name="target" value="(.*?)"', text)
    assert targets[:5] == ["Vex", "Goblin 1", "Goblin 2", "Goblin 3", "Rook"]
    assert targets[-2:] == ["Guard", "Wren"]
    assert attributes("data-face", text) == [f"d20:{face}" for face in range(1, 21)]


def test_fate_dice_are_drawn_as_they_fell():
    dice = formula_dice(read_formula("3df", lambda name: None), (-1, 0, 1))
    assert [it.number for it in dice] == ["\N{MINUS SIGN}", "0", "+"]


@pytest.mark.parametrize(("face", "verdict"), [(15, "good"), (5, "bad")])
def test_a_roll_against_a_dc_is_drawn_as_good_or_bad(served, face, verdict):
    served.terminal.do(f"roll d20 dc=10 faces={face}")
    assert f'class="outcome {verdict}"' in drawn(served.page("Ana"))[1]
