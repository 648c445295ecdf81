"""Generated campaigns of any size, each played once and then kept in `build/benchmarks`."""

import shutil
from hashlib import sha256
from pathlib import Path

from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, Refusal
from campaign_ledger.ledger.history.checkpoints import code_version
from campaign_ledger.ledger.writes.dispatch import perform
from campaign_ledger.ledger.writes.writer import Writer
from tests.benchmarks import playing

KEPT = Path(__file__).parents[2] / "build" / "benchmarks"


def play(ledger, entries, seed=0):
    """Play a new campaign until it has `entries`, and give the lines as a script would hold them.

    Every line is parsed, decided and stored as its own row, as if typed. Only commits are shared.
    """
    table, history, script = playing.Table(seed), ledger.history, []
    lines = table.lines()

    def some():
        writer = Writer(history, ledger.access, "", lambda sides: table.number(1, sides))
        stop = min(entries, history.heads.last_number + 2000)
        while history.heads.last_number < stop:
            table.last_number = history.heads.last_number
            line, writer.request = next(lines), f"{table.random.getrandbits(64):016x}"
            try:
                row = perform(writer, tokenize(line)).row
            except (Refusal, BadInput):
                continue
            script.append(_with_dice(line, history.journal.operation(row)))

    while history.heads.last_number < entries:
        history.transact(some)
    return script


def _with_dice(line, operation):
    entries = operation.entries if operation.kind == "entry" else ()
    faces = [f"{roll.die}:{roll.face}" for entry in entries for roll in entry.dice]
    command, dashes, story = line.partition(" -- ")
    return f"{command} dice={','.join(faces)}{dashes}{story}" if faces else line


def campaign_file(entries):
    """A campaign of that many entries. It is shared, so write only to a `campaign_copy`."""
    sources = b"".join(Path(file).read_bytes() for file in (__file__, playing.__file__))
    version = sha256(sources + code_version(SHIPPED_GAMES).encode()).hexdigest()[:8]
    path = KEPT / f"{entries}-{version}.campaign"
    script = path.with_suffix(".play")
    if not script.exists():  # it is written last
        KEPT.mkdir(parents=True, exist_ok=True)
        for stale in KEPT.glob(f"{entries}-*"):
            stale.unlink()
        with Ledger.create(path, title="The Long Road") as ledger:
            lines = play(ledger, entries)
        script.write_text("\n".join(lines), encoding="utf-8")
    return path


def campaign_copy(entries, folder):
    return Path(shutil.copyfile(campaign_file(entries), Path(folder, f"{entries}.campaign")))


def script_file(entries):
    """The script that plays the same campaign."""
    return campaign_file(entries).with_suffix(".play")
