"""What a page sends: a button's line, a form, or the command bar's text."""

from contextlib import suppress
from functools import cache

from msgspec import Struct
from msgspec.structs import replace
from starlette.responses import HTMLResponse, JSONResponse, Response

from ...domain.core.errors import BadInput, Refusal
from ...domain.core.state import State
from ...domain.core.verbs import Verb
from ...domain.notation.completion import complete, forms_meant
from ...domain.notation.grammar import Grammar
from ...domain.notation.tokens import Phrase, Word, quote, tokenize, untokenize
from ...domain.registry import Registry
from ...ledger import Receipt
from ...ledger.permissions import ENTER, WAIVE
from ...ledger.queries.reader import Reader
from ...ledger.writes.corrections import Conflicts, Correction
from ...ledger.writes.undo import Redo, Undo
from ...projections.preview_text import preview_sections
from ..verbs.base import Query, Tool, tool_for
from ..verbs.catalog import grammar_for
from . import board
from .advice import advised
from .answers import answer
from .api import RequestId
from .drawing import draw
from .dry_runs import DryRuns
from .form_lines import FilledForm, line_of
from .refused_requests import refused_for_good
from .served_campaign import Visit, stamp_of

_MOST_OFFERED = 60


@cache
def _bar_grammar(games: Registry) -> Grammar:
    """The verbs that the command bar offers."""
    verbs = grammar_for(games).verbs
    return Grammar(it for it in verbs if issubclass(it, Query) or not issubclass(it, Tool))


class Subject(Struct, frozen=True):
    """The character or clock that a button was on, with the name that the button's line gives."""

    id: int
    name: str


class Submission(Struct, frozen=True):
    request_id: RequestId
    seen: str
    line: str = ""
    subject: Subject | None = None
    form: FilledForm | None = None
    waive: str | None = None
    settle: dict[int, str] = {}
    confirmed: bool = False  # the GM has seen this correction's preview
    after: RequestId | None = None  # the sender's last request, if their page did not yet show it
    stamp: str = ""  # of their page
    typed: bool = False  # it came from the command bar, so its answer may name a line to type


def enter(visit: Visit, sent: Submission) -> str | Response:
    games = visit.ledger.games
    grammar = grammar_for(games)
    try:
        if not sent.form and (tool := tool_for(tokenize(sent.line), grammar, games)):
            return answer(visit, tool, sent.line)
        visit.check(ENTER)
        request = visit.link.request(sent.request_id)
        with visit.ledger.reading() as reader, refused_for_good(request):
            # What a repeat names may have gone since, perhaps by its own doing.
            if (sent.form or sent.subject) and (receipt := visit.ledger.recorded(request)):
                return draw("receipt.html", receipt=receipt)
            line = _line(sent, DryRuns(reader))
            verb = grammar.forms(tokenize(line))[0].verb
            if sent.confirmed or not issubclass(verb, Correction):
                seen = _seen(visit, reader, sent, verb) or "unknown"
                with suppress(Conflicts):
                    done = visit.do(line, request_id=sent.request_id, seen=seen, settle=sent.settle)
                    with visit.ledger.reading() as after:
                        return _receipt(visit, after, done, sent)
        return _preview(visit, line, sent.settle)  # it may take long, so it holds no lock
    except Refusal as refusal:
        if refusal.kind != "refused":
            raise
        with visit.ledger.reading() as reader:
            text, button = (
                (str(refusal), None) if sent.typed else advised(str(refusal), DryRuns(reader))
            )
        error = refusal.as_data() | {"message": text}
        waivable = refusal.waivable and visit.access.may(WAIVE)
        return HTMLResponse(
            draw("problem.html", error=error, waivable=waivable, advice=button), 409
        )


def _receipt(visit: Visit, reader: Reader, receipt: Receipt, sent: Submission) -> str:
    """For a tap, it leaves out the workings, and has buttons in place of lines to type."""
    if sent.typed:
        return draw("receipt.html", receipt=receipt)
    if receipt.entry:
        for told in board.latest(visit.campaign, reader)[:1]:
            if told.entry.number == receipt.entry.number:
                receipt = replace(receipt, entry=replace(receipt.entry, text=told.brief))
    notes = [advised(it, DryRuns(reader)) for it in receipt.warnings]
    receipt = replace(receipt, warnings=tuple(text for text, _ in notes))
    return draw("receipt.html", receipt=receipt, advice=[it for _, it in notes if it])


def _line(sent: Submission, dry_runs: DryRuns) -> str:
    line = line_of(sent.form, dry_runs) if sent.form else sent.line
    if sent.subject:
        line = _renamed(line, sent.subject, dry_runs.state)
    if sent.waive is not None:
        phrase = tokenize(line)
        waiver = Word(sent.waive.strip() or "The GM's call", quoted=True, key="waive")
        line = untokenize(Phrase((*phrase.words, waiver), phrase.story))
    return line


def _renamed(line: str, subject: Subject, state: State) -> str:
    """A button's line with its subject's name of today. The old one may be another's by now."""
    now = state.subjects.get(subject.id) or state.clocks.get(subject.id)
    if not now:
        raise BadInput(f"{subject.name} is no longer on the table.")
    for prefix in ("", "clock:"):
        old, new = (quote(prefix + it.name, always=True) for it in (subject, now))
        if old in line:
            return line.replace(old, new, 1)
    return line


def _seen(visit: Visit, reader: Reader, sent: Submission, verb: type[Verb]) -> str:
    """The head that the sender meant, which for an undo may be one that they have not yet seen."""
    if verb in (Undo, Redo) and sent.after:
        if not (receipt := visit.ledger.recorded(visit.link.request(sent.after))):
            raise BadInput("The tap before this one was not recorded, so nothing was changed.")
        return receipt.head
    # After another entry and its undo, the head is the same but a redo brings back that entry.
    if verb is Redo and sent.stamp not in ("", stamp_of(reader)):
        return "another head"
    return sent.seen


class OutcomeQuery(Struct, frozen=True):
    request_id: RequestId


def outcome(visit: Visit, inquiry: OutcomeQuery) -> str | Response:
    """The receipt of a request whose answer was lost, if it was recorded."""
    receipt = visit.ledger.recorded(visit.link.request(inquiry.request_id))
    return draw("receipt.html", receipt=receipt) if receipt else Response(status_code=204)


def _preview(visit: Visit, line: str, settle: dict[int, str]) -> str:
    receipt = visit.do(line, dry_run=True, settle=settle)
    if receipt.preview is None:
        return draw("receipt.html", receipt=receipt)
    effects = receipt.preview.effects
    return draw(
        "preview.html",
        receipt=receipt,
        sections=preview_sections(receipt.preview),
        choices=[it for it in effects if it.problem or it.number in settle],
        line=line,
        settle=settle,
    )


class CompletionQuery(Struct, frozen=True):
    line: str


def completions(visit: Visit, typed: CompletionQuery) -> Response:
    visit.check(ENTER)
    with visit.ledger.reading() as reader:
        grammar = _bar_grammar(reader.games)
        found = complete(grammar, typed.line, reader.scope(), visit.access.may)
        forms = forms_meant(grammar, typed.line, reader.scope(), visit.access.may)
    words = [
        {"text": it.text, "start": it.start, "finished": it.finished}
        for it in found[:_MOST_OFFERED]
    ]
    return JSONResponse({"words": words, "usage": forms[0].synopsis if len(forms) == 1 else ""})
