"""Keeping each character's latest roll, and revising one after it was made."""

from collections.abc import Generator, Iterator

from msgspec.structs import replace

from ..core.events import Event
from ..core.state import State
from .definition import Move, Outcome
from .events import RollKept
from .frame import OF_A_ROLL, Frame
from .move_rolls import Thrown, choose_outcome, headline
from .state import Effect, KeptRoll, kept_rolls
from .steps import run_chosen
from .writes import Plan, Writes, game_of_values

Effects = tuple[Effect, ...]


def last_roll(frame: Frame, who: int | None) -> KeptRoll | None:
    return kept_rolls(frame.state, frame.game.name).get(who or 0)


def run_outcome(frame: Frame, outcome: Outcome | None) -> Generator[Event, None, Effects]:
    """Returns what it did, if the game could ever take that back."""
    before = frame.state
    if outcome:
        yield from run_chosen(frame, outcome)
    return tuple(_effects(frame, before)) if frame.game.revises else ()


def _effects(frame: Frame, before: State) -> Iterator[Effect]:
    earlier = Frame(frame.game, before)
    owners = [(who, game_of_values(frame, who)) for who in (frame.who, frame.target, None)]
    for owner in dict.fromkeys([*owners, (None, frame.game)]):
        then, now = Writes(earlier, *owner), Writes(frame, *owner)
        for key, value in now.old.items():
            if now.schema and value != then.old.get(key):
                spec = now.schema.spec(key)
                if spec and not spec.is_:
                    yield Effect(now.who, key, now.schema.current(then.old, key), value)


def keep(
    frame: Frame, name: str, move: Move, earlier: KeptRoll | None, effects: Effects
) -> Iterator[Event]:
    """`earlier` is what was kept when the move began. A move that it ran may have rolled since."""
    has_result = bool(move.roll or move.total or move.outcomes)
    if not (frame.who and frame.game.keeps_rolls and (has_result or move.answers)):
        return
    latest, names = last_roll(frame, frame.who), frame.locals | {"move": name}
    rolled_since = latest is not earlier and not move.roll
    if latest and (rolled_since or "who" in move.revise or not has_result):
        # That roll stands, so its results must stay together.
        kept = latest
        names = {key: it for key, it in names.items() if key.partition(".")[0] not in OF_A_ROLL}
    else:
        kept = (earlier if move.answers else None) or KeptRoll()
        absent = tuple(sorted(frame.absent))
        kept = replace(kept, rolled=name, target=frame.target, effects=effects, absent=absent)
    yield from _kept(frame, replace(kept, values=kept.values | names))


def _kept(frame: Frame, kept: KeptRoll) -> Iterator[Event]:
    """A player could find out a roll by answering it, so one that they did not see is not kept."""
    subjects = frame.state.subjects
    if frame.who and (subjects[frame.who].secret or not frame.is_secret()):
        hidden = any(it.who and subjects[it.who].veiled for it in kept.effects)
        veiled = kept.veiled or bool(frame.veiled_locals)
        yield RollKept(
            frame.game.name, frame.who, replace(kept, veiled=veiled), secret=veiled or hidden
        )


def revise(outer: Frame, who: int, amount: int, *, veiled: bool) -> Iterator[Event]:
    """Add to a character's latest total, and trade its outcome for the one that it now gives."""
    kept, game = last_roll(outer, who), outer.game
    if not (
        kept and kept.rolled in game.moves and isinstance(total := kept.values.get("total"), int)
    ):
        name = outer.state.subjects[who].name
        outer.ctx.refuse(
            f"{game.name}.nothing-to-answer", f"{name} has no roll to change in this scene."
        )
        return
    frame = Frame(game, outer.ctx, who, kept.target)
    frame.locals, frame.absent = kept.values | {"total": total + amount}, set(kept.absent)
    frame.veiled_locals = set(frame.locals) if kept.veiled or veiled else set()
    outcome, effects = choose_outcome(frame, game.moves[kept.rolled]), kept.effects
    yield headline(frame, "", "{who}'s roll is now", Thrown(total=total + amount))
    if frame.locals.get("outcome") != kept.values.get("outcome"):
        yield from _taken_back(frame, effects)
        with frame.deeper():
            effects = yield from run_outcome(frame, outcome)
    yield from _kept(frame, replace(kept, values=frame.locals, effects=effects))


def _taken_back(frame: Frame, effects: Effects) -> Iterator[Event]:
    """All of one sheet at once, since a maximum that falls first would cut its pool twice."""
    plan = Plan(frame)
    for effect in effects:
        key, before, after = effect.key, effect.before, effect.after
        writes = plan.on(effect.who, key)
        spec, now = writes.schema and writes.schema.spec(key), writes.old.get(key)
        if not spec or spec.is_ or type(now) is not type(after):  # the file has changed since
            continue
        if type(now) is int and isinstance(before, int) and isinstance(after, int):
            writes.values[key] = now + before - after
        elif now == after:
            writes.values[key] = before
    for writes in plan.all():
        yield from writes.apply()
