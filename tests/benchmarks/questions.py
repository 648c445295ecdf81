"""The sections on questions: from the index, after corrections, and after an upgrade."""

import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from statistics import median, median_low

import httpx

from campaign_ledger.ledger import Ledger
from tests.benchmarks.campaigns import campaign_copy, campaign_file
from tests.benchmarks.measuring import against, duration, growth_table, job, table, timed, whole
from tests.benchmarks.web import links
from tests.tools.web.conftest import process

ROUNDS = 7
CORRECTIONS, AMENDMENTS = 40, 480
# Session 12 has one NPC, one relic, one debt and one word of its own.
QUESTIONS = {
    "`why`": "why npc12x.retired",
    "`log --text`": "log --text orn12x",
    "`stats`": "stats",
    "`find`": "find sign zorn12x",
    "`find`, as a player": "find zorn12x --as players",
    "`about`": "about npc12x",
    "`where`": "where relic12x",
    "`threads`": "threads",
    "`status --at`": "status --at scene:36",
}


def _long(sizes):
    return [entries for entries in sizes if 10_000 <= entries <= 100_000]


def _medians(commands, rounds=ROUNDS):
    """The cost of each whole process. They are taken in turns, so a busy moment slows all alike."""
    costs = defaultdict(list)
    for _ in range(rounds):
        for name, (path, line) in commands.items():
            costs[name].append(whole("-c", path, *line.split()))
    return {name: median_low(each) for name, each in costs.items()}


def _old_scenes(path, folder):
    """The History page at scenes from the first to the last, each for the first time."""
    with Ledger.open(path) as ledger:
        scenes = range(1, ledger.get("table.scene"), ledger.get("table.scene") // 9)
    with process(folder, "-c", path, "--json", "serve", "--port", 0) as server:
        url, tokens = links(server, path)
        with httpx.Client(follow_redirects=True, timeout=300, trust_env=False) as client:
            home = client.get(url, params={"token": tokens[0]}).url

            def look(scene):
                client.get(f"{home}history", params={"at": f"scene:{scene}"}).raise_for_status()

            return median(timed(look, scene) for scene in scenes)


def _entry_times(paths):
    """One entry in each open campaign."""
    ledgers = [Ledger.open(path) for path in paths]
    times = [[timed(it.do, "roll mara 2d6") for it in ledgers] for _ in range(200)]
    for ledger in ledgers:
        ledger.close()
    return map(median, zip(*times, strict=True))


def index(sizes, folder):
    rows, notes = defaultdict(dict), defaultdict(list)
    for entries in (sizes := _long(sizes)):
        path = campaign_copy(entries, folder)
        first = rows["The first question, which builds the index"]
        first[entries] = whole("-c", path, "find", "rain"), ""
        for line in (*QUESTIONS.values(), "stats --as players"):
            whole("-c", path, *line.split())
        costs = _medians(
            {it: (path, line) for it, line in ({"`status`": "status"} | QUESTIONS).items()}
        )
        status = costs["`status`"].seconds
        for name, cost in costs.items():
            rows[name][entries] = cost, against(cost.seconds / status, most=2)
        page = _old_scenes(path, folder)
        notes["The web's view of an old scene, against `status` (at most 2x)"].append(
            f"{duration(page)}, {against(page / status, most=2)}"
        )
        size, plain_size = (it.stat().st_size for it in (path, campaign_file(entries)))
        notes["The file with the whole index, against none (at most 2x)"].append(
            f"{size / 1e6:.0f} MB, {against(size / plain_size, most=2)}"
        )
        plain = shutil.copy(campaign_file(entries), folder / "plain.campaign")
        indexed, bare = _entry_times([path, plain])
        notes["An entry in an open campaign, against one with no index (at most 1.2x)"].append(
            f"{duration(indexed)}, {against(indexed / bare, most=1.2)}"
        )
    if sizes:
        yield growth_table("Questions", "Against `status` (at most 2x)", sizes, rows)
        headers = ["Entries", *(f"{entries // 1000}k" for entries in sizes)]
        yield table("The index", headers, ([name, *cells] for name, cells in notes.items()))


def correct_often(path):
    """Corrections spread over the first nine tenths of a campaign, with play between them."""
    with Ledger.open(path) as ledger:
        scenes = ledger.get("table.scene")
        for turn in range(CORRECTIONS):
            scene = 1 + turn * 17 % CORRECTIONS * (scenes * 9 // 10) // CORRECTIONS
            if turn % 2:
                ledger.do(f"amend scene:{scene} -- It was raining.")
            else:
                ledger.do(f"insert scene:{scene} conflicts=drop then wound mara 1")
            ledger.do("roll mara 2d6")


def amend_often(path):
    """Each is a request of its own, for an entry that lies 300 back."""
    with Ledger.open(path) as ledger:
        number = ledger.do("note -- At first.").entry.number
        ledger.run("roll mara 2d6\n" * 300)
        shutil.copy(path, f"{path}.before")
        for turn in range(AMENDMENTS):
            ledger.do(f"amend {number} -- Version {turn}.")


def corrections(sizes, folder):
    rows = defaultdict(dict)

    def compare(name, entries, cost, plain, most):
        ratio = against(cost.seconds / plain.seconds, most=most)
        rows[f"{name} (at most {most}x)"][entries] = cost, ratio

    for entries in (sizes := _long(sizes)):
        plain, path = campaign_file(entries), campaign_copy(entries, folder)
        amend = "amend 1 to rules add progeny --yes -- At last."
        rows["A correction of the first entry"][entries] = whole("-c", path, *amend.split()), ""
        job("correct_often", path)
        for verb in ("verify", "backup"):
            costs = {plain: [], path: []}
            for source in [plain, path] * 3:
                (copy := folder / "it.backup").unlink(missing_ok=True)
                costs[source].append(whole("-c", source, verb, *[copy] * (verb == "backup")))
            none, many = map(median_low, costs.values())
            compare(f"`{verb}` after {CORRECTIONS} corrections", entries, many, none, 2)
        looks = {"now": (plain, "status"), "then": (path, QUESTIONS["`status --at`"])}
        costs = _medians(looks)
        compare(
            "`status --at` after those, against `status`", entries, costs["then"], costs["now"], 2
        )

        job("amend_often", path := campaign_copy(entries, folder))
        costs = _medians({"none": (f"{path}.before", "status"), "many": (path, "status")})
        name = f"`status` after {AMENDMENTS} amendments of one entry"
        compare(name, entries, costs["many"], costs["none"], 1.5)

        with closing(sqlite3.connect(path := campaign_copy(entries, folder))) as database, database:
            database.execute("UPDATE checkpoints SET originator_id = 'campaign:older'")
        rows["The first `status` after an upgrade"][entries] = whole("-c", path, "status"), ""
        costs = _medians({"usual": (plain, "status"), "later": (path, "status")})
        compare("Each later one", entries, costs["later"], costs["usual"], 1.2)
    if sizes:
        yield growth_table("Corrections and upgrades", "Against none", sizes, rows)
