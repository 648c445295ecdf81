"""`make bench`: prints its figures as Markdown, for docs/performance.md."""

import compileall
import os
import platform
import sqlite3
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks import (
    game_files,
    history,
    hosting,
    processes,
    questions,
    readers,
    subjects,
    taps,
    web,
)
from tests.benchmarks.campaigns import KEPT
from tests.benchmarks.measuring import ROOT, job, label

# A section takes the sizes and an empty folder, and yields Markdown: see `measuring.table`.
SECTIONS = {
    "start": processes.start,
    "subjects": subjects.entry,
    "game-files": game_files.moves,
    "questions": questions.index,
    "corrections": questions.corrections,
    "taps": taps.taps,
    "replay": history.replay,
    "growth": history.growth,
    "readers": readers.scaling,
    "web": web.screens,
    "postgresql": hosting.postgresql,
}


def read_sizes(text):
    return sorted(map(int, text.lower().replace("k", "000").replace("m", "000000").split(",")))


@click.command()
@click.option("--sizes", type=read_sizes, default="1k,10k,100k", show_default=True)
@click.option("--cpu", is_flag=True, help="Measure CPU time, for a machine that is busy.")
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(sizes, cpu, sections):
    """Measure the SECTIONS named, or all of them."""
    os.environ["BENCH_CPU"] = "yes" * cpu
    for layer in ("domain", "projections", "ledger", "tools"):
        compileall.compile_dir(ROOT / layer, quiet=1)  # as installing does
    for entries in sizes:
        click.echo(f"Playing {label(entries)} entries, unless they are kept...", err=True)
        job("play", entries)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("eventsourcing", "msgspec"))
    click.echo(
        f"{'CPU' if cpu else 'Wall'} time on {platform.system()} {platform.machine()} with "
        f"{os.cpu_count()} cores: Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, {libraries}.\n"
    )
    for name in sections or SECTIONS:
        with TemporaryDirectory(dir=KEPT) as folder:  # on a real disk, which /tmp may not be
            for text in SECTIONS[name](sizes, Path(folder)):
                click.echo(text)


if __name__ == "__main__":
    main()
