"""Every verb that writes or checks, and carrying one out."""

from functools import cache

from ...domain.core.commands import Command
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.verbs import Verb
from ...domain.notation.grammar import Grammar
from ...domain.notation.tokens import Phrase
from ...domain.registry import Registry
from ..permissions import check
from .amend_part import AmendStory, AmendWith
from .branches import Branch, Mark, Publish, Switch
from .checks import CheckFailed, Expect, Refused
from .corrections import Amend, Insert
from .merge import Merge
from .pick import Pick
from .runs import Move, Strike
from .undo import Redo, Rewind, Undo
from .writer import HistoryVerb, Stale, Writer, WriteResult

HISTORY: list[type[Verb]] = [Undo, Redo, Rewind, Mark, Branch, Switch, Publish]
HISTORY += [Amend, AmendWith, AmendStory, Insert, Strike, Move, Pick, Merge]
CHECKS: list[type[Verb]] = [Expect, Refused]


@cache
def ledger_grammar(games: Registry) -> Grammar:
    """The verbs that `Ledger.do` takes."""
    return Grammar([*games.commands, *HISTORY, *CHECKS], " that records or checks")


def perform(writer: Writer, phrase: Phrase) -> WriteResult:
    reader = writer.reader()
    grammar = ledger_grammar(reader.games)
    forms = grammar.forms(phrase, reader.state())
    if not any(writer.access.may(form.verb) for form in forms):
        check(writer.access, forms[0].verb)  # before its words, which may name what they cannot see
    verb, faces = grammar.parse(phrase, reader.scope())
    writer.file_notes.clear()
    if isinstance(verb, Command):
        done = writer.enter(verb, faces)
    else:
        assert isinstance(verb, HistoryVerb)
        check(writer.access, verb)
        done = _refused(writer, verb.command) if isinstance(verb, Refused) else verb.perform(writer)
    return done._replace(warnings=(*writer.file_notes, *done.warnings))


def _refused(writer: Writer, phrase: Phrase) -> WriteResult:
    if ledger_grammar(writer.reader().games).forms(phrase)[0].verb in CHECKS:
        raise BadInput("refused takes a command, not another check.")
    try:
        perform(writer, phrase)
    except Stale:
        raise
    except Refusal as refusal:
        return WriteResult(summary=f"Refused, as expected: {refusal}")
    raise CheckFailed("That was expected to be refused, but the rules allow it.")
