"""The section on PostgreSQL: writers that each play a campaign of their own on one server."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Manager, get_context

from campaign_ledger.ledger import Ledger
from tests.benchmarks.measuring import table
from tests.ledger.storage.server import available, running_server

WRITERS = 8
ENTRIES = 1000  # for each writer


def write(url, barrier):
    """Enter lines one by one, each durable before the next, and give the start and the end."""
    with Ledger.create(url) as ledger:
        ledger.run("character add Mara\nmeter add mara Coin 0")
        barrier.wait(120)
        start = time.time()
        for _ in range(ENTRIES):
            ledger.do("meter change mara coin 1 -- Another night's takings.")
        end = time.time()
    with Ledger.open(url) as ledger:
        assert ledger.get("mara.meter.coin") == ENTRIES
    return start, end


def rate(server, writers):
    with Manager() as manager, ProcessPoolExecutor(writers, get_context("spawn")) as pool:
        urls, barrier = [server.url() for _ in range(writers)], manager.Barrier(writers)
        starts, ends = zip(*pool.map(write, urls, [barrier] * writers), strict=True)
    return writers * ENTRIES / (max(ends) - min(starts))


def postgresql(sizes, folder):
    if not available():
        yield "PostgreSQL was not measured: it needs the server's programs and the extra.\n"
        return
    with running_server(fsync="on") as server:
        version = server.sql("SHOW server_version")[0][0].split()[0]
        rows = [[str(many), f"{rate(server, many):,.0f}"] for many in (1, WRITERS)]
    yield table("PostgreSQL", ["Writers, each on its own campaign", "Writes a second"], rows)
    yield (
        f"Wall time, with PostgreSQL {version} on the same machine and `fsync` on. Each writer is "
        f"a process that makes {ENTRIES:,} calls of `Ledger.do`, each with its own commit.\n"
    )
