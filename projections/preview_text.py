"""A correction's preview as text. A long one leads with what matters, and folds the rest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..domain.core.blocks import Line, heading, notice
from ..domain.core.names import counted
from .narration import Narration
from .previews import Effect, Preview, Result
from .prose import change_lines, entry_lines, number_lines

SHORT = 30  # lines of a preview that is shown whole
_LEADING = 10  # items that a long preview shows of each list that leads it
_FOLLOWING = 2  # and of each other list

_SETTLED = {
    "": "",
    "drop": "It is dropped.",
    "waive": "The rule is waived, so it stands.",
    "roll": "It gets new dice.",
    "ours": "It stays as it is here.",
    "theirs": "It becomes as it is there.",
}


class Section(NamedTuple):
    """Lines to show, and then lines that are folded away under a label."""

    lines: list[Line]
    folded: Sequence[Line] = ()
    label: str = ""


class _List(NamedTuple):
    heading: Line | None
    items: list[list[Line]]

    def section(self, most: int | None = None) -> Section:
        if most is None or len(self.items) <= most + 1:
            most = len(self.items)
        head = [self.heading] if self.heading and self.items else []
        shown, rest = self.items[:most], self.items[most:]
        return Section(head + _joined(shown), _joined(rest), f"and {len(rest):,} more")


def _joined(items: Iterable[list[Line]]) -> list[Line]:
    return [line for item in items for line in item]


def effect_lines(effect: Effect) -> list[Line]:
    label = f"#{effect.number}"
    below = len(label) + 4
    if effect.problem:
        what = effect.before.text if effect.before else "The new command."
        lines = [Line("text", what, 2, label)]
        lines += [Line("problem", text, below) for text in effect.problem.split("\n")]
        notes = [
            _SETTLED[effect.settled],
            "Today's rules refuse the original too." if effect.drifted else "",
        ]
        lines += [Line("warning", note, below) for note in notes if note]
        return lines + (entry_lines(effect.after, "now", below) if effect.after else [])
    assert effect.before and effect.after
    was, now = _apart(effect.before, effect.after), _apart(effect.after, effect.before)
    if (was.text, was.story) != (now.text, now.story):
        return entry_lines(was, f"{label}  was", 2) + entry_lines(now, "now", below)
    lines = [Line("text", now.text, 2, label)]
    if was.secret != now.secret:
        lines.append(Line("numbers", "secret" if now.secret else "public", below, "now"))
        if was.numbers() == now.numbers():
            return lines
    if unseen := _unseen_difference(effect.before, effect.after, below):
        return lines + unseen
    if not (was.numbers() or now.numbers()):
        return [*lines, Line("numbers", "It reads the same, and changes the same values.", below)]
    for word, told, whole in (("was", was, effect.before), ("now", now, effect.after)):
        nothing = "nothing more" if whole.numbers() else "no change"
        lines.append(Line("numbers", "; ".join(told.numbers()) or nothing, below, word))
    return lines


def _unseen_difference(old: Narration, new: Narration, indent: int) -> list[Line]:
    """How two versions differ, if only in what an entry does not tell, such as a new sheet."""
    if (old.text, old.numbers()) != (new.text, new.numbers()):
        return []
    was, now = ({it.path: it.after for it in told.changes} for told in (old, new))
    every = {it.path: it for it in (*old.changes, *new.changes)}
    both = (replace(it, before=was.get(path), after=now.get(path)) for path, it in every.items())
    return change_lines([it for it in both if it.before != it.after], indent)


def _apart(told: Narration, other: Narration) -> Narration:
    """One version of an entry, less the changes that the other has too."""
    return replace(told, changes=tuple(it for it in told.changes if it not in other.changes))


def cautions(preview: Preview) -> list[str]:
    """What a correction did that must not go unseen, for where no preview is shown."""
    notes = []
    for it in preview.effects:
        if it.settled:
            notes.append(f"#{it.number}: {it.gist} {_SETTLED[it.settled]}")
        elif it.drifted and it.after:
            notes.append(f"#{it.number} had drifted, and by today's rules reads: {it.after.text}")
    return notes + [f"#{told.number} is no longer secret." for told in preview.exposed]


def _entries(title: Line | None, entries: Iterable[Narration]) -> _List:
    return _List(title, [entry_lines(told, indent=2) for told in entries])


def _effects(preview: Preview, title: str, result: Result) -> _List:
    """Those that still wait for a decision come first."""
    effects = (it for it in preview.effects if it.result == result)
    items = [effect_lines(it) for it in sorted(effects, key=lambda it: not it.unsettled)]
    return _List(heading(f"{title}:"), items)


def _own_entries(preview: Preview) -> list[_List]:
    """The entries that the correction was asked to strike, move or bring over."""
    affected = {effect.number for effect in preview.effects}
    picked = [told for told in preview.picked if told.number not in affected]
    return [
        _entries(heading("Taken out:"), () if preview.old else preview.struck),
        _entries(heading("Moved:"), preview.moved),
        _entries(heading("Brought over:"), picked),
    ]


def _unchanged(preview: Preview) -> Section:
    if not preview.same or preview.kind == "pick":
        return Section([])
    stay = "stays" if preview.same == 1 else "stay"
    which = "" if preview.kind in ("move", "merge") else "later "
    entries = counted(preview.same, f"{which}entry", f"{which}entries")
    return Section([notice(f"{entries} {stay} the same.")])


def _present(preview: Preview, applied: bool) -> _List:
    if preview.kind in ("amend", "insert") and not preview.new:
        return _List(None, [])  # nothing can be said of the present until its own dice are rolled
    waiting = {effect.settled for effect in preview.effects if not effect.after}
    waiting -= {"drop", "ours", "theirs"}
    without = "Without those, the" if waiting else "The"
    if waiting == {"roll"}:
        without = "Leaving out the entries that are still to be rolled, the"
    if not preview.present:
        same = f"{without} present values {'are' if applied else 'would be'} the same."
        return _List(None, [[heading(same)]])
    title = heading(f"{without} present {'now differs' if applied else 'would differ'}:")
    found = preview.present
    if any(it.path == "table.date" for it in found):  # every count of days then differs too
        found = tuple(it for it in found if not (it.minor and it.path.endswith(".days-left")))
    return _List(title, [[line] for line in number_lines(found, 2)])


def preview_sections(
    preview: Preview, *, applied: bool = False, full: bool = False
) -> list[Section]:
    """With `full`, nothing is folded. What stops being secret never is."""
    lines = [] if applied else [heading(preview.headline + ":")]
    lines += entry_lines(preview.old, "was", 2) if preview.old else []
    lines += entry_lines(preview.new, "now", 2) if preview.new else []
    if preview.old and preview.new:
        lines += _unseen_difference(preview.old, preview.new, len("  now  "))
    top, same, own = Section(lines), _unchanged(preview), _own_entries(preview)
    changed = _effects(preview, "Changed", "changed")
    conflicts = [
        _effects(preview, "Corrected differently in the two copies", "disputed"),
        _effects(preview, "Against the rules now", "refused"),
        _effects(preview, "Needs dice", "needs-dice"),
    ]
    drift = "Drifted: today's rules differ from the record, with or without this"
    drifted = _effects(preview, drift, "drifted")
    exposed = _entries(Line("problem", "No longer secret, so players can see:"), preview.exposed)
    present = _present(preview, applied)
    whole = [top, *(it.section() for it in (*own, changed, *conflicts, drifted))]
    whole += [same, exposed.section(), present.section()]
    if sum(len(section.lines) for section in whole) <= SHORT:
        return whole
    leading, following = (None, None) if full else (_LEADING, _FOLLOWING)
    return [
        top,
        *(it.section(leading) for it in conflicts),
        exposed.section(),
        present.section(leading),
        *(it.section(following) for it in (*own, changed, drifted)),
        same,
    ]


def is_folded(preview: Preview) -> bool:
    return any(section.folded for section in preview_sections(preview))


def preview_lines(preview: Preview, *, applied: bool = False, full: bool = False) -> list[Line]:
    lines = []
    for section in preview_sections(preview, applied=applied, full=full):
        lines += section.lines
        if section.folded:
            lines.append(Line("notice", section.label, 2))
    return lines
