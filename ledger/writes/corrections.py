"""The one path of all corrections: change the past, and have the rules check all that follows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ...domain.core.commands import Command
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.names import counted, listed
from ...domain.core.ruleset import games_of
from ...domain.core.state import State
from ...domain.notation.deferred_fields import Point
from ...domain.notation.grammar import Faces, command_grammar
from ...domain.notation.tokens import Phrase
from ...domain.notation.usages import Inner, Replacement
from ...projections.changes import changes
from ...projections.narration import Narration, narrate
from ...projections.previews import Preview
from ..history.history import LONG
from ..journal.rows import OperationKind, Position
from ..queries.reader import Reader
from .rebuild import Edit, LineBuilder
from .writer import HistoryVerb, Stale, Writer, WriteResult

_MOST_NAMED = 10


def ways_out(preview: Preview) -> str:
    """How a preview's conflicts can be settled, if it has any."""
    conflicts = preview.conflicts
    ruled = [each for each in conflicts if each.result != "disputed"]
    possible = {
        "conflicts=ours": ruled != conflicts,
        "conflicts=theirs": ruled != conflicts,
        "conflicts=drop": bool(ruled) and all(each.before for each in ruled),
        "conflicts=waive": any(each.waivable for each in ruled),
        "conflicts=roll": any(each.needs for each in ruled),
    }
    ways = [option for option, helps in possible.items() if helps]
    both = (
        " Give one of each kind, as in conflicts=theirs,drop."
        if ruled and ruled != conflicts
        else ""
    )
    return f"To settle the conflicts, add {listed(ways, 'or')}.{both}" if conflicts else ""


class Conflicts(Refusal):
    """A correction that later entries do not survive. `preview` lists them all."""

    def __init__(self, preview: Preview) -> None:
        conflicts = preview.conflicts
        lines = [
            f"Nothing was changed: {counted(len(conflicts), 'entry', 'entries')} would not stand."
        ]
        lines += [f"  #{each.number}: {each.gist}" for each in conflicts[:_MOST_NAMED]]
        if len(conflicts) > _MOST_NAMED:
            lines.append(f"  and {len(conflicts) - _MOST_NAMED:,} more")
        lines.append(ways_out(preview))
        super().__init__("history.conflicts", "\n".join(lines))
        self.preview = preview

    def as_data(self) -> dict[str, object]:
        return super().as_data() | {"preview": self.preview}


class Plan(NamedTuple):
    kind: OperationKind
    headline: str
    base: Position
    build: Callable[[LineBuilder], tuple[Narration, ...] | None]  # gives the entries picked, if any
    old: Narration | None = None
    stored: Mapping[str, Any] = {}  # the fields of its row that say what was asked for
    warnings: Sequence[str] = ()
    struck: tuple[Narration, ...] = ()
    moved: tuple[Narration, ...] = ()
    builder: Callable[..., LineBuilder] = LineBuilder


class Draft(NamedTuple):
    """A plan that has been carried out, and is not yet committed."""

    plan: Plan
    builder: LineBuilder
    picked: tuple[Narration, ...]
    folded: tuple[int, State, State] | None = None  # a length of its line, and the states there

    def preview(self) -> Preview:
        plan, builder = self.plan, self.builder
        return Preview(
            plan.kind,
            plan.headline,
            plan.old,
            builder.new,
            tuple(builder.effects),
            builder.same,
            self.picked,
            changes(builder.reader.state(), builder.state),
            tuple(builder.exposed),
            plan.struck,
            plan.moved,
        )


class Correction(HistoryVerb, frozen=True, kw_only=True):
    conflicts: Literal["drop", "waive", "roll"] | None = None
    reason: str = ""

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        raise NotImplementedError

    def policy(self) -> str:
        """How the entries that no longer stand are settled."""
        return self.conflicts or ""

    def why(self) -> str:
        """The reason on the record. Where a story would mean nothing else, that gives it."""
        return self.reason or getattr(self, "story", "")

    def perform(self, writer: Writer) -> WriteResult:
        if writer.unfinished:
            return self._resume(writer, writer.unfinished.pop())
        if not writer.dry_run:
            writer.check_fresh()
        reader = writer.reader()
        plan = self.plan(writer, reader)
        if isinstance(plan, WriteResult):
            return plan
        if writer.dry_run:
            draft = self._draft(writer, reader, plan, rolls=False)
            return WriteResult(None, tuple(draft.builder.warnings), draft.preview())
        draft = self._settled(writer, reader, plan)
        if plan.kind == "pick" and not draft.builder.pieces:
            return WriteResult(preview=draft.preview(), summary="Nothing was picked.")
        return self._stage(writer, draft)

    def _draft(self, writer: Writer, reader: Reader, plan: Plan, *, rolls: bool) -> Draft:
        builder = plan.builder(writer, reader, plan.base, self.policy(), writer.settle, rolls=rolls)
        picked = plan.build(builder) or ()
        builder.warnings += plan.warnings
        return Draft(plan, builder, picked)

    def _settled(self, writer: Writer, reader: Reader, plan: Plan) -> Draft:
        """The new line, if every entry on it stands. Dice are rolled only once that is known."""
        draft = self._draft(writer, reader, plan, rolls=False)
        if draft.builder.conflicts:
            raise Conflicts(draft.preview())
        if any(effect.settled == "roll" and not effect.after for effect in draft.builder.effects):
            draft = self._draft(writer, reader, plan, rolls=True)
            if draft.builder.conflicts:
                # No preview: it would show faces that were never committed.
                numbers = numbers_of(each.number for each in draft.builder.conflicts)
                raise Refusal(
                    "history.conflicts",
                    f"Nothing was changed: with new dice, {numbers} may not stand. "
                    "Type the faces, or use conflicts=waive or conflicts=drop.",
                )
        return draft

    def _stage(self, writer: Writer, draft: Draft) -> WriteResult:
        plan, history = draft.plan, writer.history
        if draft.folded:
            history.remember_ahead(*draft.folded)
        row = draft.builder.append(plan.kind, reason=self.why(), **plan.stored)
        long = history.journal.operation(row).added >= LONG
        if long and writer.unfinished is not None and plan.kind not in ("pick", "merge"):
            head = writer.reader().head
            folded = head.length, history.states.at(head), history.public.at(head)
            writer.unfinished.append(draft._replace(folded=folded))
        return WriteResult(row, tuple(draft.builder.warnings), draft.preview())

    def _resume(self, writer: Writer, draft: Draft) -> WriteResult:
        """Others recorded something during this long correction. Decide only that as well."""
        then, now = draft.builder.reader, writer.reader()
        if now.branch != then.branch or now.shared(then.head, now.head) < then.head.length:
            raise Stale
        number = writer.history.heads.last_number + 1
        if draft.plan.kind == "insert" and draft.plan.stored["number"] != number:
            if draft.builder.renumber_first(number):
                draft = draft._replace(plan=draft.plan._replace(stored={"number": number}))
            elif isinstance(plan := self.plan(writer, then), Plan):
                draft = self._settled(writer, then, plan)
        if not draft.builder.catch_up(now):
            raise Stale
        return self._stage(writer, draft)


def numbers_of(numbers: Iterable[int]) -> str:
    names = [f"#{number}" for number in sorted(numbers)]
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more:,} more"] if more > 1 else names)


def on_this_branch(reader: Reader, point: str) -> Position:
    branch, position = reader.locate(point)
    if branch != reader.branch:
        raise BadInput(f"{point} is on {branch}. To correct that branch, switch to it first.")
    return position


def _command(writer: Writer, reader: Reader, at: Position, words: Phrase) -> tuple[Command, Faces]:
    """A correction's command, with its names read as they were at that point."""
    scope = reader.scope(at)
    verb, faces = command_grammar(games_of(scope.state)).parse(words, scope)
    assert isinstance(verb, Command)
    return writer.complete(verb), faces


def _with_later_entries(
    writer: Writer, edit: Edit, after: Position
) -> Callable[[LineBuilder], None]:
    def build(replay: LineBuilder) -> None:
        replay.edit(edit)
        replay.replay_all(writer.history.states.steps(replay.reader.head, after.length))

    return build


def amendment(writer: Writer, reader: Reader, position: Position, edit: Edit) -> Plan:
    """The plan that puts `edit` in place of the entry at a position."""
    base = reader.shortened(position, position.length - 1)
    build, old = _with_later_entries(writer, edit, position), narrate(reader.step(position))
    headline = f"If #{edit.number} were amended"
    return Plan("amend", headline, base, build, old, {"number": edit.number})


class Amend(Correction, frozen=True):
    """Replace an entry, story and all, and decide everything after it again.

    Like every correction, it shows a preview and asks; --yes applies it, and --dry-run only shows
    it. `conflicts` settles the later entries that no longer stand: drop, waive or roll.
    """

    usage = "amend POINT to COMMAND"
    example = "amend scene:1 to scene start Harbour"

    point: Point
    command: Replacement

    def plan(self, writer: Writer, reader: Reader) -> Plan:
        position = on_this_branch(reader, self.point)
        old = reader.step(position).entry
        base = reader.shortened(position, position.length - 1)
        command, faces = _command(writer, reader, base, self.command)
        plan = amendment(writer, reader, position, Edit(command, faces, old.number, old))
        if old.command.story and not command.story:
            return plan._replace(
                warnings=["The story goes too. To keep it, type it again after --."]
            )
        return plan


class Insert(Correction, frozen=True):
    """Put a forgotten entry just after a point, and decide everything after it again."""

    usage = "insert POINT then COMMAND"
    example = "insert scene:1 then note -- It was raining."

    point: Point
    command: Inner

    def plan(self, writer: Writer, reader: Reader) -> Plan:
        base = on_this_branch(reader, self.point)
        number = writer.history.heads.last_number + 1
        edit = Edit(*_command(writer, reader, base, self.command), number)
        after = writer.history.lines.last_number(base)
        headline = f"If this had come {f'after #{after}' if after else 'first'}"
        return Plan(
            "insert",
            headline,
            base,
            _with_later_entries(writer, edit, base),
            stored={"number": number},
        )
