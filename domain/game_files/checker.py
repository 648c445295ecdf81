"""Every mistake in a game file, each with its key. The moves' own are in move_checks.py."""

import re
from collections.abc import Mapping
from contextlib import suppress
from graphlib import CycleError
from itertools import pairwise

from ..core import limits
from ..core.dice_formulas import read_formula, tidied
from ..core.errors import BadInput
from ..core.names import suggestion
from ..core.ruleset import games_of
from ..core.state import State
from . import reserved
from .definition import RandomTable, Value
from .file_game import FileGame
from .formula_checks import FormulaChecks, Known, report
from .move_checks import MoveChecks
from .parameters import is_word
from .recaps import recap_mistakes
from .schema import COUNTED, STARTS_BY_FORMULA, Schema
from .vocabulary import Vocabulary

_NAME = re.compile(r"(?!d[0-9])[^\W\d_]\w*+(?>(?:\.|-(?![0-9]))\w++)*+")


def check_game(game: FileGame, state: State) -> None:
    """Raise one error that names them all, if there are any."""
    checks, it = FormulaChecks(game), game.definition
    sizes = ("sheet", it.sheet, limits.VALUES), ("table", it.table, limits.VALUES)
    for key, members, most in (*sizes, ("moves", game.moves, limits.MOVES)):
        if len(members) > most:
            checks.note(key, f"There are too many: {most} at most.")
            raise report(game, checks.mistakes)
    _check_heading(checks, state)
    for name in it.constants:
        _check_name(checks, f"constants.{name}", name, reserved.ON_A_SHEET)
        if name in game.sheet_values:
            checks.note(f"constants.{name}", "The sheet has a value of this name too.")
    _check_values(checks, "sheet", it.sheet, game.sheet_schema, reserved.ON_A_SHEET)
    _check_values(checks, "table", it.table, game.table_schema, reserved.ON_THE_TABLE)
    checks.formula("skips-turn", it.skips_turn, _own_names(game.sheet_schema))
    names = Vocabulary(game, state)
    MoveChecks(checks, names).check_all()
    for name, table in it.random.items():
        _check_table(checks, f"random.{name}", table, names.for_table)
    for key, problem in recap_mistakes(it, game.moves, game.parameters):
        checks.note(key, problem)
    if sum(each.play.count("\n") for each in it.examples) > limits.EXAMPLE_LINES:
        checks.note("examples", f"They are too long: {limits.EXAMPLE_LINES} lines at most.")
    if checks.mistakes:
        raise report(game, checks.mistakes)


def _check_heading(checks: FormulaChecks, state: State) -> None:
    it, installed = checks.game.definition, games_of(state).with_files({})
    if not it.name:
        checks.note("name", 'The file needs a short name for its game, as in: name = "luck"')
    elif not is_word(it.name):
        checks.note("name", "It must be letters and digits, with hyphens between its words.")
    elif it.name in (*installed, "core", "none"):
        checks.note("name", f"{it.name} is taken. To add to a game, write: extends = ...")
    others = [game for game in (*state.games, *games_of(state).files) if game != it.name]
    if it.extends and it.extends not in others:
        checks.note(
            "extends", f'There is no other game "{it.extends}".{suggestion(it.extends, others)}'
        )
    if it.extends and it.sheet:
        problem = f"Characters keep their {it.extends} sheet. For more numbers, use meters."
        checks.note("sheet", problem)
    if not (it.sheet or it.table or checks.game.moves or it.on or it.reminders or checks.mistakes):
        checks.note("moves", "The file has no [sheet], no [table] and no [moves].")


def _check_name(checks: FormulaChecks, key: str, name: str, taken: frozenset[str]) -> None:
    if (first := name.partition(".")[0]) in taken:
        checks.note(key, f'The name "{first}" has a meaning already. Choose another.')
    elif not _NAME.fullmatch(name):
        checks.note(
            key, "A name starts with a letter, and is no die. After a hyphen comes a letter too."
        )


def _own_names(schema: Schema) -> Known:
    names = {*schema.values, *(schema.prefix + name for name in schema.values), *schema.fixed}
    return Known(frozenset(names))


def _check_values(
    checks: FormulaChecks,
    part: str,
    values: Mapping[str, Value],
    schema: Schema,
    taken: frozenset[str],
) -> None:
    before, known = len(checks.mistakes), _own_names(schema)
    for name, value in values.items():
        key = f"{part}.{name}"
        checks.choices(key, value.choices_from)
        _check_name(checks, key, name, taken)
        if name.endswith(".max"):
            checks.note(key, "Give a maximum inside its value, as in: luck = { max = 3 }")
        for field, text in (("is", value.is_), ("min", value.min), ("max", value.max)):
            checks.formula(f"{key}.{field}", text, known)
        if value.kind in STARTS_BY_FORMULA:
            checks.formula(f"{key}.start", value.start, known)
        if value.per and (part == "table" or value.kind != "number" or value.is_):
            checks.note(f"{key}.per", "Only a plain number on the sheet can be kept per character.")
        if problem := _contradiction(value):
            checks.note(key, problem)
    # A value that was left out would make more mistakes follow from the first.
    if len(checks.mistakes) == before and not any(k.startswith(part) for k, _ in checks.mistakes):
        with checks.at(part):
            try:
                schema.opened({})
            except CycleError as error:
                loop = " needs ".join(reversed(error.args[1]))
                checks.note(f"{part}.{error.args[1][0]}", f"It depends on itself: {loop}.")


def _contradiction(value: Value) -> str:
    if value.is_ and (value.start or value.choices or value.type not in ("", "number")):
        return "A value with `is` is worked out, so it takes no type, start or choices."
    if value.kind not in COUNTED and (value.min or value.max):
        return "Only a number has a min and a max."
    if value.choices and value.kind not in ("text", "list"):
        return "Only a text or a list has choices."
    if value.type == "track" and not value.max:
        return "A track needs a max."
    bounds = [int(it) for it in (value.min, value.max) if re.fullmatch(r"-?[0-9]{1,9}", it)]
    if len(bounds) == 2 and bounds[0] > bounds[1]:
        return "Its min is above its max."
    return ""


def _check_table(checks: FormulaChecks, key: str, table: RandomTable, known: Known) -> None:
    checks.roll(f"{key}.roll", table.roll or "0", known)
    checks.text(f"{key}.title", table.title, known)
    if not table.results:
        checks.note(f"{key}.results", "It is empty.")
    ranges = []
    for name, result in table.results.items():
        checks.text(f"{key}.results.{name}", str(result), known)
        low, high = name.split("..")
        ranges.append((int(low or -limits.NUMBER), int(high or limits.NUMBER)))
    for (_, end), (start, _) in pairwise(sorted(ranges)):
        if start <= end:
            checks.note(f"{key}.results", f"There are two results for {start}.")
        elif start > end + 1:
            checks.note(f"{key}.results", f"There is no result for {end + 1}.")
    for total in _ends(table.roll):
        if ranges and not any(low <= total <= high for low, high in ranges):
            checks.note(
                f"{key}.results", f"There is no result for {total}, which its roll can give."
            )


def _ends(roll: str) -> list[int]:
    """The lowest and highest total of plain dice. Those that read values or explode have none."""
    with suppress(BadInput):
        formula = read_formula(tidied(roll), lambda name: None)
        if not any(it.explodes or it.counted is not None for it in formula.groups):
            return [formula.reach()[0], formula.reach()[-1]]
    return []
