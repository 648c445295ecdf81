"""The section on what a GM waits for: one whole `campaign` process."""

import sys
from collections import defaultdict
from statistics import median

from tests.benchmarks.campaigns import campaign_copy
from tests.benchmarks.measuring import CAMPAIGN, against, duration, label, process, table, timed

ROUNDS = 9
VERBS = {"An entry": "roll mara 2d6", "`undo`": "undo", "`status`": "status"}
IMPORTS = "import eventsourcing.sqlite, msgspec"


def start(sizes, folder):
    """An entry, `undo` and `status`, against 100 entries and against importing the libraries."""
    sizes = [entries for entries in sizes if entries > 100]
    paths = {entries: campaign_copy(entries, folder) for entries in (100, *sizes)}
    imports, times = [], defaultdict(list)
    for _ in range(ROUNDS):  # in turns, so that a busy moment slows all alike
        imports.append(timed(process, sys.executable, "-c", IMPORTS))
        for entries, path in paths.items():
            for verb, line in VERBS.items():
                times[verb, entries].append(timed(process, CAMPAIGN, "-c", path, *line.split()))
    floor, rows = median(imports), []
    for verb in VERBS:
        small, *rest = (median(times[verb, entries]) for entries in paths)
        row = [verb, f"{duration(small)}, {against(small / floor, most=2.5)}"]
        for entries, time in zip(sizes, rest, strict=True):
            target = {"most": 1.3} if entries <= 100_000 else {}
            row.append(f"{duration(time)}, {against(time / small, **target)}")
        rows.append(row)
    yield table("A whole process", ["Entries", *map(label, paths)], rows)
    yield (
        f'At 100 entries the ratio is to `python -c "{IMPORTS}"`, which took {duration(floor)} '
        "(target: at most 2.5x). The others are to 100 entries (at most 1.3x, up to 100k).\n"
    )
