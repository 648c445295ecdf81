"""Entering a party sheet's rows as characters."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from ....domain.common.characters import NO_GAME, AddCharacter
from ....domain.core.errors import BadInput, Refusal
from ....domain.core.field_text import new_name, one_line
from ....domain.core.names import counted, match, suggestion
from ....domain.core.ruleset import ruleset_of, sheet_games
from ....domain.game_files.add_rules import game_names
from ..context import ImportContext, line, refusal, story
from ..spreadsheets import Dated, Uncalculated
from .columns import (
    PAIR,
    field_for,
    fields_of,
    meter_for,
    path_for,
    plain_number,
    ticked,
    without_thousands,
)
from .rows import Row, Sheet

# Harm counts up from 0, yet people write its threshold under the bare word. Pools start full.
_HARM = {"wounds": "Wound Threshold", "strain": "Strain Threshold"}


def enter(context: ImportContext, sheet: Sheet) -> None:
    file, known = str(sheet.path), context.imported.digests
    rows = [row for row in sheet.rows if row.digest not in known]
    if rows:
        context.remarks += sheet.remarks
    for row in sheet.rows:
        if row.digest in known or context.character(row.name) is not None:
            with suppress(BadInput):  # nothing is read from this row, so a slip in it is no error
                secret = context.choices.secret or _ticked(row, "secret")
                # A row that says the same as before may have been revealed since, on purpose.
                if context.choices.secret or not (secret and row.digest in known):
                    context.remark_secrecy(file, row.line, row.name, secret=secret)
    for row in [row for row in rows if context.character(row.name) is not None]:
        left = f"{row.name} is in the campaign already, and is left as they are. To change: set"
        context.remark(file, row.line, left)
    rows = [row for row in rows if context.character(row.name) is None]
    context.note_source(sheet.path.name, [row.digest for row in rows])
    game = _usual_game(context, file, rows)
    errors, said = list[str](), set[str]()

    @cache
    def column(heading: str) -> list[str]:
        return [row.cells[heading] for row in sheet.rows if heading in row.cells]

    @cache
    def digits(heading: str) -> dict[str, str]:
        found = without_thousands(heading, column(heading))
        for cell, number in list(found.items())[:1]:
            told = f'The column "{heading}" holds whole numbers, so {cell} is read as {number}.'
            context.remark(file, 0, told)
        return found

    @cache
    def meter_of(heading: str) -> str:
        return meter_for(heading, (digits(heading).get(cell, cell) for cell in column(heading)))

    for row in rows:
        cells = {heading: digits(heading).get(cell, cell) for heading, cell in row.cells.items()}
        try:
            for message in _add(context, row._replace(cells=cells), game, meter_of):
                if message not in said:
                    said.add(message)
                    context.remark(file, 0, message)
        except (BadInput, Refusal) as error:
            errors.append(f"{file}:{row.line}: {line(row.name, 40)}: {error}")
    if errors:
        raise refusal(errors)
    context.finish(file, "party", counted(len(rows), "character"))


def _game(context: ImportContext, text: str) -> str:
    return match(text, {game: game for game in (*game_names(context.batch.state), NO_GAME)}, "game")


def _usual_game(context: ImportContext, file: str, rows: list[Row]) -> str:
    """The game of a row that names none: the one asked for, the campaign's, or the columns'."""
    state = context.batch.state
    if context.choices.rules:
        return _game(context, context.choices.rules)
    headings = {heading for row in rows if "rules" not in row.own for heading in row.cells}
    fits = {
        game: sum(bool(field_for(heading, fields)) for heading in headings)
        for game in sheet_games(state) or state.games
        for fields in [fields_of(game, state)]
    }
    best, *others = sorted(fits, key=lambda game: -fits[game])
    if sheet_games(state):
        return best
    if fits[best] <= max(1, len(headings) // 2, *(fits[game] for game in others)):
        return NO_GAME
    title = ruleset_of(state, best).game.title
    context.remark(
        file, 0, f"The columns are {title}'s, so it is enabled. For another: --rules GAME"
    )
    return best


def _add(context: ImportContext, row: Row, usual: str, meter_of: Callable[[str], str]) -> list[str]:
    """Enter a row, and say what became of each column that is no field."""
    for heading, cell in (row.own | row.cells).items():
        if isinstance(cell, Uncalculated):
            raise BadInput(f"{heading} is a formula with no value. Open the file and save it.")
    game = _game(context, row.own["rules"]) if "rules" in row.own else usual
    if game != NO_GAME:
        context.enable(game)
    known = fields_of(game, context.batch.state)
    newer = ruleset_of(context.batch.state, game).newer_fields if known else ()
    older = {word: field for word, field in known.items() if field not in newer}
    try:
        return list(_add_with(context, row, game, known, meter_of))
    except (BadInput, Refusal) as error:
        if not any(field_for(heading, known) in newer for heading in row.cells):
            raise
        try:
            said = list(_add_with(context, row, game, older, meter_of))
        except (BadInput, Refusal):
            raise error from None
        return [f"{row.name}: {error} So some of their columns are not read as fields.", *said]


def _add_with(
    context: ImportContext,
    row: Row,
    game: str,
    known: dict[str, str],
    meter_of: Callable[[str], str],
) -> Iterator[str]:
    fields, kept, harm = dict[str, str](), list[str](), dict[str, str]()
    for heading, cell in row.cells.items():
        field = field_for(heading, known) or path_for(heading, has_game=bool(known))
        if field and isinstance(cell, Dated):
            raise BadInput(f"{heading} has become a date, {cell}. Format the column as text.")
        if not field:
            field = meter_of(heading)
            where = "as a meter" if field else "in a secret note on each character"
            if known or not field:
                hint = _hint(heading, tuple(known.values()))
                yield f'The column "{heading}" is no field, so it is kept {where}.{hint}'
        pair = PAIR.fullmatch(cell)
        if not field:
            kept.append(f"{heading}: {cell}")
            continue
        if field in _HARM:
            harm[field] = heading
        values = {field: one_line(plain_number(cell))}
        if pair and (field.startswith("meter.") or f"{field}.max" in known.values()):
            values = {field: pair[1], f"{field}.max": pair[2]}
        for key, text in values.items():
            if fields.setdefault(key, text) != text:
                raise BadInput(f"Two columns give {key}, as {fields[key]} and as {text}.")
    for key in [key for key in fields if key.startswith("meter.") and key.endswith(".max")]:
        fields.setdefault(key.removesuffix(".max"), fields[key])  # alone, it starts full
    player = new_name(row.own["player"]) if "player" in row.own else ""
    secret = context.choices.secret or _ticked(row, "secret")
    notes = story(row.own.get("notes", ""))
    command = AddCharacter(new_name(row.name), player, _ticked(row, "npc"), secret, game, fields)
    bare = {key: harm[key] for key in harm if not fields.keys() & {f"{key}.max", "life-lines"}}
    yield from _enter(context, command, bare)
    who = context.batch.entries[-1].number
    context.note(notes, who)
    # Nothing says that players may read a column that we do not understand.
    context.note("\n".join(kept), who, secret=True)


@cache
def _hint(heading: str, fields: tuple[str, ...]) -> str:
    return suggestion(heading, fields)


def _enter(context: ImportContext, command: AddCharacter, bare: dict[str, str]) -> Iterator[str]:
    """`bare` has the heading of each kind of harm that the row gives with no threshold."""
    readings = {
        field: f'The column "{heading}" is read as {field} suffered so far. If it is the '
        f'threshold, head it "{_HARM[field]}". To give both, write them as in 2/12.'
        for field, heading in bare.items()
    }
    try:
        warnings = context.batch.enter(command).warnings
    except Refusal as refusal:
        causes = (text for field, text in readings.items() if field in str(refusal))
        raise Refusal(refusal.rule, " ".join([str(refusal), *causes])) from None
    if bare:
        state = context.batch.state
        ruleset = ruleset_of(state, command.rules)
        added = state.character(context.batch.entries[-1].number)
        values = ruleset.sheet_values(added, added.sheet, ruleset.game.rules(state))
        if reached := [
            f"With {field} at {value}, they would start at or over a threshold that the sheet "
            f"does not give (the game's default, {most}). {text}"
            for field, text in readings.items()
            if isinstance(value := values.get((field,)), int)
            and isinstance(most := values.get((field, "max")), int)
            and value >= most
        ]:
            raise BadInput(" ".join(reached))
    yield from readings.values()
    yield from (f"{command.name}: {warning}" for warning in warnings)


def _ticked(row: Row, key: str) -> bool:
    return ticked(key, row.own.get(key, "no"))
