"""The games that ship, and every command and event that they and core declare."""

from typing import TypeVar

from . import director, genesys, progeny, rest
from .core import (
    characters,
    clocks,
    house_rules,
    items,
    meters,
    notes,
    reveals,
    rolls,
    scenes,
    sources,
)
from .core.commands import Command
from .core.events import Event
from .core.ruleset import AnyRuleset
from .core.state import Record
from .core.verbs import game_of, tag_of

_CORE = (characters, clocks, house_rules, items, meters, notes, reveals, rolls, scenes, sources)
_SHIPPED: list[AnyRuleset] = [progeny.RULESET, genesys.RULESET, rest.RULESET, director.RULESET]

RULESETS = {ruleset.game.name: ruleset for ruleset in _SHIPPED}

D = TypeVar("D", bound=Record)


def _declared(base: type[D]) -> list[type[D]]:
    """The subclasses that have a stored tag, core's first. Those without are shared bases."""
    found, unseen = [], [base]
    for struct in unseen:
        unseen += struct.__subclasses__()
        if "." in tag_of(struct):
            found.append(struct)
    order = ["core", *RULESETS]
    return sorted(found, key=lambda each: (order.index(game_of(each)), tag_of(each)))


COMMANDS = _declared(Command)
EVENTS = _declared(Event)
