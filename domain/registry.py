"""The games that a campaign can use, as one value."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from . import common
from .core.commands import Command
from .core.events import Event
from .core.records import Record
from .core.reports import Report
from .core.ruleset import AnyRuleset
from .core.state import State
from .core.verbs import game_of, tag_of
from .game_files import events as game_file_events
from .game_files.add_rules import AddRules
from .game_files.make_move import MakeMove
from .game_files.set_table import SetTable
from .games import SHIPPED, SHIPPED_FILES

R = TypeVar("R", bound=Record)


class Registry(Mapping[str, AnyRuleset]):
    """Rulesets by their game's name, with every command and event, the common ones first.

    An open campaign is given one, and its decoder is built from that. A state that has loaded game
    files has one of its own, with their moves. The grammar is built from a state's.
    """

    def __init__(
        self, rulesets: Iterable[AnyRuleset], files: Mapping[str, Path] | None = None
    ) -> None:
        self._rulesets: dict[str, AnyRuleset] = {}
        self.files = files or {}  # the games written as data that `rules add NAME` can load
        commands: list[type[Command]] = [*common.COMMANDS, AddRules, SetTable]
        events: list[type[Event]] = [*common.EVENTS, *game_file_events.EVENTS]
        self.commands = _sorted(commands, "core")  # as they are typed
        self.events = _sorted(events, "core")
        self.reports: list[type[Report]] = []
        for ruleset in rulesets:
            name = ruleset.game.name
            if name in self._rulesets:
                raise ValueError(f"There are two games called {name}.")
            self._rulesets[name] = ruleset
            self.commands += _sorted(ruleset.commands, name)
            self.events += _sorted(ruleset.events, name)
            self.reports += ruleset.reports
        self.reports += common.REPORTS
        self.stored_commands: list[type[Command]] = [*self.commands, MakeMove]
        self.command_by_tag = _by_tag(self.stored_commands)
        self.event_by_tag = _by_tag(self.events)
        self._installed = self

    def with_files(self, texts: Mapping[str, str]) -> "Registry":
        """The installed games with these game files, by name."""
        return _with_files(self._installed, tuple(texts.values())) if texts else self._installed

    def __getitem__(self, game: str) -> AnyRuleset:
        return self._rulesets[game]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rulesets)

    def __len__(self) -> int:
        return len(self._rulesets)

    def __hash__(self) -> int:
        return hash(frozenset(self._rulesets))

    def empty_state(self) -> State:
        """A campaign before its first entry."""
        return State(games=self)


@lru_cache(maxsize=64)
def _with_files(installed: Registry, texts: tuple[str, ...]) -> Registry:
    from .game_files.ruleset import ruleset_for

    games = copy(installed)
    loaded = {ruleset.game.name: ruleset for ruleset in map(ruleset_for, texts)}
    games._rulesets = {**installed, **loaded}
    games.commands = [
        *installed.commands,
        *(it for each in loaded.values() for it in each.commands),
    ]
    return games


def _sorted(structs: Iterable[type[R]], game: str) -> list[type[R]]:
    found = sorted(structs, key=tag_of)
    for struct in found:
        if game_of(struct) != game:
            raise ValueError(f'The tag of {struct.__name__} must start with "{game}."')
    return found


def _by_tag(structs: Iterable[type[R]]) -> dict[str, type[R]]:
    found: dict[str, type[R]] = {}
    for struct in structs:
        if found.setdefault(tag_of(struct), struct) is not struct:
            raise ValueError(f"The tag {tag_of(struct)} is used twice.")
    return found


def registry_of(state: State) -> Registry:
    assert isinstance(state.games, Registry)
    return state.games


SHIPPED_GAMES = Registry(SHIPPED, SHIPPED_FILES)
