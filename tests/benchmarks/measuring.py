"""What every section shares: clocks, processes and the tables that it prints."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
CAMPAIGN = str(Path(sys.executable).with_name("campaign"))
_COMMAND = """
import atexit, sys
from campaign_ledger.tools.cli import main
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
main()
"""


def now():
    """Wall time or, with `--cpu`, the CPU time of this process and its finished children."""
    if not os.environ.get("BENCH_CPU"):
        return time.perf_counter()
    import resource

    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(work, *arguments):
    start = now()
    work(*arguments)
    return now() - start


def process(*command):
    """Run a command that must succeed, and give its output."""
    words = list(map(str, command))
    return subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def job(name, *arguments):
    """Run a function of `jobs` or `baselines` in a new process."""
    command = sys.executable, "-m", "tests.benchmarks.jobs", name, *arguments
    return Cost(*json.loads(process(*command)))


def whole(*words):
    """The `campaign` command from start to exit. With none of the benchmarks' own imports."""
    start = now()
    command = sys.executable, "-c", _COMMAND, *map(str, words)
    status = subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return Cost(now() - start, _peak(status.stderr.decode()))


def peak_megabytes(pid="self"):
    """By /proc, since getrusage would count the parent's memory too."""
    return _peak(Path(f"/proc/{pid}/status").read_text())


def _peak(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def label(entries):
    for unit, size in (("M", 10**6), ("k", 10**3)):
        if entries % size == 0:
            return f"{entries // size}{unit}"
    return str(entries)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 + (seconds < 0.01)}f} ms"


def against(value, *, most=float("inf"), least=0, form="{:.2f}x"):
    """A figure, marked if it misses its target."""
    return form.format(value) + ("" if least <= value <= most else " **miss**")


def table(title, headers, rows):
    """A Markdown table under its heading."""
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""])


def growth_table(title, ratio, sizes, rows):
    """`rows` gives each measure's cost and ratio by size. Growth is from 10k to 100k entries."""
    headers, lines = [ratio, *map(label, sizes)], []
    for name, found in rows.items():
        costs = {entries: cost for entries, (cost, _) in found.items()}
        cells = [
            ", ".join(filter(None, (duration(it.seconds), times))) for it, times in found.values()
        ]
        if 10_000 in costs and 100_000 in costs:
            cells.append(against(costs[100_000].seconds / costs[10_000].seconds, most=11))
        peak = max(it.megabytes for it in costs.values())
        lines.append([name, *cells, against(peak, most=300, form="{:.0f} MB")])
    headers += ["Growth (at most 11x)"] * ({10_000, 100_000} <= set(sizes))
    return table(title, [*headers, "Peak (under 300 MB)"], lines)
