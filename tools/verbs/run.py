"""`run`: run a script."""

import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import asdict, replace

from ...domain.core import limits
from ...domain.core.blocks import Block, heading, note
from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.notation.grammar import Grammar
from ...domain.notation.tokens import Phrase
from ...ledger import Ledger
from ...ledger.files.text import Text, check_size, decode, read_text
from ...ledger.permissions import check
from ...ledger.queries.reader import Reader
from ...ledger.writes.scripts import ScriptResult
from .arguments import Encoding, FileName
from .base import Query, Tool, tool_for
from .context import Answer, Context

_MOST_ECHOED = 40


class Run(Tool, frozen=True):
    """Run a script, or standard input for `-`. It is recorded whole or not at all.

    `encoding` is that of a script that is not Unicode, such as cp1251.
    """

    usage = "run SCRIPT"
    example = "run tonight.play --dry-run"
    job = "Start"
    by_players = True
    previews = True

    script: FileName
    encoding: Encoding = ""

    def run(self, context: Context) -> int:
        ledger, name = context.ledger, "stdin" if self.script == "-" else self.script
        text = _piped(self.encoding) if self.script == "-" else read_text(Path(name), self.encoding)
        queries = _Queries(ledger, context.grammar)
        folder, ledger.folder = ledger.folder, Path(name).parent
        try:
            ran = ledger.run(
                text.content,
                name=name,
                request_id=context.request_id,
                dry_run=context.dry_run,
                look=queries,
            )
        finally:
            ledger.folder = folder
        ran = replace(ran, warnings=(*(f"{name}: {it}" for it in text.notes), *ran.warnings))
        # What a dry run looked at may hold dice that were never recorded.
        answers = [] if context.dry_run and ran.operations else list(queries.answers.values())
        data = asdict(ran) | {"answers": [answer.data for _, answer in answers]}
        return context.give(Answer(data, _blocks(ran, answers, context)))


def _blocks(
    ran: ScriptResult, answers: list[tuple[int, Answer]], context: Context
) -> Iterator[Block]:
    """The receipts of a short script, with its reading verbs' answers in their places."""
    if ran.recorded and not context.players and ran.operations <= _MOST_ECHOED:
        rows = range(ran.first_row, ran.first_row + ran.operations)
        with context.ledger.reading() as reader:
            receipts = {row: context.ledger.receipt_of(reader, row) for row in rows}
        for row, receipt in receipts.items():
            while answers and answers[0][0] < row:
                yield from answers.pop(0)[1].blocks
            yield from receipt.lines(notice=False)
    for _, answer in answers:
        yield from answer.blocks
    yield from map(note, ran.warnings)
    yield heading(_outcome(ran, dry_run=context.dry_run))


def _piped(encoding: str) -> Text:
    data = sys.stdin.buffer.read(limits.SCRIPT_BYTES + 1) if sys.stdin else b""
    check_size(len(data), limits.SCRIPT_BYTES, "stdin")
    return decode(data, "stdin", encoding)


class _Queries:
    """Answers a script's reading verbs, and keeps the answers until the script has committed."""

    def __init__(self, ledger: Ledger, grammar: Grammar) -> None:
        self._ledger, self._grammar = ledger, grammar
        self.answers: dict[int, tuple[int, Answer]] = {}  # by line, with the row before

    def __call__(self, number: int, phrase: Phrase, reader: Reader) -> bool:
        tool = tool_for(phrase, self._grammar, reader.games)
        if tool is None:
            return False
        if not isinstance(tool, Query):
            raise BadInput(f"{phrase.words[0].text} cannot be used in a script.")
        check(reader.access, tool)
        self.answers[number] = reader.rows, tool.answer(self._ledger, reader)
        return True

    def forget(self) -> None:
        self.answers.clear()


def _outcome(ran: ScriptResult, *, dry_run: bool) -> str:
    if ran.repeated:
        return "This script was already recorded, and counts once."
    held = f"; {counted(ran.checks, 'check')} held" if ran.checks else ""
    did = "A dry run: it would record" if dry_run else "Recorded"
    return f"{did} {counted(ran.operations, 'operation')}{held}."
