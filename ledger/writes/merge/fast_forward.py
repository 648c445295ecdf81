"""A merge into a copy that is only behind: it takes the other's rows, byte for byte."""

from ....domain.core.names import counted
from ....projections.changes import changes
from ....projections.narration import Step, narrate
from ....projections.players import exposes
from ....projections.previews import Effect, Preview
from ...history.fast_forwards import FastForward
from ...history.history import History
from ...journal.rows import Position
from ..writer import Writer, WriteResult
from .copies import Copies
from .join import moved_numbers


def fast_forward(writer: Writer, copies: Copies) -> WriteResult:
    history, shared, theirs = writer.history, copies.shared, copies.theirs.history
    for row, _ in theirs.journal.chained(shared.rows, shared.seal, theirs.heads.rows):
        history.append_copy(row.data)
    heads, branch = history.heads, shared.published
    before, after = shared.branches[branch], heads.branches[heads.published]
    preview = _preview(history, f"If this copy caught up with {copies.name}", before, after)
    others = [
        name
        for name, head in heads.branches.items()
        if name != heads.published and head != shared.branches.get(name)
    ]
    notes = [f"The branch {name} comes along." for name in others]
    if heads.published != branch:
        notes.append(f"Players see {heads.published} there, and will see it here too.")
    if writer.dry_run:
        return WriteResult(None, tuple(notes), preview)
    rows = counted(heads.rows - shared.rows, "operation")
    summary = f"Caught up with {copies.name}: {rows}. Both copies now have the same seal."
    if heads.published == branch and before != after:
        note = FastForward(shared.rows, heads.rows, heads.seal, branch, before, after)
        history.fast_forwards.staged.append(note)
        switch = "" if writer.reader().branch == branch else f"switch {branch}, then "
        summary += f" To take it back: {switch}undo"
    return WriteResult(heads.rows, tuple(notes), preview, summary, copied=True)


def _preview(history: History, headline: str, before: Position, after: Position) -> Preview:
    start, states = history.lines.shared(before, after), history.states
    old, new = (
        {step.entry.number: step for _, step in states.steps(end, start)} for end in (before, after)
    )
    both: list[tuple[Step, Step]] = [(old[n], step) for n, step in new.items() if n in old]
    changed = [(was, now) for was, now in both if was.entry != now.entry]
    return Preview(
        "merge",
        headline,
        None,
        None,
        tuple(
            Effect(now.entry.number, "changed", narrate(was), narrate(now)) for was, now in changed
        ),
        len(both) - len(changed),
        tuple(narrate(step) for number, step in new.items() if number not in old),
        changes(states.at(before), states.at(after)),
        tuple(narrate(now) for was, now in changed if exposes(was.entry, now.entry)),
        tuple(narrate(step) for number, step in old.items() if number not in new),
        tuple(narrate(new[number]) for number in moved_numbers(old, new)),
    )
