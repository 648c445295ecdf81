"""A Rest sheet and table as values under paths, and as lines to show."""

from collections.abc import Iterator

from ...common.items import item_stats
from ...core.names import listed
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Stat, Values
from .rests import have_rested
from .rules import MOMENTS, Rules
from .state import Sheet


def sheet_values(character: Character, sheet: Sheet, rules: Rules) -> Values:
    values: Values = {
        ("brawn",): sheet.brawn,
        ("health",): sheet.health.value,
        ("health", "max"): sheet.health.max,
        ("pending",): tuple(sheet.pending()),
    }
    for key, injury in sheet.injuries.items():
        values["injury", Name(key)] = injury.severity
    for key, project in sheet.projects.items():
        values["project", Name(key)] = project.progress
        values["project", Name(key), "max"] = project.scenes
        values["project", Name(key), "done"] = project.done
    for key, ability in sheet.abilities.items():
        values["ability", Name(key)] = ability.when
    return values


def sheet_stats(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    health = sheet.health
    gauge = (health.value, health.max) if health.max else None
    yield Stat("Body", "Health", str(health), ("health",), gauge, glance=True)
    yield Stat("Body", "Brawn", str(sheet.brawn), ("brawn",), glance=True)
    # `status` has a column for each label, so it gets the total and not every injury.
    severity = sum(injury.severity for injury in sheet.injuries.values())
    yield Stat("Body", "Total Severity", str(severity), glance=True)
    for key, injury in sheet.injuries.items():
        text = f"Severity {injury.severity}"
        yield Stat("Injuries", injury.name, text, ("injury", Name(key)))
    for key, project in sheet.projects.items():
        text = "done" if project.done else f"{project.progress}/{project.scenes}"
        gauge = (project.progress, project.scenes)
        yield Stat("Projects", project.name, text, ("project", Name(key)), gauge)
    for key, ability in sheet.abilities.items():
        text = MOMENTS[ability.when] + (" (pending)" if ability.pending else "")
        yield Stat("Abilities", ability.name, text, ("ability", Name(key)))
    yield from item_stats(character)


def table_stats(state: State) -> Iterator[Stat]:
    if rested := have_rested(state):
        text = listed(each.name for each in rested)
        yield Stat("Rest", "Rested this scene", text, glance=True)
