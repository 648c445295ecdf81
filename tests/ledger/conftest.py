import shutil
import sqlite3
from contextlib import closing

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.maintenance.verify import verify

COUNTER = "character add Mara\nmeter add mara Count 0"
STEP = "meter change mara count 1"
TWO_SESSIONS = """
character add Mara meter.hp=10
session start
scene start
meter change mara hp -1
session start
scene start
meter change mara hp -2 -- A boathook.
"""


def count(ledger):
    return ledger.get("mara.meter.count")


def stories(ledger):
    """The story of each entry that has one, in order."""
    with ledger.reading() as reader:
        read = reader.history.lines.read(reader.head)
        return [story for _, entry in read if (story := entry.command.story)]


def sound(ledger):
    verdict = verify(ledger.history.store)
    assert verdict.problems == ()
    return verdict


def counted(path):
    """The `count` of a campaign that is sound."""
    with Ledger.open(path) as ledger:
        sound(ledger)
        return count(ledger)


def interrupt(ledger, other, script):
    """Have `other` enter some lines after `ledger` has decided, and just before it commits."""
    history = ledger.history

    def commit(turn):
        del history._commit
        other.run(script)
        history._commit(turn)

    history._commit = commit


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def started(location, steps=0):
    """A campaign whose `count` is `steps`."""
    ledger = Ledger.create(location)
    ledger.run(COUNTER + f"\n{STEP}" * steps)
    return ledger


def played_on(source, target, script):
    """A plain copy of a campaign file, in which a script was then played."""
    with Ledger.open(shutil.copy(source, target)) as ledger:
        ledger.backups = False
        ledger.run(script)
    return target


def _location(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "game.campaign") if request.param == "sqlite" else None


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """Where no campaign is yet, in each store that outlives a process."""
    return _location(request, tmp_path)


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def join(request, tmp_path):
    """Each call opens one and the same campaign anew, as another program would."""
    location = _location(request, tmp_path)
    opened = [started(location)]

    def another():
        first = opened[0]
        opened.append(
            Ledger.open(location) if location else Ledger.on(first.history.store, first.access)
        )
        return opened[-1]

    yield another
    for ledger in opened:
        ledger.close()


@pytest.fixture
def path(tmp_path):
    """A closed campaign file whose `count` is 3."""
    started(tmp_path / "game.campaign", 3).close()
    return tmp_path / "game.campaign"
