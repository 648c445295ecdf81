"""Working out what a step's `set`, `change`, `add` and `remove` write."""

from collections.abc import Iterator

from ..common.fields import METER, shift_fields, write_fields
from ..core.errors import BadInput
from ..core.events import Event
from ..core.records import RuleData
from .definition import Step
from .events import SheetWritten, TableWritten
from .file_game import FileGame, file_game
from .frame import Frame
from .operators import as_list, same, shown
from .state import Result, table_of


class Writes:
    """What one step writes on one sheet or, with no `who`, on the table."""

    def __init__(self, frame: Frame, who: int | None, game: FileGame | None) -> None:
        self._frame, self.who, self.game = frame, who, game
        self.schema = (game.sheet_schema if who else game.table_schema) if game else None
        self.old: RuleData = {}
        if game:
            owner = frame.state.subjects[who].sheet if who else table_of(frame.state, game.name)
            self.old = owner.values
        self.values: RuleData = {}  # once it has been applied, all that changed
        # Meters, and the sheets of games in Python, take the words of `set`.
        self._words: dict[str, str] = {}
        self._shifts: dict[str, int] = {}

    def note(self, how: str, key: str, formula: str) -> None:
        frame = self._frame
        if not (self.schema and (spec := self.schema.spec(key))):
            self._note_word(how, key, formula)
            return
        if spec.is_:
            raise frame.has_no(key)
        old = self.values[key] if key in self.values else self.schema.current(self.old, key)
        result: Result
        if how == "change":
            result = frame.number(formula)
            result = result + old if isinstance(old, int) else old
        else:
            result = formula if formula in spec.choices else frame.evaluate(formula)
        if how == "add":
            result = as_list(old, result)
        elif how == "remove":
            result = _without(as_list(old), as_list(result))
        self.values[key] = self.schema.fitted(key, result)

    def _note_word(self, how: str, key: str, formula: str) -> None:
        frame = self._frame
        if self.who is None or how not in ("set", "change"):
            raise frame.has_no(key)
        name = key.removeprefix(METER).partition(".")[0]
        new = key.startswith(METER) and name not in frame.state.subjects[self.who].meters
        if how == "set":
            self._words[key] = shown(frame.evaluate(formula))
        elif new:
            self._words[key] = str(frame.number(formula))
        else:
            self._shifts[key] = frame.number(formula)

    def apply(self) -> Iterator[Event]:
        ctx = self._frame.ctx
        if self.game and self.schema:
            self.values = changed = self.schema.settle(self.old, self.values, ctx.chain)
            if changed and self.who:
                yield SheetWritten(self.who, changed)
            elif changed:
                yield TableWritten(self.game.name, changed)
        if self.who and (self._words or self._shifts):
            self._frame.spend(len(self._words) + len(self._shifts))
            yield from write_fields(ctx, self.who, self._words)
            yield from shift_fields(ctx, self.who, self._shifts, clamp=True)


def _without(members: tuple[int | str, ...], gone: tuple[int | str, ...]) -> tuple[int | str, ...]:
    left = list(members)
    for each in gone:
        if found := [member for member in left if same(member, each)]:
            left.remove(found[0])
    return tuple(left)


def game_of_values(frame: Frame, who: int | None, key: str = "") -> FileGame | None:
    """The game file whose sheet a character has, or whose table has a key."""
    state, game = frame.state, frame.game
    if who is None:
        name = game.name if key in game.table_values else game.definition.extends
    else:
        name = state.subjects[who].game
    if name == game.name:
        return game
    return file_game(state, name) if name in state.game_files else None


class Plan:
    """The writes that happen together: one `Writes` for each sheet or table."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._writes: dict[tuple[int | None, FileGame | None], Writes] = {}

    def on(self, who: int | None, key: str) -> Writes:
        if (owner := (who, game_of_values(self._frame, who, key))) not in self._writes:
            self._writes[owner] = Writes(self._frame, *owner)
        return self._writes[owner]

    def all(self) -> list[Writes]:
        return list(self._writes.values())


def planned(frame: Frame, step: Step) -> list[Writes]:
    plan = Plan(frame)
    kinds = ("set", step.set), ("change", step.change), ("add", step.add), ("remove", step.remove)
    for how, formulas in kinds:
        for written, formula in formulas.items():
            first, _, key = (name := frame.filled(written)).partition(".")
            if first not in ("who", "target", "table"):
                first, key = "who", name
            who = {"who": frame.who, "target": frame.target}.get(first)
            if who is None and first != "table":
                raise BadInput(f"This changes {name}, so it needs a {first.upper()}.")
            key = frame.stored_key(frame.state.subjects[who], key) if who else key
            plan.on(who, key).note(how, key, formula)
    return plan.all()
