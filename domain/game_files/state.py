"""What a game from a file keeps: values by their dotted names, on sheets and for the table."""

from typing import Annotated, Literal

from ..core.errors import BadInput, Refusal
from ..core.ids import CharacterId, Id, Numbering
from ..core.records import Record, RuleData, RuleValue
from ..core.state import State

Period = Literal["turn", "round", "encounter", "scene", "session", "day"]
Result = bool | int | str | tuple[int | str, ...]  # of a formula


TOWARDS = ".@"  # in a key, it stands between a value's name and another character's id


class _IdInKey(Id):
    def renumbered(self, value: str, new: Numbering) -> str:
        name, _, other = value.partition(TOWARDS)
        return f"{name}{TOWARDS}{super().renumbered(int(other), new)}" if other else value


ValueKey = Annotated[str, _IdInKey("character")]


class Sheet(Record, frozen=True):
    values: RuleData = {}  # derived values and maximums too


class Uses(Record, frozen=True):
    period: str
    count: int


class Effect(Record, frozen=True):
    """What an outcome did to one value."""

    who: CharacterId | None  # None for the table
    key: ValueKey
    before: RuleValue
    after: RuleValue


class KeptRoll(Record, frozen=True):
    """A character's latest roll, for the moves that answer it or revise it."""

    values: dict[str, Result] = {}
    veiled: bool = False  # some of it comes from a veiled sheet
    rolled: str = ""  # the move whose outcomes it has
    target: CharacterId | None = None
    effects: tuple[Effect, ...] = ()
    absent: tuple[str, ...] = ()  # that move's optional words that were not typed


class Table(Record, frozen=True):
    values: RuleData = {}
    uses: dict[str, Uses] = {}  # of moves with a limit, by `uses_key`
    rolls: dict[int, KeptRoll] = {}  # by character
    rolls_from: str = ""  # they last for one scene of one session


EMPTY_TABLE = Table()


def table_of(state: State, game: str) -> Table:
    table: Table = state.tables.get(game, EMPTY_TABLE)
    return table


def towards(state: State, name: str, other: int | None) -> str:
    """The key of a value that one character has towards another."""
    if other is None:
        raise BadInput(f"{name} needs another character, and none was named.")
    if (subject := state.subjects[other]).secret:  # an open sheet would show them
        raise Refusal(
            "core.still-secret", f"{subject.name} is a secret. Reveal them to use {name}."
        )
    return f"{name}{TOWARDS}{other}"


def sitting(state: State) -> str:
    return f"{state.story.session} {state.story.scene}"


def kept_rolls(state: State, game: str) -> dict[int, KeptRoll]:
    table = table_of(state, game)
    return table.rolls if table.rolls_from == sitting(state) else {}


def uses_key(move: str, who: int | None) -> str:
    return f"{move}:{who}"


def period(state: State, per: Period) -> str:
    """A text that changes whenever another such period starts."""
    story, turns = state.story, state.turns
    marks = {
        "turn": (story.encounter, turns.elapsed, turns.up),
        "round": (story.encounter, turns.elapsed),
        "encounter": story.encounter,
        "scene": story.scene or f"0 {story.session}",  # some tables never start one
        "session": story.session,
        "day": story.date,
    }
    return f"{per} {marks[per]}"
