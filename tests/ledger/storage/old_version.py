"""A process that keeps a campaign open as version 1.0 did: in WAL mode, on one connection."""

import sqlite3
from contextlib import closing, contextmanager

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.permissions import Access
from campaign_ledger.ledger.storage import MemoryStore
from tests.ledger.storage.children import CONTEXT


class OldVersion:
    def __init__(self, path):
        self._pipe, theirs = CONTEXT.Pipe()
        self.process = CONTEXT.Process(target=_serve, args=(str(path), theirs))
        self.process.start()
        theirs.close()
        self._pipe.recv()

    def record(self, script):
        """Play a script, and give the number of rows in the journal then."""
        self._pipe.send(script)
        return self._pipe.recv()

    def kill(self):
        self.process.kill()
        self.process.join()

    def close(self):
        if self.process.is_alive():
            self._pipe.send(None)
        self.process.join()


@contextmanager
def old_version(path):
    with closing(OldVersion(path)) as old:
        yield old


def _serve(path, pipe):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL").fetchall()
        database.execute("PRAGMA schema_version").fetchall()
        pipe.send("ready")
        while script := pipe.recv():
            rows = [row for (row,) in database.execute("SELECT state FROM journal")]
            store = MemoryStore()
            store.fill(rows)
            Ledger.on(store, Access()).run(script)
            new = store.journal.select_events(store.stream, gt=len(rows))
            with database:
                database.executemany(
                    "INSERT INTO journal VALUES (?, ?, ?, ?)",
                    [(it.originator_id, it.originator_version, it.topic, it.state) for it in new],
                )
            pipe.send(len(rows) + len(new))
