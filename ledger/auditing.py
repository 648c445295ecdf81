"""The audit: every entry decided again, and everything that rests on someone's word."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..domain.core.characters import SheetEdited
from ..domain.core.commands import Earlier
from ..domain.core.dice import Roll
from ..domain.core.notes import RulesWaived
from ..domain.entries import Entry
from ..projections.changes import by_owner, changes
from ..projections.narration import Step, moment, sentences
from .operations import summary
from .progress import tracked
from .reading import Reader
from .replaying import drift
from .reviewing import dice_text
from .rows import CORRECTIONS, Position
from .verifying import Verdict, verify

Sort = Literal["drift", "waiver", "set", "correction", "typed-dice", "abandoned-roll"]


class Finding(Struct, frozen=True):
    kind: Sort
    number: int
    by: str
    time: str
    text: str
    detail: str = ""


class Audit(Struct, frozen=True):
    ok: bool  # the chain is whole and nothing has drifted
    chain: Verdict
    entries: int
    findings: tuple[Finding, ...]


def audit(reader: Reader) -> Audit:
    """Players get the waivers, sets and typed dice among the entries that they can see."""
    chain = verify(reader.history.store)
    findings: list[Finding] = []
    standing: dict[int, tuple[Roll, ...]] = {}
    count = 0
    secrets: dict[int, Earlier] = {}
    for step in reader.steps() if chain.bad_row is None else ():
        count += 1
        findings += _on_the_line(step)
        if step.entry.dice:
            standing[step.entry.number] = step.entry.dice
        if not reader.players:
            if today := drift(step, secrets.get):
                findings.append(_finding("drift", step, today))
            if any(event.secret for event in step.entry.events):
                secrets[step.entry.number] = Earlier(step.entry.command.story, step.entry.events)
    if chain.bad_row is None and not reader.players:
        findings += _in_the_journal(reader, standing)
    ok = chain.ok and not any(finding.kind == "drift" for finding in findings)
    return Audit(ok, chain, count, tuple(findings))


def _finding(kind: Sort, step: Step, detail: str = "") -> Finding:
    entry = step.entry
    return Finding(kind, entry.number, entry.by, moment(entry.time), sentences(step), detail)


def _on_the_line(step: Step) -> Iterator[Finding]:
    for event in step.entry.events:
        if isinstance(event, RulesWaived):
            waiver = _finding("waiver", step, ", ".join(event.rules))
            yield replace(waiver, by=step.entry.waived_by or step.entry.by)
        elif isinstance(event, SheetEdited):
            yield _finding("set", step, "; ".join(by_owner(changes(step.before, step.after))))
    if typed := tuple(roll for roll in step.entry.dice if roll.typed):
        yield _finding("typed-dice", step, dice_text(typed))


def _in_the_journal(reader: Reader, standing: dict[int, tuple[Roll, ...]]) -> Iterator[Finding]:
    history = reader.history
    listed: dict[int, Counter[Roll]] = {}
    rows = range(1, history.heads.rows + 1)
    for row in tracked(rows, "Auditing", rows.__len__):
        it = history.journal.operation(row)
        if it.kind in CORRECTIONS:
            text = f"{summary(reader, row)} On {it.branch}."
            yield Finding("correction", it.number, it.by, moment(it.time), text, it.reason)
        for index, piece in enumerate(it.entries):
            if isinstance(piece, Entry) and piece.dice and piece.dice != standing.get(piece.number):
                known = listed.setdefault(piece.number, Counter(standing.get(piece.number, ())))
                if lost := Counter(piece.dice) - known:
                    known += lost
                    step = reader.step(Position(row, history.lines.offsets(row)[index + 1]))
                    detail = f"{dice_text(tuple(lost.elements()))}, on {it.branch}"
                    yield _finding("abandoned-roll", step, detail)
