"""What a journal says, in terms that no longer depend on which notation said it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ..context import letters, line

TEXT_LEVEL = 7  # of a line that only stands for a heading, such as a bold one
TRACK = 40  # ticks: ten boxes of four
_LEGACIES = ("quests", "bonds", "discoveries", "failure")


class Heading(NamedTuple):
    text: str
    level: int
    passage: int = 0


class Prose(NamedTuple):
    text: str
    passage: int = 0  # shared by the pieces of a text that spans or comments interrupt


class Noted(NamedTuple):
    """Mechanics that change no number."""

    text: str
    own: bool = False  # it is about the journal's character
    cause: str = ""  # the move, for the changes that follow it


class Rolled(NamedTuple):
    formula: str
    faces: tuple[int, ...]
    text: str
    own: bool = False
    cause: str = ""


class Metered(NamedTuple):
    name: str
    start: int
    end: int
    text: str = ""
    cause: str = ""


class Held(NamedTuple):
    """An asset that is gained or lost."""

    name: str
    held: bool


class Link(NamedTuple):
    """A track, clock or character, and the path of its note in the vault."""

    name: str
    path: str = ""


class Opened(NamedTuple):
    link: Link
    size: int  # 0 for a clock, whose size is written only when it advances
    text: str


class Advanced(NamedTuple):
    link: Link
    start: int
    end: int
    size: int
    text: str = ""


class Closed(NamedTuple):
    link: Link
    text: str


class Unread(NamedTuple):
    text: str
    problem: str


Happening = Heading | Prose | Noted | Rolled | Metered | Held | Opened | Advanced | Closed | Unread


class Beat(NamedTuple):
    line: int
    said: str  # as the journal has it
    what: Happening
    actor: Link | None = None
    secret: bool = False


_WIKI = re.compile(r"(!?)\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")
_PAGE_LINK = re.compile(r"\[([^\[\]]*)\]\(<?(?!\w+:)([^()<>#]*)\.md(?:#[^()]*)?>?\)")
_RULE_LINK = re.compile(r"\[([^\[\]]*)\]\((?!https?:)[\w.]+:[^()\s]*\)")


def stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def unlinked(text: str) -> str:
    """Text with the words of its links, which lead nowhere outside Obsidian."""

    def words(found: re.Match[str]) -> str:
        page = _page(found[2]) or found[2].lstrip("#^")
        return f"(See {page}.)" if found[1] else found[3] or page

    return _RULE_LINK.sub(r"\1", _PAGE_LINK.sub(r"\1", _WIKI.sub(words, text)))


def _page(target: str) -> str:
    """Without the heading that it points to, and the backslash that a table needs."""
    return stem(target.partition("#")[0].removesuffix("\\").strip())


def links(text: str) -> Iterator[tuple[str, str]]:
    """The page that each link leads to, and the words that it shows."""
    for found in _WIKI.finditer(text):
        yield _page(found[2]), unlinked(found[0])
    for found in _PAGE_LINK.finditer(text):
        yield stem(unquote(found[2])), found[1]


def without_marks(text: str, marks: str) -> str:
    """Text without the pairs of marks that a pattern matches."""
    return re.sub(f"({marks})(.+?)\\1", r"\2", text)


def bare(text: str) -> str:
    """A name or title without its links and emphasis."""
    return " ".join(without_marks(unlinked(text), r"\*{1,9}|__|==|`").split())


def link(text: str) -> Link:
    found = _WIKI.fullmatch(text.strip())
    return Link(bare(text), found[2] if found else "")


def note_name(link: Link) -> str:
    """Players retitle a track as it goes, so its note's name is what stays the same."""
    note = stem(link.path)
    return note if letters(note) else link.name


def is_legacy(link: Link) -> bool:
    """Whether a track is one of several that are kept in their character's note."""
    track = letters(link.name).removesuffix("legacy")
    in_character = track in _LEGACIES or "Characters" in link.path.split("/")[-2:-1]
    return in_character and track not in clock_key(link)


@lru_cache(maxsize=8192)
def clock_key(link: Link) -> str:
    return letters(line(note_name(link)))
