import gc
import io
import json
import os
import random
import shlex
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, Refusal
from campaign_ledger.ledger.permissions import ANY_PLAYER, player_access
from campaign_ledger.ledger.storage import connections
from campaign_ledger.projections.narration import narrate
from campaign_ledger.tools.cli.program import run

pytest_plugins = ["tests.ledger.storage.server"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(20_000)  # as the `campaign` command has it


def pytest_collection_finish():
    gc.freeze()  # or each full garbage collection would walk every module and every test


@pytest.fixture(autouse=True)
def no_fsync():
    """Only a power cut could tell the difference. The storage tests keep the real settings."""
    unsafe = (*connections._WRITE_SETTINGS, "synchronous = OFF")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(connections, "_WRITE_SETTINGS", unsafe)
        yield


def seeded_roller(seed=0):
    dice = random.Random(seed)
    return lambda sides: dice.randint(1, sides)


class Table:
    """A campaign to play a few lines of notation on."""

    def __init__(self, ledger):
        self.ledger = ledger
        self.do = ledger.do
        self.get = ledger.get
        self.values = ledger.values

    def play(self, script):
        return self.ledger.run(script)

    def refusal(self, line):
        seal = self.ledger.seal()
        with pytest.raises(Refusal) as caught:
            self.ledger.do(line)
        assert self.ledger.seal() == seal
        return caught.value

    @property
    def players(self):
        return Table(self.ledger.acting(ANY_PLAYER))

    def player(self, name):
        return Table(self.ledger.acting(player_access(self.state, name)))

    def log(self):
        """Each entry's sentences and story, as this user reads them."""
        with self.ledger.reading() as reader:
            told = map(narrate, reader.steps())
            return [f"{it.text} -- {it.story}" if it.story else it.text for it in told]

    def mistake(self, line):
        """The message for a line that cannot be understood. It records nothing."""
        seal = self.ledger.seal()
        with pytest.raises(BadInput) as caught:
            self.ledger.do(line)
        assert self.ledger.seal() == seal
        return str(caught.value)

    @property
    def state(self):
        with self.ledger.reading() as reader:
            return reader.state()

    def reminders(self):
        state = self.state
        return [text for game in state.rules for text in state.games[game].reminders(state)]


@pytest.fixture
def table():
    with Ledger.create() as ledger:
        ledger.roller = seeded_roller()
        yield Table(ledger)


def missing(reason):
    """What a user's machine may lack, CI must have."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def chromium():
    # The shell is the same engine without the browser around it, and takes half the work.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing("There is no chromium on the PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser
        browser.close()


class Answer(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def campaign(tmp_path, monkeypatch, capsys):
    """The `campaign` command in an empty folder: `campaign("wound mara 2")` gives an `Answer`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAMPAIGN", raising=False)

    def command(line, stdin="", games=SHIPPED_GAMES):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        status = run(shlex.split(line) if isinstance(line, str) else line, games)
        return Answer(status, *capsys.readouterr())

    return command
