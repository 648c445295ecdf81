"""Writing a Progeny sheet by hand: the `FIELD=VALUE` words of `character add` and `set`."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...common.fields import field_number, unknown_field
from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_text import members, new_name, one_line, yes_no
from ...core.names import counted, match, slug
from .cycle import complete_cycle
from .favor import favor_with, warn_of_new_god
from .gear import breaks_by_soak
from .intermissions import SegmentsAllotted, join_intermission, share_segments
from .rules import Rules, titles
from .sheet_events import CapacityWritten, GearWritten, SheetOpened, SheetWritten
from .standard_talents import check_expertise
from .state import GAME, Favor, Sheet, Source, Talent

_OWN = ("wounds", "wounds.max", "life-lines", "segments", "talents", "owed", "expertise")
_CYCLE = ("number", "talents", "capacity")
_GEAR = ("broken", "handling", "range", "type", "coverage", "soak", "soak.max")
_MOST_OWED = 100


def field_names(rules: Rules) -> list[str]:
    return [
        *(f"{key}{part}" for key in rules.capacities for part in ("", ".min", ".max")),
        *rules.actions,
        *_OWN,
        *(f"cycle.{part}" for part in _CYCLE),
    ]


def write_sheet(ctx: DecisionContext, who: int, typed: dict[str, str]) -> Iterator[Event]:
    rules = GAME.rules(ctx.state)
    fields = _Fields(typed, rules)
    if ctx.state.character(who).sheet is None:
        yield SheetOpened(who, Sheet(rules.life_lines.default))
        yield from join_intermission(ctx, who)
    for key in rules.capacities:
        yield from _capacity(ctx, who, key, fields)
    if any(key.startswith("cycle.") for key in fields.words):
        yield from complete_cycle(ctx, who)
    sheet = GAME.sheet(ctx.state, who)
    life_lines, wounds = _wounds(ctx, sheet, fields)
    written = SheetWritten(
        who,
        life_lines,
        wounds,
        _expertise(ctx, fields),
        _talents(sheet, fields),
        _owed(sheet, fields),
        {key: rating for key in rules.actions if (rating := fields.count(key)) is not None},
        _favor(ctx, sheet, fields),
        _cycle(ctx, fields),
    )
    if written != SheetWritten(who):
        yield written
    if written.cycle:
        yield from complete_cycle(ctx, who)
    yield from _segments(ctx, who, fields)
    items = {number: item.name for number, item in ctx.state.character(who).items.items()}
    by_item: dict[int, dict[str, str]] = {}
    for (name, part), text in fields.gear.items():
        by_item.setdefault(match(name, items, "item"), {})[part] = text
    for item, parts in by_item.items():
        yield _gear(ctx, who, item, parts)


class _Fields:
    """The typed words, each known to mean something."""

    def __init__(self, typed: dict[str, str], rules: Rules) -> None:
        self.words: dict[str, str] = {}
        self.favor: dict[str, str] = {}
        self.gear: dict[tuple[str, str], str] = {}
        known = field_names(rules)
        for key, text in typed.items():
            head, _, rest = key.partition(".")
            name, _, part = rest.partition(".")
            if (word := ".".join(map(slug, key.split(".")))) in known:
                self.words[word] = text
            elif head == "favor" and rest:
                self.favor[new_name(rest)] = text
            elif head == "gear" and part in _GEAR:
                self.gear[name, part] = text
            elif head == "gear" and name:
                raise unknown_field(key, [f"gear.{name}.{each}" for each in _GEAR])
            elif head in rules.actions and rest == "luck":
                raise BadInput(f"Luck follows from Expertise. Write expertise={head} instead.")
            else:
                raise unknown_field(key, [*known, "favor.GOD"])

    def count(self, key: str, least: int = 0) -> int | None:
        return field_number(key, self.words[key], least) if key in self.words else None


def _capacity(ctx: DecisionContext, who: int, key: str, fields: _Fields) -> Iterator[Event]:
    score, least, most = (fields.count(key + part) for part in ("", ".min", ".max"))
    if score is least is most is None:
        return
    sheet = GAME.sheet(ctx.state, who)
    if key not in sheet.capacities:  # a new one starts full
        score, most = most if score is None else score, score if most is None else most
    was = sheet.capacity(key)
    now = replace(was, min=was.min if least is None else least)
    now = replace(now, max=was.max if most is None else most)
    if now.min > now.max and (least, most) != (None, None):
        raise Refusal(
            "core.out-of-range", f"{key}.min, {now.min}, cannot be above {key}.max, {now.max}."
        )
    if score is None:
        score = None if now.clamped(was.score) == was.score else now.clamped(was.score)
    elif score != now.clamped(score):
        raise Refusal(
            "core.out-of-range",
            f"{key} runs from {now.min} to {now.max}, so it cannot be {score}. "
            f"Set {key}.{'max' if score > now.max else 'min'} as well.",
        )
    yield CapacityWritten(who, key, score, least, most)


def _wounds(ctx: DecisionContext, sheet: Sheet, fields: _Fields) -> tuple[int | None, int | None]:
    """Life lines and wounds. `wounds.max` is another way to give the life lines."""
    rule = GAME.rules(ctx.state).life_lines
    lines, wounds = fields.count("life-lines", 1), fields.count("wounds")
    if (track := fields.count("wounds.max", 1)) is not None:
        lines = lines or track // rule.wounds_per_line
        if lines * rule.wounds_per_line != track:
            raise Refusal(
                "core.out-of-range",
                f"A life line holds {counted(rule.wounds_per_line, 'wound')}, so wounds.max "
                f"cannot be {track} here. Give life-lines= alone.",
            )
    if lines is not None and lines > rule.max:
        ctx.refuse(
            "progeny.life-line-limit",
            f"A character has {counted(rule.max, 'life line')} at most, not {lines}.",
            setting="progeny.life-lines.max",
        )
    marked = sheet.wounds if wounds is None else wounds
    room = (lines or sheet.life_lines) * rule.wounds_per_line
    if marked > room and (lines, wounds) != (None, None):
        raise Refusal(
            "core.out-of-range",
            f"{counted(marked, 'wound')} do not fit a track of {room}. "
            "Give fewer wounds= or more life-lines=.",
        )
    return lines, wounds


def _expertise(ctx: DecisionContext, fields: _Fields) -> tuple[str, ...] | None:
    if "expertise" not in fields.words:
        return None
    rules = GAME.rules(ctx.state)
    held: tuple[str, ...] = ()
    for word in members(fields.words["expertise"]):
        if (action := match(word, titles(rules.actions), "action")) not in held:
            check_expertise(ctx, held, action, rules.capacity_of(action))
            held += (action,)
    return held


def _talents(sheet: Sheet, fields: _Fields) -> tuple[Talent, ...] | None:
    if "talents" not in fields.words:
        return None
    sources = {slug(talent.name): talent.source for talent in sheet.talents}
    names = map(new_name, members(fields.words["talents"]))
    return tuple(Talent(name, sources.get(slug(name), Source())) for name in names)


def _owed(sheet: Sheet, fields: _Fields) -> tuple[Source, ...] | None:
    if (owed := fields.count("owed")) is None:
        return None
    if owed > _MOST_OWED:
        raise Refusal("core.out-of-range", f"owed counts talents, and stops at {_MOST_OWED}.")
    return (*sheet.owed, *[Source()] * owed)[:owed]


def _favor(ctx: DecisionContext, sheet: Sheet, fields: _Fields) -> dict[str, Favor]:
    for god in fields.favor:
        warn_of_new_god(ctx, sheet, god)
    return {
        slug(god): Favor(favor_with(sheet, god).god, field_number(f"favor.{god}", text))
        for god, text in fields.favor.items()
    }


def _cycle(ctx: DecisionContext, fields: _Fields) -> dict[str, int]:
    size = GAME.rules(ctx.state).cycle
    counts = {part: fields.count(f"cycle.{part}", int(part == "number")) for part in _CYCLE}
    for part, most in (("talents", size.talents), ("capacity", size.capacity)):
        if (counts[part] or 0) > most:
            ctx.refuse(
                "progeny.cycle", f"cycle.{part} counts within one cycle, so it stops at {most}."
            )
    return {part: count for part, count in counts.items() if count is not None}


def _segments(ctx: DecisionContext, who: int, fields: _Fields) -> Iterator[Event]:
    segments, held = fields.count("segments"), GAME.sheet(ctx.state, who).segments
    if segments is None or segments == (held or 0):
        return
    if held is None:
        raise Refusal(
            "progeny.no-allotment",
            "Only a player's character has segments, and only in an intermission.",
        )
    if segments > (clock := GAME.table(ctx.state).clock):
        ctx.refuse(
            "progeny.clock-size",
            f"This intermission's clock has {counted(clock, 'segment')}, not {segments}.",
        )
    yield SegmentsAllotted(who, segments)
    yield from share_segments(ctx, who)


def _gear(ctx: DecisionContext, who: int, item: int, parts: dict[str, str]) -> GearWritten:
    rules, was = GAME.rules(ctx.state), GAME.sheet(ctx.state, who).gear_of(item)
    texts = {
        key: one_line(parts[key]) if key in parts else None for key in ("range", "type", "coverage")
    }
    handling = None
    if "handling" in parts:
        words = members(parts["handling"])
        handling = tuple(
            dict.fromkeys(match(w, titles(rules.handlings), "handling") for w in words)
        )
    left, full = (
        field_number(key, parts[key]) if key in parts else None for key in ("soak", "soak.max")
    )
    now = replace(was, type=was.type if texts["type"] is None else texts["type"])
    # Aetherial armor keeps what it had when whole; any other simply has the new soak.
    if full is None and left is not None and (left > now.soak or not breaks_by_soak(now, rules)):
        full = left
    now = replace(now, soak=now.soak if full is None else full)
    lost = None if (left, full) == (None, None) else min(now.soak_lost, now.soak)
    if left is not None:
        lost = now.soak - left
        if lost < 0 or (lost and not breaks_by_soak(now, rules)):
            raise Refusal(
                "core.out-of-range",
                f"Soak cannot be {left} out of {now.soak}: only aetherial armor is ever short "
                "of its soak.max, and none is above it.",
            )
    broken = yes_no(parts["broken"]) if "broken" in parts else None
    if broken is False and left is None:
        lost = 0
    elif broken and breaks_by_soak(now, rules):
        broken, lost = None, max(1, now.soak_lost if lost is None else lost)
    return GearWritten(
        who, item, handling, texts["range"], texts["type"], texts["coverage"], full, lost, broken
    )
