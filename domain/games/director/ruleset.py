"""What core asks of the Director's toolkit."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from ...common.items import item_stats
from ...common.scenes import SceneStarted
from ...core.commands import DecisionContext
from ...core.errors import BadInput
from ...core.events import Event
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Shortcut, Stat, Values
from . import sheets
from .amounts import exact, is_tier, shown
from .levels import scene_level, set_level
from .risks import described
from .state import GAME, POOLS, Rules, Sheet, Table


class DirectorRuleset(Ruleset[Rules, Table, Sheet]):
    game = GAME
    unsaid = ("level",)
    unsaid_on_sheet = ("mitigation", "panicked")

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        return sheets.write_sheet(ctx, who, fields)

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return sheets.SheetOpened(who, sheet)

    def unharmed(self, sheet: Sheet, rules: Rules) -> Sheet:
        return replace(sheet, pools={name: pool.full() for name, pool in sheet.pools.items()})

    def field_names(self, rules: Rules) -> Iterable[str]:
        return sheets.PLAIN_FIELDS

    def sheet_values(self, character: Character, sheet: Sheet, rules: Rules) -> Values:
        size = Fraction(sheet.size)
        values: Values = {("size",): int(size) if size.denominator == 1 else shown(size)}
        values["panicked",] = sheet.panicked
        for name in POOLS:
            values[name,] = sheet.pool(name).value
            values[name, "max"] = sheet.pool(name).max
        for key, mitigation in sheet.mitigations.items():
            values["mitigation", Name(key)] = mitigation.degree
        return values

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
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

    def table_values(self, table: Table, rules: Rules) -> Values:
        return {("level",): scene_level(table, rules)}

    def table_stats(self, state: State) -> Iterator[Stat]:
        level = scene_level(GAME.table(state), GAME.rules(state))
        yield Stat("Director", "Scene Level", str(level), ("level",), glance=True)

    def react(self, ctx: DecisionContext, event: Event) -> Iterable[Event]:
        return set_level(ctx.state, event) if isinstance(event, SceneStarted) else ()

    def reminders(self, state: State) -> Iterator[str]:
        for character, sheet in GAME.on_stage(state):
            if sheet.panicked:
                yield f"{character.name} is panicking, and must flee or surrender."

    def shortcuts(self, state: State, character: Character | None) -> Iterator[Shortcut]:
        if character is None:
            return
        for menu, switch in (("Exert", ""), ("Exert socially", " social")):
            for tier in GAME.rules(state).exertion:
                yield Shortcut(tier.title(), f'exert {{who}} exertion="{tier}"{switch}', menu)
        for amount in (2, 4, 8, 16):
            yield Shortcut(str(amount), f"breather {{who}} {amount}", "Breather")

    def check_rules(self, rules: Rules) -> Iterator[str]:
        for tier in (*rules.exertion, *rules.resistance, *rules.morale.steps):
            if not is_tier(tier):
                yield f'The name of a tier starts with a letter, and "{tier}" does not.'
        size, share = _number(rules.standard_size), _number(rules.morale.success_share)
        if size is None or size <= 0:
            yield "director.standard-size must be a number above 0, such as 1.5."
        if share is None or not 0 <= share <= 1:
            yield "director.morale.success-share must be from 0 to 1, such as 1/2."


def _number(text: str) -> Fraction | None:
    try:
        return exact(text)
    except BadInput:
        return None
