"""What a replay is compared with."""

import sqlite3
from contextlib import closing
from hashlib import sha256
from itertools import islice
from uuid import UUID
from zlib import crc32

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import StoredEvent

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger.journal.rows import row_decoder


def plain_loop(path):
    """The least that a checked replay can cost: select, check, decode, hash and evolve each row.

    It applies every new entry as it comes, so it knows no undo, branch or correction.
    """
    decode = row_decoder(SHIPPED_GAMES)
    state, seal = SHIPPED_GAMES.empty_state(), ""
    with closing(sqlite3.connect(path)) as database:
        for (data,) in database.execute("SELECT state FROM journal ORDER BY originator_version"):
            operation = decode(data)
            assert int(operation.check, 16) == crc32(data[:-20]) and operation.previous == seal
            seal = sha256(data).hexdigest()
            if operation.kind == "entry":
                for each in operation.entries[0].events:
                    state = each.evolve(state)
    return state


class Campaign(Aggregate):
    """It assigns each event's fields in place, which is the least that an aggregate could do."""

    def __init__(self):
        self.values = {}

    @staticmethod
    def create_id():
        return UUID(int=1)

    @event("Recorded")
    def record(self, fields):
        self.values.setdefault(str(fields.get("who")), {}).update(fields)


def application(path):
    return Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )


def save_aggregate(entries, path):
    """Store the entries' events, and not their commands, dice or stories, as an aggregate's."""
    events = (each for entry in entries for each in entry.events)
    with closing(application(path)) as app:
        campaign = Campaign()
        campaign.record(msgspec.to_builtins(next(events)))
        app.save(campaign)
        # The rest are stored on the pattern of that one: saving each would take minutes.
        first = app.recorder.select_events(campaign.id)[-1]
        state = msgspec.json.decode(first.state)
        rest = (
            StoredEvent(campaign.id, n, first.topic, msgspec.json.encode(state | {"fields": each}))
            for n, each in enumerate(events, first.originator_version + 1)
        )
        while batch := list(islice(rest, 20_000)):
            app.recorder.insert_events(batch)


def load_aggregate(path):
    with closing(application(path)) as app:
        return app.repository.get(Campaign.create_id())
