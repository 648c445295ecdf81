"""Carrying out a step of a move or a trigger: its text, its changes and its commands."""

from collections.abc import Iterator

from ..core.events import Event
from ..core.records import RuleData
from .definition import Step, Trigger
from .events import Highlighted, Told
from .frame import Frame
from .operators import as_list
from .run_lines import fill_line, run_line
from .writes import planned


def run_step(frame: Frame, step: Step) -> Iterator[Event]:
    for _ in _rounds(frame, step):
        if not step.when or frame.evaluate(step.when):
            yield from run_chosen(frame, step)


def _rounds(frame: Frame, step: Step) -> Iterator[None]:
    """Once, or once for each member of the step's list, with the member under its name."""
    if not step.each:
        yield
    for name, formula in step.each.items():
        frame.let(name, formula)
        for member in as_list(frame.locals[name]):
            frame.spend(1)
            frame.locals[name] = member
            yield


def run_chosen(frame: Frame, step: Step) -> Iterator[Event]:
    """A step whose `when` is settled."""
    frame.spend(1)
    for name, formula in step.let.items():
        frame.let(name, formula)
    if step.tell:
        text, veiled_text = frame.sentence(step.tell)
        told = Highlighted if step.highlight else Told
        secrecy = frame.secrecy(veiled=bool(veiled_text))
        yield told(text, frame.who, frame.target, veiled_text, **secrecy)
    yield from apply_changes(frame, step)
    for each in step.steps:
        yield from run_step(frame, each)


def apply_changes(frame: Frame, step: Step) -> Iterator[Event]:
    """All of a step's formulas see the values from before it, so their order does not matter."""
    if not (step.set or step.change or step.add or step.remove or step.run):
        return
    plans = planned(frame, step)
    lines = [fill_line(frame, template) for template in step.run]
    ctx, before = frame.ctx, frame.state
    for it in plans:
        yield from it.apply()
    after = frame.state
    for it in plans:
        if it.game and "change" in it.game.definition.on:
            was, now = Frame(it.game, before, it.who), Frame(it.game, after, it.who)
            was.chain = now.chain = ctx.chain
            for trigger in _set_off(was, now, it.values):
                yield from run_trigger(Frame(it.game, ctx, it.who), trigger)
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
