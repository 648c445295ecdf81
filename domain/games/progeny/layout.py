"""A Progeny sheet as values under paths, and as lines to show."""

from collections.abc import Iterator

from ...core.names import counted
from ...core.subjects import Character, Item
from ...core.values import Name, Stat, Values
from .cycle import current_cycle
from .prerequisites import defined, describe
from .rules import Rules, title, titles
from .state import Capacity, Cycle, Gear, Sheet, Source


def _luck(sheet: Sheet, action: str, rules: Rules) -> int:
    return sheet.actions.get(action, 0) + rules.talents.expertise_luck


def sheet_values(character: Character, sheet: Sheet, rules: Rules) -> Values:
    values: Values = {}
    for key in map(Name, rules.capacities):
        capacity = sheet.capacity(key)
        values[key,] = capacity.score
        values[key, "min"] = capacity.min
        values[key, "max"] = capacity.max
        values[key, "at-minimum"] = capacity.at_minimum
    for key in map(Name, rules.actions):
        values[key,] = sheet.actions.get(key, 0)
        if key in sheet.expertise:
            values[key, "luck"] = _luck(sheet, key, rules)
    cycle = current_cycle(sheet, rules)
    values |= {
        ("wounds",): sheet.wounds,
        ("wounds", "max"): sheet.wounds_max(rules),
        ("life-lines",): sheet.life_lines,
        ("segments",): sheet.segments or 0,
        ("talents",): tuple(talent.name for talent in sheet.talents),
        ("expertise",): sheet.expertise,
        ("owed",): len(sheet.owed),
        ("cycle", "number"): cycle.number,
        ("cycle", "talents"): cycle.talents,
        ("cycle", "capacity"): cycle.capacity,
    }
    for god, favor in sheet.favor.items():
        values["favor", Name(god)] = favor.segments
    for item in character.items:
        gear = sheet.gear_of(item)
        values["gear", item, "broken"] = gear.repairs_needed > 0
        for part in ("handling", "range", "type", "coverage"):
            if value := getattr(gear, part):
                values["gear", item, part] = value
        if gear.type or gear.soak:
            values["gear", item, "soak"] = gear.soak_left
            values["gear", item, "soak", "max"] = gear.soak
    return values


def sheet_stats(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    yield from _capacities(character, sheet, rules)
    track = sheet.wounds, sheet.wounds_max(rules)
    text = f"{track[0]}/{track[1]}"
    yield Stat("Health", "Wounds", text, ("wounds",), track, glance=True, main=True)
    yield Stat("Health", "Life lines", str(sheet.life_lines), ("life-lines",))
    if sheet.segments is not None:
        yield Stat("Intermission", "Segments", str(sheet.segments), ("segments",), glance=True)
    for key, name in titles(rules.actions).items():
        luck = f" (Expertise, luck {_luck(sheet, key, rules)})" if key in sheet.expertise else ""
        yield Stat("Actions", name, f"{sheet.actions.get(key, 0)}{luck}", (Name(key),))
    yield from _growth(character, sheet, rules)
    for god, favor in sheet.favor.items():
        if favor.segments or not character.npc:
            yield Stat("Favor", favor.god, counted(favor.segments, "segment"), ("favor", Name(god)))
    for number, item in character.items.items():
        text = _gear_text(item, sheet.gear_of(number), rules)
        yield Stat("Gear", item.name, text, ("gear", number, "broken"))


def _capacities(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    for key, rule in rules.capacities.items():
        capacity = sheet.capacity(key)
        expected = rule.primary or key in sheet.capacities
        if not expected or (character.npc and capacity == Capacity()):
            continue
        note = f"min {capacity.min}" if capacity.min else ""
        if capacity.at_minimum and capacity.max:
            note = rule.condition or "at minimum"
        text = f"{capacity.score}/{capacity.max}"
        gauge = (capacity.score, capacity.max) if capacity.max else None
        name = title(rules.capacities, key)
        yield Stat("Capacities", name, text, (Name(key),), gauge, glance=rule.primary, note=note)


def _cycle(sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    cycle = current_cycle(sheet, rules)
    yield Stat("Cycle", "Number", str(cycle.number), ("cycle", "number"), in_heading=True)
    for label, part, taken, size in (
        ("Talents", "talents", cycle.talents, rules.cycle.talents),
        ("Capacity", "capacity", cycle.capacity, rules.cycle.capacity),
    ):
        if size:
            yield Stat("Cycle", label, f"{taken}/{size}", ("cycle", part), (taken, size))


def _growth(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    if not character.npc or sheet.cycle != Cycle():
        yield from _cycle(sheet, rules)
    for talent in sheet.talents:
        source, text = talent.source, ""
        if definition := defined(rules, talent.name):
            source, text = definition.source, definition.text
        kind = "" if source == Source() else describe(source, rules)
        yield Stat("Talents", talent.name, kind, ("talents",), story=text)
    for source in sheet.owed:
        yield Stat("Talents", "Owed", describe(source, rules), ("owed",))


def _gear_text(item: Item, gear: Gear, rules: Rules) -> str:
    soak = f"{gear.soak_left}/{gear.soak}" if gear.soak_lost else gear.soak
    parts = [
        " + ".join(title(rules.handlings, handling) for handling in gear.handling),
        gear.range and f"{gear.range} range",
        gear.type and f"{gear.type} armor",
        gear.coverage and f"{gear.coverage} coverage",
        f"soak {soak}" if gear.soak else "",
        "Broken" if gear.repairs_needed else "",
        "" if item.equipped else "put away",
    ]
    return ", ".join(filter(None, parts))
