"""A tray's list of all who roll in one entry, with what their real dice have shown so far."""

from collections.abc import Sequence
from typing import NamedTuple

from ...domain.core.field_text import split
from ...domain.core.names import matches
from ...domain.core.trays import Roller, ShownDie, Symbol, Tray
from ...projections.rolls import shown_die
from .dry_runs import DryRuns
from .form_choices import Values
from .form_inputs import Input

CHOSEN = "tray:roller"  # whose symbols the next taps are


class Row(NamedTuple):
    name: str
    word: str  # the name, as it stands in a list
    dice: tuple[ShownDie, ...]
    typed: str = ""
    symbols: tuple[Symbol, ...] = ()


class RollCall(NamedTuple):
    field: str  # the one that lists who rolls
    rows: list[Row]
    now: Row | None  # whose real dice are asked for

    @property
    def dice(self) -> tuple[ShownDie, ...]:
        return self.now.dice if self.now else ()

    @property
    def typed(self) -> str:
        return self.now.typed if self.now else ""


def roll_call(
    tray: Tray,
    rollers: Sequence[Roller],
    who: Input | None,
    values: Values,
    faces: Sequence[tuple[str, int]],
    dry_runs: DryRuns,
) -> RollCall | None:
    if not (rollers and who):
        return None
    rows = [Row(it.name, it.name.replace(",", ""), it.dice) for it in rollers]
    if tray.symbols:
        rows = _with_symbols(rows, tray, who.value, values.get(tray.result, ""))
        now = next((it for it in rows if it.word == values.get(CHOSEN)), rows[0])
        return RollCall(who.key, rows, now)
    fell = (shown_die(dry_runs.state, name, face) for name, face in faces)
    rows = [it._replace(dice=tuple(next(fell, die) for die in it.dice)) for it in rows]
    waiting = (it for it in rows if not all(die.fell for die in it.dice))
    return RollCall(who.key, rows, next(waiting, None))


def _with_symbols(rows: list[Row], tray: Tray, named: str, results: str) -> list[Row]:
    words, symbols = {it.word: it.word for it in rows}, {it.typed: it for it in tray.symbols}
    typed = {
        word: result
        for name, result in zip(split(named), split(results), strict=False)
        for word in matches(name, words)[:1]
    }

    def read(row: Row) -> Row:
        text = typed.get(row.word, "")
        shown = tuple(symbols[it] for it in text.split("+") if it in symbols)
        return row._replace(typed=text, symbols=shown)

    return list(map(read, rows))
