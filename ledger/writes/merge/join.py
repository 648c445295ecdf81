"""A merge of two copies that have both gone on: one correction, made of what the other has done."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from ....domain.core.errors import BadInput
from ....domain.core.names import listed, slug
from ....domain.entries import Entry, evolve
from ....projections.narration import Narration, Step, narrate
from ....projections.players import exposes
from ....projections.previews import SIDES, Effect, Settled
from ...journal.rows import Merged
from ...queries.entry_notation import command_line, dice_text
from ...queries.reader import Reader
from ..corrections import Plan
from ..rebuild import LineBuilder
from ..writer import Writer, WriteResult
from .builder import MergeBuilder
from .copies import Copies
from .names import left_behind, new_marks
from .tails import Tails
from .three_way import Dispute, three_way


def join(writer: Writer, reader: Reader, copies: Copies, side: str) -> Plan | WriteResult:
    """`side` settles each dispute that the writer does not settle by its number."""
    notes = left_behind(copies)
    nothing = WriteResult(None, tuple(notes), summary=f"{copies.name} has nothing new.")
    if copies.nothing_new:
        return nothing
    if reader.branch != reader.published:
        raise BadInput(
            f"A merge joins the published branches, and you are on {reader.branch}. "
            f"First: switch {slug(reader.published)}"
        )

    def choose(number: int) -> str:
        return next((it for it in writer.settle.get(number, "").split(",") if it in SIDES), side)

    tails = Tails(copies)
    line, disputes = three_way(tails.base(), tails.ours, tails.theirs, choose)
    marks = new_marks(reader, copies, tails, line, notes)
    if list(line.values()) == list(tails.ours.values()) and not (disputes or marks):
        return nothing._replace(warnings=tuple(notes))
    merge = _Join(writer, reader, tails, line, disputes)
    their_journal, rows = copies.theirs.history, copies.theirs.rows
    stamp = their_journal.journal.operation(rows).stamp
    merged = Merged(rows, their_journal.heads.seal, stamp, tuple(tails.origins.items()))
    numbers = tuple(number for number in line if number not in tails.ours)
    return Plan(
        "merge",
        f"If {copies.name} were merged in",
        reader.shortened(reader.head, merge.start),
        merge.build,
        stored={"name": copies.name, "numbers": numbers, "merged": merged},
        warnings=[*_new_numbers(tails, numbers), *notes],
        struck=tuple(narrate(merge.ours[n][1]) for n in tails.ours if n not in line),
        moved=tuple(narrate(merge.ours[n][1]) for n in moved_numbers(tails.ours, line)),
        builder=partial(MergeBuilder, tails, line, marks),
    )


class _Join:
    """Has the rules decide the joined line, from the first entry that is not as ours."""

    def __init__(
        self,
        writer: Writer,
        reader: Reader,
        tails: Tails,
        line: Mapping[int, Entry],
        disputes: list[Dispute],
    ) -> None:
        self._tails, self._line, self._disputes = tails, line, disputes
        pairs = zip(line.values(), tails.ours.values(), strict=False)
        same = next((i for i, (a, b) in enumerate(pairs) if a is not b), None)
        self._same = min(len(line), len(tails.ours)) if same is None else same
        self.start = tails.start + self._same
        steps = writer.history.states.steps(reader.head, tails.start if disputes else self.start)
        self.ours = {step.entry.number: (position, step) for position, step in steps}
        self._theirs: dict[int, Step] = {}
        state = reader.state(reader.shortened(reader.head, tails.start))
        for length, entry in enumerate(tails.theirs.values(), tails.start + 1):
            before, state = state, evolve(state, entry.events)
            self._theirs[entry.number] = Step(entry, before, state, length)

    def build(self, replay: LineBuilder) -> tuple[Narration, ...]:
        replay.effects += map(self._disputed, self._disputes)
        ours = list(self._tails.ours)[self._same :]
        for before, number in pairwise([replay.last_number, *ours]):
            if number not in self._line:
                replay.removed.append((number, before))
        new = []
        for number, entry in list(self._line.items())[self._same :]:
            if entry is self._tails.ours.get(number):
                replay.replay_one(*self.ours[number])
            elif number in self.ours:
                self._take_amendment(replay, number)
            elif step := replay.replay_one(None, self._theirs[number]):
                new.append(narrate(step))
        return tuple(new)

    def _take_amendment(self, replay: LineBuilder, number: int) -> None:
        """The preview shows how it differs from our version, and not from theirs."""
        old, effects, exposed = self.ours[number][1], len(replay.effects), len(replay.exposed)
        if not (new := replay.replay_one(None, self._theirs[number])):
            return
        replay.effects[effects:] = [it for it in replay.effects[effects:] if it.problem]
        replay.effects.append(Effect(number, "changed", narrate(old), narrate(new)))
        replay.exposed[exposed:] = [narrate(new)] if exposes(old.entry, new.entry) else []

    def _disputed(self, dispute: Dispute) -> Effect:
        number, tails = dispute.number, self._tails
        here, there = self.ours.get(number, (None, None))[1], self._theirs.get(number)
        if dispute.of_order:
            problem = "The copies put the entries around it in different orders."
            versions = _place(tails.ours, number), _place(tails.theirs, number)
        else:
            problem = "Each copy corrected it in its own way."
            versions = _version(here), _version(there)
        settled: Settled = "theirs" if dispute.side == "theirs" else "ours" if dispute.side else ""
        told = narrate(here or self._theirs[number])
        problem += "\nours: {}\ntheirs: {}".format(*versions)
        return Effect(number, "disputed", replace(told, story=""), None, problem, settled=settled)


def _version(step: Step | None) -> str:
    if step is None:
        return "it is struck or undone"
    dice = dice_text(step.entry.dice)
    return " ".join(command_line(step).split()) + (f"  [{dice}]" if dice else "")


def _place(line: Mapping[int, Entry], number: int) -> str:
    numbers = list(line)
    index = numbers.index(number)
    after = [f"after #{it}" for it in numbers[:index][-1:]]
    return f"it comes {listed([*after, *(f'before #{it}' for it in numbers[index + 1 :][:1])])}"


def moved_numbers(old: Mapping[int, object], new: Mapping[int, object]) -> list[int]:
    """The few entries whose moving turns one order into the other."""
    was, now = [n for n in old if n in new], [n for n in new if n in old]
    if was == now:
        return []
    steps = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    return [n for tag, _, _, start, stop in steps if tag != "equal" for n in now[start:stop]]


def _new_numbers(tails: Tails, new: tuple[int, ...]) -> Iterator[str]:
    theirs = {ours: number for number, ours in tails.numbers.items()}
    if pairs := [(theirs[n], n) for n in new if theirs.get(n, n) != n]:
        (first, first_here), (last, last_here) = pairs[0], pairs[-1]
        more = f", and so on to its #{last}, which is #{last_here}" if pairs[1:] else ""
        yield f"The other copy's #{first} is #{first_here} here{more}."
