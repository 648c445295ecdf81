"""The games that a campaign can use, as one value."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from . import common
from .core.commands import Command
from .core.events import Event
from .core.records import Record
from .core.ruleset import AnyRuleset
from .core.state import State
from .core.verbs import game_of, tag_of
from .games import SHIPPED

R = TypeVar("R", bound=Record)


class Registry(Mapping[str, AnyRuleset]):
    """Rulesets by their game's name, with every command and event, the common ones first.

    An open campaign is given one. Its decoder and its grammar are built from that.
    """

    def __init__(self, rulesets: Iterable[AnyRuleset]) -> None:
        self._rulesets: dict[str, AnyRuleset] = {}
        self.commands: list[type[Command]] = _sorted(common.COMMANDS, "core")
        self.events: list[type[Event]] = _sorted(common.EVENTS, "core")
        for ruleset in rulesets:
            name = ruleset.game.name
            if name in self._rulesets:
                raise ValueError(f"There are two games called {name}.")
            self._rulesets[name] = ruleset
            self.commands += _sorted(ruleset.commands, name)
            self.events += _sorted(ruleset.events, name)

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


def _sorted(structs: Iterable[type[R]], game: str) -> list[type[R]]:
    found = sorted(structs, key=tag_of)
    for struct in found:
        if game_of(struct) != game:
            raise ValueError(f'The tag of {struct.__name__} must start with "{game}."')
    return found


def registry_of(state: State) -> Registry:
    assert isinstance(state.games, Registry)
    return state.games


SHIPPED_GAMES = Registry(SHIPPED)
