"""The interface between the framework and one game."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Protocol, cast

from .commands import Command, DecisionContext
from .errors import Refusal
from .events import Event
from .game import Game, R, S, T
from .records import RuleData
from .reports import Report
from .state import State
from .subjects import Character, Subject
from .trays import DryRun, Preview, ShownDie, Tray
from .values import Key, Shortcut, Stat, Values
from .verbs import CORE, game_of, subjects_in


class Ruleset(Generic[R, T, S]):
    game: Game[R, T, S]
    unsaid: tuple[str, ...] = ()  # table keys whose changes the sentences already tell
    unsaid_on_sheet: tuple[str, ...] = ()  # likewise, the first words of a sheet's keys
    newer_fields: tuple[str, ...] = ()  # a party sheet that imported without these still must
    labels: Mapping[Key, str] = {}  # for changes whose keys do not read well as words
    words: Mapping[str, str] = {}  # what a form calls a key or a choice that does not read well
    turn_events: Any = None  # its own `TurnEvents`, if it keeps more about a turn than whose it is
    # The newer keys of its rules that change play, and what `rules upgrade` says of each.
    rule_notes: tuple[tuple[str, str], ...] = ()

    def __init__(
        self,
        commands: Sequence[type[Command]],
        events: Sequence[type[Event]],
        reports: Sequence[type[Report]] = (),
    ) -> None:
        self.commands = commands
        self.events = events
        self.reports = reports

    @property
    def sheet_game(self) -> str:
        """The game whose characters its commands are for. Empty if they are for anyone."""
        return self.game.name

    def write_sheet(
        self, ctx: DecisionContext, who: int, fields: dict[str, str]
    ) -> Iterable[Event]:
        """Apply `FIELD=VALUE` words. A character whose `sheet` is None needs a new one."""
        raise NotImplementedError

    def disclose(self, who: int, sheet: S) -> Event:
        """An event that carries a whole sheet, for a character being revealed."""
        raise NotImplementedError

    def unharmed(self, sheet: S, rules: R) -> S:
        """A sheet as a fresh copy of its character has it."""
        return sheet

    def item_numbers(self, sheet: S, item: int) -> RuleData:
        """What a sheet holds about an item, to travel with it."""
        return {}

    def write_item(self, who: int, item: int, numbers: RuleData) -> Iterable[Event]:
        """Put what `item_numbers` gave on the sheet of the item's new holder."""
        return ()

    def unsaid_between(self, before: S, after: S) -> tuple[str, ...]:
        """`unsaid_on_sheet`, and any more that only follow from this change to a sheet."""
        return self.unsaid_on_sheet

    def takes_turns(self, sheet: S) -> bool:
        return True

    def takes_slots(self, sheet: S) -> bool:
        """Whether a slot of their side should wait for this character."""
        return self.takes_turns(sheet)

    def warn_of_turn(self, ctx: DecisionContext, who: int) -> None:
        """Say what the GM should know as this character's turn starts."""

    def field_names(self, rules: R) -> Iterable[str]:
        """The words that `write_sheet` takes, to offer and to suggest."""
        raise NotImplementedError

    def sheet_values(self, character: Character, sheet: S, rules: R) -> Values:
        """The values below a character's name. They depend on these arguments alone."""
        raise NotImplementedError

    def unlisted_number(self, state: State, sheet: S, field: str) -> int | None:
        """For `FIELD+=N`, a number that `sheet_values` does not have under the field's name."""
        return None

    def sheet_stats(self, character: Character, sheet: S, rules: R) -> Iterable[Stat]:
        """The sheet's layout, with a line for each of the character's items."""
        raise NotImplementedError

    def table_values(self, table: T, rules: R) -> Values:
        return {}

    def table_stats(self, state: State) -> Iterable[Stat]:
        return ()

    def react(self, ctx: DecisionContext, event: Event) -> Iterable[Event]:
        """This game's consequences of a core event, such as a scene's end."""
        return ()

    def make_way(self, ctx: DecisionContext) -> Iterable[Event]:
        """End a phase of this game's own, because a scene is about to start."""
        return ()

    def reminders(self, state: State) -> Iterable[str]:
        return ()

    def shortcuts(self, state: State, character: Character | None) -> Iterable[Shortcut]:
        """Routine actions now, for one of this game's characters or else for the table."""
        return ()

    def tray(self, state: State, verb: type[Command], values: Mapping[str, str]) -> Tray | None:
        """How one of its verbs is entered by keys, if it is. `values` are those chosen so far."""
        return None

    def preview(self, state: State, command: Command, dry_run: DryRun) -> Preview | None:
        """A roll's dice and odds. Without it, a tray shows the dice that the command asks for."""
        return None

    def shown_die(self, name: str, face: int) -> ShownDie | None:
        """One of this game's own dice, with a face or with 0 for none. None for any other die."""
        return None

    def check_rules(self, rules: R) -> Iterable[str]:
        """What is wrong with edited rule data, beyond its types."""
        return ()

    def secret_rules(self, table: T) -> RuleData:
        """The true values of rules that are left empty because they are secret."""
        return {}

    def die_legend(self, die: str) -> str:
        """What each numbered face of one of this game's dice shows; empty for any other die."""
        return ""


AnyRuleset = Ruleset[Any, Any, Any]


class Games(Protocol):
    """What the layers below the registry know of it."""

    commands: list[type[Command]]
    reports: list[type[Report]]
    files: Mapping[str, Path]

    def with_files(self, texts: Mapping[str, str]) -> Mapping[str, AnyRuleset]: ...

    def __hash__(self) -> int: ...


def games_of(state: State) -> Games:
    return cast(Games, state.games)


def ruleset_of(state: State, game: str) -> AnyRuleset:
    ruleset: AnyRuleset | None = state.games.get(game)
    if ruleset is None:  # a correction has taken out the entry that loaded its file
        raise Refusal("core.game-off", f"The game {game} is not enabled at this point.")
    return ruleset


def enabled_rulesets(state: State) -> list[AnyRuleset]:
    return [state.games[game] for game in state.rules]


def sheet_games(state: State) -> list[str]:
    """The enabled games that have a sheet of their own. A new character gets the first."""
    return [game for game in state.rules if ruleset_of(state, game).sheet_game == game]


def admit(ctx: DecisionContext, command: Command) -> list[Subject]:
    """The subjects that a command names. It is refused if its game is off, or one has retired."""
    if (game := game_of(type(command))) != CORE:
        ruleset_of(ctx.state, game).game.rules(ctx.state)  # refuses unless it is enabled
    subjects = []
    for who in subjects_in(command):
        subjects.append(subject := ctx.state.subject(who, "character"))
        if subject.retired and not command.for_retired:
            ctx.refuse(
                "core.retired",
                f"{subject.name} has retired. To bring them back: set WHO retired=no",
            )
    return subjects
