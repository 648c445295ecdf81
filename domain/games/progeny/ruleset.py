"""What Progeny answers when core asks."""

from collections.abc import Iterable, Iterator

from ...common.characters import CharacterRecast, CharacterRetired, CharacterReturned
from ...common.items import ItemLost
from ...common.reveals import CharacterRevealed
from ...common.scenes import SceneEnded
from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.names import counted, listed, slug
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Ref, Shortcut, Stat, Values
from . import layout, shortcuts
from .breakthroughs import may_break_through
from .fields import field_names, write_sheet
from .gear import GearDiscarded
from .intermissions import end_intermission, join_intermission, unspent
from .rules import Rules, problems
from .spotlight import SpotlightCleared, SpotlightTaken, holder_name
from .state import GAME, Sheet, Table
from .talents import describe
from .written import SheetOpened


class ProgenyRuleset(Ruleset[Rules, Table, Sheet]):
    game = GAME

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        return write_sheet(ctx, who, fields)

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return SheetOpened(who, sheet)

    def field_names(self, rules: Rules) -> Iterable[str]:
        return field_names(rules)

    def sheet_values(self, character: Character, sheet: Sheet, rules: Rules) -> Values:
        return layout.sheet_values(character, sheet, rules)

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterable[Stat]:
        return layout.sheet_stats(character, sheet, rules)

    def table_values(self, table: Table, rules: Rules) -> Values:
        values: Values = {("tokens",): table.tokens}
        if (holder := table.spotlight) is not None:
            values["spotlight",] = Ref(holder) if isinstance(holder, int) else holder
        return values

    def table_stats(self, state: State) -> Iterator[Stat]:
        table = GAME.table(state)
        if holder := holder_name(state):
            yield Stat("Progeny", "Spotlight", holder, ("spotlight",), glance=True)
        yield Stat("Progeny", "Interruption Tokens", str(table.tokens), ("tokens",), glance=True)
        if table.clock:
            yield Stat("Progeny", "Intermission", counted(table.clock, "segment"), glance=True)

    def react(self, ctx: DecisionContext, event: Event) -> Iterator[Event]:
        holder = GAME.table(ctx.state).spotlight
        match event:
            case SceneEnded() if holder is not None:
                yield SpotlightCleared()
            case CharacterRetired(who=who) if holder == who:
                yield SpotlightCleared()
            case CharacterRevealed(who=who) if holder == who:
                yield SpotlightTaken(who)
            case CharacterRecast(who=who) | CharacterReturned(who=who) if _ours(ctx.state, who):
                yield from join_intermission(ctx, who)
            case ItemLost(who=who, item=item) if _ours(ctx.state, who):
                if item in GAME.sheet(ctx.state, who).gear:
                    yield GearDiscarded(who, item)

    def make_way(self, ctx: DecisionContext) -> Iterable[Event]:
        return end_intermission(ctx)

    def reminders(self, state: State) -> Iterator[str]:
        sheets, rules = GAME.sheets(state), GAME.rules(state)
        waiting = [c.name for c, sheet in sheets if not c.npc and may_break_through(state, sheet)]
        if waiting:
            yield f"Breakthrough unclaimed this scene: {', '.join(waiting)}."
        for character, sheet in sheets:
            if sheet.owed:
                owed = listed(describe(source, rules) for source in sheet.owed)
                claim = f"claim {slug(character.name)} TALENT"
                yield f"{character.name} is owed {owed}. To name it: {claim}"
        if left := unspent(state):
            yield f"Segments unspent: {left}."
            if all(sheet.segments in (None, GAME.table(state).clock) for _, sheet in sheets):
                yield "Swap gear and play cutscenes as far as the story puts them within reach."

    def shortcuts(self, state: State, character: Character | None) -> Iterable[Shortcut]:
        if character is None:
            return shortcuts.for_table(state)
        return shortcuts.for_character(state, character)

    def check_rules(self, rules: Rules) -> Iterable[str]:
        return problems(rules)


def _ours(state: State, who: int) -> bool:
    return state.subjects[who].game == GAME.name
