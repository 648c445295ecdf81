"""What a large world costs one entry."""

from itertools import cycle, islice
from statistics import median

from campaign_ledger.ledger import Ledger
from tests.benchmarks.measuring import CAMPAIGN, against, duration, process, table, timed

SIZES = (20, 2_000)
ENTRIES = 6_000  # in both campaigns, so that only the subjects differ
OPENING = """
rules add progeny
calendar use gregorian
date 1924-03-01
character add Mara player=Ana vigor=2 wit=4 zeal=3 meter.coin=1000000
character add Tull player=Ben vigor=4 wit=2 zeal=3
stash add Purse
scene start
"""
ADDITIONS = (
    "character add Npc{0}x npc veiled offstage vigor=2 wit=3 zeal=2",
    "place add Place{0}x -- A few words on what is there.",
    "character add Npc{0}x npc offstage vigor=3 wit=1 zeal=2",
    "thread add Thread{0}x about=tull due=+{0} -- What was promised, and to whom.",
)
LINES = (
    "pay mara coin 1 to=purse",
    "act tull clash success",
    "describe tull mood=Calm",
    "note -- Rain.",
)


def world(path, subjects, entries=ENTRIES):
    added = (line.format(n) for n, line in zip(range(subjects - 3), cycle(ADDITIONS)))
    with Ledger.create(path) as ledger:
        ledger.run("\n".join([OPENING, *added, *islice(cycle(LINES), entries - subjects)]))
    return path


def _play(ledger):
    for line in LINES:
        ledger.do(line)


def entry(sizes, folder):
    paths = [world(folder / f"{size}.campaign", size) for size in SIZES]
    ledgers = [Ledger.open(path) for path in paths]
    opened = [[timed(_play, it) / len(LINES) for it in ledgers] for _ in range(50)]
    for ledger in ledgers:
        ledger.close()
    whole = [[timed(process, CAMPAIGN, "-c", it, LINES[0]) for it in paths] for _ in range(15)]
    rows = []
    for name, times in (("In an open campaign", opened), ("A whole process", whole)):
        few, many = map(median, zip(*times, strict=True))
        rows.append([name, duration(few), duration(many), against(many / few, most=1.3)])
    headers = ["Subjects", *(f"{size:,}" for size in SIZES), "Ratio (at most 1.3x)"]
    yield table("An entry in a large world", headers, rows)
