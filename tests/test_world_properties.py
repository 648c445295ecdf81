"""Random play with every verb of the world, checked against what must always hold."""

import random
from collections import Counter

import pytest

from campaign_ledger.domain.common.giving import Give
from campaign_ledger.domain.common.money import Pay, Split
from campaign_ledger.domain.core.names import slug
from campaign_ledger.domain.core.verbs import game_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import LedgerError
from campaign_ledger.projections.sheets import status
from tests.random_play import random_line

SET_UP = """
rules add {game}
character add Mara player=Ana
character add Tull player=Ben
character add Quill npc veiled
character add Shade npc secret
place add Saltmarket
stash add Purse
stash add Hoard secret
calendar use gregorian
date 1924-03-01
earn mara,tull,quill,shade,purse,hoard Coin 50
item add purse Candle count=30
item add quill Candle count=9
item add hoard Gem count=9
session start
scene start
"""
WORDS = ["Ash", "Bell", "Coin", "Candle", "+3", "+9", "-1", "4 April 1924"]


def totals(state):
    found = Counter()
    for subject in state.subjects.values():
        found.update({("meter", key): it.value for key, it in subject.meters.items()})
        found.update({("item", slug(it.name)): it.count for it in subject.items.values()})
    return {key: total for key, total in found.items() if total}


def attempts(table, chance, verbs, count):
    """Each random line that was recorded."""
    for _ in range(count):
        with table.ledger.reading() as reader:
            line = random_line(chance, reader.scope(), chance.choice(verbs), WORDS)
        try:
            table.do(line)
        except LedgerError:
            continue
        yield line


def verbs_of(table, game):
    return [it for it in table.state.games.commands if game_of(it) in ("core", game)]


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_a_transfer_makes_and_loses_nothing(table, game):
    table.play(SET_UP.format(game=game))
    chance, transfers = random.Random(game), 0
    for _ in range(12):
        list(attempts(table, chance, verbs_of(table, game), 10))
        before = totals(table.state)
        for line in attempts(table, chance, [Give, Pay, Split], 20):
            if line.startswith("pay") and " to=" not in line:
                before = totals(table.state)
            assert totals(table.state) == before, line
            transfers += 1
    assert transfers > 20


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_undo_restores_both_views_and_nothing_drifts(table, game):
    table.play(SET_UP.format(game=game))
    before = table.state, table.players.state
    for line in attempts(table, random.Random(game), verbs_of(table, game), 400):
        after = table.state, table.players.state
        table.do("undo")
        assert (table.state, table.players.state) == before, line
        table.do("redo")
        assert (table.state, table.players.state) == after, line
        before = after
    with table.ledger.reading() as reader:
        assert table.ledger.audit(reader).ok


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_players_hold_exactly_what_is_not_hidden(table, game):
    table.play(SET_UP.format(game=game))
    for line in attempts(table, random.Random(f"{game} players"), verbs_of(table, game), 500):
        ours, theirs = table.state, table.players.state
        assert set(theirs.subjects) == {it.id for it in ours.subjects.values() if not it.secret}
        for seen in theirs.subjects.values():
            real = ours.subjects[seen.id]
            meters = {key: it for key, it in real.meters.items() if not it.secret}
            numbers = (None, {}, {}) if real.veiled else (real.sheet, meters, real.items)
            assert (seen.sheet, seen.meters, seen.items) == numbers, line
            for part in ("name", "lore", "status", "due", "retired", "offstage", "veiled"):
                assert getattr(seen, part) == getattr(real, part), line
            assert set(seen.conditions) == set(real.conditions), line
            assert set(seen.links) == {it for it in real.links if it in theirs.subjects}, line
            assert not (seen.secret_lore.facts or seen.secret_lore.description), line
        assert theirs.turns.order == tuple(it for it in ours.turns.order if it in theirs.subjects)
        assert not theirs.plans
        assert status(theirs, "").story == ours.story
