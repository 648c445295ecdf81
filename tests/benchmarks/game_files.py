"""What a game from a file costs: to decide a move, and to start up."""

from statistics import median
from timeit import timeit

from campaign_ledger.domain.core.dice import Dice
from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.engine import decide
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.ledger import Ledger
from tests.benchmarks.measuring import CAMPAIGN, against, duration, process, table, timed

# Each move from a file, beside the move in Python that does the most similar work.
PAIRS = (
    ("stress cross 2", "wound mara 2"),
    ("action cross prowl push", "check rook athletics difficulty=2"),
    ("attack thorn orc 1d8+3", "attack rook axe brute"),
)
SET_UP = """
rules add forged
rules add fifth
rules add progeny
rules add genesys
character add Cross prowl=2
character add Thorn rules=fifth str=16 hp=20
character add Orc rules=fifth hp=40 ac=5
character add Mara rules=progeny vigor=4 wit=2 zeal=3
character add Rook rules=genesys brawn=3 wounds.max=14 strain.max=13
character add Brute rules=genesys brawn=1 wounds.max=40 strain.max=13
weapon add rook Axe skill=melee damage=5
scene start
"""
TIMES = 200


def _face(sides):
    """Dice that make both attacks hit."""
    return {8: 4, 20: 12}.get(sides, 1 + sides // 2)


def _deciding(state, line):
    command = command_grammar(state.games).parse(tokenize(line), Scope(state)).verb
    return lambda: decide(state, command, Dice(_face), 99)


def _entering(line):
    """The seconds for a whole line in memory: reading it, deciding it, its row and its receipt."""
    with Ledger.create() as ledger:
        ledger.roller = _face
        ledger.run(SET_UP)
        times = []
        for _ in range(TIMES):
            times.append(timed(ledger.do, line))
            ledger.do("undo")
    return median(times)


def moves(sizes, folder):
    with Ledger.create() as ledger:
        ledger.run(SET_UP)
        state = ledger.last_seen().state()
    rows = []
    for pair in PAIRS:
        work = [_deciding(state, line) for line in pair]
        decided = [[timeit(it, number=TIMES) / TIMES for it in work] for _ in range(15)]
        entered = [[_entering(line) for line in pair] for _ in range(5)]
        rows.append([f"`{line}`" for line in pair])
        for runs in (decided, entered):
            ours, python = map(min, zip(*runs, strict=True))
            rows[-1].append(
                f"{ours * 1e6:.0f} / {python * 1e6:.0f} µs, {against(ours / python, most=2)}"
            )
    headers = ["From a file", "In Python", "Deciding alone (at most 2x)", "The whole line"]
    yield table("A move from a file", headers, rows)

    paths = [folder / f"{game}.campaign" for game in ("progeny", "fifth")]
    for path in paths:
        with Ledger.create(path, rules=path.stem) as ledger:
            ledger.do("character add Mara")
    runs = [[timed(process, CAMPAIGN, "-c", it, "status") for it in paths] for _ in range(15)]
    without, loaded = map(median, zip(*runs, strict=True))
    row = ["`status`", duration(without), f"{duration(loaded)}, {loaded / without:.2f}x"]
    yield table("Starting with a game file", ["A whole process", "Progeny", "`fifth`"], [row])
