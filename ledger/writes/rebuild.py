"""Deciding recorded entries again after an earlier one has changed. Every correction uses this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...domain.common.notes import RulesWaived
from ...domain.core.commands import Command, EarlierEntry, EntryLookup
from ...domain.core.dice import Dice, NeedsDice, NoSuchFace, Roll
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.events import Event
from ...domain.core.ids import renumbered
from ...domain.engine import Decision, decide, decide_again
from ...domain.entries import Entry
from ...domain.notation.grammar import Faces, read_faces
from ...projections.narration import Narration, Step, narrate
from ...projections.players import exposes
from ...projections.previews import Effect, Result, Settled
from ..journal.rows import Kept, OperationKind, Position
from ..queries.reader import Reader
from .stacks import restacked
from .writer import Writer, check_all_used

# Players can read a waiver, so it does not repeat the correction's own reason.
WAIVER = "It stands as it was played."
WAYS = ("drop", "waive", "roll")


class Edit(NamedTuple):
    """A correction's own command, and the entry that it replaces, if any."""

    command: Command
    faces: Faces
    number: int
    replaces: Entry | None = None
    recorded: tuple[Event, ...] = ()  # the old events, where the command reuses something of them


def drift(step: Step, recall: EntryLookup) -> str:
    """How today's rules disagree with an entry, on the state that it was decided on, if they do."""
    entry = step.entry
    try:
        today = decide_again(step.before, entry, recall)
    except (Refusal, BadInput) as problem:
        return f"Today's rules refuse it: {problem}"
    if today.agrees_with(entry):
        return ""
    entry = today.revising(entry, entry.command)
    told = narrate(Step(entry, step.before, today.state, step.length))
    return " ".join(["Today's rules give:", told.text, *told.numbers()])


class LineBuilder:
    """Builds a line on `base`.

    A conflict is settled by `settle[number]`, else by `policy`: `drop`, `waive` or `roll`. For
    one entry there may be faces too, or instead: `d6:3,d6:4,roll`. Unless `rolls`, dice that are
    to be rolled wait.
    """

    def __init__(
        self,
        writer: Writer,
        reader: Reader,
        base: Position,
        policy: str,
        settle: Mapping[int, str],
        *,
        rolls: bool,
    ) -> None:
        self.reader = reader
        self.state = reader.state(base)
        self.pieces: list[Entry | Kept] = []
        self.effects: list[Effect] = []
        self.removed: list[tuple[int, int]] = []
        self.exposed: list[Narration] = []
        self.same = 0
        self.last_number = writer.history.lines.last_number(base)
        self.new: Narration | None = None
        self.warnings: list[str] = []
        self._base, self._length, self._writer = base, base.length, writer
        self._policy, self._settle, self._rolls = policy, settle, rolls
        self._before_base = reader.recall(base)
        # One that is kept is read again if it is wanted: years of them would fill the memory.
        self._since_base: dict[int, EarlierEntry | Position] = {}

    def append(self, kind: OperationKind, **fields: Any) -> int:
        """Stage the line that was built as the branch's new head, and give its row."""
        return self._writer.append(
            kind,
            branch=self.reader.branch,
            base=self._base,
            entries=tuple(self.pieces),
            was=self.reader.head,
            removed=() if kind == "pick" else tuple(self.removed),
            **fields,
        )

    @property
    def conflicts(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.unsettled]

    def catch_up(self, reader: Reader) -> bool:
        """Add the entries that the branch has gained. False if one needs the GM's word.

        The GM has not seen them, so none is dropped or waived, and none may give a secret away.
        """
        start, exposed = self.reader.head.length, len(self.exposed)
        self.reader, self._policy, self._settle = reader, "", {}
        self.replay_all(self._writer.history.states.steps(reader.head, start))
        return not self.conflicts and len(self.exposed) == exposed

    def renumber_first(self, number: int) -> bool:
        """Give the inserted entry another number. False if it made a thing, whose id that is."""
        old = self.pieces[0]
        assert isinstance(old, Entry) and self.new
        new = replace(old, number=number)
        if new != renumbered(old, lambda it: number if it == old.number else it):
            return False
        self.pieces[0], self.new = new, replace(self.new, number=number)
        self.removed = [(it, number if was == old.number else was) for it, was in self.removed]
        self.exposed = [self.new if it.number == old.number else it for it in self.exposed]
        self.last_number = number if self.last_number == old.number else self.last_number
        self._since_base[number] = self._since_base.pop(old.number)
        return True

    def leave_out(self, entry: Entry) -> None:
        self.removed.append((entry.number, self.last_number))

    def _recall(self, number: int) -> EarlierEntry | None:
        found = self._since_base.get(number)
        if isinstance(found, Position):
            return self.reader.recall(found)(number)
        return found or self._before_base(number)

    def _settling(self, number: int) -> tuple[str, Faces]:
        text = self._settle.get(number, self._policy)
        faces, _, how = text.rpartition(",")
        return (how, read_faces(faces)) if how in WAYS else ("", read_faces(text))

    def _recall_as_recorded(self, position: Position | None) -> EntryLookup:
        """The earlier entries of the line that an entry was last decided on."""
        return self.reader.recall(position) if position else self._recall

    def _drifted(self, position: Position | None, old: Step) -> bool:
        return bool(drift(old, self._recall_as_recorded(position)))

    def _dice(self, number: int, recorded: Sequence[Roll], faces: Faces, *, roll: bool) -> Dice:
        roller = self._writer.roller_for(number, recorded) if roll and self._rolls else None
        return Dice(roller, recorded, faces)

    def _decide(self, entry: Entry, command: Command, dice: Dice) -> Decision:
        return decide(self.state, command, dice, entry.number, self._recall, entry.events)

    def _add(self, entry: Entry, decision: Decision, kept: Position | None = None) -> Step:
        self._length += 1
        step = Step(entry, self.state, decision.state, self._length)
        self.state, self.last_number = decision.state, entry.number
        self._since_base[entry.number] = kept or EarlierEntry(entry.command.story, entry.events)
        return step

    def edit(self, edit: Edit) -> None:
        """Decide the correction's own command. If a rule refuses that, so is the correction."""
        how, faces = self._settling(edit.number)
        rolls = how in ("waive", "roll")
        retyped = {die for die, _ in edit.faces}
        recorded = [
            roll
            for roll in (edit.replaces.dice if edit.replaces else ())
            if roll.die not in retyped
        ]
        dice = self._dice(edit.number, recorded, edit.faces + faces, roll=rolls)
        try:
            decision = decide(
                self.state, edit.command, dice, edit.number, self._recall, edit.recorded
            )
        except NeedsDice as needs:
            self.effects.append(_conflict(edit.number, None, needs, "roll" if rolls else ""))
            return
        check_all_used(dice)
        entry = self._writer.new_entry(decision, edit.number, edit.command)
        if old := edit.replaces:
            entry = replace(
                entry,
                by=old.by,
                time=old.time,
                utc_offset=entry.utc_offset if old.utc_offset is None else old.utc_offset,
                amended_by=old.amended_by if entry.by == old.by else entry.by,
                waived_by=old.waived_by if edit.command.waive == old.command.waive else "",
            )
        self.new = narrate(self._store(entry, old, decision))
        self.warnings = decision.warnings

    def replay_all(self, steps: Iterable[tuple[Position, Step]]) -> None:
        for position, step in steps:
            self.replay_one(position, step)

    def replay_one(self, position: Position | None, old: Step) -> Step | None:
        """Decide one recorded entry again, and give it as it now stands, if it does.

        One from another copy of the campaign has no position here.
        """
        return self._replay(position, old, old.entry)

    def _replay(self, position: Position | None, old: Step, entry: Entry) -> Step | None:
        try:
            decision = self._decide(entry, entry.command, Dice(recorded=entry.dice))
        except (Refusal, BadInput) as problem:
            recall = self._recall_as_recorded(position)
            command = restacked(old.entry.command, old.before, self.state, recall, self._recall)
            if command != entry.command:
                return self._replay(position, old, replace(entry, command=command))
            return self._settle_conflict(position, old, entry, problem)
        if entry is old.entry and decision.agrees_with(entry):
            if position:
                self._keep(position)
            else:
                self.pieces.append(entry)
            return self._add(entry, decision, position)
        drifted = self._drifted(position, old)
        new = self._replace(entry, entry.command, decision)
        result: Result = "drifted" if drifted else "changed"
        self.effects.append(
            Effect(entry.number, result, narrate(old), narrate(new), drifted=drifted)
        )
        return new

    def _keep(self, position: Position) -> None:
        start = position.length - 1
        if self.pieces and isinstance(last := self.pieces[-1], Kept) and last.stop == start:
            start = last.start
            self.pieces.pop()
        self.pieces.append(Kept(position.row, start, position.length))
        self.same += 1

    def _replace(self, old: Entry, command: Command, decision: Decision) -> Step:
        entry = decision.revising(old, command)
        waived_by = old.waived_by if command == old.command else self._writer.access.by
        return self._store(replace(entry, waived_by=waived_by), old, decision)

    def _store(self, entry: Entry, old: Entry | None, decision: Decision) -> Step:
        self.pieces.append(entry)
        step = self._add(entry, decision)
        if exposes(old, entry):
            self.exposed.append(narrate(step))
        return step

    def _settle_conflict(
        self, position: Position | None, old: Step, entry: Entry, problem: Exception
    ) -> Step | None:
        new = None
        how, faces = self._settling(entry.number)
        settled: Settled = "drop" if how == "drop" else ""
        waivable = isinstance(problem, Refusal) and problem.waivable
        if how != "drop" and (how or faces):
            command, rolls = entry.command, how in ("waive", "roll")
            if how == "waive" and not command.waive:
                command = replace(command, waive=WAIVER)
            dice = self._dice(entry.number, entry.dice, faces, roll=rolls)
            try:
                decision = self._decide(entry, command, dice)
            except NeedsDice as needs:
                problem, settled = needs, "roll" if rolls else ""
            except (Refusal, BadInput) as still:
                if faces and isinstance(still, NoSuchFace):
                    raise  # a slip in what was typed just now, and no fault of the entry's
                problem = still
            else:
                check_all_used(dice)
                settled = "waive" if waivable else "roll"
                waived = any(isinstance(event, RulesWaived) for event in decision.events)
                new = self._replace(entry, command if waived else entry.command, decision)
        if new is None:
            self.leave_out(entry)
        effect = _conflict(entry.number, narrate(old), problem, settled)
        drifted = self._drifted(position, old)
        self.effects.append(replace(effect, after=new and narrate(new), drifted=drifted))
        return new


def _conflict(
    number: int, before: Narration | None, problem: Exception, settled: Settled
) -> Effect:
    needs = tuple(die.name for die in problem.missing) if isinstance(problem, NeedsDice) else ()
    waivable = isinstance(problem, Refusal) and problem.waivable
    result: Result = "needs-dice" if needs else "refused"
    return Effect(number, result, before, None, str(problem), waivable, needs, settled)
