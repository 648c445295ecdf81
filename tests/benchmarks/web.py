"""The section on the web table: from sending an entry until each screen has the page with it."""

import asyncio
import gzip
import json
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlsplit

from campaign_ledger.ledger import Ledger
from tests.benchmarks.campaigns import campaign_copy
from tests.benchmarks.measuring import against, duration, label, table
from tests.tools.web.conftest import process

CLIENTS = 20
ROUNDS = 60
YEARS = 100_000
PAUSE = 0.1


class Connection:
    """Bare HTTP: twenty httpx clients in one process take nearly as much CPU as the server."""

    @classmethod
    async def open(cls, url):
        self, address = cls(), urlsplit(url)
        self.reader, self.writer = await asyncio.open_connection(address.hostname, address.port)
        return self

    async def send(self, request, header="Accept: */*", body=""):
        lines = [f"{request} HTTP/1.1", "Host: localhost", "Accept-Encoding: gzip", header]
        lines.append(f"Content-Length: {len(body)}")
        self.writer.write("\r\n".join([*lines, "", body]).encode())
        status, *headers = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().splitlines()
        assert int(status.split()[1]) < 400, status
        return dict(line.split(": ", 1) for line in reversed(headers))  # the first cookie

    async def ask(self, *request):
        headers = await self.send(*request)
        body = await self.reader.readexactly(int(headers["content-length"]))
        return gzip.decompress(body) if "content-encoding" in headers else body


class Screen:
    """Does what the page's script does: on each event, it fetches the table."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.pages = asyncio.Queue()

    async def follow(self):
        stream, fetching = await Connection.open(self.url), await Connection.open(self.url)
        joined = await fetching.send(f"GET /?token={self.token}")
        home, cookie = joined["location"], f"Cookie: {joined['set-cookie'].partition(';')[0]}"
        await stream.send(f"GET {home}events", cookie)
        while True:
            await stream.reader.readuntil(b"event: head")
            self.pages.put_nowait((await fetching.ask(f"GET {home}", cookie), perf_counter()))

    async def shows(self, text):
        """When it first had a page with this text."""
        while True:
            page, time = await asyncio.wait_for(self.pages.get(), 60)
            if text.encode() in page:
                return time


def _small_copy(path, folder):
    """A campaign with the same cast as `path` and no history, so that the pages weigh the same."""
    with Ledger.open(path) as ledger, ledger.reading() as reader:
        state = reader.state()
    with Ledger.create(folder / "empty.campaign", rules=state.rules) as ledger:
        for each in state.active():
            words = [f'player="{each.player}"'] * bool(each.player) + ["npc"] * each.npc
            words += ["secret"] * each.secret + [f"rules={each.game or 'none'}"]
            ledger.do(f'character add "{each.name}" {" ".join(words)}')
    return folder / "empty.campaign"


async def _measure(servers):
    """For each server, the wait of every screen for every entry."""
    tables = []
    for url, tokens in servers:
        screens = [Screen(url, tokens[n % len(tokens)]) for n in range(CLIENTS)]
        tasks = [asyncio.create_task(screen.follow()) for screen in screens]
        await asyncio.gather(*(screen.shows("") for screen in screens))
        tables.append((screens, tasks, []))
    for number in range(ROUNDS):  # in turns, so that a busy moment slows all alike
        for screens, _, waits in tables:
            gm, text = screens[0], f"Bell {number} rings."
            order = {"line": f"roll 2d6 -- {text}", "request_id": str(number)}
            await asyncio.sleep(PAUSE)
            start = perf_counter()
            posting, bearer = await Connection.open(gm.url), f"Authorization: Bearer {gm.token}"
            await posting.ask("POST /api/commands", bearer, json.dumps(order))
            posting.writer.close()
            shown = await asyncio.gather(*(screen.shows(text) for screen in screens))
            waits += [time - start for time in shown]
    for _, tasks, _ in tables:
        for task in tasks:
            task.cancel()
    return [waits for _, _, waits in tables]


def links(running, path):
    first = json.loads(running.stdout.readline())
    with Ledger.open(path, players=True) as ledger, ledger.reading() as reader:
        players = [json.loads(running.stdout.readline())["token"] for _ in reader.state().seats()]
    return first["url"], [first["gm_token"], first["watch_token"], *players]


def screens(sizes, folder):
    entries = max([size for size in sizes if size <= YEARS] or sizes[:1])
    large = campaign_copy(entries, folder)
    empty, arguments = _small_copy(large, folder), ("--json", "serve", "--port", 0)
    with (
        process(folder, "-c", empty, *arguments) as first,
        process(folder, "-c", large, *arguments) as second,
    ):
        waits = asyncio.run(_measure([links(first, empty), links(second, large)]))
    small, big = (quantiles(each, n=20)[-1] for each in waits)
    slow = against(big * 1000, most=200, form="{:.0f} ms")
    rows = [
        ["Median", *(duration(median(each)) for each in waits)],
        ["95th percentile", duration(small), f"{slow}, {against(big / small, most=1.5)}"],
    ]
    yield table(f"Entry to screen, {CLIENTS} clients", ["Entries", "Empty", label(entries)], rows)
    yield (
        f"Wall time from posting each of {ROUNDS} entries until a client has the event and then the "
        "whole page that shows it, on loopback, without a browser's drawing. The clients share out "
        "the GM's, the watch and the players' links. The empty campaign has the same cast and "
        "nothing else (targets: under 200 ms at the 95th percentile, and at most 1.5x).\n"
    )
