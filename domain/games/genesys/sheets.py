"""Writing on a sheet directly, with the words of its paths."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from msgspec.structs import asdict, replace

from ...common.fields import field_number, unknown_field
from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_text import members, new_name, one_line, yes_no
from ...core.field_types import Who
from ...core.names import match, slug
from ...core.state import Names, State
from .advancement import by_name
from .dice import MOST_DICE
from .gear import rate, with_damage, with_qualities
from .qualities import read_quality, split_rank
from .rules import CHARACTERISTICS, Characteristic, Rules
from .skills import skill_key, titled
from .state import GAME, RANGES, TOP_TIER, Critical, Gear, Rank, Sheet, Talent

_LEAST = {"wounds": 0, "wounds.max": 1, "strain": 0, "strain.max": 1, "soak": 0}
FIELDS = (*CHARACTERISTICS, *_LEAST, "kind", "crits", "crits.due", "dead")
# These yield to a skill of the same name, which a campaign may have had first.
_NEWER_LEAST = {"defence.melee": 0, "defence.ranged": 0, "adversary": 0, "count": 1}
NEWER_FIELDS = (
    "defence",
    *_NEWER_LEAST,
    "group-skills",
    "career-skills",
    "talents",
    "tracks-strain",
)
_GEAR_FIELDS = (
    *("skill", "damage", "soak", "superior", "clangy", "effects"),
    *("crit", "range", "qualities", "defence"),
)
_TIER = rf"(?i)(.+?) \(tier ([1-{TOP_TIER}])\)"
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
    defence_melee: int | None = None
    defence_ranged: int | None = None
    adversary: int | None = None
    count: int | None = None
    group_skills: tuple[str, ...] | None = None
    career_skills: tuple[str, ...] | None = None
    talents: tuple[Talent, ...] | None = None
    tracks_strain: bool | None = None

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
        if (
            _spelt(key) in NEWER_FIELDS
            and skill_key(key.partition(".")[0], rules) not in rules.skills
        ):
            found = _read_newer(ctx, who, _spelt(key), text)
            # `defence.melee` wins over `defence`, and `adversary` over the talent.
            changes = found | changes if len(found) > 1 else changes | found
        elif key not in gear:
            name, value = _read(ctx, who, key, text)
            changes[name] = changes.get(name, {}) | value if isinstance(value, dict) else value
    written = SheetWritten(who, **changes)
    sheet = written.over(character.sheet or _blank(written.characteristics or {}, rules))
    if changes.keys() & {"wounds", "wounds_max", "strain", "kind", "count", "tracks_strain"}:
        _check_tracks(ctx, character.name, sheet)
    if sheet.kind != "minion" and changes.keys() & {"count", "group_skills"}:
        ctx.warn("count and group-skills do nothing without kind=minion.")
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
    error = unknown_field(key, [*FIELDS, *NEWER_FIELDS, *rules.skills])
    raise BadInput(f"{error} To add a skill: rules set genesys.skills.NAME CHARACTERISTIC")


def _spelt(key: str) -> str:
    return key.replace("defense", "defence")


def _read_newer(ctx: DecisionContext, who: int, key: str, text: str) -> dict[str, Any]:
    """A typed field as the attributes of `SheetWritten` that hold it."""
    rules, attribute = GAME.rules(ctx.state), re.sub("[.-]", "_", key)
    if key == "defence":
        if re.search("[/|]", text):  # sheets print the two in either order
            raise BadInput("defence is one number. For two, give defence.melee and defence.ranged.")
        return dict.fromkeys(("defence_melee", "defence_ranged"), field_number(key, text, 0))
    if key in _NEWER_LEAST:
        return {attribute: field_number(key, text, _NEWER_LEAST[key])}
    if key == "tracks-strain":
        return {attribute: yes_no(text)}
    text = text.replace(";", ",")
    if key != "talents":
        known = {skill: skill for skill in rules.skills}
        skills = (match(skill_key(each, rules), known, "skill") for each in members(text))
        return {attribute: tuple(dict.fromkeys(skills))}
    sheet = ctx.state.character(who).sheet
    had = by_name(sheet) if sheet else {}
    talents = {slug(it.name): it for it in (_talent(each, had) for each in members(text))}
    adversary = talents.pop("adversary", None)
    found: dict[str, Any] = {"talents": tuple(talents.values())}
    return found | ({"adversary": adversary.rank or 1} if adversary else {})


def _talent(text: str, had: dict[str, Talent]) -> Talent:
    """`Grit 2 (tier 1)`. Without a tier, one that is on the sheet keeps its own."""
    tiered = re.fullmatch(_TIER, text := new_name(text))
    name, rank = split_rank(tiered[1] if tiered else text)
    tier = int(tiered[2]) if tiered else had.get(slug(name), Talent(name)).tier
    return Talent(new_name(name), rank or 0, tier)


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
            f"With a threshold of {sheet.threshold}, {name}'s wounds stop at {cap}, not "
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
        item, field = match(name, items, "item"), _spelt(field)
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
        elif field == "range":
            bands = {band: band for band in RANGES}
            gear = replace(gear, range=match(text, bands, "range") if members(text) else None)
        elif field == "qualities":
            gear = with_qualities(ctx, gear, tuple(map(read_quality, members(text))))
        elif field == "effects":
            gear = replace(gear, effects=tuple(map(one_line, members(text))))
        else:
            gear = replace(gear, **{field: field_number(key, text, 0)})
        edited[item] = gear
    for item, gear in edited.items():
        if (gear.damage or gear.plus_brawn) and not gear.skill:
            raise BadInput(f"{items[item]} is not a weapon. Set its skill as well as its damage.")
        yield rate(ctx, who, item, gear)
