"""What core asks of a game from a file. What needs formulas is imported only when it is used."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from ..common import scenes, time, turn_events
from ..common.items import item_stats
from ..core.commands import Command, DecisionContext
from ..core.errors import LedgerError
from ..core.events import Event
from ..core.ruleset import Ruleset
from ..core.state import State
from ..core.subjects import Character
from ..core.trays import DryRun, Preview, Tray
from ..core.values import Shortcut, Stat, Values
from . import layout, results  # noqa: F401  (`results` registers how a roll is drawn)
from .definition import Moment
from .events import SheetWritten
from .file_game import FileGame, NoRules, file_game
from .move_verbs import MoveVerb, move_verb
from .state import Sheet, Table

_MOMENTS: dict[Moment, type[Event]] = {
    "session-start": scenes.SessionStarted,
    "session-end": scenes.SessionEnded,
    "scene-start": scenes.SceneStarted,
    "scene-end": scenes.SceneEnded,
    "encounter-start": scenes.EncounterStarted,
    "encounter-end": scenes.EncounterEnded,
    "round-start": turn_events.RoundStarted,
    "turn-start": turn_events.TurnTaken,
    "day-start": time.DateSet,
}


class FileRuleset(Ruleset[NoRules, Table, Sheet]):
    game: FileGame

    def __init__(self, game: FileGame) -> None:
        super().__init__([move_verb(game, *each) for each in game.moves.items()], ())
        self.game, it = game, game.definition
        self.unsaid = tuple(key for key, value in it.table.items() if value.show == "never")
        self.unsaid_on_sheet = tuple(
            key for key, value in it.sheet.items() if value.show == "never"
        )
        self.labels = {
            tuple(k.split(".")): v.label for k, v in it.sheet.items() if v.label and "." in k
        }
        self.words = game.spellings
        self._moments = {moment: kind for moment, kind in _MOMENTS.items() if moment in it.on}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileRuleset) and other.game.text == self.game.text

    def __hash__(self) -> int:
        return hash(self.game.text)

    @property
    def sheet_game(self) -> str:
        return self.game.sheet_game

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterator[Event]:
        from .by_hand import write_by_hand

        sheet, schema = (
            ctx.state.character(who).sheet,
            file_game(ctx.state, self.game.name).sheet_schema,
        )
        yield SheetWritten(who, write_by_hand(ctx.state, schema, sheet and sheet.values, fields))

    def disclose(self, who: int, sheet: Sheet) -> Event:
        return SheetWritten(who, sheet.values)

    def unharmed(self, sheet: Sheet, rules: NoRules) -> Sheet:
        kept = {
            key: sheet.values[key]
            for key, it in self.game.sheet_values.items()
            if (it.type not in ("pool", "track") if it.copied is None else it.copied)
        }
        return Sheet(self.game.sheet_schema.opened(kept))

    def takes_turns(self, sheet: Sheet) -> bool:
        if formula := self.game.definition.skips_turn:
            from .schema import OwnValues

            with suppress(LedgerError):  # a faulty formula must not stop a fight
                return not OwnValues(self.game.sheet_schema, sheet.values).evaluate(formula)
        return True

    def field_names(self, rules: NoRules) -> Iterable[str]:
        return [key for key, value in self.game.sheet_values.items() if not value.is_]

    def sheet_values(self, character: Character, sheet: Sheet, rules: NoRules) -> Values:
        return layout.as_values(sheet.values)

    def unlisted_number(self, state: State, sheet: Sheet, field: str) -> int | None:
        from .by_hand import number_towards

        return number_towards(state, self.game.sheet_schema, sheet.values, field)

    def sheet_stats(self, character: Character, sheet: Sheet, rules: NoRules) -> Iterator[Stat]:
        yield from layout.stats(self.game, self.game.definition.sheet, sheet.values, "sheet")
        yield from item_stats(character)

    def table_values(self, table: Table, rules: NoRules) -> Values:
        return layout.as_values(table.values)

    def table_stats(self, state: State) -> Iterable[Stat]:
        values = self.game.table(state).values
        found = layout.stats(self.game, self.game.definition.table, values, "always")
        return [each for each in found if each.glance]

    def react(self, ctx: DecisionContext, event: Event) -> Iterable[Event]:
        for moment, kind in self._moments.items():
            if isinstance(event, kind):
                from .triggers import fire

                return fire(ctx, self.game.name, moment)
        return ()

    def reminders(self, state: State) -> Iterable[str]:
        if not self.game.definition.reminders:
            return ()
        from .triggers import reminders

        return reminders(self.game, state)

    def shortcuts(self, state: State, character: Character | None) -> Iterator[Shortcut]:
        from .buttons import buttons

        return buttons(self.game, state, character.id if character else None)

    def tray(self, state: State, verb: type[Command], values: Mapping[str, str]) -> Tray | None:
        from .tray import tray

        return tray(self.game, verb.move) if issubclass(verb, MoveVerb) else None

    def preview(self, state: State, command: Command, dry_run: DryRun) -> Preview | None:
        from .tray import preview

        return (
            preview(self.game, state, command.stored()) if isinstance(command, MoveVerb) else None
        )


@lru_cache(maxsize=64)
def ruleset_for(text: str) -> FileRuleset:
    return FileRuleset(FileGame(text))
