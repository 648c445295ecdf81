"""What a page sends: a button's line, a form, or the command bar's text."""

import io
from typing import TextIO

from msgspec import Struct
from starlette.responses import HTMLResponse, JSONResponse, Response

from ...domain.core.errors import BadInput, Forbidden, Refusal
from ...ledger.corrections import Conflicts, Correction
from ...ledger.notation.completion import complete, forms_meant
from ...ledger.notation.grammar import Grammar
from ...ledger.notation.words import Phrase, Word, cut, uncut
from ...projections.prose import preview_lines
from ..cli.catalog import GRAMMAR, tool_for
from ..cli.desk import Look, Tool
from ..cli.screen import Screen
from .api import RequestId
from .drawing import draw
from .forms import Filled, compose
from .visits import Visit

_MOST_SHOWN = 100_000  # characters of a reading verb's answer
_MOST_OFFERED = 60
_BAR = Grammar(it for it in GRAMMAR.verbs if issubclass(it, Look) or not issubclass(it, Tool))
_OF_THE_JOURNAL = ("seal", "verify", "audit")  # their answers move with every secret


class Sent(Struct, frozen=True):
    request_id: RequestId
    seen: str
    line: str = ""
    form: Filled | None = None
    waive: str | None = None
    settle: dict[int, str] = {}
    confirmed: bool = False  # the GM has seen this correction's preview


def enter(visit: Visit, sent: Sent) -> str | Response:
    line = compose(sent.form.form, sent.form.values) if sent.form else sent.line
    phrase = cut(line)
    if tool := tool_for(phrase):
        return _look(visit, tool, line)
    if sent.waive is not None:
        waiver = Word(sent.waive.strip() or "The GM's call", quoted=True, key="waive")
        line = uncut(Phrase((*phrase.words, waiver), phrase.story))
    try:
        if issubclass(GRAMMAR.forms(phrase)[0].verb, Correction) and not sent.confirmed:
            return _preview(visit, line, sent.settle)
        receipt = visit.do(
            line, request_id=sent.request_id, seen=sent.seen or "unknown", settle=sent.settle
        )
    except Conflicts:
        return _preview(visit, line, sent.settle)
    except Refusal as refusal:
        if not (refusal.waivable and visit.gm):
            raise
        return HTMLResponse(draw("problem.html", error=refusal.as_data(), line=line), 409)
    return draw("receipt.html", receipt=receipt)


class Inquiry(Struct, frozen=True):
    request_id: RequestId


def outcome(visit: Visit, inquiry: Inquiry) -> str | Response:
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
        lines=preview_lines(receipt.preview),
        choices=[it for it in effects if it.problem or it.number in settle],
        line=line,
        settle=settle,
    )


class _Paper(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.text = io.StringIO()

    @property
    def stream(self) -> TextIO:
        return self.text


def _look(visit: Visit, tool: Tool, line: str) -> str:
    """A reading verb's answer, as the terminal gives it."""
    verb, paper = tool.usage.split()[0], _Paper()
    if not isinstance(tool, Look):
        raise BadInput(f"{verb} is for the terminal. Here, All commands lists what can be entered.")
    if not visit.gm and (verb in _OF_THE_JOURNAL or not tool.for_players):
        raise Forbidden(f'Only the GM can use "{verb}".')
    with visit.archive.reading() as reader:
        tool.draw(tool.read(reader), paper)
    text = paper.text.getvalue()
    return draw("answer.html", line=line, text=text[-_MOST_SHOWN:], cut=len(text) > _MOST_SHOWN)


class Typed(Struct, frozen=True):
    line: str


def completions(visit: Visit, typed: Typed) -> Response:
    visit.check_seated()
    with visit.ledger.reading() as reader:
        found = complete(_BAR, typed.line, reader.scope(), players=reader.players)
        forms = forms_meant(_BAR, typed.line, reader.scope(), players=reader.players)
    words = [
        {"text": it.text, "start": it.start, "finished": it.finished}
        for it in found[:_MOST_OFFERED]
    ]
    return JSONResponse({"words": words, "usage": forms[0].synopsis if len(forms) == 1 else ""})
