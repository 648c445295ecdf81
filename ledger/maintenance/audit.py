"""The audit: decide every entry again, and list all that was typed or changed by hand."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...domain.common.characters import SheetEdited
from ...domain.common.notes import RulesWaived
from ...domain.core.commands import EarlierEntry
from ...domain.core.dice import Roll
from ...domain.entries import Entry
from ...domain.game_files.events import TableEdited
from ...projections.changes import by_owner, changes
from ...projections.narration import Step, iso_time, sentences
from ..history.history import History
from ..journal.rows import CORRECTIONS, Position
from ..progress import tracked
from ..queries.entry_notation import dice_text
from ..queries.operations import summary
from ..queries.reader import GmReader, Reader
from ..writes.rebuild import drift
from .authorship import Author, Authorship, Undoing, author_of
from .verify import VerifyResult, verify

FindingKind = Literal["drift", "waiver", "set", "correction", "typed-dice", "abandoned-roll"]


class Finding(Struct, frozen=True):
    """`by` and `time` are of whoever typed it, which an amendment by another does not change."""

    kind: FindingKind
    number: int
    by: str
    time: str
    text: str
    detail: str = ""
    undone: Undoing | None = None  # of a correction or a roll that no longer stands


class Audit(Struct, frozen=True):
    ok: bool  # the chain is whole and nothing has drifted
    chain: VerifyResult
    entries: int
    findings: tuple[Finding, ...]


def audit(history: History, reader: Reader) -> Audit:
    """Players get the waivers, sets and typed dice among the entries that they can see."""
    chain = verify(history.store, games=history.games)
    if chain.bad_row is not None:
        return Audit(False, chain, 0, ())
    authors = Authorship(history)
    findings: list[Finding] = []
    standing: dict[int, tuple[Roll, ...]] = {}
    count = 0
    secrets: dict[int, EarlierEntry] = {}
    for step in reader.steps():
        count += 1
        findings += _on_the_line(step, authors)
        if step.entry.dice:
            standing[step.entry.number] = step.entry.dice
        if not reader.players:
            if today := drift(step, secrets.get):
                findings.append(_finding("drift", step, author_of(step.entry), today))
            if any(event.secret for event in step.entry.events):
                secrets[step.entry.number] = EarlierEntry(
                    step.entry.command.story, step.entry.events
                )
    if isinstance(reader, GmReader):
        findings += _in_the_journal(reader, standing, authors)
    ok = chain.ok and not any(finding.kind == "drift" for finding in findings)
    return Audit(ok, chain, count, tuple(findings))


def _finding(kind: FindingKind, step: Step, author: Author, detail: str = "") -> Finding:
    number, text = step.entry.number, sentences(step)
    return Finding(kind, number, author.by, iso_time(author.time), text, detail)


def _on_the_line(step: Step, authors: Authorship) -> Iterator[Finding]:
    entry = step.entry
    for event in entry.events:
        if isinstance(event, RulesWaived):
            yield _finding("waiver", step, authors.of(entry, event), ", ".join(event.rules))
        elif isinstance(event, SheetEdited | TableEdited):
            detail = "; ".join(by_owner(changes(step.before, step.after)))
            yield _finding("set", step, authors.of(entry, event), detail)
    typed = [roll for roll in entry.dice if roll.typed]
    for author, rolls in authors.of_dice(entry, typed).items():
        yield _finding("typed-dice", step, author, dice_text(rolls))


def _in_the_journal(
    reader: GmReader, standing: dict[int, tuple[Roll, ...]], authors: Authorship
) -> Iterator[Finding]:
    history = reader.history
    listed: dict[int, Counter[Roll]] = {}
    rows = range(1, history.heads.rows + 1)
    for row in tracked(rows, "Auditing", rows.__len__):
        it = history.journal.operation(row)
        if it.kind in CORRECTIONS:
            text, undone = f"{summary(reader, row)} On {it.branch}.", authors.undone.get(row)
            yield Finding(
                "correction", it.number, it.by, iso_time(it.time), text, it.reason, undone
            )
        for index, piece in enumerate(it.entries):
            if isinstance(piece, Entry) and piece.dice and piece.dice != standing.get(piece.number):
                known = listed.setdefault(piece.number, Counter(standing.get(piece.number, ())))
                if lost := Counter(piece.dice) - known:
                    known += lost
                    step = reader.step(Position(row, history.lines.offsets(row)[index + 1]))
                    for author, rolls in authors.of_dice(piece, lost.elements()).items():
                        detail = f"{dice_text(rolls)}, on {it.branch}"
                        found = _finding("abandoned-roll", step, author, detail)
                        yield replace(found, undone=authors.taken_off(piece, rolls[0], it.branch))
