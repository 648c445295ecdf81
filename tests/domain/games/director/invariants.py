"""What holds for the Director's toolkit after any accepted commands."""

from fractions import Fraction

from campaign_ledger.domain.core.names import slug
from campaign_ledger.domain.games.director.state import GAME


def check(state):
    assert (GAME.table(state).level or 0) >= 0
    for character in state.subjects.values():
        if character.game != "director":
            continue
        sheet = character.sheet
        assert Fraction(sheet.size) > 0
        assert str(Fraction(sheet.size)) == sheet.size
        assert all(0 <= pool.value <= pool.max for pool in sheet.pools.values())
        assert all(key == slug(each.hazard) for key, each in sheet.mitigations.items())
