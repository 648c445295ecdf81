"""How Genesys state reads: its values by path, and its lines on a sheet and the table's panel."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import asdict

from ...common.turn_order import turn_stats
from ...core.names import counted
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Stat, Values
from .qualities import total_defence
from .rules import CHARACTERISTICS, Rules
from .skills import characteristic_for, skill_dice, titled
from .state import GAME, Gear, Sheet, Table, soak_of, total_soak
from .unspent import in_words


@lru_cache(maxsize=8)
def _untrained(skills: tuple[str, ...]) -> Values:
    """Most of a sheet's values are these, and each change to the sheet asks for them again."""
    return {(Name(skill),): 0 for skill in skills}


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
        ("defence", "melee"): total_defence(character, "melee"),
        ("defence", "ranged"): total_defence(character, "ranged"),
        ("adversary",): sheet.adversary,
        ("career-skills",): sheet.career_skills,
        ("talents",): tuple(map(str, sheet.talents)),
        ("stimpacks", "used"): sheet.stimpacks,
    }
    values |= {("unspent", symbol): count for symbol, count in asdict(sheet.unspent).items()}
    if sheet.kind == "minion":
        values["count",], values["standing",] = sheet.count, sheet.standing
        values["group-skills",] = sheet.group_skills
    if sheet.kind == "rival":
        values["tracks-strain",] = sheet.tracks_strain
    if sheet.has_strain:
        values["strain", "max"] = sheet.strain_max
    values |= {(name,): rating for name, rating in sheet.characteristics.items()}
    values |= _untrained(tuple(rules.skills))
    trained = (it for it in (*sheet.skills, *sheet.group_skills) if it in rules.skills)
    values |= {(Name(skill),): sheet.rank(skill) for skill in trained}
    values |= {(Name(skill), "characteristic"): used for skill, used in sheet.pairings.items()}
    for item, gear in sheet.gear.items():
        if gear.skill:
            values["gear", item, "skill"] = gear.skill
            values["gear", item, "damage"] = sheet.damage_of(gear, rules)
        if gear.soak is not None:
            values["gear", item, "soak"] = soak_of(gear, rules)
        for quality in ("superior", "clangy", "effects", "crit", "range", "qualities", "defence"):
            if value := getattr(gear, quality):
                values["gear", item, quality] = value
    return values


def sheet_stats(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    yield from _condition(character, sheet, rules)
    for name in CHARACTERISTICS:
        yield Stat("Characteristics", titled(name), str(sheet.characteristics[name]), (name,))
    group = sheet.group_skills if sheet.kind == "minion" else ()
    for skill in sorted(rules.skills):
        if (rank := sheet.rank(skill)) or skill in sheet.pairings or skill in group:
            used = titled(characteristic_for(sheet, skill, rules))
            text = f"{rank} ({used}): {skill_dice(sheet, skill, rules)}"
            yield Stat("Skills", titled(skill), text, (Name(skill),))
    for key, skills in (("group-skills", group), ("career-skills", sheet.career_skills)):
        if skills:
            label = key.replace("-", " ").capitalize()
            yield Stat("Skills", label, ", ".join(map(titled, skills)), (key,))
    if sheet.talents:
        yield Stat("Talents", "Talents", ", ".join(map(str, sheet.talents)), ("talents",))
    for number, item in character.items.items():
        notes = _gear_notes(sheet, sheet.gear.get(number, Gear()), rules)
        text = ", ".join([*notes, *["put away"] * (not item.equipped)]) or "equipped"
        yield Stat("Gear", item.name, text, ("gear", number, "equipped"))


def _condition(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    section = "Condition"
    if sheet.kind != "character":
        yield Stat(section, "Kind", sheet.kind, ("kind",))
    if sheet.members > 1:
        text, gauge = f"{sheet.standing}/{sheet.count}", (sheet.standing, sheet.count)
        yield Stat(section, "Standing", text, ("standing",), gauge, glance=True)
        yield Stat(section, "Wounds each", str(sheet.wounds_max), ("wounds", "max"))
    tracks = [("wounds", sheet.wounds, sheet.threshold)]
    tracks += [("strain", sheet.strain, sheet.strain_max)] * sheet.has_strain
    for key, now, most in tracks:
        gauge = min(now, most), most
        yield Stat(section, key.title(), f"{now}/{most}", (key,), gauge, glance=True)
    yield Stat(section, "Soak", str(total_soak(character, rules)), ("soak",), glance=True)
    melee, ranged = total_defence(character, "melee"), total_defence(character, "ranged")
    for against, defence in (("melee", melee), ("ranged", ranged)):
        if defence:
            label = f"{against.title()} defence"
            yield Stat(section, label, str(defence), ("defence", against), glance=True)
    if sheet.adversary:
        yield Stat(section, "Adversary", str(sheet.adversary), ("adversary",), glance=True)
    if sheet.crits:
        notes = [
            (
                each.total,
                ", ".join(filter(None, (rules.criticals.severity(each.total).title(), each.name))),
            )
            for each in sheet.crits
        ]
        text, note = ", ".join(f"{total} ({note})" for total, note in notes), ""
        if len(notes) == 1:
            text, note = str(notes[0][0]), notes[0][1]
        yield Stat(section, "Criticals", text, ("crits",), glance=True, note=note)
    if sheet.stimpacks:
        yield Stat(section, "Stimpacks used", str(sheet.stimpacks), ("stimpacks", "used"))
    if unspent := in_words(sheet.unspent):
        symbol = next(symbol for symbol, count in asdict(sheet.unspent).items() if count)
        yield Stat(section, "Unspent", unspent, ("unspent", symbol))
    if sheet.incapacitated:
        word = "dead" if sheet.dead else "incapacitated"
        yield Stat(section, "State", word, (word,), glance=True)


def _gear_notes(sheet: Sheet, gear: Gear, rules: Rules) -> Iterator[str]:
    if gear.skill:
        yield f"{titled(gear.skill)}, damage {sheet.damage_of(gear, rules)}"
    if gear.crit:
        yield f"crit {gear.crit}"
    if gear.range:
        yield f"{gear.range} range"
    if gear.soak is not None:
        yield f"soak +{soak_of(gear, rules)}"
    if gear.defence:
        yield f"defence +{gear.defence}"
    yield from gear.qualities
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
