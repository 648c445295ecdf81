"""What a game from a file keeps: values by their dotted names, on sheets and for the table."""

from typing import Literal

from ..core.records import Record, RuleData
from ..core.state import State

Period = Literal["turn", "round", "encounter", "scene", "session", "day"]
Result = bool | int | str | tuple[int | str, ...]  # of a formula


class Sheet(Record, frozen=True):
    values: RuleData = {}  # derived values and maximums too


class Uses(Record, frozen=True):
    period: str
    count: int


class KeptRoll(Record, frozen=True):
    values: dict[str, Result] = {}
    veiled: bool = False  # some of it comes from a veiled sheet


class Table(Record, frozen=True):
    values: RuleData = {}
    uses: dict[str, Uses] = {}  # of moves with a limit, by `uses_key`
    rolls: dict[int, KeptRoll] = {}  # each character's latest


EMPTY_TABLE = Table()


def table_of(state: State, game: str) -> Table:
    table: Table = state.tables.get(game, EMPTY_TABLE)
    return table


def uses_key(move: str, who: int | None) -> str:
    return f"{move}:{who}"


def period(state: State, per: Period) -> str:
    """A text that changes whenever another such period starts."""
    story, turns = state.story, state.turns
    marks = {
        "turn": (story.encounter, turns.elapsed, turns.up),
        "round": (story.encounter, turns.elapsed),
        "encounter": story.encounter,
        "scene": story.scene,
        "session": story.session,
        "day": story.date,
    }
    return f"{per} {marks[per]}"
