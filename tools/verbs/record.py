"""Entering a line of notation, and confirming a correction."""

from ...domain.core.errors import Refusal
from ...domain.notation.tokens import Phrase, tokenize, untokenize
from ...ledger import Receipt
from ...ledger.writes.corrections import Amend, Conflicts, ways_out
from ...projections.preview_text import is_folded, preview_lines
from .conflicts import applies, settle, story_to_keep
from .context import Answer, Context


def show(context: Context, receipt: Receipt) -> None:
    context.give(Answer(receipt, receipt.lines(notice=False, full=context.full)))


def record(context: Context, line: str) -> int:
    receipt = context.ledger.do(line, request_id=context.request_id, dry_run=context.dry_run)
    if context.dry_run and not context.json:
        context.out.say("A dry run, so nothing is recorded. The answer would be:", "notice")
    show(context, receipt)
    return 0


def correct(context: Context, line: str) -> int:
    """Show a correction's preview, and apply it only on the GM's word."""
    ledger = context.ledger
    if context.yes and not context.dry_run:
        try:
            return record(context, line)
        except Conflicts as conflicts:
            if not context.json:
                context.out.draw(preview_lines(conflicts.preview, full=context.full))
            raise
    previewed = ledger.do(line, request_id=context.request_id, dry_run=True)
    if previewed.repeated:
        show(context, previewed)
        return 0
    if (
        context.can_ask
        and context.grammar.forms(tokenize(line))[0].verb is Amend
        and not context.dry_run
        and (story := story_to_keep(context, line, previewed))
    ):
        line = untokenize(Phrase(tokenize(line).words, story))
        previewed = ledger.do(
            line, request_id=context.request_id, dry_run=True, seen=previewed.head
        )
    show(context, previewed)
    if previewed.preview is None:
        return 0
    asks = context.can_ask and not context.dry_run
    if is_folded(previewed.preview) and not (asks or context.full or context.json):
        context.out.say("To see all of this preview, add --full.", "notice")
    if context.dry_run:
        if not context.json:
            advice = ways_out(previewed.preview)
            context.out.say(f"A dry run: nothing was recorded. {advice}".strip(), "notice")
        return 0
    if not context.can_ask:
        if previewed.preview.conflicts:
            raise Conflicts(previewed.preview)
        raise Refusal("history.unconfirmed", "Nothing was changed. To apply it, add --yes.")
    settled = settle(context, line, previewed.preview)
    if settled is None or not applies(context, settled[1]):
        context.out.say("Nothing was changed.")
        return 1
    ways, preview = settled
    done = ledger.do(line, request_id=context.request_id, seen=previewed.head, settle=ways)
    if any(effect.needs for effect in preview.effects):
        show(context, done)
    else:
        context.out.say(done.summary, "head")
    return 0
