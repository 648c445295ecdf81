"""The sections on work that reads or writes a whole history."""

from statistics import median_low

from campaign_ledger.ledger import Ledger
from tests.benchmarks.campaigns import campaign_file, script_file
from tests.benchmarks.measuring import against, duration, job, label, table

EXPORTS = ("markdown", "html", "jsonl")


def _times(entries):
    return 3 if entries <= 10_000 else 2 if entries <= 100_000 else 1


def replay(sizes, folder):
    """A cold replay against its two baselines, and other work against it."""
    columns = []
    for entries in sizes:
        path, aggregate = campaign_file(entries), folder / f"aggregate-{entries}.db"
        job("save_aggregate", path, aggregate)
        jobs = [("replay", path), ("load_aggregate", aggregate), ("plain_loop", path)]
        jobs += [("preview", path), *(("command", "-c", path, "export", it) for it in EXPORTS[:2])]
        rounds = [[job(*each).seconds for each in jobs] for _ in range(_times(entries))]
        ours, theirs, floor, preview, *exports = best = list(map(min, zip(*rounds, strict=True)))
        aggregate.unlink()
        ratios = [against(theirs / ours, least=5), against(theirs / floor), against(ours / floor)]
        ratios += [
            against(preview / ours, most=10),
            *(against(it / ours, most=5) for it in exports),
        ]
        columns.append([*map(duration, best[:4]), *ratios])
    measures = {
        "Cold full replay": "",
        "An eventsourcing `Aggregate`": "",
        "A plain loop, which is the floor": "",
        "Correction preview from the first entry": "",
        "`Aggregate` / replay": "at least 5x",
        "`Aggregate` / floor": "",
        "Replay / floor": "",
        "Preview / replay": "at most 10x",
        "`export markdown` / replay": "at most 5x",
        "`export html` / replay": "at most 5x",
    }
    rows = zip(measures, measures.values(), *columns, strict=True)
    yield table("Replay", ["Entries", "Target", *map(label, sizes)], rows)


def growth(sizes, folder):
    """Time and peak memory, up to 100k entries."""
    if not (sizes := [entries for entries in sizes if entries <= 100_000]):
        return

    def command(*words):
        return lambda entries: job("command", "-c", campaign_file(entries), *words)

    def run(entries):
        path = folder / "run.campaign"
        path.unlink(missing_ok=True)
        Ledger.create(path).close()
        return job("command", "-c", path, "run", script_file(entries))

    measures = {"Cold full replay": lambda entries: job("replay", campaign_file(entries))}
    measures |= {"`run`": run, "`verify`": command("verify")}
    measures |= {f"`export {name}`": command("export", name) for name in EXPORTS}
    rows = []
    for name, measure in measures.items():
        # The median: the best of several would flatter the short runs.
        rounds = [[measure(entries) for entries in sizes] for _ in range(3)]
        costs = dict(zip(sizes, map(median_low, zip(*rounds, strict=True)), strict=True))
        row = [name, *(f"{duration(time)}, {peak:.0f} MB" for time, peak in costs.values())]
        if (small := costs.get(10_000)) and (large := costs.get(100_000)):
            row.append(against(large.seconds / small.seconds, most=11))
            row.append(against(large.megabytes / small.megabytes, most=11))
            row.append(against(large.megabytes, most=300, form="{:.0f} MB"))
        rows.append(row)
    targets = ["Time, 100k / 10k (at most 11x)", "Memory (at most 11x)", "Peak (under 300 MB)"]
    yield table("Growth", ["Entries", *map(label, sizes), *targets][: len(rows[0])], rows)
