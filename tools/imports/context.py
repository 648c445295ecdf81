"""What every format has at hand: the user's choices, the batch being filled, and the report."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...domain.common.notes import WriteNote
from ...domain.common.sources import NoteSource
from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.field_text import new_name
from ...domain.core.names import counted, fold, slug
from ...domain.core.state import Source
from ...domain.core.subjects import Character, Subjects
from ...domain.entries import Entry
from ...domain.game_files.add_rules import AddRules
from ...ledger.writes.batches import Batch
from .audience import visible

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class ImportOptions(NamedTuple):
    only: tuple[str, ...] = ()  # the adversaries or rows to take; all if empty
    secret: bool = False
    who: str = ""  # whose journal it is
    rules: str = ""  # the game of a party sheet
    encoding: str = ""  # of every text file; if empty, it is detected
    offstage: bool = False  # adversaries wait off stage
    veiled: bool = False  # players see the adversaries, but not their numbers


class Remark(Struct, frozen=True):
    """Something that the user should check. `line` is 0 where it concerns the whole file."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.message}"


class FileResult(Struct, frozen=True):
    """What one file gave."""

    file: str
    format: str
    entries: int
    summary: str
    secret: bool = False  # it gave entries, and players see none of them


class Imported:
    """What a campaign has had from files, indexed so that each file of a folder is looked up."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.digests: set[str] = set()
        self.first_digests: set[str] = set()
        self.by_name: dict[str, list[Source]] = {}
        self.claimed: set[str] = set()  # first digests that a file of this import has matched
        self.has_secret = False  # some notes came in with `secret`
        for source in sources:
            self.add(source)

    def add(self, source: Source) -> None:
        self.digests.update(source.digests)
        self.has_secret |= source.name.endswith("(secret)")
        self.first_digests.update(source.digests[:1])
        self.by_name.setdefault(source.name, []).append(source)


class ImportContext:
    def __init__(self, batch: Batch, choices: ImportOptions) -> None:
        self.batch = batch
        self.choices = choices
        self.taken: list[FileResult] = []
        self.remarks: list[Remark] = []
        self.imported = Imported(batch.state.sources)
        self._counted = 0
        self._unclaimed: list[Entry] = []
        self._last_number: dict[str, int] = {}  # by name, in `numbered`
        self._indexed: Subjects | None = None
        self._by_slug: dict[str, list[Character]] = {}

    def remark(self, file: str, line: int, message: str) -> None:
        self.remarks.append(Remark(file, line, message))

    def remark_all(self, file: str, messages: Iterable[str]) -> None:
        self.remarks += (Remark(file, 0, message) for message in messages)

    def finish(self, file: str, format: str, summary: str, start: int | None = None) -> None:
        """Close a file's account: every entry since the last file's is its own.

        A file that is entered in the middle of another gives the place of its first entry.
        """
        self._unclaimed += self.batch.entries[self._counted : start]
        if start is None:
            own, self._unclaimed = self._unclaimed, []
        else:
            own = self.batch.entries[start:]
        self._counted = len(self.batch.entries)
        summary = summary if own else "nothing new"
        secret = bool(own) and not visible(own)
        self.taken.append(FileResult(file, format, len(own), summary, secret))

    def character(self, name: str) -> int | None:
        found = self.batch.state.subjects.named(name)
        return found.id if found else None

    def numbered(self, name: str) -> str:
        """The name with the first number after it that nobody has."""
        stem = line(name, limits.NAME - 10)
        number = self._last_number.get(stem, 2)
        while self.character(f"{stem} {number}") is not None:
            number += 1
        self._last_number[stem] = number
        return f"{stem} {number}"

    def remark_secrecy(self, file: str, line: int, name: str, *, secret: bool) -> None:
        """Say so if a character who is here already is not as secret as was asked."""
        # An adversary whose name was taken came in with a number after it.
        found = self._namesakes().get(slug(name), [])
        undo = "first undo the import that added them, then import again with --secret."
        messages = [
            f"{each.name} is already in the open, and stays so. To hide them, {undo}"
            if secret
            else f"{each.name} is already here as a secret. To show them: reveal {slug(each.name)}"
            for each in found
            if each.secret != secret and (secret or self.choices.only)
        ]
        if secret and not found:
            messages = [
                f"{name} was imported before, but nobody has that name now. "
                f"If they were renamed and are in the open, {undo}"
            ]
        for message in messages:
            self.remark(file, line, message)

    def remark_too_late(self, file: str) -> None:
        self.remark(
            file,
            0,
            "What an earlier import left in the open stays so. To hide it, first undo that import.",
        )

    def _namesakes(self) -> dict[str, list[Character]]:
        """The characters by slug, and by slug without its last number."""
        cast = self.batch.state.subjects
        if self._indexed is not cast:
            self._indexed, self._by_slug = cast, {}
            for each in cast.values():
                for key in {slug(each.name), re.sub("-[0-9]+$", "", slug(each.name))}:
                    self._by_slug.setdefault(key, []).append(each)
        return self._by_slug

    def enable(self, game: str) -> None:
        if game not in self.batch.state.rules:
            self.batch.enter(AddRules(game))

    def note(
        self, text: str, who: int | None = None, *, secret: bool = False, markdown: bool = False
    ) -> None:
        """Keep text whole, in as many notes as that takes."""
        text = story(text)
        for start in range(0, len(text), limits.STORY):
            if part := text[start : start + limits.STORY].strip():
                note = WriteNote(who, secret=secret, story=part)
                self.batch.enter(replace(note, format="markdown") if markdown else note)

    def note_source(self, name: str, digests: list[str]) -> None:
        for start in range(0, len(digests), limits.DICE):
            self.batch.enter(NoteSource(line(name), tuple(digests[start : start + limits.DICE])))
            self.imported.add(self.batch.state.sources[-1])


def refusal(errors: list[str]) -> BadInput:
    outcome = f"{counted(len(errors), 'error')}; nothing was imported."
    return BadInput("\n".join([*errors[: limits.ERRORS], outcome]))


def digest(parts: Iterable[str]) -> str:
    """Campaigns store these, so what goes into one must never change."""
    text = "\n".join(" ".join(part.split()) for part in parts)
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def story(text: str) -> str:
    """Text as a story holds it: printable, with no blank line and no space at a line's ends."""
    lines = (_UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", each) for each in text.splitlines())
    return "\n".join(each.strip() for each in lines if each.strip())


def line(text: str, most: int = limits.NAME) -> str:
    """Text as one line, cut short if need be."""
    text = " ".join(story(text).split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def name(text: str) -> str:
    if not text.strip():
        raise BadInput("A name is missing.")
    return new_name(line(text))


@lru_cache(maxsize=8192)
def letters(text: str) -> str:
    """What is left of a name however it is cased, spaced and punctuated."""
    return "".join(filter(str.isalnum, fold(text)))
