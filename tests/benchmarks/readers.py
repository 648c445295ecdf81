"""The section on reading users' files: ten times the input should cost about ten times as much."""

from pathlib import Path
from statistics import median_low
from tempfile import mkdtemp

from campaign_ledger.ledger import Ledger
from tests.benchmarks import inputs
from tests.benchmarks.measuring import against, duration, job, table

# Each with the smaller of its two sizes. Where there is a limit, the larger is close to it.
READERS = {
    "Lines of a script": (inputs.script, 5000),
    "Characters added by a script": (inputs.script_of_characters, 1000),
    "Settings in a rule file": (inputs.rule_file, 100),
    "Rows of a CSV party sheet": (inputs.party_csv, 999),
    "Rows of an xlsx party sheet": (inputs.party_xlsx, 999),
    "Empty rows after a CSV sheet": (inputs.empty_csv_rows, 100_000),
    "Empty rows after an xlsx sheet": (inputs.empty_xlsx_rows, 100_000),
    "Adversaries": (inputs.adversaries, 1000),
    "Scenes of a journal": (inputs.journal, 700),
    "Rows of a table in a journal": (inputs.journal_table, 5000),
    "Nodes of a mechanics block": (inputs.mechanics_block, 700),
    "Journals in a folder": (inputs.journal_folder, 1000),
    "Rows of a jsonl backup": (inputs.backup, 5000),
}


def prepared(write, size, folder):
    """Write an input. Gives a function that makes its command, for a new campaign each time."""
    words = write(Path(mkdtemp(dir=folder)), size)

    def command():
        path = Path(mkdtemp(dir=folder), "a.campaign")
        if words[0] == "run":
            Ledger.create(path).close()
        return "-c", path, *words

    return command


def scaling(sizes, folder):
    """Time and peak memory at two sizes, whatever the sizes of the campaigns."""
    rows = []
    for name, (write, size) in READERS.items():
        commands = [prepared(write, each, folder) for each in (size, size * 10)]
        rounds = [[job("command", *command()) for command in commands] for _ in range(3)]
        small, large = map(median_low, zip(*rounds, strict=True))
        costs = (f"{duration(time)}, {peak:.0f} MB" for time, peak in (small, large))
        rows.append([name, f"{size:,}", *costs, against(large.seconds / small.seconds, most=13)])
    yield table(
        "Readers", ["Input", "Size", "Cost", "Ten times the size", "Time (at most 13x)"], rows
    )
