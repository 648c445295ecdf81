"""Writing `FIELD=VALUE` and `FIELD+=N` words on a subject: its meters, its gear and its sheet."""

from collections.abc import Iterator

from ..core.commands import DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import integer, new_name, yes_no
from ..core.field_types import named_key
from ..core.ids import GEAR_KEY
from ..core.names import a_or_an, fold, slug, suggestion, unknown
from ..core.ruleset import ruleset_of, sheet_games
from ..core.state import State
from ..core.subjects import Subject
from ..core.values import Key
from .items import ItemEquipped, set_count
from .meters import meter_number, shift_meters, write_meters
from .time import set_due

METER = "meter."
_SIGNS = {"+=": 1, "-=": -1}


def unknown_field(key: str, known: list[str]) -> BadInput:
    """The error for a word that a sheet does not take."""
    return unknown(key, [*known, "player", "npc"], "field")


def field_number(key: str, text: str, least: int = 0) -> int:
    """The whole number that a sheet's field is given. An error names the field."""
    try:
        number = integer(text)
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
    at_least(least, number, key)
    return number


def split_shifts(fields: dict[str, str]) -> tuple[dict[str, str], dict[str, int]]:
    """The words that give a value, and those that add to one, as signed amounts."""
    plain: dict[str, str] = {}
    shifts: dict[str, int] = {}
    for key, text in fields.items():
        if sign := _SIGNS.get(key[-2:]):
            shifts[key[:-2]] = shifts.get(key[:-2], 0) + sign * integer(text)
        else:
            plain[key] = text
    for key in plain.keys() & shifts.keys():
        raise BadInput(f"{key} is given twice.")
    return plain, shifts


def number_in(state: State, who: int, key: str) -> int | None:
    """The whole number that a field shows, if it has one."""
    subject, gear = state.subject(who), GEAR_KEY.fullmatch(key)
    if key.startswith(METER):
        return meter_number(subject, key.removeprefix(METER))
    if gear and gear[2] == "count":
        return subject.item(int(gear[1])).count
    if not subject.game:
        return None
    path: Key = ("gear", int(gear[1])) if gear else ()
    path += tuple(map(slug, (gear[2] if gear else key).split(".")))
    ruleset = ruleset_of(state, subject.game)
    value = ruleset.sheet_values(subject, subject.sheet, ruleset.game.rules(state)).get(path)
    return value if type(value) is int else ruleset.unlisted_number(state, subject.sheet, key)


def is_secret_field(subject: Subject, key: str) -> bool:
    name = key.removesuffix("+=").removesuffix("-=").removeprefix(METER).partition(".")[0]
    meter = subject.meters.get(slug(name))
    return bool(key.startswith(METER) and meter and meter.secret)


def write_fields(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    plain, shifts = split_shifts(fields)
    yield from _write_plain(ctx, who, plain)
    yield from shift_fields(ctx, who, shifts)


def shift_fields(
    ctx: DecisionContext, who: int, shifts: dict[str, int], *, clamp: bool = False
) -> Iterator[Event]:
    """Add to fields. With `clamp`, a meter stops at its limits instead of refusing."""
    wanted = {key: _shiftable(ctx.state, who, key) + amount for key, amount in shifts.items()}
    meters = {k.removeprefix(METER): v for k, v in wanted.items() if k.startswith(METER)}
    yield from shift_meters(ctx, who, meters, clamp=clamp)
    if wanted := {key: value for key, value in wanted.items() if not key.startswith(METER)}:
        # A sheet may show more than it stores, as soak does with armor. A trial finds how much.
        shown = ctx.trial(lambda it: _write_numbers(it, who, wanted)).state
        added = {key: (number_in(shown, who, key) or 0) - value for key, value in wanted.items()}
        yield from _write_numbers(ctx, who, {key: wanted[key] - added[key] for key in wanted})


def _shiftable(state: State, who: int, key: str) -> int:
    if (number := number_in(state, who, key)) is not None:
        return number
    subject = state.subject(who)
    known = [METER + each for each in subject.meters]
    if subject.game:
        ruleset = ruleset_of(state, subject.game)
        known += ruleset.field_names(ruleset.game.rules(state))
    name = named_key(key, {number: item.name for number, item in subject.items.items()})
    hint = suggestion(name, (each for each in known if each != name))
    raise Refusal("core.no-number", f'{subject.name} has no number "{name}" to change.{hint}')


def _write_numbers(ctx: DecisionContext, who: int, numbers: dict[str, int]) -> Iterator[Event]:
    return _write_plain(ctx, who, {key: str(number) for key, number in numbers.items()})


def _write_plain(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    """Meters, counts and what is equipped are common; a character's game takes the rest."""
    character = ctx.state.subject(who)
    meters: dict[str, str] = {}
    rest: dict[str, str] = {}
    items = {number: item.name for number, item in character.items.items()}
    for stored, text in fields.items():
        key = named_key(stored, items)
        parts = key.split(".")
        if parts[0] == "meter" and len(parts) > 1:
            meters[key.removeprefix("meter.")] = text
        elif len(parts) == 3 and parts[::2] == ["gear", "equipped"]:
            yield ItemEquipped(who, int(stored.split(".")[1]), yes_no(text))
        elif len(parts) == 3 and parts[::2] == ["gear", "count"]:
            yield from set_count(ctx, who, int(stored.split(".")[1]), field_number(key, text))
        elif key == "due" and character.kind in ("thread", "occasion"):
            date = "" if fold(text) == "none" and character.kind == "thread" else new_name(text)
            yield set_due(ctx, who, date, yearly=character.yearly)
        elif key == "secret":
            raise BadInput(
                "Secrecy is not a field. To show a character: reveal WHO. "
                "To hide one, amend the entry that added them."
            )
        else:
            rest[key] = text
    yield from write_meters(ctx, who, meters)
    if not character.is_character:
        for key in rest:
            raise BadInput(
                f"{character.name} is {a_or_an(character.kind)}, and has no sheet. Keep a number "
                f"as a meter (meter.{key}=), or a fact with: describe {slug(character.name)} {key}="
            )
    elif not character.game:
        game = next(iter(sheet_games(ctx.state)), "")
        way = f"give them one (set WHO rules={game})" if game else "enable a game (rules add GAME)"
        for key in rest:
            raise BadInput(
                f'{character.name} has no game\'s sheet, so "{key}" means nothing. Keep it as a '
                f"meter (meter.{key}={rest[key]}), or first {way}."
            )
    elif rest or character.sheet is None:
        yield from ruleset_of(ctx.state, character.game).write_sheet(ctx, who, rest)
