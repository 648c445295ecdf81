"""What core asks of the Rest game."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...common.scenes import EncounterStarted, SceneEnded, SceneStarted
from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.names import listed, sentence, slug
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Shortcut, Stat, Values
from . import layout, sheets
from .abilities import trigger_abilities, warn_of_pending
from .projects import advance_projects
from .reminders import remind, standing_reminders
from .rests import rest_used_by
from .rules import Rules
from .state import GAME, Sheet, Table


class RestRuleset(Ruleset[Rules, Table, Sheet]):
    game = GAME
    unsaid_on_sheet = ("ability", "pending", "project")

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        return sheets.write_sheet(ctx, who, fields)

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return sheets.SheetOpened(who, sheet)

    def unharmed(self, sheet: Sheet, rules: Rules) -> Sheet:
        abilities = {key: replace(each, pending=False) for key, each in sheet.abilities.items()}
        return replace(
            sheet, health=sheet.health.full(), injuries={}, abilities=abilities, rested_in=None
        )

    def field_names(self, rules: Rules) -> Iterable[str]:
        return sheets.PLAIN_FIELDS

    def sheet_values(self, character: Character, sheet: Sheet, rules: Rules) -> Values:
        return layout.sheet_values(character, sheet, rules)

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterable[Stat]:
        return layout.sheet_stats(character, sheet, rules)

    def table_stats(self, state: State) -> Iterable[Stat]:
        return layout.table_stats(state)

    def react(self, ctx: DecisionContext, event: Event) -> Iterator[Event]:
        if isinstance(event, SceneStarted | SceneEnded | EncounterStarted):
            warn_of_pending(ctx, "scene-start")
        if isinstance(event, SceneStarted | EncounterStarted):
            warn_of_pending(ctx, "scene-end")
        if isinstance(event, SceneStarted):
            yield from trigger_abilities(ctx.state, "scene-start")
            yield from advance_projects(ctx.state)
            yield from remind(ctx.state, "scene-start")
        elif isinstance(event, SceneEnded):
            yield from trigger_abilities(ctx.state, "scene-end")
            yield from remind(ctx.state, "scene-end")

    def reminders(self, state: State) -> Iterator[str]:
        for character, sheet in GAME.on_stage(state):
            if pending := sheet.pending():
                yield f"{character.name} has {listed(pending)} to resolve."
        yield from map(sentence, standing_reminders(state))

    def shortcuts(self, state: State, character: Character | None) -> Iterator[Shortcut]:
        if character is None:
            able = [each for each, _ in GAME.on_stage(state) if not rest_used_by(state, each)]
            party = ",".join(slug(each.name) for each in able if not (each.npc or each.secret))
            yield Shortcut("Party rests", f'rest "{party}"', ready=bool(party))
            return
        for verb in ("wound", "heal"):
            for amount in range(1, 7):
                yield Shortcut(str(amount), f"{verb} {{who}} {amount}", verb.title(), main=True)
        yield Shortcut("Rest", "rest {who}", ready=not rest_used_by(state, character))
        for name in GAME.sheet(state, character.id).pending():
            yield Shortcut(name, f'resolve {{who}} "{slug(name)}"', "Resolve", passing=True)
