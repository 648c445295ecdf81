"""The game's own words as they are typed: capacities, actions, handlings, cutscenes and gods."""

from collections.abc import Callable, Mapping
from typing import Annotated

from ...core.errors import Refusal
from ...core.field_text import new_name
from ...core.field_types import Named, ParsedText, Scope
from ...core.state import Names, State
from .rules import Member, Rules, title, titles
from .spelling import Kind, known
from .state import GAME


class Term(Named):
    """A member of one of the lists in the rules, stored by its key."""

    def __init__(self, noun: str, members: Callable[[Rules], Mapping[str, Member]]) -> None:
        super().__init__(noun, lambda scope: self.titles(scope.state))
        self.members = members

    def titles(self, state: State) -> dict[str, str]:
        return titles(self.members(GAME.rules(state))) if GAME.name in state.rules else {}

    def title(self, source: State | Names, key: str) -> str:
        state = source.state if isinstance(source, Names) else source
        return title(self.members(GAME.rules(state)), key)

    def check(self, state: State, *keys: str) -> None:
        """Refuse a key whose definition a correction has taken away. An empty one is not given."""
        for key in keys:
            if key and key not in self.members(GAME.rules(state)):
                raise Refusal(
                    "progeny.undefined", f'The {self.noun} "{key}" is not defined at this point.'
                )


class _Met(ParsedText):
    """Any name of a god or a domain, with those that the table has met on offer."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(new_name)
        self.kind = kind

    def choices(self, scope: Scope) -> list[str]:
        return known(scope.state, self.kind)


CAPACITY = Term("capacity", lambda rules: rules.capacities)
ACTION = Term("action", lambda rules: rules.actions)
HANDLING = Term("handling", lambda rules: rules.handlings)
TALENT = Term("defined talent", lambda rules: rules.talent_definitions)
CUTSCENE = Term("custom cutscene", lambda rules: rules.custom_cutscenes)

WhichCapacity = Annotated[str, CAPACITY]
WhichAction = Annotated[str, ACTION]
WhichHandling = Annotated[str, HANDLING]
WhichCutscene = Annotated[str, CUTSCENE]
God = Annotated[str, _Met("god")]
Domain = Annotated[str, _Met("domain")]


def proper(name: str) -> str:
    """A name typed in haste, with its capital. One that has any capital stays as it is."""
    return name.capitalize() if name.islower() else name
