"""`run`: run a script."""

import sys
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...ledger import Ledger
from ...ledger.files.text import Text, check_size, decode, read_text
from ...ledger.notation.tokens import Phrase
from ...ledger.permissions import check
from ...ledger.queries.reader import Reader
from ...ledger.writes.scripts import ScriptResult
from .arguments import Encoding, FileName
from .base import Query, Tool
from .context import Context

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
        looks = _Looks(ledger)
        folder, ledger.folder = ledger.folder, Path(name).parent
        try:
            ran = ledger.run(
                text.content,
                name=name,
                request_id=context.request_id,
                dry_run=context.dry_run,
                look=looks,
            )
        finally:
            ledger.folder = folder
        ran = replace(ran, warnings=(*(f"{name}: {note}" for note in text.notes), *ran.warnings))
        # What a dry run looked at may hold dice that were never recorded.
        answers = [] if context.dry_run and ran.operations else list(looks.answers.values())
        if context.json:
            context.out.json(asdict(ran) | {"answers": [answer for _, _, answer in answers]})
            return 0
        echo = ran.recorded and not context.players and ran.operations <= _MOST_ECHOED
        rows = range(ran.first_row, ran.first_row + ran.operations * echo)
        with ledger.reading() as reader:
            for row in rows:
                while answers and answers[0][0] < row:
                    _, look, answer = answers.pop(0)
                    look.draw(answer, context.out)
                context.out.lines(ledger.receipt_of(reader, row).lines(notice=False))
        for _, look, answer in answers:
            look.draw(answer, context.out)
        for warning in ran.warnings:
            context.out.say(f"Note: {warning}", "warning")
        context.out.say(_outcome(ran, dry_run=context.dry_run), "head")
        return 0


def _piped(encoding: str) -> Text:
    data = sys.stdin.buffer.read(limits.SCRIPT_BYTES + 1) if sys.stdin else b""
    check_size(len(data), limits.SCRIPT_BYTES, "stdin")
    return decode(data, "stdin", encoding)


class _Looks:
    """Answers a script's reading verbs, and keeps the answers until the script has committed."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.answers: dict[int, tuple[int, Query, Any]] = {}  # by line, with the row before

    def __call__(self, number: int, phrase: Phrase, reader: Reader) -> bool:
        from .catalog import tool_for

        tool = tool_for(phrase)
        if tool is None:
            return False
        if not isinstance(tool, Query):
            raise BadInput(f"{phrase.words[0].text} cannot be used in a script.")
        check(reader.access, tool)
        self.answers[number] = reader.rows, tool, tool.ask(self._ledger, reader)
        return True


def _outcome(ran: ScriptResult, *, dry_run: bool) -> str:
    if ran.repeated:
        return "This script was already recorded, and counts once."
    held = f"; {counted(ran.checks, 'check')} held" * bool(ran.checks)
    did = "A dry run: it would record" if dry_run else "Recorded"
    return f"{did} {counted(ran.operations, 'operation')}{held}."
