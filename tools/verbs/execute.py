"""Carrying out one line of the `campaign` command."""

import re
from dataclasses import replace

from ...domain.core.blocks import note
from ...domain.core.errors import LedgerError, Refusal
from ...domain.core.verbs import CORE, game_of
from ...domain.notation.tokens import Phrase, tokenize, untokenize
from ...ledger.permissions import WAIVE
from ...ledger.progress import watched
from ...ledger.storage.addresses import without_passwords
from ...ledger.writes.corrections import Correction
from ..terminal.progress_bar import BAR
from . import record
from .base import tool_for
from .context import Context
from .everyday import grammar_with, whole_grammar

_STRAY = r"(?:^|\s)(--secret|--yes|--dry-run|--json|waive=)(?:(?<==).*)?$"
FLAGS = {"--json": "json", "--yes": "yes", "-y": "yes", "--dry-run": "dry_run", "--full": "full"}
HELP_FLAGS = ("--help", "-h")


def execute(context: Context, line: str) -> int:
    """Carry out a line, or report why not, and give the exit status.

    The line's own flags, such as `--json` and `--yes`, hold for it alone.
    """
    now = replace(context)
    try:
        phrase = tokenize(line)
        for word in phrase.words:
            if word.bare in FLAGS:
                setattr(now, FLAGS[word.bare], True)
        words = tuple(word for word in phrase.words if word.bare not in FLAGS)
        if phrase.story and (stray := re.search(_STRAY, phrase.story)):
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
        BAR.hide()
        context.opened = now.opened
        now.notice()


def _dispatch(context: Context, phrase: Phrase) -> int:
    asked = [word.text for word in phrase.words if word.bare not in HELP_FLAGS]
    if len(asked) < len(phrase.words) or not asked:
        from .help import Help

        context.grammar = whole_grammar(context.games)
        return Help(tuple(asked)).run(context)
    first = phrase.words[0].bare
    context.grammar = grammar_with(first, context.games)
    family = context.grammar.by_word.get(first, [])
    if all(verb.newer or game_of(verb) != CORE for verb in family) and context.has_campaign:
        context.grammar = grammar_with(first, context.ledger.games)  # it may be a game file's move
    if first not in context.grammar.by_word:
        context.grammar = whole_grammar(context.games)  # to suggest any verb in its place
    if tool := tool_for(phrase, context.grammar, context.games):
        tool.permit(context)
        return tool.run(context)
    if issubclass(context.grammar.forms(phrase)[0].verb, Correction):
        return record.correct(context, untokenize(phrase))
    return record.record(context, untokenize(phrase))


def report(context: Context, error: LedgerError) -> None:
    message = without_passwords(str(error))
    if context.json:
        screen = context.out if context.errors_to_out else context.err
        screen.json({"error": error.as_data() | {"message": message}})
        return
    context.err.say(message, "problem")
    if isinstance(error, Refusal) and error.waivable and context.access.may(WAIVE):
        context.err.say('To allow it anyway, add waive="your reason".', "notice")
