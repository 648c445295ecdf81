"""`table set`: writing the values that a game file keeps for the whole table."""

from collections.abc import Iterator

from ..common.fields import split_shifts
from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput
from ..core.events import Event
from ..core.field_types import SheetWords
from ..core.names import unknown
from ..core.state import State
from .events import TableEdited, TableWritten
from .state import table_of


def _games_by_key(state: State) -> dict[str, str]:
    return {key: game for game in state.game_files for key in table_of(state, game).values}


class SetTable(Command, frozen=True, tag="core.table-set"):
    """Write a game file's values for the table, outside the rules. The audit lists every use.

    `FIELD+=N` and `FIELD-=N` add to a number, or take from it.
    """

    usage = "table set"
    example = "table set heat=2 rep+=1"

    fields: SheetWords = {}

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(_games_by_key(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        from .by_hand import write_by_hand
        from .file_game import file_game

        if not self.fields:
            raise BadInput("Say what to set, as in: table set FIELD=VALUE")
        games = _games_by_key(ctx.state)
        words, shifts = split_shifts(self.fields)
        for key in [*words, *shifts]:
            if key not in games:
                raise unknown(
                    key, (it for it in games if not it.endswith(".max")), "value of the table"
                )
        for key, amount in shifts.items():
            if type(number := table_of(ctx.state, games[key]).values[key]) is not int:
                raise BadInput(f"{key} is not a number, so nothing can be added to it.")
            words[key] = str(number + amount)
        yield TableEdited(tuple(self.fields))
        for game in dict.fromkeys(games[key] for key in words):
            own = {key: text for key, text in words.items() if games[key] == game}
            old = table_of(ctx.state, game).values
            yield TableWritten(
                game, write_by_hand(ctx.state, file_game(ctx.state, game).table_schema, old, own)
            )
