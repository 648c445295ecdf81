"""What core asks of the Rest game."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...common.items import item_stats
from ...common.scenes import EncounterStarted, SceneEnded, SceneStarted
from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.names import listed, sentence, slug
from ...core.ruleset import Ruleset
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Name, Shortcut, Stat, Values
from . import sheets
from .abilities import trigger_abilities, warn_of_pending
from .projects import advance_projects
from .reminders import remind, standing_reminders
from .rests import have_rested, rest_used_by
from .state import GAME, MOMENTS, Rules, Sheet, Table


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

    def sheet_stats(self, character: Character, sheet: Sheet, rules: Rules) -> Iterator[Stat]:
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
            text = MOMENTS[ability.when] + " (pending)" * ability.pending
            yield Stat("Abilities", ability.name, text, ("ability", Name(key)))
        yield from item_stats(character)

    def table_stats(self, state: State) -> Iterator[Stat]:
        if rested := have_rested(state):
            text = listed(each.name for each in rested)
            yield Stat("Rest", "Rested this scene", text, glance=True)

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
                yield Shortcut(str(amount), f"{verb} {{who}} {amount}", verb.title())
        yield Shortcut("Rest", "rest {who}", ready=not rest_used_by(state, character))
        for name in GAME.sheet(state, character.id).pending():
            yield Shortcut(name, f'resolve {{who}} "{slug(name)}"', "Resolve", passing=True)
