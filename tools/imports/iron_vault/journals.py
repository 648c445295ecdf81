"""A journal's Markdown, read into beats."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ....ledger.text_files import read_text
from . import inline
from .beats import Beat, Heading, Prose, Unread, bare, unlinked
from .moves import Dice

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT = re.compile(r"---[ \t]*\n((?:(?:[\w -]+:|[ \t#-]).*\n|\n)*?)---[ \t]*(?:\n|$)")
_KIND = re.compile(r"(?m)^iron-vault-(?:kind: *(\S+)|campaign:)")
_DATE = re.compile(r"""(?im)^date: *["']?([0-9]{4}-[0-9]{2}-[0-9]{2})""")
_SLUGLINE = re.compile(r"\*\*(?:INT|EXT|EST)\.[^*`]+\*\*")
_CALLOUT = re.compile(r"^\[!([\w-]+)\][+-]? *")
_MECHANICS = ("iron-vault-mechanics", "mechanics")


class Journal(NamedTuple):
    path: Path
    beats: list[Beat]
    date: str = ""
    kind: str = ""  # of a note that the plugin keeps for a character, track or clock: no journal


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only quotes, headings, rules and fences give a journal its shape. The rest stays as typed.
    unused = ["code", "html_block", "lheading", "list", "reference", "inline"]
    return MarkdownIt("commonmark", {"maxNesting": 100}).disable(unused)


def read(path: Path) -> Journal:
    text, beats, day = read_text(path).replace("\N{NO-BREAK SPACE}", " "), list[Beat](), ""
    if front := _FRONT.match(text):
        if kind := _KIND.search(front[1]):
            return Journal(path, [], kind=kind[1] or "campaign")
        day, text = _day(front[1]), "\n" * front[0].count("\n") + text[front.end() :]
        # Obsidian shows properties apart from the text, and a GM may keep anything there.
        rows = [row for row in front[1].split("\n") if not (day and _DATE.match(row))]
        if properties := "\n".join(rows).strip():
            # Plugins rewrite them unasked, which must not count as an edit.
            beats.append(Beat(2, "properties", Prose(properties), secret=True))
    return Journal(path, beats + list(_Page().beats(text)), day)


def _day(properties: str) -> str:
    found = _DATE.search(properties)
    try:
        return date.fromisoformat(found[1]).isoformat() if found else ""
    except ValueError:
        return ""


class _Page:
    def __init__(self) -> None:
        self.dice = {False: Dice(), True: Dice()}  # an open burn must not name a secret move
        self.spoiler = 0  # the depth of the quote that is a spoiler callout
        self.comment = False  # between %% and %%

    @property
    def secret(self) -> bool:
        return bool(self.spoiler) or self.comment

    def beats(self, text: str) -> Iterator[Beat]:
        depth = level = 0
        for token in _markdown().parse(text):
            first = token.map[0] + 1 if token.map else 0
            if token.tag == "blockquote":
                depth += token.nesting
                self.spoiler *= depth >= self.spoiler
            elif token.type in ("heading_open", "heading_close"):
                level = int(token.tag[1]) * (token.nesting > 0)
            elif token.type == "fence":
                for beat in self._fence(token.info.strip().lower(), token.content, first + 1):
                    yield beat._replace(secret=self.secret)
            elif token.type == "inline":
                for number, line in enumerate(token.content.split("\n"), first):
                    if depth and (callout := _CALLOUT.match(line)):
                        line = line[callout.end() :]
                        self.spoiler = self.spoiler or depth * (callout[1].lower() == "spoiler")
                    yield from self._line(number, line.strip(), level)

    def _fence(self, language: str, text: str, first: int) -> Iterator[Beat]:
        if language in _MECHANICS:
            from . import blocks

            yield from blocks.read(text, first, self.dice[self.secret])
            return
        for number, line in enumerate(text.split("\n"), first):
            if inline.SPAN.search(line) or "```iron-vault-mechanics" in line:
                problem = f"These mechanics are inside the code block that line {first - 1} opens."
                yield Beat(number, line, Unread(line, problem))
            elif line.strip():
                yield Beat(number, line, Prose(line))

    def _line(self, number: int, line: str, level: int) -> Iterator[Beat]:
        level = level or 6 * bool(_SLUGLINE.fullmatch(line))
        for index, part in enumerate(line.split("%%")):
            self.comment ^= index > 0
            for beat in self._pieces(number, part):
                if level and isinstance(beat.what, Prose) and not self.secret:
                    beat, level = beat._replace(what=Heading(bare(beat.what.text), level)), 0
                yield beat._replace(secret=self.secret)

    def _pieces(self, number: int, line: str) -> Iterator[Beat]:
        """A line's prose and spans in order, but a span within a sentence waits for its end."""
        prose, *rest = inline.SPAN.split(line)
        waiting: list[Beat] = []
        for span, after in zip(rest[::2], rest[1::2], strict=True):
            found = inline.read(span, self.dice[self.secret])
            waiting += (Beat(number, span, what) for what in found)
            begun = re.search(r"[\w,]\s*$", prose)
            if begun and (words := inline.words_of(span)):
                prose += words + after
            elif begun and (after.lstrip()[:1].islower() or re.match(r"\s*[.,;!?]", after)):
                prose = prose.rstrip() + after
            else:
                yield from _prose(number, prose)
                yield from waiting
                prose, waiting = after, []
        yield from _prose(number, prose)
        yield from waiting


def _prose(number: int, text: str) -> Iterator[Beat]:
    if unclosed := re.search(r"(?i)`iv-[a-z-]+:", text):
        yield Beat(
            number, text, Unread(text, f"The span {unclosed[0][1:]} has no closing backtick.")
        )
    elif text.strip(" \t.,;"):
        shown = re.sub(r"(`+)(.+?)\1", r"\2", unlinked(text))
        yield Beat(number, text, Prose(re.sub(" +", " ", shown)))
