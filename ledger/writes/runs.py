"""Strike and move, which work on one entry, a run of entries, or a whole session or scene."""

from typing import Any

from ...domain.core.errors import BadInput
from ...domain.core.names import fold
from ...domain.notation.deferred_fields import Point
from ...projections.narration import Step, narrate
from ..queries.reader import Reader
from ..queries.runs import part_started, place_name, run_name, through, whole_part
from .corrections import Correction, Plan, on_this_branch
from .rebuild import LineBuilder
from .writer import Writer, WriteResult


class _OnRun(Correction, frozen=True, kw_only=True):
    newer_switches = ("whole",)

    point: Point
    through: Point = ""
    whole: bool = False
    story: str = ""

    def run(self, reader: Reader) -> list[Step]:
        if self.whole and self.through:
            raise BadInput("Give through= or whole, not both.")
        start = on_this_branch(reader, self.point)
        if self.whole:
            return whole_part(reader, start)
        end = on_this_branch(reader, self.through) if self.through else start
        return through(reader, start, end)

    def name(self, run: list[Step]) -> str:
        """The run, as a preview's headline names it."""
        entries = run_name([step.entry.number for step in run])
        if not (self.whole and (part := part_started(run[0].entry))):
            return entries
        return f"{part} {getattr(run[0].after.story, part)}, which is {entries},"


def _stored(run: list[Step]) -> dict[str, Any]:
    numbers = tuple(step.entry.number for step in run)
    return {"number": numbers[0], "numbers": numbers if numbers[1:] else ()}


class Strike(_OnRun, frozen=True):
    """Take entries out, and decide everything after them again. Text after -- is the reason.

    It takes one entry, all from that one `through` another, or the `whole` of session:N or scene:N.
    """

    usage = "strike POINT"
    example = "strike scene:1 conflicts=drop"

    def plan(self, writer: Writer, reader: Reader) -> Plan:
        run = self.run(reader)
        start, places = run[0].length - 1, {step.length for step in run}

        def build(replay: LineBuilder) -> None:
            for position, step in writer.history.states.steps(reader.head, start):
                if step.length in places:
                    replay.leave_out(step.entry)
                else:
                    replay.replay_one(position, step)

        struck, base = tuple(map(narrate, run)), reader.shortened(reader.head, start)
        old = None if struck[1:] else struck[0]
        headline = f"If {self.name(run)} were struck"
        return Plan("strike", headline, base, build, old, _stored(run), struck=struck)


class Move(_OnRun, frozen=True, kw_only=True):
    """Move entries that were recorded late or early, and decide all from there on again.

    It takes `through` and `whole` as strike does. `after=0` is the start. A whole session with
    `after=session:N` goes after all of that session, and likewise a whole scene.
    """

    usage = "move POINT"
    example = "move scene:1 after=last"

    after: Point

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        run = self.run(reader)
        target, places = self._target(reader, run), {step.length for step in run}
        after = writer.history.lines.last_number(reader.shortened(reader.head, target))
        if target in places:
            raise BadInput(f"#{after} is itself being moved. Give after= an entry that stays.")
        if sorted(places) == list(range(target + 1, target + 1 + len(run))):
            return WriteResult(summary="That is already the order, so nothing was changed.")
        start = min(target, run[0].length - 1)

        def order(step: Step) -> tuple[int, int]:
            return (target, step.length) if step.length in places else (step.length, 0)

        def build(replay: LineBuilder) -> None:
            steps, end = writer.history.states.steps, max(target, run[-1].length)
            stirred = steps(reader.shortened(reader.head, end), start)
            replay.replay_all(sorted(stirred, key=lambda placed: order(placed[1])))
            replay.replay_all(steps(reader.head, end))

        return Plan(
            "move",
            f"If {self.name(run)} were moved {place_name(after)}",
            reader.shortened(reader.head, start),
            build,
            stored=_stored(run) | {"after": after},
            moved=tuple(map(narrate, run)),
        )

    def _target(self, reader: Reader, run: list[Step]) -> int:
        """How many entries of the line lie up to the place that the run goes to."""
        if not self.after.strip():
            raise BadInput("after= needs a point. For the start: after=0")
        target = on_this_branch(reader, self.after)
        if self.whole and f"{part_started(run[0].entry)}:" in fold(self.after):
            return whole_part(reader, target)[-1].length
        return target.length
