"""Loading a game file, and carrying characters over from an earlier version of it."""

from collections.abc import Iterator

from ..core.commands import DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.names import abridged, listed
from ..core.records import RuleData, RuleValue
from ..core.ruleset import enabled_rulesets, games_of
from ..core.verbs import game_of
from .checker import check_game
from .events import GameLoaded, SheetWritten, TableWritten
from .file_game import FileGame, file_game
from .operators import shown
from .schema import COUNTED, Schema
from .state import TOWARDS, table_of

_MOST_LISTED = 12
_PARTS = {"triggers": "on", "random tables": "random", "constants": "constants"}


def load_game(ctx: DecisionContext, text: str, *, drop: bool) -> Iterator[Event]:
    state, game = ctx.state, FileGame(text)
    # A file that was once accepted stays so, though a later release may know more verbs.
    accepted = any(isinstance(it, GameLoaded) and it.text == text for it in ctx.recorded)
    if not accepted:
        check_game(game, state)
    if (base := game.definition.extends) and base not in state.rules:
        raise Refusal("core.game-off", f"{game.title} adds to {base}. First: rules add {base}")
    if state.game_files.get(game.name) == text and not accepted:
        raise Refusal("core.game-on", f"{game.title} is already enabled.")
    old = file_game(state, game.name) if game.name in state.game_files else None
    cast = [each for each in state.subjects.values() if each.game == game.name]
    if cast and not game.definition.sheet:
        problem = f"{cast[0].name} has the sheet of {game.title}, so its file must keep a [sheet]."
        raise Refusal("core.has-sheet", problem)
    sheets, table = (old.sheet_schema, old.table_schema) if old else (None, None)
    events: list[Event] = [GameLoaded(game.name, game.title, text, again=old is not None)]
    values = table_of(state, game.name).values
    changed, gone, lost = _carried_over(values, table, game.table_schema)
    losses = [f"the table's {each}" for each in lost]
    events += [TableWritten(game.name, changed, gone)] if changed or gone else []
    for character in cast:
        values = character.sheet.values
        changed, gone, lost = _carried_over(values, sheets, game.sheet_schema)
        losses += [f"{character.name}'s {each}" for each in lost]
        events += [SheetWritten(character.id, changed, gone)] if changed or gone else []
    if losses and not drop:
        raise Refusal(
            "core.would-drop",
            f"This file has no room for {_some(losses)}. To load it all the same, add: drop",
        )
    if old:
        _tell_of_changes(ctx, old, game)
    _tell_of_shared_names(ctx, game)
    _tell_of_newer_verbs(ctx, game)
    yield from events


def _some(things: list[str]) -> str:
    return listed(abridged(things, _MOST_LISTED))


def _carried_over(
    values: RuleData, old: Schema | None, new: Schema
) -> tuple[RuleData, tuple[str, ...], list[str]]:
    """The values that change, those that go, and what is lost of what people entered."""
    entered = {key: it for key, it in values.items() if old and not _derived(old, key)}
    former = {spec.was: key for key, spec in {**new.values, **new.ties}.items() if spec.was}
    moved = {key: _renamed(key, former, values) for key in entered}
    settled = new.opened({moved[k]: it for k, it in entered.items() if _fits(new, moved[k], it)})
    changed = {key: it for key, it in settled.items() if repr(values.get(key)) != repr(it)}
    gone = tuple(key for key in values if key not in settled)
    lost = [
        f"{key.partition(TOWARDS)[0]} ({shown(it)})"
        for key, it in entered.items()
        if it and settled.get(moved[key]) != it
    ]
    return changed, gone, lost


def _derived(schema: Schema, key: str) -> bool:
    return key in schema.values and bool(schema.values[key].is_)


def _renamed(key: str, former: dict[str, str], values: RuleData) -> str:
    """A key under its new name, unless the sheet has that name already."""
    name = key.partition(TOWARDS)[0].removesuffix(".max")
    new = former.get(name, name) + key.removeprefix(name)
    return key if new in values else new


def _fits(schema: Schema, key: str, value: RuleValue) -> bool:
    if not (spec := schema.spec(key)):
        return False
    kinds = {"switch": bool, "text": str, "list": tuple} | dict.fromkeys(COUNTED, int)
    try:
        return type(value) is kinds[spec.kind] and schema.fitted(key, value) == value
    except BadInput:
        return False


def _tell_of_changes(ctx: DecisionContext, old: FileGame, new: FileGame) -> None:
    kinds = {
        "New moves": [name for name in new.moves if name not in old.moves],
        "Changed moves": [name for name, it in new.moves.items() if old.moves.get(name, it) != it],
        "Moves that are gone": [name for name in old.moves if name not in new.moves],
        "Also changed": [
            part
            for part, field in _PARTS.items()
            if getattr(old.definition, field) != getattr(new.definition, field)
        ],
    }
    for heading, names in kinds.items():
        if names:
            ctx.warn(f"{heading}: {_some(names)}.")


def _tell_of_shared_names(ctx: DecisionContext, game: FileGame) -> None:
    """A character's sheet tells two games' verbs apart. Nothing does that for the others."""
    state = ctx.state
    for other in (it for it in enabled_rulesets(state) if it.game.name != game.name):
        apart = other.sheet_game and game.sheet_game not in ("", other.sheet_game)
        verbs = {it.usage.split()[0] for it in other.commands if not it.newer}
        shared = [
            name
            for name in game.moves
            if name in verbs and not (apart and "who" in game.parameters[name])
        ]
        table = other.table_values(other.game.table(state), other.game.rules(state))
        shared += [f"table.{key}" for key in game.definition.table if (*key.split("."),) in table]
        if shared:
            ctx.warn(
                f"{other.game.title} has {_some(shared)} too, so one of the two games will hide "
                "the other's. Give yours other names, and add the file again."
            )


def _tell_of_newer_verbs(ctx: DecisionContext, game: FileGame) -> None:
    newer = {it.usage.split()[0]: game_of(it) for it in games_of(ctx.state).commands if it.newer}
    for name in (name for name in game.moves if name in newer):
        ctx.warn(
            f"{name} is now a move of {game.title}. For the usual {name}, type {newer[name]}.{name}"
        )
