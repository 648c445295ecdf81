import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import httpx
import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.web import links
from campaign_ledger.tools.web.addresses import address_of, listen
from campaign_ledger.tools.web.served_campaign import ServedCampaign
from campaign_ledger.tools.web.server import Server
from tests.conftest import seeded_roller

CAMPAIGN = str(Path(sys.executable).with_name("campaign"))
MARKER = "zanzibar"
STAGE = """
rules add progeny
character add Mara player=Ana vigor=4 wit=3 zeal=2
character add Izzo player=Bo vigor=3 wit=3 zeal=3
clock add Alarm 4
session start
scene start Docks
"""
SECRETS = [
    f"character add {MARKER}-spy npc secret vigor=2",
    f"clock add {MARKER}-plot 6 secret",
    f"note secret -- The {MARKER} is in their pay.",
    f"mark {MARKER}-mark",
    f"branch {MARKER}-branch",
    f"note -- Only on the {MARKER} branch.",
    "switch main",
]
_requests = count()


@pytest.fixture(autouse=True)
def own_links(tmp_path, monkeypatch):
    """No test touches the links of whoever runs it."""
    monkeypatch.setattr(links, "user_state_path", lambda *_, **__: tmp_path / "state")


class Page:
    """What a browser would send and get, without the browser."""

    def __init__(self, client, token):
        self.client = client
        joined = client.get("/", params={"token": token})
        self.base = joined.headers["location"]
        self.headers = {"Cookie": joined.headers["set-cookie"].partition(";")[0]}
        client.cookies.clear()

    def get(self, path="", /, **query):
        return self.client.get(self.base + path, params=query or None, headers=self.headers)

    def post(self, path, **body):
        return self.client.post(self.base + path, json=body, headers=self.headers)

    def enter(self, **order):
        return self.post("enter", **{"request_id": f"r{next(_requests)}", "seen": ""} | order)


class Served:
    """A running table, and a second handle on its campaign that stands for the terminal."""

    def __init__(self, campaign, client, terminal):
        self.campaign, self.client, self.terminal = campaign, client, terminal
        self.url = campaign.address.url
        self.reported = []

    def token(self, name):
        return dict(self.campaign.invite())[name].token

    def link(self, name):
        return self.campaign.address.link(self.token(name))

    def bearer(self, name):
        token = self.token(name) if len(name) < 30 else name
        return {"Authorization": f"Bearer {token}"}

    def get(self, name, path, **query):
        return self.client.get(f"/api/{path}", params=query, headers=self.bearer(name))

    def do(self, name, line, **more):
        body = {"line": line, **more}
        return self.client.post("/api/commands", json=body, headers=self.bearer(name))

    def page(self, name):
        return Page(self.client, self.token(name))

    def events(self, name):
        return events(self.client, self.bearer(name))

    def plant_secrets(self):
        for line in SECRETS:
            self.terminal.do(line)


@contextmanager
def events(client, headers):
    """The data of each `head` event."""
    with client.stream("GET", "/api/events", headers=headers) as response:
        lines = response.iter_lines()
        yield (json.loads(line[6:]) for line in lines if line.startswith('data: {"'))


@contextmanager
def serving(location, url="", games=SHIPPED_GAMES):
    with Ledger.open(location, games=games) as ledger, listen("127.0.0.1", 0) as listener:
        ledger.roller = seeded_roller()
        port = listener.getsockname()[1]
        campaign = ServedCampaign(ledger, str(location), address_of("127.0.0.1", port, url))
        with (
            client_of(f"http://127.0.0.1:{port}") as client,
            Ledger.open(location, games=games) as terminal,
        ):
            served = Served(campaign, client, terminal)
            server = Server(campaign, served.reported.append)
            served.change_feed = server.app.state.change_feed
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield served
            finally:
                server.should_exit = True
                thread.join()


def client_of(url):
    return httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False)


@pytest.fixture
def serve(tmp_path):
    """Serves a new campaign that has played a script."""
    with ExitStack() as stack:

        def start(script=STAGE, url=""):
            path = tmp_path / "harbour.campaign"
            with Ledger.create(path) as ledger:
                ledger.roller, ledger.backups = seeded_roller(), False
                ledger.run(script)
            return stack.enter_context(serving(path, url))

        yield start


@pytest.fixture
def served(serve):
    return serve()


@contextmanager
def process(folder, *arguments):
    """The real `campaign` command, with `folder` as its home."""
    home = dict.fromkeys(("HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))
    with subprocess.Popen(
        [CAMPAIGN, *map(str, arguments)],
        env=os.environ | home,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as running:
        try:
            yield running
        finally:
            running.terminate()


@pytest.fixture
def visit(chromium):
    """Opens a link in a browser of its own. An error in a page's script fails the test."""
    errors = []

    def open_link(link, **options):
        page = chromium.new_context(**options).new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda it: "Content Security" in it.text and errors.append(it.text))
        page.goto(link)
        return page

    yield open_link
    for context in chromium.contexts:
        context.close()
    assert not errors
