"""What holds of Progeny's state after any accepted commands that waive nothing."""

from campaign_ledger.domain.games.progeny.cycle import current_cycle
from campaign_ledger.domain.games.progeny.state import GAME


def check(state):
    if GAME.name not in state.rules:
        return
    rules, table = GAME.rules(state), GAME.table(state)

    def as_shipped(section):
        """A house rule may lower a cap below what characters already have."""
        data = state.rules[GAME.name]
        return all(data[k] == v for k, v in GAME.default_rules.items() if k.startswith(section))

    assert table.tokens >= 0
    assert (table.clock > 0) == (state.story.phase == "intermission")
    if isinstance(table.spotlight, int):
        assert not state.subjects[table.spotlight].retired

    by_seat = {}
    for character, sheet in GAME.sheets(state):
        assert sheet.capacities.keys() <= rules.capacities.keys()
        for capacity in sheet.capacities.values():
            assert 0 <= capacity.min <= capacity.score <= capacity.max
        assert all(rating >= 0 for rating in sheet.actions.values())
        assert all(favor.segments >= 0 for favor in sheet.favor.values())
        assert len(set(sheet.expertise)) == len(sheet.expertise)
        assert {*sheet.expertise, *sheet.actions} <= rules.actions.keys()

        assert sheet.wounds >= 0
        assert sheet.life_lines >= 1
        if as_shipped("life-lines."):
            assert sheet.wounds <= 2 * sheet.life_lines <= 12
        if as_shipped("cycle."):
            assert sheet.cycle == current_cycle(sheet, rules)
            assert sheet.cycle.talents <= 2
            assert sheet.cycle.capacity <= 1
        if as_shipped("breakthrough.per-scene"):
            assert sheet.claims <= 1
        assert sheet.claimed_in <= state.story.scene

        assert sheet.gear.keys() <= character.items.keys()
        for gear in sheet.gear.values():
            assert 0 <= gear.soak_lost <= gear.soak
            assert len(set(gear.handling)) == len(gear.handling)

        if table.clock and not character.npc:
            assert 0 <= sheet.segments <= table.clock
            by_seat.setdefault(character.seat, set()).add(sheet.segments)
        else:
            assert sheet.segments is None
    if as_shipped("intermission.allotment"):
        assert all(len(counts) == 1 for counts in by_seat.values())
