"""`pick`: bring entries over from another branch."""

from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.notation.deferred_fields import BranchName, Point
from ...projections.narration import Narration, narrate
from ..queries.reader import Reader
from ..queries.runs import whole_part
from .corrections import Correction, Plan, numbers_of
from .rebuild import LineBuilder
from .writer import Writer, WriteResult


class Pick(Correction, frozen=True):
    """Bring over the entries that another branch has and this one lacks, decided again here.

    `session` takes only that session, by its number on the other branch. An entry that was struck
    here stays out, unless `entries` names it, or its whole `session` was struck.
    """

    usage = "pick BRANCH"
    example = "pick main"

    branch: BranchName
    entries: tuple[Point, ...] = ()
    story: str = ""
    session: int | None = None

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        source, history = reader.on(self.branch), writer.history
        here = {entry.number: entry.command for entry in reader.entries()}
        places, amended = {}, []
        for at, entry in history.lines.read(source.head):
            places[entry.number] = at.length
            if here.get(entry.number, entry.command) != entry.command:
                amended.append(entry.number)
        notes = []
        wanted, struck = places.keys() - here.keys(), set[int]()
        if named := self._named(source):
            wanted &= set(named)
            amended = [number for number in amended if number in named]
        if not self.entries:
            struck = wanted & history.lines.struck(reader.head).keys()
        if struck and not (named and named[0] in struck):
            wanted -= struck
            notes.append(f"Left out, as struck here: {numbers_of(struck)}. entries= can name them.")
        if amended:
            notes.append(f"Amended on one side, and not picked: {numbers_of(amended)}. Use amend.")
        if not wanted:
            return WriteResult(
                None, tuple(notes), summary=f"There is nothing to pick from {source.branch}."
            )

        def build(replay: LineBuilder) -> tuple[Narration, ...]:
            steps = history.states.steps(source.head, min(places[n] for n in wanted) - 1)
            picked = (
                replay.replay_one(at, step) for at, step in steps if step.entry.number in wanted
            )
            return tuple(narrate(step) for step in picked if step)

        headline = f"If {counted(len(wanted), 'entry', 'entries')} came over from {source.branch}"
        return Plan(
            "pick", headline, reader.head, build, stored={"name": source.branch}, warnings=notes
        )

    def _named(self, source: Reader) -> list[int]:
        """The entries that were asked for; none if all were."""
        if self.session is None:
            return [source.number(point) for point in self.entries]
        if self.entries:
            raise BadInput("Give session= or entries=, not both.")
        if self.session < 1:
            raise BadInput(f"A session's number is 1 or more, not {self.session}.")
        run = whole_part(source, source.resolve(f"session:{self.session}"))
        return [step.entry.number for step in run]
