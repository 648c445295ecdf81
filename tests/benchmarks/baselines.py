"""What a replay is compared with."""

import sqlite3
from contextlib import closing
from itertools import islice
from uuid import UUID

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import StoredEvent

from campaign_ledger.ledger.journal.rows import Operation


def bare_rows(path):
    """Select our rows and decode them into our types: no checks, no history and no state."""
    decode = msgspec.json.Decoder(Operation).decode
    with closing(sqlite3.connect(path)) as database:
        for (data,) in database.execute("SELECT state FROM journal ORDER BY originator_version"):
            decode(data)


class Campaign(Aggregate):
    """It assigns each event's fields in place, which is the least that an aggregate could do."""

    def __init__(self):
        self.values = {}

    @staticmethod
    def create_id():
        return UUID(int=1)

    @event("Recorded")
    def record(self, fields):
        self.values.setdefault(fields.get("who"), {}).update(fields)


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
