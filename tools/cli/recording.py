"""Entering a line of notation, and settling a correction with the GM."""

import click

from ...domain.core.errors import BadInput, Refusal
from ...ledger import Receipt
from ...ledger.corrections import Conflicts, ways_out
from ...projections.previews import Effect
from ...projections.prose import effect_lines, preview_lines
from .desk import Desk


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
    settle: dict[int, str] = {}
    preview = previewed.preview
    while preview.conflicts:
        conflict = preview.conflicts[0]
        if (how := _ask(desk, conflict)) is None:
            return _called_off(desk)
        try:
            trial = {**settle, conflict.number: how}
            preview = ledger.do(line, dry_run=True, settle=trial).preview or preview
            settle = trial
        except (BadInput, Refusal) as error:
            desk.err.say(str(error), "problem")
    if settle:
        desk.out.say()
        desk.out.lines(preview_lines(preview))
    if not click.confirm("Apply it?", default=False):
        return _called_off(desk)
    done = ledger.do(line, request_id=desk.request_id, seen=previewed.head, settle=settle)
    if any(effect.needs for effect in preview.effects):
        show(desk, done)
    else:
        desk.out.say(done.summary, "head")
    return 0


def _called_off(desk: Desk) -> int:
    desk.out.say("Nothing was changed.")
    return 1


def _ask(desk: Desk, conflict: Effect) -> str | None:
    """How the GM settles one conflict; None to call the correction off."""
    ways = ["drop"] * bool(conflict.before) + ["waive"] * conflict.waivable
    ways += ["roll", "type"] * bool(conflict.needs) + ["cancel"]
    desk.out.say()
    desk.out.lines(effect_lines(conflict))
    question = ", ".join(f"[{way[0]}]{way[1:]}" for way in ways)
    answers = {word: way for way in ways for word in (way, way[0])}
    choice = click.Choice(list(answers), case_sensitive=False)
    way = answers[click.prompt(question, type=choice, show_choices=False)]
    if way == "type":
        return ",".join(
            f"{die}:{click.prompt(f'Face of the {die}', type=int)}" for die in conflict.needs
        )
    return None if way == "cancel" else way
