"""What every section shares: clocks, processes and the tables that it prints."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
CAMPAIGN = str(Path(sys.executable).with_name("campaign"))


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
