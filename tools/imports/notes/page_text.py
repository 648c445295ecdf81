"""The page of a person or a place, cut into a description, facts and notes."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ....domain.core import limits
from ....domain.core.names import fold
from ..context import letters, line, story
from ..iron_vault.beats import Beat, Heading, Noted, Prose, Rolled, bare
from ..iron_vault.passages import whole
from .pages import Page

_FOR_THE_APP = re.compile(
    "tags?|type|kind|cssclass(es)?|note(type|icon)|fileclass|banner.*|icon|image|cover|obsidian.*|"
    "(date)?(created|modified|updated)|(dg)?publish|public|secret|draft|title|name"
)
_TAKEN_KEYS = ("description", "subject", "story", "waive", "faces")  # by `describe` itself
_PLUGIN_FIELD = re.compile(
    r"`(?:\$?=|VIEW\[|INPUT\[|BUTTON\[)|^(?:\s*+#[\w/-]++)+$|^!\[\[[^\]]*\]\]$"
)
_FIELD_ROW = re.compile(r"\| *(?:= *this\b|VIEW\[|INPUT\[)")
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:-]+")
_MOST_FACTS = 50


class Passage(NamedTuple):
    text: str  # Markdown
    secret: bool


class PageText(NamedTuple):
    description: str
    facts: dict[str, str]
    notes: list[Passage]


def read(page: Page) -> PageText:
    notes, description = list(_passages(page)), ""
    lead = next((it for it in notes if not it.secret and "|" not in it.text), None)
    if lead and len(lead.text) <= limits.TEXT:
        notes.remove(lead)
        lines = (bare(each) for each in lead.text.split("\n") if not each.startswith("#"))
        description = story("\n".join(lines))
    facts = [(_key(key), bare(", ".join(each))) for key, each in page.properties.items()]
    facts = [(key, text) for key, text in facts if key and text and fold(text) != "none"]
    short = dict([it for it in facts if len(it[1]) <= limits.TEXT][:_MOST_FACTS])
    if more := [f"{key}: {text}" for key, text in facts if short.get(key) != text]:
        notes.append(Passage("\n".join(more), True))
    return PageText(description, {key: line(it, limits.TEXT) for key, it in short.items()}, notes)


def _key(key: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", fold(key[:80])))
    if _FOR_THE_APP.fullmatch(letters(words)):
        return ""
    return f"its-{words}" if words in _TAKEN_KEYS else words


def _passages(page: Page) -> Iterator[Passage]:
    """The text under each heading, with what it hides apart."""
    title, section = letters(page.file.path.stem), 0
    lines: list[tuple[int, bool, str]] = []
    for beat in whole(page.journal.beats):
        is_title = isinstance(beat.what, Heading) and letters(beat.what.text) == title
        is_properties = beat.said == "properties" and beat.secret
        if not (is_title or is_properties or _is_a_field(beat)):
            section += isinstance(beat.what, Heading)
            lines.append((section, beat.secret, _text(beat)))
    for (_, secret), run in groupby(lines, lambda it: it[:2]):
        texts = [it for _, _, text in run for it in text.split("\n") if not _FIELD_ROW.search(it)]
        if texts and _TABLE_RULE.fullmatch(texts[-1]):  # of a table that held only such rows
            del texts[-2:]
        if any(not text.startswith("#") and re.search(r"\w", text) for text in texts):
            yield Passage(story("\n".join(texts)), secret)


def _is_a_field(beat: Beat) -> bool:
    """A line that only shows a property, a tag or a picture."""
    one_line = not isinstance(beat.what, Prose) or "\n" not in beat.what.text
    return one_line and bool(_PLUGIN_FIELD.search(beat.said))


def _text(beat: Beat) -> str:
    if isinstance(beat.what, Heading):
        return f"## {beat.what.text}"
    return beat.what.text if isinstance(beat.what, Prose | Noted | Rolled) else beat.said
