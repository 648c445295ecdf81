"""What a Markdown file is, going by its properties, its tags, its name and its folders."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ....domain.core.names import fold
from .. import titles
from ..files import File
from ..iron_vault.beats import Heading, Prose, Rolled, bare
from ..iron_vault.journals import Journal, has_mechanics, title_heading
from . import properties
from .properties import Properties, values

Kind = Literal["session", "npc", "pc", "place", "faction", "template", "other", ""]
SUBJECTS = ("npc", "pc", "place", "faction")

# Each word may have an s at its end.
_WORDS: dict[Kind, str] = {
    "session": "session|sessionnote|sessionlog|sessionjournal|sessionrecap|journal|log|recap|"
    "episode|chapter|diary|adventurelog|campaignlog",
    "npc": "npc|nonplayercharacter|character|people|person|cast|villain|ally|allie|contact",
    "pc": "pc|playercharacter|party|theparty|partymember|hero|heroe",
    "place": "place|location|settlement|city|citie|town|village|region|planet|sector|dungeon|"
    "landmark|shop|tavern|building|district|pointofinterest|pointsofinterest|atlas|geography",
    "faction": "faction|organi[sz]ation|group|guild",
    "template": "z?template",
    "other": "lore|item|magicitem|quest|rule|houserule|handout|monster|bestiary|spell|reference|"
    "encounter",
}
_KINDS = {kind: re.compile(f"(?:{words})s?") for kind, words in _WORDS.items()}
_NO_NAME = re.compile(  # of a page that lies among people or places, but is about them
    "index|readme|overview|note|backstory|inventory|loot|stat|map|list|untitled|relationship|"
    "marchingorder|party(?:loot|inventory|note|fund|goal)"
)
_NUMBERED = re.compile(r"(?i)(?:chapter|day)?[\W_]*+[0-9][\W\d_]*+$|chapter\W*[0-9]")
_TYPE_KEYS = ("type", "kind", "category", "notetype", "noteicon", "fileclass")
_NUMBER_KEYS = ("sessionnumber", "sessionnum", "sessionno", "session", "episode")
_SECRET_KEYS = ("secret", "private", "hidden", "spoiler", "gm", "dm", "gmonly", "dmonly", "draft")
_OPEN_KEYS = ("publish", "dgpublish", "public", "share", "shared", "playervisible")
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")
_TAGS_ONLY = re.compile(r"(?:\s*+#[\w/-]++)+\s*")


class Page(NamedTuple):
    file: File
    journal: Journal
    properties: Properties
    kind: Kind
    hidden: str  # why players must not see it, if so
    published: bool  # it says that players may read it

    @property
    def heading(self) -> str:
        beat = title_heading(self.journal.beats)
        return bare(beat.what.text) if beat and isinstance(beat.what, Heading) else ""

    @property
    def number(self) -> float | None:
        """Which session it says it is."""
        for value in values(self.properties, *_NUMBER_KEYS):
            if found := titles.label(f"session {value}") or titles.label(value):
                return found.number
        found = titles.label(self.file.path.stem)
        return found.number if found else None


def read(file: File, journal: Journal) -> Page:
    page = Page(file, journal, properties.read(journal.properties), "", "", False)
    prose = (beat.said for beat in journal.beats if isinstance(beat.what, Prose))
    written = [*values(page.properties, "tags", "tag"), *filter(_TAGS_ONLY.fullmatch, prose)]
    tags = [tag for each in written for tag in re.findall(r"[\w/-]+", each)]
    flags = [(_flag(page, key), key) for key in _SECRET_KEYS]
    flags += [(None if (it := _flag(page, key)) is None else not it, key) for key in _OPEN_KEYS]
    marked = next((f"its property {key} says so" for hides, key in flags if hides), "")
    marks = [*values(page.properties, *_TYPE_KEYS, "status", "visibility", "audience"), *tags]
    marked = marked or next(
        (f'it has the mark "{it}"' for it in marks if titles.is_for_the_gm(it)), ""
    )
    # `draft: false` is in many a template, and says nothing of who may read the page.
    published = not marked and any(it is False for it, key in flags if key in _OPEN_KEYS)
    hidden = marked or ("" if published else _hiding_title(page))
    return page._replace(kind=_kind(page, tags), hidden=hidden, published=published)


def _flag(page: Page, key: str) -> bool | None:
    value = fold("".join(values(page.properties, key)))
    return True if value in _YES else False if value in _NO else None


def _hiding_title(page: Page) -> str:
    for folder in page.file.folders:
        if titles.is_for_the_gm(folder):
            return f'it is in the folder "{folder}"'
    # Whoever names a file of plans may mean to share it, and is warned instead.
    for title in () if page.file.named else (page.file.path.stem, page.heading):
        if titles.is_for_the_gm(title):
            return f'it is called "{title}"'
    return ""


def _has_moves(page: Page) -> bool:
    return any(isinstance(it.what, Rolled) and it.what.own for it in page.journal.beats)


def _first_kind(names: Iterable[str]) -> Kind:
    words = ("".join(titles.words(name)) for name in names)
    return next((kind for it in words for kind in _KINDS if _KINDS[kind].fullmatch(it)), "")


def declared_kind(page: Page) -> Kind:
    return _first_kind(values(page.properties, *_TYPE_KEYS))


def _lies_beside_a_character(path: Path) -> bool:
    """As `PCs/Rook/Goals.md` lies beside `PCs/Rook/Rook.md`."""
    folder = path.parent.name
    own_page = path.parent / f"{folder}{path.suffix}"
    return not _first_kind([folder]) and fold(path.stem) != fold(folder) and own_page.exists()


def _kind(page: Page, tags: Sequence[str]) -> Kind:
    file, stem = page.file, page.file.path.stem
    if not file.named and any(
        _first_kind([it]) == "template" for it in (*file.folders, *titles.words(stem)[-1:])
    ):
        return "template"
    declared = declared_kind(page)
    by_folder = _first_kind(reversed(file.folders))
    is_index = fold(stem) == fold(file.path.parent.name) and _first_kind([stem])  # `NPCs/NPCs.md`
    word = "".join(titles.words(stem)).removesuffix("s")
    is_aside = word in ("readme", "index") or (by_folder in SUBJECTS and _NO_NAME.fullmatch(word))
    is_aside = is_aside or (by_folder == "pc" and _lies_beside_a_character(file.path))
    if not file.named and not declared and (is_index or is_aside):
        return "other"
    if by_folder in SUBJECTS and (
        _NUMBERED.match(stem) or titles.is_date(stem) or _has_moves(page)
    ):
        by_folder = ""  # a campaign may well be called Heroes, and a journal lie with its character
    # A session is often tagged with what is in it, and a person with when they were met.
    if not declared and (titles.label(stem) or by_folder == "session"):
        return "session"
    by_tag = _first_kind(part for tag in tags for part in reversed(tag.split("/")))
    if page.number is not None or has_mechanics(page.journal.beats):
        by_tag = ""
    kind = declared or (by_folder if by_folder in SUBJECTS else by_tag or by_folder)
    if kind == "npc" and (by_folder == "pc" or values(page.properties, "player", "playedby")):
        return "pc"
    if kind in ("other", "template") and file.named:
        return "session"
    return kind or ("session" if page.number is not None else "")
