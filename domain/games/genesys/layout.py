"""How Genesys state reads: its values by path, and its lines on a sheet and the table's panel."""

from collections.abc import Iterator

from ...common.turns import turn_stats
from ...core.names import counted
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Stat, Values
from .rules import CHARACTERISTICS, Rules
from .skills import characteristic_for, skill_dice, titled
from .state import GAME, Gear, Sheet, Table, soak_of, total_soak


def sheet_values(character: Character, sheet: Sheet, rules: Rules) -> Values:
    values: Values = {
        ("kind",): sheet.kind,
        ("wounds",): sheet.wounds,
        ("wounds", "max"): sheet.wounds_max,
        ("strain",): sheet.strain,
        ("soak",): total_soak(character, rules),
        ("incapacitated",): sheet.incapacitated,
        ("dead",): sheet.dead,
        ("crits",): tuple(each.total for each in sheet.crits),
        ("crits", "due"): len(sheet.crits_due),
    }
    if sheet.has_strain:
        values["strain", "max"] = sheet.strain_max
    values |= {(name,): rating for name, rating in sheet.characteristics.items()}
    values |= {(Name(skill),): sheet.skills.get(skill, 0) for skill in rules.skills}
    values |= {(Name(skill), "characteristic"): used for skill, used in sheet.pairings.items()}
    for item, gear in sheet.gear.items():
        if gear.skill:
            values["gear", item, "skill"] = gear.skill
            values["gear", item, "damage"] = sheet.damage_of(gear, rules)
        if gear.soak is not None:
            values["gear", item, "soak"] = soak_of(gear, rules)
        for quality in ("superior", "clangy", "effects"):
            if value := getattr(gear, quality):
                values["gear", item, quality] = value
    return values


def sheet_stats(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    yield from _condition(character, sheet, rules)
    for name in CHARACTERISTICS:
        yield Stat("Characteristics", titled(name), str(sheet.characteristics[name]), (name,))
    for skill in sorted(rules.skills):
        if (rank := sheet.skills.get(skill, 0)) or skill in sheet.pairings:
            used = titled(characteristic_for(sheet, skill, rules))
            text = f"{rank} ({used}): {skill_dice(sheet, skill, rules)}"
            yield Stat("Skills", titled(skill), text, (Name(skill),))
    for number, item in character.items.items():
        notes = _gear_notes(sheet, sheet.gear.get(number, Gear()), rules)
        text = ", ".join([*notes, *["put away"] * (not item.equipped)]) or "equipped"
        yield Stat("Gear", item.name, text, ("gear", number, "equipped"))


def _condition(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    section = "Condition"
    if sheet.kind != "character":
        yield Stat(section, "Kind", sheet.kind, ("kind",))
    tracks = [("wounds", sheet.wounds, sheet.wounds_max)]
    tracks += [("strain", sheet.strain, sheet.strain_max)] * sheet.has_strain
    for key, now, most in tracks:
        gauge = min(now, most), most
        yield Stat(section, key.title(), f"{now}/{most}", (key,), gauge, glance=True)
    yield Stat(section, "Soak", str(total_soak(character, rules)), ("soak",), glance=True)
    if sheet.crits:
        totals = (each.total for each in sheet.crits)
        crits = (f"{total} ({rules.criticals.severity(total).title()})" for total in totals)
        text, note = ", ".join(crits), ""
        if len(sheet.crits) == 1:
            only = sheet.crits[0].total
            text, note = str(only), rules.criticals.severity(only).title()
        yield Stat(section, "Criticals", text, ("crits",), glance=True, note=note)
    if sheet.incapacitated:
        word = "dead" if sheet.dead else "incapacitated"
        yield Stat(section, "State", word, (word,), glance=True)


def _gear_notes(sheet: Sheet, gear: Gear, rules: Rules) -> Iterator[str]:
    if gear.skill:
        yield f"{titled(gear.skill)}, damage {sheet.damage_of(gear, rules)}"
    if gear.soak is not None:
        yield f"soak +{soak_of(gear, rules)}"
    if gear.superior:
        yield "Superior"
    if gear.clangy:
        yield f"Clangy {gear.clangy}"
    yield from gear.effects


def table_values(table: Table) -> Values:
    values: Values = {
        ("destiny", "light"): table.light,
        ("destiny", "dark"): table.dark,
        ("sooth", "known"): len(table.drawn),
    }
    if table.check:
        for part in ("pool", "washes", "success", "advantage", "triumph", "despair"):
            values["check", part] = getattr(table.check, part)
    for number, card in table.cards.items():
        if card.name:
            values["sooth", str(number)] = card.name
        if card.meaning:
            values["sooth", str(number), "meaning"] = card.meaning
    return values


def table_stats(state: State) -> Iterator[Stat]:
    table = GAME.table(state)
    for side, points in (("light", table.light), ("dark", table.dark)):
        gauge = (points, table.light + table.dark) if table.light or table.dark else None
        yield Stat(
            "Destiny", f"{side.title()} destiny", str(points), ("destiny", side), gauge, glance=True
        )
    spent = "action spent" if table.acted else "action free"
    yield from turn_stats(state, f"{spent}, {counted(table.maneuvers, 'maneuver')} made")
    # Only cards already drawn: the GM's screen is often in view of the table.
    if known := [f"{number} {table.cards[number].name}".strip() for number in table.drawn]:
        yield Stat("Sooth Deck", "Sooth cards seen", ", ".join(known), ("sooth", "known"))
