"""The benchmarks measure what they say. Nothing here is timed."""

from collections import Counter

from campaign_ledger.domain.core.verbs import game_of
from campaign_ledger.ledger import Ledger
from tests.benchmarks import baselines
from tests.benchmarks.campaigns import play
from tests.benchmarks.measuring import against


def test_the_generated_campaign_has_all_that_a_real_one_has(table):
    script = play(table.ledger, 1000)
    operations = [row.operation for row in table.ledger.history.journal.rows()]
    entries = [it.entries[0] for it in operations if it.kind in ("entry", "insert")]
    assert len(entries) == 1000
    assert sum(it.kind in ("amend", "insert") for it in operations) >= table.state.story.session - 1
    assert {it.kind for it in table.state.subjects.values()} >= {"place", "stash", "thread"}
    assert table.get("purse.meter.coin") != 500 and table.get("table.date") != "1 March 1924"
    assert sum(entry.command.verb_name() == "damage" for entry in entries) > 5  # a game file's
    assert {each.kind for each in operations} >= {"undo", "redo", "mark", "branch", "switch"}
    games = Counter(game_of(type(entry.command)) for entry in entries)
    assert min(games[game] for game in ("core", "progeny", "genesys", "rest", "director")) > 20
    assert sum(entry.secret for entry in entries) > 20
    assert sum(bool(entry.command.story) for entry in entries) > 100
    assert any(each.retired for each in table.state.subjects.values())
    with Ledger.create() as again:
        again.run("\n".join(script))
        assert again.values() == table.values()


def test_the_aggregate_is_given_every_event(table, tmp_path):
    play(table.ledger, 200)
    entries = list(table.ledger.last_seen().entries())
    baselines.save_aggregate(entries, tmp_path / "aggregate.db")
    campaign = baselines.load_aggregate(tmp_path / "aggregate.db")
    assert campaign.version == 1 + sum(len(entry.events) for entry in entries)
    mara = table.state.active()[0]
    assert campaign.values[str(mara.id)]["wounds"] == table.get("mara.wounds")


def test_the_floor_applies_every_new_entry(tmp_path):
    with Ledger.create(tmp_path / "it.campaign") as ledger:
        ledger.run("character add Mara\nearn mara Coin 5\nearn mara Coin 2")
        assert baselines.plain_loop(tmp_path / "it.campaign") == ledger.last_seen().state()


def test_a_miss_is_marked():
    assert against(3, most=3) == "3.00x"
    assert against(3.01, most=3) == "3.01x **miss**"
    assert against(9.9, least=10) == "9.90x **miss**"
