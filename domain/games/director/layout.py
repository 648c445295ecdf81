"""A Director sheet and table as values under paths, and as lines to show."""

from collections.abc import Iterator
from fractions import Fraction

from ...common.items import item_stats
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Stat, Values
from .amounts import shown
from .levels import scene_level
from .risks import described
from .rules import Rules
from .state import GAME, POOLS, Sheet, Table


def sheet_values(character: Character, sheet: Sheet, rules: Rules) -> Values:
    size = Fraction(sheet.size)
    values: Values = {("size",): int(size) if size.denominator == 1 else shown(size)}
    values["panicked",] = sheet.panicked
    for name in POOLS:
        values[name,] = sheet.pool(name).value
        values[name, "max"] = sheet.pool(name).max
    for key, mitigation in sheet.mitigations.items():
        values["mitigation", Name(key)] = mitigation.degree
    return values


def sheet_stats(character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
    for name, label in POOLS.items():
        pool = sheet.pool(name)
        gauge = (pool.value, pool.max) if pool.max else None
        yield Stat("Pools", label, str(pool), (name,), gauge, glance=bool(pool.max))
    if sheet.panicked:
        yield Stat("Pools", "Panicked", "flees or surrenders", ("panicked",), glance=True)
    yield Stat("Body", "Size", shown(Fraction(sheet.size)), ("size",))
    for key, each in sheet.mitigations.items():
        if each.degree != "none":
            path = ("mitigation", Name(key))
            yield Stat("Mitigation", each.hazard, described(each.degree), path)
    yield from item_stats(character)


def table_values(table: Table, rules: Rules) -> Values:
    return {("level",): scene_level(table, rules)}


def table_stats(state: State) -> Iterator[Stat]:
    level = scene_level(GAME.table(state), GAME.rules(state))
    yield Stat("Director", "Scene Level", str(level), ("level",), glance=True)
