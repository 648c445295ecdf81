"""Writing on a sheet directly, with the words of its paths."""

from collections.abc import Iterator
from typing import Any, get_args

from msgspec.structs import asdict, replace

from ...common.fields import field_number, unknown_field
from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_text import members, one_line, yes_no
from ...core.field_types import Who
from ...core.names import match
from ...core.state import Names, State
from .dice import MOST_DICE
from .gear import rate, with_damage
from .rules import CHARACTERISTICS, Characteristic, Rules
from .skills import skill_key, titled
from .state import GAME, Critical, Gear, Rank, Sheet

_LEAST = {"wounds": 0, "wounds.max": 1, "strain": 0, "strain.max": 1, "soak": 0}
FIELDS = (*CHARACTERISTICS, *_LEAST, "kind", "crits", "crits.due", "dead")
_GEAR_FIELDS = ("skill", "damage", "soak", "superior", "clangy", "effects")
_MOST_DUE = 100


class SheetOpened(Event, frozen=True, tag="genesys.sheet-opened"):
    """A whole sheet: a new one, or that of a character being revealed."""

    who: Who
    sheet: Sheet

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, sheet=self.sheet)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet is laid on the table."


class SheetWritten(Event, frozen=True, tag="genesys.sheet-written"):
    """Only what was set. The mappings are laid over the sheet's own."""

    who: Who
    characteristics: dict[str, int] | None = None
    skills: dict[str, int] | None = None
    pairings: dict[str, Characteristic] | None = None
    kind: Rank | None = None
    wounds: int | None = None
    wounds_max: int | None = None
    strain: int | None = None
    strain_max: int | None = None
    soak: int | None = None
    crits: tuple[Critical, ...] | None = None
    crits_due: tuple[int, ...] | None = None
    dead: bool | None = None

    quiet = True

    def over(self, sheet: Sheet) -> Sheet:
        changes = {
            name: getattr(sheet, name) | value if isinstance(value, dict) else value
            for name, value in asdict(self).items()
            if value is not None and name not in ("who", "secret", "behind_veil")
        }
        return replace(sheet, **changes)

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, sheet=self.over(GAME.sheet(state, self.who)))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet takes new values."


def write(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    rules, character = GAME.rules(ctx.state), ctx.state.character(who)
    gear = {key: text for key, text in fields.items() if key.startswith("gear.")}
    changes: dict[str, Any] = {}
    for key, text in fields.items():
        if key not in gear:
            name, value = _read(ctx, who, key, text)
            changes[name] = changes.get(name, {}) | value if isinstance(value, dict) else value
    written = SheetWritten(who, **changes)
    sheet = written.over(character.sheet or _blank(written.characteristics or {}, rules))
    if changes.keys() & {"wounds", "wounds_max", "strain", "kind"}:
        _check_tracks(ctx, character.name, sheet)
    if character.sheet is None:
        for track, most in (("wounds", sheet.wounds_max), ("strain", sheet.strain_max)):
            if getattr(sheet, track) >= most and f"{track}_max" not in changes:
                ctx.warn(f"{track}= is what is suffered so far. The threshold is {track}.max=.")
        yield SheetOpened(who, sheet)
    elif changes:
        yield written
    yield from _write_gear(ctx, who, gear)


def _blank(given: dict[str, int], rules: Rules) -> Sheet:
    ratings: dict[str, int] = {
        name: given.get(name, rules.sheet.characteristic) for name in CHARACTERISTICS
    }
    base = rules.sheet.threshold
    return Sheet(ratings, base + ratings["brawn"], base + ratings["willpower"])


def _read(ctx: DecisionContext, who: int, key: str, text: str) -> tuple[str, Any]:
    """A typed field as the attribute of `SheetWritten` that holds it, and its value."""
    rules = GAME.rules(ctx.state)
    word, _, part = key.partition(".")
    skill = skill_key(word, rules)
    if key in CHARACTERISTICS:
        return "characteristics", {key: _rating(ctx, key, text)}
    if key in _LEAST:
        return key.replace(".", "_"), field_number(key, text, _LEAST[key])
    if key == "kind":
        return key, match(text, {kind: kind for kind in get_args(Rank)}, "kind")
    if key == "dead":
        return key, yes_no(text)
    if key == "crits":
        totals = [field_number(key, total, 1) for total in members(text)]
        return key, tuple(_criticals(ctx, who, totals))
    if key == "crits.due":
        if (count := field_number(key, text, 0)) > _MOST_DUE:
            raise BadInput(f"crits.due counts criticals not yet rolled: {_MOST_DUE} at most.")
        sheet = ctx.state.character(who).sheet
        return "crits_due", ((sheet.crits_due if sheet else ()) + (0,) * count)[:count]
    if skill in rules.skills and not part:
        return "skills", {skill: _rating(ctx, skill, text)}
    if skill in rules.skills and part == "characteristic":
        return "pairings", {skill: match(text, {c: c for c in CHARACTERISTICS}, "characteristic")}
    if key == "incapacitated":
        raise BadInput("incapacitated follows from wounds and strain. Set those instead.")
    error = unknown_field(key, [*FIELDS, *rules.skills])
    raise BadInput(f"{error} To add a skill: rules set genesys.skills.NAME CHARACTERISTIC")


def _criticals(ctx: DecisionContext, who: int, totals: list[int]) -> Iterator[Critical]:
    """A total that is on the sheet already stays the same injury."""
    sheet = ctx.state.character(who).sheet
    had: list[Critical] = list(sheet.crits) if sheet else []
    for place, total in enumerate(totals):
        same = next((each for each in had if each.total == total), None)
        had = [each for each in had if each is not same]
        yield same or Critical((ctx.number, place), total)


def _rating(ctx: DecisionContext, key: str, text: str) -> int:
    rating, highest = field_number(key, text, 0), GAME.rules(ctx.state).sheet.highest_rating
    if rating > MOST_DICE:
        raise Refusal("core.out-of-range", f"{titled(key)} must be {MOST_DICE} or less.")
    if rating > highest:
        ctx.refuse(
            "genesys.rating",
            f"Characteristics and skills stop at {highest}, so {titled(key)} cannot be {rating}.",
            ours=True,
            setting="genesys.sheet.highest-rating",
        )
    return rating


def _check_tracks(ctx: DecisionContext, name: str, sheet: Sheet) -> None:
    cap = sheet.most_wounds
    if sheet.wounds > cap:
        ctx.refuse(
            "genesys.wound-cap",
            f"With a threshold of {sheet.wounds_max}, {name}'s wounds stop at {cap}, not "
            f"{sheet.wounds}. Set fewer wounds or a higher wounds.max.",
        )
    if sheet.strain and not sheet.has_strain:
        ctx.refuse(
            "genesys.no-strain",
            f"A {sheet.kind} takes strain as wounds, so {name} cannot have {sheet.strain} strain. "
            "Give strain=0 and count it in wounds.",
        )


def _write_gear(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    rules, sheet = GAME.rules(ctx.state), GAME.sheet(ctx.state, who)
    items = {number: item.name for number, item in ctx.state.character(who).items.items()}
    edited: dict[int, Gear] = {}
    for key, text in fields.items():
        name, _, field = key.removeprefix("gear.").partition(".")
        item = match(name, items, "item")
        if field not in _GEAR_FIELDS:
            raise unknown_field(key, [f"gear.{name}.{each}" for each in _GEAR_FIELDS])
        gear = edited.get(item) or sheet.gear.get(item) or Gear()
        if field == "damage":
            gear = with_damage(gear, text)
        elif field == "skill":
            skills = {skill: skill for skill in rules.skills}
            gear = replace(gear, skill=match(skill_key(text, rules), skills, "skill"))
        elif field == "superior":
            gear = replace(gear, superior=yes_no(text))
        elif field == "effects":
            gear = replace(gear, effects=tuple(map(one_line, members(text))))
        else:
            gear = replace(gear, **{field: field_number(key, text, 0)})
        edited[item] = gear
    for item, gear in edited.items():
        if (gear.damage or gear.plus_brawn) and not gear.skill:
            raise BadInput(f"{items[item]} is not a weapon. Set its skill as well as its damage.")
        yield rate(ctx, who, item, gear)
