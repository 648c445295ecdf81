import shutil

import pytest

from campaign_ledger.ledger import Ledger
from tests.conftest import Table, seeded_roller
from tests.golden.test_golden import HERE


@pytest.fixture
def old(tmp_path):
    """A Genesys campaign that the first release stored."""
    with Ledger.open(shutil.copy(HERE / "format-1.campaign", tmp_path)) as ledger:
        ledger.roller = seeded_roller()
        ledger.run("""
            switch genesys-stage
            character add Thug npc kind=minion wounds.max=5
            check rook cool difficulty=1 result=2a
        """)
        yield Table(ledger)


def test_an_old_campaign_plays_as_it_did(old):
    old.play("wound thug 6\nexpect thug.crits.due 1\nexpect rook.unspent.advantage 0")
    assert "rules upgrade" in str(old.refusal("spend rook 1a"))


def test_an_upgrade_says_what_is_new_and_holds_from_its_entry(old):
    told = str(old.do("rules upgrade"))
    assert "genesys.checks.spend-later is yes" in told
    assert "genesys.criticals.fell-lone-minions is yes" in told
    assert told.count("genesys.") == 2  # the other new keys only write down what already held
    old.play("""
        refused spend rook 1a
        check rook cool difficulty=1 result=2a
        spend rook 1a
        wound thug 6
        expect thug.crits.due 0
    """)
    assert "nothing new" in str(old.do("rules upgrade"))
    with old.ledger.reading() as reader:
        assert [it for it in old.ledger.audit(reader).findings if it.kind == "drift"] == []


def test_an_upgrade_leaves_house_rules_alone_and_undoes(old):
    old.play("rules set genesys.checks.spend-later no\nrules set genesys.fall.halved no")
    before = old.state.rules["genesys"]
    old.do("rules upgrade genesys")
    assert before.items() < old.state.rules["genesys"].items()
    old.do("undo")
    assert old.state.rules["genesys"] == before


def test_a_new_campaign_has_nothing_to_upgrade(table):
    assert table.refusal("rules upgrade").rule == "core.game-off"
    table.play("rules add progeny\nrules add genesys")
    assert str(table.do("rules upgrade")).count("nothing new") == 2


def test_a_script_of_an_old_campaign_rebuilds_it_by_its_own_rules(old, campaign):
    old.play("""
        wound thug 6
        crit thug roll=30
        rules upgrade
        check rook cool difficulty=1 result=3a
        spend rook 1a
    """)
    script = campaign("-c format-1.campaign export play").out
    campaign("init rebuilt")
    assert campaign("-c rebuilt.campaign run -", script).status == 0
    assert campaign("-c rebuilt.campaign get --json").json == old.values()
