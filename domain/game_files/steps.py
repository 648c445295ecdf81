"""Carrying out a step of a move or a trigger: its text, its changes and its commands."""

from collections.abc import Iterator

from ..common.fields import shift_fields, write_fields
from ..core.errors import BadInput
from ..core.events import Event
from ..core.records import RuleData
from .definition import Step, Trigger
from .events import Highlighted, SheetWritten, TableWritten, Told
from .file_game import FileGame, file_game
from .frame import Frame
from .operators import as_list, same, shown
from .run_lines import fill_line, run_line
from .schema import Schema
from .state import Result, table_of


class _Writes:
    """What one step writes on one sheet, or on the table."""

    def __init__(self, game: FileGame | None, schema: Schema | None, old: RuleData) -> None:
        self.game, self.schema, self.old = game, schema, old
        self.values: RuleData = {}
        # Meters, and the sheets of games in Python, take the words of `set`.
        self.words: dict[str, str] = {}
        self.shifts: dict[str, int] = {}

    def note(self, frame: Frame, how: str, key: str, formula: str) -> None:
        if not (self.schema and (spec := self.schema.values.get(key))):
            if how == "change":
                self.shifts[key] = frame.number(formula)
            elif how == "set":
                self.words[key] = shown(frame.evaluate(formula))
            else:
                raise frame.has_no(key)
            return
        if spec.is_:
            raise frame.has_no(key)
        old = self.values.get(key, self.old[key])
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


def _without(members: tuple[int | str, ...], gone: tuple[int | str, ...]) -> tuple[int | str, ...]:
    left = list(members)
    for each in gone:
        if found := [member for member in left if same(member, each)]:
            left.remove(found[0])
    return tuple(left)


def _writes_for(frame: Frame, who: int | None, key: str) -> tuple[int | str, _Writes]:
    """Whose values a key names: a character's, or the table's in this game or its base."""
    state, game = frame.state, frame.game
    if who is None:
        if key not in game.table_values and game.definition.extends in state.game_files:
            game = file_game(state, game.definition.extends)
        if key not in game.table_values:
            raise frame.has_no(f"table.{key}")
        return game.name, _Writes(game, game.table_schema, table_of(state, game.name).values)
    character = state.subjects[who]
    if character.game not in state.game_files:
        return who, _Writes(None, None, {})
    game = game if character.game == game.name else file_game(state, character.game)
    return who, _Writes(game, game.sheet_schema, character.sheet.values)


def _planned(frame: Frame, step: Step) -> dict[int | str, _Writes]:
    plans: dict[int | str, _Writes] = {}
    kinds = ("set", step.set), ("change", step.change), ("add", step.add), ("remove", step.remove)
    for how, formulas in kinds:
        for name, formula in formulas.items():
            first, _, key = (name := frame.filled(name)).partition(".")
            if first not in ("who", "target", "table"):
                first, key = "who", name
            who = {"who": frame.who, "target": frame.target}.get(first)
            if who is None and first != "table":
                raise BadInput(f"This changes {name}, so it needs a {first.upper()}.")
            owner, writes = _writes_for(frame, who, key)
            plans.setdefault(owner, writes).note(frame, how, key, formula)
    return plans


def run_step(frame: Frame, step: Step) -> Iterator[Event]:
    if step.when and not frame.evaluate(step.when):
        return
    yield from run_chosen(frame, step)


def run_chosen(frame: Frame, step: Step) -> Iterator[Event]:
    """A step whose `when` is settled."""
    frame.spend(1)
    for name, formula in step.let.items():
        frame.let(name, formula)
    if step.tell:
        text, veiled_text = frame.sentence(step.tell)
        behind_veil = bool(veiled_text) and not (frame.secret or names_a_secret(frame))
        yield (Highlighted if step.highlight else Told)(
            *(text, frame.who, frame.target, veiled_text),
            secret=frame.secret or behind_veil,
            behind_veil=behind_veil,
        )
    yield from apply_changes(frame, step)
    for each in step.steps:
        yield from run_step(frame, each)


def names_a_secret(frame: Frame) -> bool:
    subjects = frame.state.subjects
    return any(who is not None and subjects[who].secret for who in (frame.who, frame.target))


def apply_changes(frame: Frame, step: Step) -> Iterator[Event]:
    """All of a step's formulas see the values from before it, so their order does not matter."""
    if not (step.set or step.change or step.add or step.remove or step.run):
        return
    plans = _planned(frame, step)
    lines = [fill_line(frame, template) for template in step.run]
    ctx, before = frame.ctx, frame.state
    for owner, it in plans.items():
        it.values = changed = it.schema.settle(it.old, it.values, ctx.chain) if it.schema else {}
        if changed:
            yield (
                SheetWritten(owner, changed)
                if isinstance(owner, int)
                else TableWritten(owner, changed)
            )
        if isinstance(owner, int) and (it.words or it.shifts):
            frame.spend(len(it.words) + len(it.shifts))
            yield from write_fields(ctx, owner, it.words)
            yield from shift_fields(ctx, owner, it.shifts, clamp=True)
    after = frame.state
    for owner, it in plans.items():
        if it.game and "change" in it.game.definition.on:
            who = owner if isinstance(owner, int) else None
            was, now = Frame(it.game, before, who), Frame(it.game, after, who)
            was.chain = now.chain = ctx.chain
            for trigger in _set_off(was, now, it.values):
                yield from run_trigger(Frame(it.game, ctx, who), trigger)
    for line in lines:
        yield from run_line(frame, line)


def _set_off(was: Frame, now: Frame, changed: RuleData) -> list[Trigger]:
    """The triggers whose `when` has just turned true."""
    return [
        trigger
        for trigger, watched in now.game.watchers["table" if now.who is None else "character"]
        if not (watched and watched.isdisjoint(changed))
        and now.evaluate(trigger.when)
        and not was.evaluate(trigger.when)
    ]


def run_trigger(frame: Frame, trigger: Trigger) -> Iterator[Event]:
    with frame.deeper():
        yield from run_step(frame, trigger)
