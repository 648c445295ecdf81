"""Where each Progeny character stands in their breakthrough cycle, and what they may claim."""

from collections.abc import Iterator

from msgspec import Struct

from ..domain.core.names import listed
from ..domain.core.state import State
from ..domain.core.subjects import Character
from ..domain.games.progeny.breakthroughs import claims_this_scene
from ..domain.games.progeny.cycle import current_cycle
from ..domain.games.progeny.rules import Rules, title
from ..domain.games.progeny.standard_talents import open_to_expertise
from ..domain.games.progeny.state import GAME, Sheet
from ..domain.games.progeny.talents import describe


class Cycle(Struct, frozen=True):
    name: str
    number: int
    talents: int
    talents_max: int
    capacity: int
    capacity_max: int
    claimed_this_scene: bool
    may_claim: tuple[str, ...]  # at the next breakthrough, in this scene or a later one
    owed: tuple[str, ...]


def cycles(state: State) -> list[Cycle]:
    """One for each active player character with a Progeny sheet."""
    return [_cycle(state, each, sheet) for each, sheet in GAME.sheets(state) if not each.npc]


def _cycle(state: State, character: Character, sheet: Sheet) -> Cycle:
    rules = GAME.rules(state)
    cycle = current_cycle(sheet, rules)
    may_claim = list(_talents(sheet, rules)) if cycle.talents < rules.cycle.talents else []
    if cycle.capacity < rules.cycle.capacity:
        may_claim.append("a capacity increase")
    return Cycle(
        name=character.name,
        number=cycle.number,
        talents=cycle.talents,
        talents_max=rules.cycle.talents,
        capacity=cycle.capacity,
        capacity_max=rules.cycle.capacity,
        claimed_this_scene=claims_this_scene(state, sheet) > 0,
        may_claim=tuple(may_claim),
        owed=tuple(describe(source, rules) for source in sheet.owed),
    )


def _talents(sheet: Sheet, rules: Rules) -> Iterator[str]:
    def capacities(keys: list[str]) -> str:
        return listed((title(rules.capacities, key) for key in keys), "or")

    yield "a new talent"
    if sheet.life_lines < rules.life_lines.max:
        yield "Life Line"
    if floors := [key for key, each in sheet.capacities.items() if each.min < each.max]:
        yield f"Capacity Floor ({capacities(floors)})"
    if places := open_to_expertise(sheet.expertise, rules):
        yield f"Expertise ({capacities(places)})"
