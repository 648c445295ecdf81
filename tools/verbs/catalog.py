"""Every verb of the `campaign` command, and carrying out a line of them."""

import re
from dataclasses import replace

from ...domain.core.blocks import note
from ...domain.core.errors import LedgerError, Refusal
from ...domain.core.field_types import Scope
from ...domain.registry import SHIPPED_GAMES
from ...ledger.notation.grammar import Grammar
from ...ledger.notation.tokens import Phrase, tokenize, untokenize
from ...ledger.permissions import WAIVE
from ...ledger.progress import watched
from ...ledger.storage.addresses import without_passwords
from ...ledger.writes import dispatch
from ...ledger.writes.corrections import Correction
from ..cli import play, serve
from ..terminal.progress_bar import BAR
from . import record
from .audit import Audit
from .backup import Backup
from .base import Tool
from .branches import Branches
from .clocks import Clocks
from .context import Context
from .copy import Copy
from .cycles import Cycles
from .demo import Demo
from .diff import Diff
from .export import Export
from .get import Get
from .help import Help
from .import_ import Import
from .init import Init
from .log import Log
from .odds import ShowOdds
from .operations import Operations
from .replay import Replay
from .rules_show import ShowRules
from .run import Run
from .salvage import Salvage
from .seal import Seal
from .sheet import ShowSheet
from .show import Show
from .stats import Stats
from .status import Status
from .verify import Verify
from .why import Explain

TOOLS: list[type[Tool]] = [
    Init,
    Demo,
    Run,
    serve.Serve,
    Import,
    play.Play,
    play.Completion,
    Help,
    Status,
    ShowSheet,
    Clocks,
    Cycles,
    Get,
    ShowRules,
    ShowOdds,
    Log,
    Show,
    Replay,
    Branches,
    Operations,
    Explain,
    Diff,
    Stats,
    Verify,
    Seal,
    Audit,
    Backup,
    Copy,
    Salvage,
    Export,
]
GRAMMAR = Grammar([*TOOLS, *dispatch.ledger_grammar(SHIPPED_GAMES).verbs])
_TOOL_WORDS = {tool.usage.split()[0] for tool in TOOLS}
_STRAY = re.compile(r"(?:^|\s)(--secret|--yes|--dry-run|--json|waive=)(?:(?<==).*)?$")
FLAGS = {"--json": "json", "--yes": "yes", "-y": "yes", "--dry-run": "dry_run"}
HELP_FLAGS = ("--help", "-h")


def tool_for(phrase: Phrase) -> Tool | None:
    """The tool that a line asks for; None if it is a line for the ledger."""
    if not phrase.words or phrase.words[0].bare not in _TOOL_WORDS:
        return None
    if not issubclass(GRAMMAR.forms(phrase)[0].verb, Tool):
        return None
    tool = GRAMMAR.parse(phrase, Scope(SHIPPED_GAMES.empty_state())).verb
    assert isinstance(tool, Tool)
    return tool


def execute(context: Context, line: str) -> int:
    """Carry out a line, or report why not, and give the exit status.

    The line's own `--json`, `--yes` and `--dry-run` hold for it alone.
    """
    now = replace(context)
    try:
        phrase = tokenize(line)
        for word in phrase.words:
            if word.bare in FLAGS:
                setattr(now, FLAGS[word.bare], True)
        words = tuple(word for word in phrase.words if word.bare not in FLAGS)
        if stray := _STRAY.search(phrase.story):
            misplaced = (
                f"{stray[1]} is part of the story. As an option, it goes before the lone --."
            )
            now.err.draw([note(misplaced)])
        with watched(BAR if now.shows_progress else None):
            return _dispatch(now, Phrase(words, phrase.story))
    except LedgerError as error:
        report(now, error)
        return error.status
    finally:
        BAR.make_way()
        context.opened = now.opened
        now.notice()


def _dispatch(context: Context, phrase: Phrase) -> int:
    asked = [word.text for word in phrase.words if word.bare not in HELP_FLAGS]
    if len(asked) < len(phrase.words) or not asked:
        return Help(tuple(asked)).run(context)
    if tool := tool_for(phrase):
        tool.permit(context)
        return tool.run(context)
    if issubclass(GRAMMAR.forms(phrase)[0].verb, Correction):
        return record.correct(context, untokenize(phrase))
    return record.record(context, untokenize(phrase))


def report(context: Context, error: LedgerError) -> None:
    message = without_passwords(str(error))
    if context.json:
        screen = context.out if context.conversing else context.err
        screen.json({"error": error.as_data() | {"message": message}})
        return
    context.err.say(message, "problem")
    if isinstance(error, Refusal) and error.waivable and context.access.may(WAIVE):
        context.err.say('To allow it anyway, add waive="your reason".', "notice")
