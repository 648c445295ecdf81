"""What holds of Genesys state after any accepted commands that waive no rule."""

from msgspec.structs import astuple

from campaign_ledger.domain.games.genesys.rules import CHARACTERISTICS
from campaign_ledger.domain.games.genesys.state import GAME


def check(state):
    if GAME.name not in state.rules:
        return
    table = GAME.table(state)
    assert table.light >= 0 and table.dark >= 0
    assert len(set(table.rolled)) == len(table.rolled)
    assert list(table.drawn) == sorted(set(table.drawn))
    assert set(table.drawn) <= set(table.cards)
    assert 0 <= table.maneuvers <= 2
    assert len(set(state.turns.order)) == len(state.turns.order)
    assert set(state.turns.order) <= set(state.subjects)
    assert state.turns.up is None or state.turns.up in state.turns.order
    assert state.story.in_encounter or not (state.turns.round or state.turns.order)
    for character in state.subjects.values():
        if character.game != GAME.name:
            continue
        sheet = character.sheet
        assert set(sheet.characteristics) == set(CHARACTERISTICS)
        assert min(*sheet.characteristics.values(), *sheet.skills.values()) >= 0
        assert set(sheet.skills) | set(sheet.pairings) <= set(GAME.rules(state).skills)
        assert 0 <= sheet.wounds <= 2 * sheet.wounds_max * sheet.members
        assert 0 <= sheet.standing <= sheet.members
        assert min(astuple(sheet.unspent)) >= 0
        assert sheet.strain >= 0
        assert sheet.has_strain or not sheet.strain
        assert all(each.total >= 1 for each in sheet.crits)
        assert len({each.id for each in sheet.crits}) == len(sheet.crits)
        assert set(sheet.gear) <= set(character.items)
        assert sheet.recovered <= state.story.encounter
