"""Entering a line of notation, and confirming a correction."""

from ...domain.core.errors import Refusal
from ...ledger import Receipt
from ...ledger.notation.tokens import Phrase, cut, uncut
from ...ledger.writes.corrections import Conflicts, ways_out
from ...projections.prose import preview_lines
from .conflicts import agrees, settle, story_to_keep
from .context import Desk


def show(desk: Desk, receipt: Receipt) -> None:
    if desk.json:
        desk.out.json(receipt)
    else:
        desk.out.lines(receipt.lines(notice=False))


def record(desk: Desk, line: str) -> int:
    receipt = desk.ledger.do(line, request_id=desk.request_id, dry_run=desk.dry_run)
    if desk.dry_run and not desk.json:
        desk.out.say("A dry run, so nothing is recorded. The answer would be:", "notice")
    show(desk, receipt)
    return 0


def correct(desk: Desk, line: str) -> int:
    """Show a correction's preview, and apply it only on the GM's word."""
    ledger = desk.ledger
    if desk.yes and not desk.dry_run:
        try:
            return record(desk, line)
        except Conflicts as conflicts:
            if not desk.json:
                desk.out.lines(preview_lines(conflicts.preview))
            raise
    previewed = ledger.do(line, request_id=desk.request_id, dry_run=True)
    if previewed.repeated:
        show(desk, previewed)
        return 0
    if desk.can_ask and not desk.dry_run and (story := story_to_keep(desk, line, previewed)):
        line = uncut(Phrase(cut(line).words, story))
        previewed = ledger.do(line, request_id=desk.request_id, dry_run=True, seen=previewed.head)
    show(desk, previewed)
    if previewed.preview is None:
        return 0
    if desk.dry_run:
        if not desk.json:
            advice = ways_out(previewed.preview)
            desk.out.say(f"A dry run: nothing was recorded. {advice}".strip(), "notice")
        return 0
    if not desk.can_ask:
        if previewed.preview.conflicts:
            raise Conflicts(previewed.preview)
        raise Refusal("history.unconfirmed", "Nothing was changed. To apply it, add --yes.")
    settled = settle(desk, line, previewed.preview)
    if settled is None or not agrees(desk, "Apply it?"):
        desk.out.say("Nothing was changed.")
        return 1
    ways, preview = settled
    done = ledger.do(line, request_id=desk.request_id, seen=previewed.head, settle=ways)
    if any(effect.needs for effect in preview.effects):
        show(desk, done)
    else:
        desk.out.say(done.summary, "head")
    return 0
