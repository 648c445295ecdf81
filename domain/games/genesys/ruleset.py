"""Genesys as core sees it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from ...common.items import ItemLost
from ...common.revelations import CharacterRevealed
from ...common.scenes import EncounterEnded
from ...common.turn_order import announce
from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.game import as_data, from_data
from ...core.names import counted, listed, slug
from ...core.records import RuleData
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.trays import DryRun, Preview, ShownDie, Tray
from ...core.values import Shortcut, Stat, Values
from . import destiny, layout, sheets, shortcuts, tray, turns
from .dice import face_legend
from .gear import GearRated, GearStruck
from .harm import warn_if_down
from .healing import may_recover
from .rules import Rules
from .state import GAME, Gear, Sheet, Table, Unspent

# Words that `character add` and `set` read as something other than a skill.
_TAKEN = (
    *sheets.FIELDS,
    *("incapacitated", "gear", "meter", "name", "who", "player", "npc", "secret", "retired"),
    *("rules", "story", "waive", "dice"),
)


class GenesysRuleset(Ruleset[Rules, Table, Sheet]):
    game = GAME
    newer_fields = sheets.NEWER_FIELDS
    unsaid = ("check", "sooth")
    unsaid_on_sheet = ("unspent",)
    words = tray.WORDS
    turn_events = turns.TURN_EVENTS
    rule_notes = (
        ("checks.spend-later", "A check's symbols are kept, for spend to use"),
        ("criticals.fell-lone-minions", "A critical fells a lone minion, and none is due on them"),
    )

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        return sheets.write(ctx, who, fields)

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return sheets.SheetOpened(who, sheet)

    def unharmed(self, sheet: Sheet, rules: Rules) -> Sheet:
        healed = replace(sheet, wounds=0, strain=0, crits=(), crits_due=(), dead=False)
        return replace(healed, treated=None, unspent=Unspent(), stimpacks=0)

    def item_numbers(self, sheet: Sheet, item: int) -> RuleData:
        return as_data(sheet.gear.get(item, Gear()))

    def write_item(self, who: int, item: int, numbers: RuleData) -> Iterable[Event]:
        return [GearRated(who, item, from_data(numbers, Gear))]

    def unsaid_between(self, before: Sheet | None, after: Sheet) -> tuple[str, ...]:
        # Every group skill moves as minions fall, which would bury the wounds.
        fell = isinstance(before, Sheet) and before.standing != after.standing
        return (*self.unsaid_on_sheet, *(after.group_skills if fell else ()))

    def takes_turns(self, sheet: Sheet) -> bool:
        return not sheet.dead and (sheet.members == 1 or sheet.standing > 0)

    def takes_slots(self, sheet: Sheet) -> bool:
        return not sheet.incapacitated

    def warn_of_turn(self, ctx: DecisionContext, who: int) -> None:
        warn_if_down(ctx, who)

    def field_names(self, rules: Rules) -> Iterable[str]:
        return dict.fromkeys((*sheets.FIELDS, *sheets.NEWER_FIELDS, *rules.skills))

    def sheet_values(self, character: Character, sheet: Sheet, rules: Rules) -> Values:
        return layout.sheet_values(character, sheet, rules)

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterable[Stat]:
        return layout.sheet_stats(character, sheet, rules)

    def table_values(self, table: Table, rules: Rules) -> Values:
        return layout.table_values(table)

    def table_stats(self, state: State) -> Iterable[Stat]:
        return layout.table_stats(state)

    def react(self, ctx: DecisionContext, event: Event) -> Iterator[Event]:
        state, table = ctx.state, GAME.table(ctx.state)
        if isinstance(event, EncounterEnded):
            yield turns.LullBegan()
        elif isinstance(event, ItemLost):
            owner = state.subject(event.who)
            if owner.game == GAME.name and event.item in owner.sheet.gear:
                yield GearStruck(event.who, event.item)
        elif isinstance(event, CharacterRevealed):
            if event.who in destiny.rolled(state):
                yield destiny.DestinyRollDisclosed(event.who)
            if event.who in state.turns.order:
                yield from announce(state, state.turns.order)
            if state.turns.up == event.who:
                yield turns.TurnTaken(event.who, table.acted, table.maneuvers)

    def reminders(self, state: State) -> Iterator[str]:
        table = GAME.table(state)
        if waiting := shortcuts.awaited(state):
            seats = ("the GM" if who is None else _seat(state.subjects[who]) for who in waiting)
            yield f"Yet to roll for destiny: {listed(seats)}."
        for character, sheet in GAME.on_stage(state):
            if sheet.crits_due:
                due = counted(len(sheet.crits_due), "critical injury", "critical injuries")
                yield f"{character.name} is due {due}: crit {slug(character.name)}"
        strained = [
            character.name
            for character, sheet in GAME.on_stage(state)
            if not (character.npc or sheet.dead) and sheet.strain and may_recover(state, sheet)
        ]
        if strained and table.lull == (state.story.session, state.story.scene):
            yield f"May still recover strain after the encounter: {listed(strained)}."
        for number in table.drawn:
            if not table.cards[number].name:
                yield (
                    f"Sooth card {number} was drawn, and the GM has yet to write it: "
                    f"define card {number} NAME -- MEANING"
                )

    def shortcuts(self, state: State, character: Character | None) -> Iterator[Shortcut]:
        if character is None:
            return shortcuts.for_table(state)
        return shortcuts.for_character(state, character)

    def tray(self, state: State, verb: type[Command], values: Mapping[str, str]) -> Tray | None:
        return tray.tray(state, verb, values)

    def preview(self, state: State, command: Command, dry_run: DryRun) -> Preview | None:
        return tray.preview(state, command, dry_run)

    def shown_die(self, name: str, face: int) -> ShownDie | None:
        return tray.shown_die(name, face)

    def die_legend(self, die: str) -> str:
        return face_legend(die)

    def check_rules(self, rules: Rules) -> Iterator[str]:
        for skill in rules.skills:
            if skill in _TAKEN or "=" in skill:
                yield f'"{skill}" cannot name a skill: a sheet reads that word another way.'
        for section in ("recovery", "fall", "clangy", "mental", "spells"):
            for skill in getattr(rules, section).skills:
                if slug(skill) not in rules.skills:
                    yield (
                        f'genesys.{section}.skills names "{skill}", which is not a skill. '
                        f"To add it: rules set genesys.skills.{slug(skill)} CHARACTERISTIC"
                    )
        if not all(map(slug, rules.spells.new)):
            yield "Each spell in genesys.spells.new needs a letter or a digit in its name."
        tiers = rules.criticals
        if not tiers.easy <= tiers.average <= tiers.hard <= tiers.daunting:
            yield "genesys.criticals must rise from easy through average and hard to daunting."


def _seat(character: Character) -> str:
    return character.player or character.name
