"""Work that is measured in a process of its own, so that it starts cold and has its own peak.

The time leaves out the imports; the memory includes them.
"""

import json
import os
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.history.history import History
from campaign_ledger.ledger.storage import open_store
from campaign_ledger.tools.cli import program
from tests.benchmarks import baselines
from tests.benchmarks.campaigns import campaign_file
from tests.benchmarks.measuring import peak_megabytes, timed


def play(entries):
    campaign_file(int(entries))


def replay(path):
    """From the first row to the state at the head, with every row and link checked."""
    with closing(open_store(path)) as store:
        history = History(store, SHIPPED_GAMES, checkpoints=False)
        history.catch_up()
        return history.states.at(history.heads.branches[history.heads.working])


def preview(path):
    """Every entry after the first is decided again."""
    with Ledger.open(path) as ledger:
        assert ledger.do("amend 1 to rules add progeny -- At last.", dry_run=True).preview.same


def command(*words):
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        assert program.run(words) == 0


def save_aggregate(path, target):
    with Ledger.open(path) as ledger, ledger.reading() as reader:
        baselines.save_aggregate(reader.entries(), target)


def _questions():
    from tests.benchmarks import questions  # its imports would count in every job's memory

    return questions


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    work = (vars(baselines) | globals()).get(name) or getattr(_questions(), name)
    print(json.dumps([timed(work, *arguments), peak_megabytes()]))
