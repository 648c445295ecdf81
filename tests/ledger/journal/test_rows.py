"""A mapper reads its first rows in parts, and later ones whole. Nobody can tell which."""

import msgspec
import pytest
from eventsourcing.persistence import StoredEvent

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.journal import rows
from campaign_ledger.ledger.storage.row_format import TOPIC, TooNew, with_checksum
from tests.benchmarks.campaigns import play


def test_both_ways_give_the_same_operations():
    with Ledger.create() as ledger:
        play(ledger, 200)
        stored = [row.state for row in ledger.history.journal.stored()]
    for data in stored:
        assert rows._decode_in_parts(data, SHIPPED_GAMES) == rows.row_decoder(SHIPPED_GAMES)(data)


@pytest.mark.parametrize(
    "event",
    [
        {},
        7,
        {"type": "core.from-the-future"},
        {"type": "core.item-add", "who": 1, "name": "a command"},
        {"type": "core.item-lost", "who": 1},
        {"type": "core.item-lost", "who": 1, "item": 2, "colour": "red"},
    ],
)
def test_a_fault_is_reported_with_its_place_in_the_row(event):
    with Ledger.create() as ledger:
        ledger.do("note -- Onward.")
        *_, last = ledger.history.journal.stored()
    row = msgspec.json.decode(last.state)
    del row["check"]
    row["entries"][0]["events"] = [event]
    stored = StoredEvent("it", 2, TOPIC, with_checksum(msgspec.json.encode(row)))
    with pytest.raises(TooNew, match=r"\$\.entries\[0\]\.events\[0\]"):
        rows.RowMapper("it", SHIPPED_GAMES).to_domain_event(stored)
