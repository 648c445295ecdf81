"""The questions that a correction puts to the GM in a terminal."""

import click
from msgspec.structs import replace

from ...domain.core.blocks import Line
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.names import listed
from ...domain.notation.tokens import tokenize
from ...ledger import Receipt
from ...projections.preview_text import effect_lines, is_folded, preview_lines
from ...projections.previews import SIDES, Effect, Preview
from ...projections.prose import entry_lines
from .context import Context

_OBJECTS = {"drop": " it", "waive": " the rule", "roll": " them", "type": " the faces"}


def _answer(question: str) -> str:
    typed: str = click.prompt(question, default="", show_default=False)
    return typed.strip().lower()


def _choose(context: Context, question: str, ways: list[str], default: str = "") -> str:
    while True:
        typed = _answer(question) or default
        for way in ways:
            if typed and way.startswith(typed):
                return way
        context.err.say(f"Type {listed((f'{way[0]} for {way}' for way in ways), 'or')}.", "problem")


def agrees(context: Context, question: str, default: str = "no") -> bool:
    keys = "[Y/n]" if default == "yes" else "[y/N]"
    return _choose(context, f"{question} {keys}", ["yes", "no"], default) == "yes"


def applies(context: Context, preview: Preview) -> bool:
    """Whether the GM wants a correction applied. They may first unfold a long preview."""
    if is_folded(preview) and not context.full:
        way = _choose(context, "Apply it? [y/N, or m for more]", ["yes", "no", "more"], "no")
        if way != "more":
            return way == "yes"
        context.out.draw(preview_lines(preview, full=True))
    return agrees(context, "Apply it?")


def story_to_keep(context: Context, line: str, previewed: Receipt) -> str:
    """The story that an amendment would drop, if the GM wants it kept."""
    preview = previewed.preview
    if not (preview and preview.kind == "amend" and preview.old and preview.old.story):
        return ""
    if tokenize(line).story:
        return ""
    context.out.draw([Line("story", preview.old.story, label=f"#{preview.old.number}")])
    # A slip of the Enter key must not put a secret story on a public entry.
    default = "no" if preview.old.secret else "yes"
    return preview.old.story if agrees(context, "Keep that story?", default) else ""


def settle(context: Context, line: str, shown: Preview) -> tuple[dict[int, str], Preview] | None:
    """How the GM settles each conflict, and the preview that leaves; None to call it off."""
    ways: dict[int, str] = {}
    preview = shown
    while preview.conflicts:
        conflict = preview.conflicts[0]
        if conflict not in shown.conflicts or len(shown.conflicts) > 1:
            context.out.say()
            context.out.draw(effect_lines(conflict))
        if (how := _ask(context, conflict)) is None:
            return None
        try:
            # Typed faces can call for more, as a wash does, and must then still count.
            # So must the choice of one copy's version, if a rule then refuses that.
            earlier = ways.get(conflict.number, "").split(",")
            kept = [it for it in earlier if ":" in it or it in SIDES]
            trial = {**ways, conflict.number: ",".join([*kept, how])}
            preview = context.ledger.do(line, dry_run=True, settle=trial).preview or preview
            ways = trial
        except (BadInput, Refusal) as error:
            context.err.say(str(error), "problem")
    if ways:
        context.out.say()
        context.out.draw(_unread_lines(shown, preview, context.full))
    return ways, preview


def _unread_lines(shown: Preview, settled: Preview, full: bool) -> list[Line]:
    """A settled preview, without the entries that the GM has already read or ruled on."""
    unread = tuple(
        effect
        for effect in settled.effects
        if effect not in shown.effects and effect.settled not in ("drop", "waive", *SIDES)
    )
    rest = replace(
        settled,
        headline="With that settled",
        old=None,
        effects=unread,
        same=0,
        struck=(),
        moved=(),
        picked=tuple(entry for entry in settled.picked if entry not in shown.picked),
    )
    headline, *lines = preview_lines(rest, full=full)
    read = entry_lines(shown.new, "now", 2) if shown.new and shown.new == settled.new else []
    return [headline, *lines[len(read) :]]


def _ask(context: Context, conflict: Effect) -> str | None:
    """How the GM settles one conflict; None to call the correction off."""
    dice = conflict.needs
    possible = {"drop": conflict.before, "waive": conflict.waivable, "roll": dice, "type": dice}
    if conflict.result == "disputed":
        possible = dict.fromkeys(SIDES, True)
    ways = [*(way for way in possible if possible[way]), "cancel"]
    offers = (f"[{way[0]}]{way[1:]}{_OBJECTS.get(way, '')}" for way in ways)
    question = f"#{conflict.number}: {', '.join(offers)}"
    while (way := _choose(context, question, ways)) == "type":
        if faces := _faces(context, conflict.needs):
            return faces
    return None if way == "cancel" else way


def _faces(context: Context, dice: tuple[str, ...]) -> str:
    """What real dice showed, as `dice=` takes it; nothing if the GM backs out."""
    for die in dict.fromkeys(dice):
        legends = (ruleset.die_legend(die) for ruleset in context.games.values())
        if legend := next(filter(None, legends), ""):
            context.out.draw([Line("numbers", f"{die}: {legend}", 2, hang=2)])
    faces = []
    for index, die in enumerate(dice, 1):
        while not (face := _answer(f"Face of die {index} of {len(dice)} ({die})")).isdecimal():
            if not face:
                return ""
            context.err.say("Type the face's number, or nothing to go back.", "problem")
        faces.append(f"{die}:{face}")
    return ",".join(faces)
