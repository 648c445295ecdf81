"""The section on taps at a served table, while long work goes on."""

import json
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import count
from statistics import quantiles
from urllib.parse import urlsplit

from tests.benchmarks.campaigns import campaign_copy
from tests.benchmarks.measuring import CAMPAIGN, against, duration, label, peak_megabytes, table
from tests.benchmarks.web import links
from tests.tools.web.conftest import process

PAUSE = 0.05
LEAST = 60  # taps for one figure: short work is repeated until it has had as many beside it
SCRIPT_LINES, IMPORT_ROWS = 10_000, 1000


class Client:
    """Bare HTTP, so that the time is the server's."""

    requests = count()

    def __init__(self, url, token):
        self.connection, self.token = HTTPConnection(urlsplit(url).netloc, timeout=600), token

    def ask(self, method, path, headers, body=None):
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        answer = response.read()
        assert response.status < 400, answer
        return response

    def enter(self, line):
        order = json.dumps({"line": line, "request_id": str(next(self.requests))})
        self.ask("POST", "/api/commands", {"Authorization": f"Bearer {self.token}"}, order)

    def download(self, page):
        joined = self.ask("GET", f"/?token={self.token}", {})
        cookie = {"Cookie": joined.headers["set-cookie"].partition(";")[0]}
        self.ask("GET", joined.headers["location"] + page, cookie)


def _waits(player, work, least):
    """How long each tap took while the work went on, and how long the work took."""
    waits, rounds = [], []
    with ThreadPoolExecutor() as pool:
        while len(waits) < least:
            start, running = time.perf_counter(), pool.submit(work)
            while not running.done():
                sent = time.perf_counter()
                player.enter("roll 2d6")
                waits.append(time.perf_counter() - sent)
                time.sleep(PAUSE)
            running.result()
            rounds.append(time.perf_counter() - start)
    return waits, min(rounds)


def _works(gm, path, folder):
    versions = count()  # the same story again would be no correction

    def terminal(*words):
        command = [CAMPAIGN, "-c", path, *map(str, words)]
        subprocess.run(command, check=True, capture_output=True)

    def correct_in_terminal():
        while True:
            try:
                return terminal("amend", 2, "--yes", "--", f"Version {next(versions)}.")
            except subprocess.CalledProcessError as error:
                if b"moved on" not in error.stderr:  # a tap came just as it opened the campaign
                    raise

    def end_session():
        gm.enter("session start")
        gm.enter("session end")

    script, sheet = folder / "long.play", folder / "crowd.csv"
    script.write_text("roll mara 2d6\n" * SCRIPT_LINES)
    sheet.write_text("Name,Coin\n" + "".join(f"Extra{n}x,{n}\n" for n in range(IMPORT_ROWS)))
    brief = {
        "A correction of an early entry, from the web": lambda: gm.enter(
            f"amend 1 -- Version {next(versions)}."
        ),
        "The same from a terminal": correct_in_terminal,
        "`session end` and its backup": end_session,
        "An export from the web": partial(gm.download, "export?format=html&view=gm"),
        "The first search, which builds the index": partial(gm.download, "history?find=zorn12x"),
    }
    whole = {
        f"A script of {SCRIPT_LINES:,} lines": partial(terminal, "run", script),
        f"An import of {IMPORT_ROWS:,} characters": partial(
            terminal, "import", sheet, "--rules", "none"
        ),
    }
    return brief, whole


def taps(sizes, folder):
    rows = defaultdict(list)
    for entries in (sizes := [it for it in sizes if 10_000 <= it <= 100_000]):
        path = campaign_copy(entries, folder)
        with process(folder, "-c", path, "--json", "serve", "--port", 0) as server:
            url, tokens = links(server, path)
            gm, player = Client(url, tokens[0]), Client(url, tokens[2])
            _waits(player, partial(time.sleep, 0.5), 1)
            idle = quantiles(_waits(player, partial(time.sleep, 5), LEAST)[0], n=20)[-1]
            rows["An idle table"].append(duration(idle))
            brief, whole = _works(gm, path, folder)
            for name, work in brief.items():
                waits, took = _waits(player, work, 2 if "first" in name else LEAST)
                slow = quantiles(waits, n=20, method="inclusive")[-1]
                figures = duration(slow), against(slow / idle, most=3), duration(max(waits))
                rows[name].append("{}, {}; {}; ".format(*figures) + duration(took))
            peak = against(peak_megabytes(server.pid), most=300, form="{:.0f} MB")
            for name, work in whole.items():
                waits, took = _waits(player, work, 1)
                rows[name].append(f"all finish; {duration(max(waits))}; {duration(took)}")
            rows["The server's peak memory (under 300 MB)"].append(peak)
    if sizes:
        cells = ([name, *each] for name, each in rows.items())
        yield table("A tap beside long work", ["Entries", *map(label, sizes)], cells)
        yield (
            "Each cell gives a tap's time at the 95th percentile and its ratio to an idle table's "
            "(at most 3x); the slowest tap; and the time of the long work itself.\n"
        )
