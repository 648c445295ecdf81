"""`cycles`: where each character stands in their breakthrough cycle, and what they may claim."""

from collections.abc import Iterator

from msgspec import Struct

from ...core.blocks import Block, Table, paragraph, segments
from ...core.names import listed
from ...core.reports import Report
from ...core.state import State
from ...core.subjects import Character
from .breakthroughs import claims_this_scene
from .cycle import current_cycle
from .prerequisites import describe, settling, within_reach
from .rules import Rules, title
from .standard_talents import open_to_expertise
from .state import GAME, Sheet

_NEW_TALENT = "a new talent"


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
    may_learn: tuple[str, ...] = ()  # the defined talents open to that breakthrough
    may_name: tuple[str, ...] = ()  # those that would settle what is owed


class Cycles(Report, frozen=True):
    """Show each Progeny character's breakthrough cycle, and what they may still claim."""

    usage = "cycles"
    example = "cycles"

    def read(self, state: State) -> list[Cycle]:
        return cycles(state)

    def blocks(self, answer: list[Cycle]) -> Iterator[Block]:
        if not answer:
            yield paragraph(
                "No player has a Progeny character, so there are no breakthrough cycles."
            )
            return
        yield Table(
            ["", "Cycle", "Talents", "Capacity", "May still claim"], [_row(it) for it in answer]
        )


def _row(it: Cycle) -> tuple[str, ...]:
    claims = ["(has claimed in this scene)"] if it.claimed_this_scene else []
    named = f"{_NEW_TALENT}, such as {listed(it.may_learn, 'or')}" if it.may_learn else _NEW_TALENT
    claims += (named if each == _NEW_TALENT else each for each in it.may_claim)
    claims += (f"owed: {each}" for each in it.owed)
    if it.may_name:
        claims.append(f"for what is owed: {listed(it.may_name, 'or')}")
    return (
        it.name,
        str(it.number),
        f"{it.talents}/{it.talents_max} {segments(it.talents, it.talents_max)}",
        f"{it.capacity}/{it.capacity_max} {segments(it.capacity, it.capacity_max)}",
        "\n".join(claims),
    )


def cycles(state: State) -> list[Cycle]:
    """One for each active player character with a Progeny sheet."""
    return [_cycle(state, each, sheet) for each, sheet in GAME.sheets(state) if not each.npc]


def _cycle(state: State, character: Character, sheet: Sheet) -> Cycle:
    rules = GAME.rules(state)
    cycle = current_cycle(sheet, rules)
    may_claim = list(_talents(sheet, rules)) if cycle.talents < rules.cycle.talents else []
    may_learn = tuple(it.name for it in within_reach(sheet, rules)) if may_claim else ()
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
        may_learn=may_learn,
        may_name=tuple(it.name for it in settling(sheet, rules)),
    )


def _talents(sheet: Sheet, rules: Rules) -> Iterator[str]:
    def capacities(keys: list[str]) -> str:
        return listed((title(rules.capacities, key) for key in keys), "or")

    yield _NEW_TALENT
    if sheet.life_lines < rules.life_lines.max:
        yield "Life Line"
    if floors := [key for key, each in sheet.capacities.items() if each.min < each.max]:
        yield f"Capacity Floor ({capacities(floors)})"
    if places := open_to_expertise(sheet.expertise, rules):
        yield f"Expertise ({capacities(places)})"
