"""A party from a spreadsheet: a row for each character, and columns named as fields."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ...domain.core.characters import NO_GAME, AddCharacter
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.kinds import new_name, plain, yes_no
from ...domain.core.names import counted, fold, listed, match, slug, suggestion
from ...domain.core.rule_data import shipped
from ...domain.core.state import State
from ...domain.games import RULESETS
from ...ledger.scripts import MOST_ERRORS
from .intake import Intake, Remark, digest, letters, line, story
from .spreadsheets import Dated, Grid, Uncalculated, grids

# The columns that mean the same in every game, by the letters of their headings.
_OWN = {
    **dict.fromkeys(("name", "character", "charactername", "pc", "pcname"), "name"),
    **dict.fromkeys(("player", "playername", "playedby"), "player"),
    **dict.fromkeys(("rules", "game"), "rules"),
    **dict.fromkeys(("notes", "note"), "notes"),
    **dict.fromkeys(("secret", "hidden"), "secret"),
    "npc": "npc",
}
_BLANK = ("", "-", "–", "—", "n/a", "na", "#n/a", "null")
_TICKS = {"x": "yes", "y": "yes", "✓": "yes", "✔": "yes", "1": "yes", "n": "no", "0": "no"}
_PAIR = re.compile(r"(-?[0-9]+) */ *([0-9]+)")
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")
# What sheets of other games call their numbers. These only tell which way round a sheet is.
_COMMON = (
    *("hp", "hitpoints", "ac", "armorclass", "xp", "level", "class", "career", "species", "race"),
    *("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
    *("str", "dex", "con", "int", "wis", "cha", "stress", "coin", "gold", "credits"),
)
# Harm counts up from 0, yet people write its threshold under the bare word. Pools start full.
_HARM = {"wounds": "Wound Threshold", "strain": "Strain Threshold"}


class Row(NamedTuple):
    line: int
    name: str
    own: dict[str, str]
    cells: dict[str, str]  # the rest, by heading

    @property
    def digest(self) -> str:
        cells = (*self.own.items(), *self.cells.items())
        return digest(sorted(f"{letters(key)}={_plain_number(text)}" for key, text in cells))


class Sheet(NamedTuple):
    path: Path
    rows: list[Row]
    remarks: list[Remark]


def read(path: Path) -> Sheet:
    every = grids(path)
    if not any(grid.rows for grid in every):
        raise BadInput(f"{path} is empty.")
    headed = [(grid, start) for grid in every if (start := _header_of(grid)) is not None]
    if not headed:
        raise BadInput(
            f'{path} has no column headed "name". A party sheet has a row of headings, as in '
            "name,player,wounds, and then a row for each character. If the characters run across "
            'the top, write "name" in the cell before the first.'
        )
    grid, start = max(headed, key=lambda each: _fit(*each))
    if grid.open_quote:
        raise BadInput(f"{path}:{grid.open_quote}: A quote is opened and never closed.")
    sheet = Sheet(path, [], [])
    if others := [each.title for each in every if each.rows and each.title != grid.title]:
        passed = f"Read the worksheet {grid.title}, and passed over {listed(others)}."
        sheet.remarks.append(Remark(str(path), 0, passed))
    rows = grid.rows[start:]
    if _is_sideways(rows):
        rows = _turned(sheet, grid, start)
    sheet.rows.extend(_rows(sheet, rows))
    if not sheet.rows:
        raise BadInput(f"{path} has no characters below its headings.")
    return sheet


def _header_of(grid: Grid) -> int | None:
    """The first row that heads a name column. One that holds nothing else may be a title."""
    found = [n for n, (_, row) in enumerate(grid.rows) if "name" in map(_own, row)]
    wide = [n for n in found if sum(map(bool, grid.rows[n][1])) > 1]
    return next(iter(wide or found), None)


def _fit(grid: Grid, start: int) -> tuple[bool, int]:
    width = sum(map(bool, grid.rows[start][1]))
    return len(grid.rows) > start + 1, min(width, 2) if grid.title else width


def _own(heading: str) -> str:
    return _OWN.get(letters(heading), "")


def _corner(headings: list[str]) -> int:
    return [_own(heading) for heading in headings].index("name")


def _is_sideways(rows: list[tuple[int, list[str]]]) -> bool:
    """Whether the fields run down from the cell "name", and the characters across from it."""
    (_, top), *body = rows
    corner = _corner(top)
    across = [cell for place, cell in enumerate(top) if cell and place != corner]
    filled = (cells for _, cells in body if cells != top and sum(map(bool, cells)) > 1)
    down = [cell for cells in filled for cell in cells[corner : corner + 1] if cell]
    if not (across and down):
        return False
    fields = {word: word for word in _COMMON}
    for game in RULESETS:
        fields |= _fields_of(game, State())
    headings, labels = (
        sum(bool(_own(cell) or _field(cell, fields)) for cell in cells) for cells in (across, down)
    )
    # One character may well be called Charm, whichever way the names run.
    return labels > headings and 2 * headings <= len(across) and labels >= min(2, len(down))


def _turned(sheet: Sheet, grid: Grid, start: int) -> list[tuple[int, list[str]]]:
    """A sideways sheet's columns as rows, each with the line of its name."""
    number, top = grid.rows[start]
    corner = _corner(top)
    if any(top[:corner]):
        raise BadInput(
            f"{sheet.path}:{number}: The fields seem to run down from {top[corner]}, with a column "
            "for each character. Make that column the first."
        )
    above = [cells for _, cells in grid.rows[:start] if any(cells[corner + 1 :]) and cells[corner]]
    below = [cells for _, cells in grid.rows[start + 1 :] if cells != top]
    columns = [list(each) for each in zip_longest(top, *above, *below, fillvalue="")]
    names = [slug(cell) for cell in top[corner + 1 :] if letters(cell)]
    for cell in top[corner + 1 :]:
        if names.count(slug(cell)) > 1:
            raise BadInput(f"{sheet.path}:{number}: {cell} heads two columns. Keep one.")
    told = "The fields run down the side, so each column is read as a character."
    sheet.remarks.append(Remark(str(sheet.path), number, told))
    # What stands left of the fields, such as a section's title, is nobody's.
    if margin := [cell for column in columns[:corner] for cell in column if cell]:
        passed = f"Passed over, as no character: {line(', '.join(margin), 60)}"
        sheet.remarks.append(Remark(str(sheet.path), number, passed))
    return [(number, column) for column in columns[corner:] if any(column)]


def _rows(sheet: Sheet, rows: list[tuple[int, list[str]]]) -> Iterator[Row]:
    (first, headings), *body = rows
    file, seen = str(sheet.path), dict[str, int]()
    keys = [_own(heading) or letters(heading) for heading in headings]
    for key in filter(None, keys):
        if keys.count(key) > 1:
            twins = (f'"{each}"' for each, its in zip(headings, keys, strict=True) if its == key)
            raise BadInput(f"{file}:{first}: The columns {listed(twins)} mean the same. Keep one.")
    for number, cells in body:
        if cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise BadInput(
                f"{file}:{number}: This row has more cells than there are headings. Head every "
                "column, and put quotes round text that holds the separator."
            )
        own, rest = dict[str, str](), dict[str, str]()
        for index, (heading, cell) in enumerate(zip(headings, cells, strict=False), 1):
            if fold(cell) not in _BLANK or (cell.isalpha() and _own(heading) in ("name", "player")):
                label = " ".join(heading.split()) if letters(heading) else f"column {index}"
                (own if _own(heading) else rest)[_own(heading) or label] = cell
        name = own.get("name", "")
        if "\n" in name:
            raise BadInput(
                f"{file}:{number}: A name runs over several lines. Is a quote left open?"
            )
        if letters(name) in ("", "total", "totals", "sum") or name.startswith("#"):
            shown = line(", ".join(filter(None, cells)), 60)
            sheet.remarks.append(Remark(file, number, f"Passed over, as no character: {shown}"))
        elif (earlier := seen.setdefault(slug(name), number)) != number:
            raise BadInput(f"{file}:{number}: {name} is on line {earlier} too. Keep one row.")
        else:
            yield Row(number, name, own, rest)


def enter(intake: Intake, sheet: Sheet) -> None:
    file, known = str(sheet.path), intake.known_digests()
    rows = [row for row in sheet.rows if row.digest not in known]
    intake.remarks += sheet.remarks * bool(rows)
    for row in sheet.rows:
        if row.digest in known or intake.character(row.name) is not None:
            with suppress(BadInput):  # nothing is read from this row, so a slip in it is no error
                secret = intake.choices.secret or _ticked(row, "secret")
                # A row that says the same as before may have been revealed since, on purpose.
                if intake.choices.secret or not (secret and row.digest in known):
                    intake.remark_secrecy(file, row.line, row.name, secret=secret)
    for row in [row for row in rows if intake.character(row.name) is not None]:
        rows.remove(row)
        left = f"{row.name} is in the campaign already, and is left as they are. To change: set"
        intake.remark(file, row.line, left)
    intake.note_source(sheet.path.name, [row.digest for row in rows])
    game = _usual_game(intake, file, rows)
    errors, said = list[str](), set[str]()
    for row in rows:
        try:
            for message in _add(intake, sheet, row, game):
                if message not in said:
                    said.add(message)
                    intake.remark(file, 0, message)
        except (BadInput, Refusal) as error:
            errors.append(f"{file}:{row.line}: {line(row.name, 40)}: {error}")
    if errors:
        outcome = f"{counted(len(errors), 'error')}; nothing was imported."
        raise BadInput("\n".join([*errors[:MOST_ERRORS], outcome]))
    intake.finish(file, "party", counted(len(rows), "character"))


def _game(text: str) -> str:
    return match(text, {game: game for game in (*RULESETS, NO_GAME)}, "game")


def _usual_game(intake: Intake, file: str, rows: list[Row]) -> str:
    """The game of a row that names none: the one asked for, the campaign's, or the columns'."""
    state = intake.batch.state
    if intake.choices.rules:
        return _game(intake.choices.rules)
    headings = {heading for row in rows if "rules" not in row.own for heading in row.cells}
    fits = {
        game: sum(bool(_field(heading, fields)) for heading in headings)
        for game in state.rules or RULESETS
        for fields in [_fields_of(game, state)]
    }
    best, *others = sorted(fits, key=lambda game: -fits[game])
    if state.rules:
        return best
    if fits[best] <= max(1, len(headings) // 2, fits[others[0]]):
        return NO_GAME
    title = RULESETS[best].game.title
    intake.remark(
        file, 0, f"The columns are {title}'s, so it is enabled. For another: --rules GAME"
    )
    return best


def _fields_of(game: str, state: State) -> dict[str, str]:
    if game == NO_GAME:
        return {}
    ruleset = RULESETS[game]
    state = state if game in state.rules else state.with_rules(game, shipped(game))
    return {letters(field): field for field in ruleset.field_names(ruleset.game.rules(state))}


def _field(heading: str, fields: dict[str, str]) -> str:
    """The field that a heading names, as in `Life Lines`, `Max Vigor` or `Wound Threshold`."""
    word, end = _split_limit(heading)
    spellings = (word, word + "s", fold(word).removeprefix("knowledge"))
    found = (fields.get(letters(each + end)) for each in spellings)
    return fields.get(letters(heading)) or next(filter(None, found), "")


def _path(heading: str, *, has_game: bool) -> str:
    """A heading such as `favor.Ash`, which only the sheet can judge."""
    path = ".".join(map(slug, heading.split(".")))
    well_formed = re.fullmatch(r"[a-z][a-z-]{2,}(\.[\w'-]+)+", path) and ". " not in heading
    return path if well_formed and (has_game or path.startswith("meter.")) else ""


def _meter(heading: str, sheet: Sheet) -> str:
    """The meter for a column that holds only whole numbers."""
    column = (row.cells[heading] for row in sheet.rows if heading in row.cells)
    if not all(_WHOLE.fullmatch(_plain_number(cell)) or _PAIR.fullmatch(cell) for cell in column):
        return ""
    word, end = _split_limit(heading)
    return "meter." + "-".join(re.findall(r"[^\W_]+", fold(word))) + end


def _split_limit(heading: str) -> tuple[str, str]:
    """`Max HP` as `HP` and `.max`."""
    words = re.findall(r"[^\W_]+", heading)
    for word in words if len(words) > 1 else ():
        if found := re.fullmatch("(max|min)(?:imum)?|(threshold)|current", fold(word)):
            words.remove(word)
            return " ".join(words), f".{found[1] or 'max'}" if found.lastindex else ""
    return heading, ""


def _plain_number(text: str) -> str:
    """A number without a spreadsheet's formatting: `3.00`, `0,5`, `1 200`. Other text stays."""
    number = re.sub(r"(?<=[0-9])[\s'’](?=[0-9]{3})", "", normalize("NFKC", text))
    number = number.replace("\N{MINUS SIGN}", "-").replace(",", ".")
    # Three digits after a point or a comma could be thousands, so the field refuses them.
    if re.fullmatch(r"[+-]?[0-9]{1,12}(\.[0-9]{1,2}|(\.[0-9]+)?[eE][+-]?[0-9]{1,2})?", number):
        return f"{Decimal(number).normalize():f}"
    return text


def _add(intake: Intake, sheet: Sheet, row: Row, usual: str) -> Iterator[str]:
    """Enter a row, and say what became of each column that is no field."""
    for heading, cell in (row.own | row.cells).items():
        if isinstance(cell, Uncalculated):
            raise BadInput(f"{heading} is a formula with no value. Open the file and save it.")
    game = _game(row.own["rules"]) if "rules" in row.own else usual
    if game != NO_GAME:
        intake.enable(game)
    known = _fields_of(game, intake.batch.state)
    fields, kept, harm = dict[str, str](), list[str](), dict[str, str]()
    for heading, cell in row.cells.items():
        field = _field(heading, known) or _path(heading, has_game=bool(known))
        if field and isinstance(cell, Dated):
            raise BadInput(f"{heading} has become a date, {cell}. Format the column as text.")
        if not field:
            field = _meter(heading, sheet)
            where = "as a meter" if field else "in a secret note on each character"
            if known or not field:
                hint = suggestion(heading, known.values())
                yield f'The column "{heading}" is no field, so it is kept {where}.{hint}'
        pair = _PAIR.fullmatch(cell)
        if not field:
            kept.append(f"{heading}: {cell}")
            continue
        if field in _HARM:
            harm[field] = heading
        values = {field: plain(_plain_number(cell))}
        if pair and (field.startswith("meter.") or f"{field}.max" in known.values()):
            values = {field: pair[1], f"{field}.max": pair[2]}
        for key, text in values.items():
            if fields.setdefault(key, text) != text:
                raise BadInput(f"Two columns give {key}, as {fields[key]} and as {text}.")
    for key in [key for key in fields if key.startswith("meter.") and key.endswith(".max")]:
        fields.setdefault(key.removesuffix(".max"), fields[key])  # alone, it starts full
    player = new_name(row.own["player"]) if "player" in row.own else ""
    secret = intake.choices.secret or _ticked(row, "secret")
    notes = story(row.own.get("notes", ""))
    command = AddCharacter(new_name(row.name), player, _ticked(row, "npc"), secret, game, fields)
    bare = {key: harm[key] for key in harm if not fields.keys() & {f"{key}.max", "life-lines"}}
    yield from _enter(intake, command, bare)
    who = intake.batch.entries[-1].number
    intake.note(notes, who)
    # Nothing says that players may read a column that we do not understand.
    intake.note("\n".join(kept), who, secret=True)


def _enter(intake: Intake, command: AddCharacter, bare: dict[str, str]) -> Iterator[str]:
    """`bare` has the heading of each kind of harm that the row gives with no threshold."""
    readings = {
        field: f'The column "{heading}" is read as {field} suffered so far. If it is the '
        f'threshold, head it "{_HARM[field]}". To give both, write them as in 2/12.'
        for field, heading in bare.items()
    }
    try:
        warnings = intake.batch.enter(command).warnings
    except Refusal as refusal:
        causes = (text for field, text in readings.items() if field in str(refusal))
        raise Refusal(refusal.rule, " ".join([str(refusal), *causes])) from None
    if bare:
        state, ruleset = intake.batch.state, RULESETS[command.rules]
        added = state.character(intake.batch.entries[-1].number)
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
    text = _plain_number(row.own.get(key, "no"))
    try:
        return yes_no(_TICKS.get(fold(text), text))
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
