"""Operations in words: what was done to the history, by whom and when."""

from itertools import pairwise

from msgspec import Struct

from ...domain.core.names import counted
from ...domain.entries import Entry
from ...projections.narration import Step, iso_time, sentences
from ..journal.rows import Operation, Position
from .reader import GmReader, Reader
from .runs import place_name, run_name


class OperationSummary(Struct, frozen=True):
    row: int
    kind: str
    branch: str
    by: str
    time: str
    text: str
    reason: str = ""


def entry_text(step: Step) -> str:
    story = step.entry.command.story.partition("\n")[0]
    if len(story) > 70:
        story = f"{story[:70]}…"
    text = f"#{step.entry.number}  {sentences(step)}"
    return f"{text} “{story}”" if story else text


def _point_name(reader: GmReader, position: Position | None) -> str:
    number = reader.history.lines.last_number(position) if position else 0
    return f"#{number}" if number else "the start"


def step_text(reader: GmReader, earlier: Position, head: Position) -> str:
    """The step from one head to the next, as undo and redo name it."""
    operation = reader.operation(head.row)
    if earlier != reader.history.lines.head_before(head):
        return "the merge"  # which copied several rows
    if operation.kind in ("entry", "branch"):
        return entry_text(reader.step(head))
    if operation.seat:
        verb = "undo" if operation.kind == "strike" else "redo"
        return f"{operation.by}'s {verb} of #{operation.number}"
    return {
        "import": f"the import of {operation.name}",
        "rewind": f"the rewind to {_point_name(reader, operation.base)}",
        "amend": f"the amendment of #{operation.number}",
        "insert": f"the insertion of #{operation.number}",
        "strike": f"the striking of {run_name(operation.targets)}",
        "move": f"the move of {run_name(operation.targets)}",
        "pick": f"the pick from {operation.name}",
        "merge": f"the merge of {operation.name}",
    }[operation.kind]


def summary(reader: GmReader, row: int) -> str:
    """What a row did."""
    operation = reader.operation(row)
    kind, base = operation.kind, operation.base
    count = counted(operation.added, "entry", "entries")
    if kind == "entry" and base:
        return entry_text(reader.step(Position(row, base.length + 1)))
    if kind in ("undo", "redo") and base:
        pairs = pairwise((*operation.left, base))
        steps = [pair[::-1] if kind == "undo" else pair for pair in pairs]
        did = "Undid" if kind == "undo" else "Redid"
        lines = [f"{did} {step_text(reader, *step)}" for step in steps[:20]]
        if len(steps) > 20:
            lines.append(f"and {len(steps) - 20} more.")
        return "\n".join(lines)
    if kind == "rewind" and base and operation.was:
        back = operation.was.length - base.length
        aside = f", setting aside {counted(back, 'entry', 'entries')}" if back > 0 else ""
        return f"Rewound to {_point_name(reader, base)}{aside}."
    if kind == "branch":
        return f"Branched {operation.branch} from {operation.name} at {_point_name(reader, base)}."
    if kind in ("strike", "pick") and operation.seat:
        did = "Undid" if kind == "strike" else "Redid"
        return f"{did} #{operation.number}{_later_entries(operation)}."
    if kind in ("amend", "insert", "strike"):
        did = {"amend": "Amended", "insert": "Inserted", "strike": "Struck"}[kind]
        return f"{did} {run_name(operation.targets)}{_later_entries(operation)}."
    if kind == "merge":
        return _merge_summary(operation)
    if kind == "move":
        moved = f"{run_name(operation.targets)} {place_name(operation.after)}"
        return f"Moved {moved}{_later_entries(operation)}."
    return {
        "init": f"Began {operation.name}.",
        "import": f"Imported {count} from {operation.name}.",
        "pick": f"Picked {count} from {operation.name}.",
        "mark": f"Marked {f'#{operation.number}' if operation.number else 'the start'} "
        f"as {operation.name}.",
        "switch": f"Switched to {operation.branch}.",
        "publish": f"Players now see {operation.branch}.",
    }[kind]


def _merge_summary(operation: Operation) -> str:
    new, gone = set(operation.numbers), set(dict(operation.removed))
    changed = sum(isinstance(it, Entry) and it.number not in new for it in operation.entries)
    counts = {
        "dropped": len(new & gone),
        "changed here": changed,
        "taken out here": len(gone - new),
    }
    rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    count = counted(len(new - gone), "new entry", "new entries")
    return f"Merged {count} from {operation.name}{f' ({rest})' if rest else ''}."


def _later_entries(operation: Operation) -> str:
    moving = operation.kind == "move"
    own = set() if moving else set(operation.targets)
    changed = sum(isinstance(each, Entry) and each.number not in own for each in operation.entries)
    dropped = sum(number not in own for number, _ in operation.removed)
    parts = [f"{n} {what}" for n, what in ((changed, "changed"), (dropped, "dropped")) if n]
    return f" ({'entries' if moving else 'later entries'}: {', '.join(parts)})" if parts else ""


def describe(reader: GmReader, row: int) -> OperationSummary:
    it = reader.operation(row)
    text = summary(reader, row)
    return OperationSummary(row, it.kind, it.branch, it.by, iso_time(it.time), text, it.reason)


def operations(reader: Reader, last: int | None = None) -> list[OperationSummary]:
    """The journal, row by row. Players get only the entries that they can see."""
    if not isinstance(reader, GmReader):
        steps = reader.steps() if last is None else reader.latest(last)
        return [
            OperationSummary(
                0, "entry", reader.branch, s.entry.by, iso_time(s.entry.time), entry_text(s)
            )
            for s in steps
        ]
    rows = range(1, reader.rows + 1)
    return [describe(reader, row) for row in (rows if last is None else rows[-last:])]
