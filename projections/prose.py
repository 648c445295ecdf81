"""Entries and previews as lines of text. Each line has a role, which a front end may colour."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..domain.core.blocks import Line as Line
from ..domain.core.names import counted
from .changes import Change, owner_groups
from .narration import Narration
from .previews import Effect, Preview

_SETTLED = {
    "": "",
    "drop": "It is dropped.",
    "waive": "The rule is waived, so it stands.",
    "roll": "It gets new dice.",
}


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.margin + line.text for line in lines)


def _secrecy(told: Narration) -> str:
    if not told.partly:
        return "  [secret]" if told.secret and not told.whispered else ""
    return "  [partly secret; the story is public]" if told.public_story else "  [partly secret]"


def entry_lines(told: Narration, label: str = "", indent: int = 0) -> list[Line]:
    """An entry under its number, or under another label."""
    label = label or f"#{told.number}"
    below = indent + len(label) + 2
    amended = f"  [amended by {told.amended_by}]" if told.amended_by else ""
    lines = [Line("text", f"{told.text}{_secrecy(told)}{amended}", indent, label)]
    lines += [Line("story", text, below) for text in told.story.split("\n") if told.story]
    major = [change for change in told.changes if not change.minor]
    return lines + change_lines(major, below, told.characters[0] if told.characters else "")


def change_lines(changes: Sequence[Change], indent: int, subject: str = "") -> list[Line]:
    """A line for each owner. When one wraps, its changes stay under the owner's name."""
    return [
        Line("numbers", owners + text, indent, hang=2 if owners else 0)
        for owners, text in owner_groups(changes, subject)
    ]


def number_lines(changes: Sequence[Change], indent: int = 5) -> list[Line]:
    """Changes that no sentence explains: a whole sheet or item is named, not listed."""
    gists = dict.fromkeys(each.gist for each in changes if each.gist)
    rest = change_lines([each for each in changes if not each.gist], indent)
    return [Line("numbers", gist, indent) for gist in gists] + rest


def effect_lines(effect: Effect) -> list[Line]:
    label = f"#{effect.number}"
    below = len(label) + 4
    if effect.problem:
        what = effect.before.text if effect.before else "The new command."
        lines = [Line("text", what, 2, label), Line("problem", effect.problem, below)]
        notes = [
            _SETTLED[effect.settled],
            "Today's rules refuse the original too." if effect.drifted else "",
        ]
        lines += [Line("warning", note, below) for note in notes if note]
        return lines + (entry_lines(effect.after, "now", below) if effect.after else [])
    assert effect.before and effect.after
    was, now = _apart(effect.before, effect.after), _apart(effect.after, effect.before)
    if was.text != now.text:
        return entry_lines(was, f"{label}  was", 2) + entry_lines(now, "now", below)
    lines = [Line("text", now.text, 2, label)]
    if was.secret != now.secret:
        lines.append(Line("numbers", "secret" if now.secret else "public", below, "now"))
        if was.numbers() == now.numbers():
            return lines
    for word, told, whole in (("was", was, effect.before), ("now", now, effect.after)):
        nothing = "nothing more" if whole.numbers() else "no change"
        lines.append(Line("numbers", "; ".join(told.numbers()) or nothing, below, word))
    return lines


def _apart(told: Narration, other: Narration) -> Narration:
    """One version of an entry, less the changes that the other has too."""
    return replace(told, changes=tuple(it for it in told.changes if it not in other.changes))


def cautions(preview: Preview) -> list[str]:
    """What a correction did that must not go unseen, for where no preview is shown."""
    notes = []
    for it in preview.effects:
        if it.settled:
            notes.append(f"#{it.number}: {it.problem} {_SETTLED[it.settled]}")
        elif it.drifted and it.after:
            notes.append(f"#{it.number} had drifted, and by today's rules reads: {it.after.text}")
    return notes + [f"#{told.number} is no longer secret." for told in preview.exposed]


def preview_lines(preview: Preview, *, applied: bool = False) -> list[Line]:
    lines = [] if applied else [Line("head", preview.headline + ":")]
    lines += entry_lines(preview.old, "was", 2) if preview.old else []
    lines += entry_lines(preview.new, "now", 2) if preview.new else []
    affected = {effect.number for effect in preview.effects}
    for told in preview.picked:
        lines += entry_lines(told, indent=2) if told.number not in affected else []
    for heading, result in (
        ("Changed", "changed"),
        ("Against the rules now", "refused"),
        ("Needs dice", "needs-dice"),
        ("Drifted: today's rules differ from the record, with or without this", "drifted"),
    ):
        if effects := [effect for effect in preview.effects if effect.result == result]:
            lines.append(Line("head", f"{heading}:"))
            lines += [line for effect in effects for line in effect_lines(effect)]
    if preview.same and preview.kind != "pick":
        stay = "stays" if preview.same == 1 else "stay"
        later = counted(preview.same, "later entry", "later entries")
        lines.append(Line("notice", f"{later} {stay} the same."))
    if preview.exposed:
        lines.append(Line("problem", "No longer secret, so players can see:"))
        lines += [line for told in preview.exposed for line in entry_lines(told, indent=2)]
    if preview.kind in ("amend", "insert") and not preview.new:
        return lines  # nothing can be said of the present until its own dice are rolled
    waiting = {effect.settled for effect in preview.effects if not effect.after} - {"drop"}
    without = "Without those, the" if waiting else "The"
    if waiting == {"roll"}:
        without = "Leaving out the entries that are still to be rolled, the"
    if not preview.present:
        same = f"{without} present values {'are' if applied else 'would be'} the same."
        return [*lines, Line("head", same)]
    lines.append(Line("head", f"{without} present {'now differs' if applied else 'would differ'}:"))
    return lines + number_lines(preview.present, 2)
