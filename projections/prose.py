"""Entries as lines of text. Each line has a role, which a front end may colour."""

from collections.abc import Iterable, Sequence

from ..domain.core.blocks import Line as Line
from .changes import Change, owner_groups
from .narration import Narration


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
