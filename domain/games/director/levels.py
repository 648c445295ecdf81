"""The Scene Level, which scales every cost, and the one rounding at the end of a cost."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from ...common.scenes import SceneStarted
from ...core import limits
from ...core.errors import Refusal
from ...core.events import Event
from ...core.state import Names, State
from .rules import Rules
from .state import GAME, Table


class SceneLevelSet(Event, frozen=True, tag="director.scene-level-set"):
    level: int

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, level=self.level)

    def narrate(self, names: Names) -> str:
        return f"The Scene Level is {self.level}."


def scene_level(table: Table, rules: Rules) -> int:
    return rules.level.start if table.level is None else table.level


def set_level(state: State, scene: SceneStarted) -> Iterator[Event]:
    rules = GAME.rules(state)
    if scene.level is not None:
        yield SceneLevelSet(scene.level)
    elif not rules.level.holds and scene_level(GAME.table(state), rules) != rules.level.start:
        yield SceneLevelSet(rules.level.start)


def level_factor(state: State) -> Fraction:
    rules = GAME.rules(state)
    return Fraction(scene_level(GAME.table(state), rules) + rules.level.offset, rules.level.divisor)


def rounded(cost: Fraction, rules: Rules) -> int:
    if cost > limits.NUMBER:
        raise Refusal("core.out-of-range", f"That comes to more than {limits.NUMBER:,}.")
    if rules.rounding == "nearest":
        return floor(cost + Fraction(1, 2))
    return ceil(cost) if rules.rounding == "up" else floor(cost)
