"""What core asks of the Director's toolkit."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...common.scenes import SceneStarted
from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Shortcut, Stat, Values
from . import layout, sheets
from .levels import set_level
from .rules import Rules, problems
from .state import GAME, Sheet, Table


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
        return layout.sheet_values(character, sheet, rules)

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterable[Stat]:
        return layout.sheet_stats(character, sheet, rules)

    def table_values(self, table: Table, rules: Rules) -> Values:
        return layout.table_values(table, rules)

    def table_stats(self, state: State) -> Iterable[Stat]:
        return layout.table_stats(state)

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
                yield Shortcut(
                    tier.title(), f'exert {{who}} exertion="{tier}"{switch}', menu, main=not switch
                )
        for amount in (2, 4, 8, 16):
            yield Shortcut(str(amount), f"breather {{who}} {amount}", "Breather")

    def check_rules(self, rules: Rules) -> Iterable[str]:
        return problems(rules)
