"""What Progeny answers when core asks."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from ...common.characters import CharacterRecast
from ...common.house_rules import RuleChanged
from ...common.items import ItemLost
from ...common.revelations import CharacterRevealed
from ...common.scenes import SceneEnded
from ...common.stage import StageChanged
from ...common.subjects import SubjectRetired, SubjectReturned
from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.game import as_data, from_data
from ...core.names import counted, listed, slug
from ...core.records import RuleData
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.trays import Tray
from ...core.values import Ref, Shortcut, Stat, Values
from ...core.verbs import tag_of
from . import layout, shortcuts
from .breakthroughs import may_break_through
from .gear import GearDiscarded
from .intermissions import end_intermission, in_intermission, join_intermission, unspent
from .prerequisites import describe
from .rules import Rules, problems
from .secret_results import as_rules, check_not_secret
from .sheet_events import GearWritten, SheetOpened
from .sheets import field_names, write_sheet
from .spelling import warn_of_slip_in_rule
from .spotlight import SpotlightCleared, SpotlightTaken, holder_name, longest_without
from .state import GAME, Gear, Sheet, Table
from .tray import WORDS


class ProgenyRuleset(Ruleset[Rules, Table, Sheet]):
    game = GAME
    words = WORDS

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        return write_sheet(ctx, who, fields)

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return SheetOpened(who, sheet)

    def unharmed(self, sheet: Sheet, rules: Rules) -> Sheet:
        capacities = {
            key: replace(each, score=each.clamped(each.max))
            for key, each in sheet.capacities.items()
        }
        gear = {item: replace(each, soak_lost=0, broken=False) for item, each in sheet.gear.items()}
        return replace(sheet, wounds=0, capacities=capacities, gear=gear, claims=0, segments=None)

    def item_numbers(self, sheet: Sheet, item: int) -> RuleData:
        return as_data(sheet.gear_of(item))

    def write_item(self, who: int, item: int, numbers: RuleData) -> Iterator[Event]:
        it = from_data(numbers, Gear)
        yield GearWritten(
            who, item, it.handling, it.range, it.type, it.coverage, it.soak, it.soak_lost, it.broken
        )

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
            case StageChanged(who=cast, onstage=False) if holder in cast:
                yield SpotlightCleared()
            case SubjectRetired(who=who) if holder == who:
                yield SpotlightCleared()
            case CharacterRevealed(who=who) if holder == who:
                yield SpotlightTaken(who)
            case CharacterRecast(who=who) | SubjectReturned(who=who) if _ours(ctx.state, who):
                yield from join_intermission(ctx, who)
            case ItemLost(who=who, item=item) if _ours(ctx.state, who):
                if item in GAME.sheet(ctx.state, who).gear:
                    yield GearDiscarded(who, item)
            case RuleChanged(game=GAME.name, key=key):
                check_not_secret(ctx.state, key)
                warn_of_slip_in_rule(ctx, key)

    def make_way(self, ctx: DecisionContext) -> Iterable[Event]:
        return end_intermission(ctx)

    def reminders(self, state: State) -> Iterator[str]:
        sheets, rules = GAME.on_stage(state), GAME.rules(state)
        waiting = [c.name for c, sheet in sheets if not c.npc and may_break_through(state, sheet)]
        if waiting:
            yield f"Breakthrough unclaimed this scene: {', '.join(waiting)}."
        if not in_intermission(state) and (overlooked := longest_without(state)):
            yield f"Longest without the spotlight: {overlooked}."
        for character, sheet in sheets:
            if sheet.owed:
                owed = listed(describe(source, rules) for source in sheet.owed)
                claim = f"claim {slug(character.name)} TALENT"
                yield f"{character.name} is owed {owed}. To name it: {claim}"
        if left := unspent(state):
            yield f"Segments unspent: {left}."
            if all(sheet.segments in (None, GAME.table(state).clock) for _, sheet in sheets):
                yield "Swap gear and play cutscenes as far as the story puts them within reach."

    def tray(self, state: State, verb: type[Command], values: Mapping[str, str]) -> Tray | None:
        return Tray() if tag_of(verb) == "progeny.capacity" else None

    def shortcuts(self, state: State, character: Character | None) -> Iterable[Shortcut]:
        if character is None:
            return shortcuts.for_table(state)
        return shortcuts.for_character(state, character)

    def secret_rules(self, table: Table) -> RuleData:
        return as_rules(table)

    def check_rules(self, rules: Rules) -> Iterable[str]:
        return problems(rules)


def _ours(state: State, who: int) -> bool:
    return state.subjects[who].game == GAME.name
