"""A journal's Markdown, read into beats."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ....ledger.text_files import read_text
from . import inline
from .beats import Beat, Heading, Prose, Unread, unlinked
from .moves import Dice
from .passages import goes_on, is_unfinished, joined

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT = re.compile(r"---[ \t]*\n((?:(?:[\w -]+:|[ \t#-]).*\n|\n)*?)---[ \t]*(?:\n|$)")
_KIND = re.compile(r"(?m)^iron-vault-(?:kind: *(\S+)|campaign:)")
_DATE = re.compile(r"""(?im)^date: *["']?([0-9]{4}-[0-9]{2}-[0-9]{2})""")
_SLUGLINE = re.compile(r"\*\*(?:INT|EXT|EST)\.[^*`]+\*\*")
_CALLOUT = re.compile(r"^\[!([\w-]+)\][+-]? *")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_FULL_STOP = re.compile(r"(?<!\.)\.\s*$")
_CLOSERS = {"%%": "%%", "<!--": "-->"}
_MARK = re.compile(r"\\[\\`<]|(`+)(?!`)(?:.*?(?<!`)\1(?!`))?|%%|<!--")
_HTML_END = re.compile("-->")
_MECHANICS = ("iron-vault-mechanics", "mechanics")


class Journal(NamedTuple):
    path: Path
    beats: list[Beat]
    date: str = ""
    kind: str = ""  # of a note that the plugin keeps for a character, track or clock: no journal
    unclosed: int = 0  # the line of a comment that never ends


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
    page = _Page()
    page.read(text)
    return Journal(path, beats + page.beats, day, unclosed=page.opened * bool(page.closer))


def _day(properties: str) -> str:
    found = _DATE.search(properties)
    try:
        return date.fromisoformat(found[1]).isoformat() if found else ""
    except ValueError:
        return ""


class _Page:
    def __init__(self) -> None:
        self.beats: list[Beat] = []
        self.dice = {False: Dice(), True: Dice()}  # an open burn must not name a secret move
        self.spoiler = 0  # the depth of the quote that is a spoiler callout
        self.closer = ""  # what ends the comment that is open
        self.opened = 0  # the line on which it began
        self.level = 0  # of the heading that the line is
        self.table = False
        # Outside a comment and inside one: the latest piece of prose that another may go on from.
        self.latest: dict[bool, int] = {}
        self.gap: dict[bool, str] = {}  # the line break since then, if there was one
        self.cut = False  # a span or a comment has come since

    @property
    def secret(self) -> bool:
        return bool(self.spoiler or self.closer)

    def read(self, text: str) -> None:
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
                    self.beats.append(beat._replace(secret=self.secret))
            elif token.type == "inline":
                self.table = False
                self.latest.pop(bool(self.closer), None)
                lines = token.content.split("\n")
                for index, line in enumerate(lines):
                    if depth and (callout := _CALLOUT.match(line)):
                        line = line[callout.end() :]
                        self.spoiler = self.spoiler or depth * (callout[1].lower() == "spoiler")
                    ruled = any(map(_TABLE_RULE.fullmatch, lines[index + 1 : index + 2]))
                    self.table = "|" in line and (self.table or ruled or line.startswith("|"))
                    self._line(first + index, line.strip(), level)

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

    def _line(self, number: int, line: str, level: int) -> None:
        self.level = level or 6 * bool(_SLUGLINE.fullmatch(line))
        start, self.gap[bool(self.closer)] = 0, "\n"
        for mark in self._marks(line):
            self._pieces(number, line[start : mark.start()])
            self.closer, self.opened = "" if self.closer else _CLOSERS[mark[0]], number
            self.latest.pop(True, None)
            start, self.cut = mark.end(), True
        self._pieces(number, line[start:])
        if level and not self.closer:
            self.latest.clear()

    def _marks(self, line: str) -> Iterator[re.Match[str]]:
        """Where comments open and close. In code, or after a backslash, the signs are only text."""
        start = 0
        while mark := (_HTML_END if self.closer == "-->" else _MARK).search(line, start):
            start = mark.end()
            if mark[0] in ((self.closer,) if self.closer else _CLOSERS):
                yield mark

    def _pieces(self, number: int, line: str) -> None:
        """A line's prose and spans in order, but a span within a sentence waits for its end."""
        prose, *rest = inline.SPAN.split(line)
        waiting: list[Beat] = []
        named, spanned = "", False  # the name that the span before this prose shows
        for span, after in zip(rest[::2], rest[1::2], strict=True):
            found = inline.read(span, self.dice[self.secret])
            waiting += (Beat(number, span, what, secret=self.secret) for what in found)
            begun, words = re.search(r"[\w,]\s*$", prose), inline.words_of(span)
            if begun and words:
                prose += words + after
            elif begun and (after.lstrip()[:1].islower() or re.match(r"\s*[.,;!?]", after)):
                prose = prose.rstrip() + after
            else:
                self._prose(number, prose, named, spanned=spanned)
                self.beats += waiting
                prose, waiting, named, spanned, self.cut = after, [], words, True, True
        self._prose(number, prose, named, spanned=spanned)
        self.beats += waiting
        self.cut |= bool(waiting)

    def _prose(self, number: int, said: str, named: str, *, spanned: bool) -> None:
        """Add a piece of prose. `spanned` is whether a span comes just before it."""
        if unclosed := re.search(r"(?i)`iv-[a-z-]+:", said):
            problem = f"The span {unclosed[0][1:]} has no closing backtick."
            self.beats.append(Beat(number, said, Unread(said, problem), secret=self.secret))
            return
        place, gap = self.latest.get(bool(self.closer)), self.gap.get(bool(self.closer), "")
        last = None if place is None else self.beats[place]
        before = last.what if last and last.secret == self.secret else None
        before = before if isinstance(before, Heading | Prose) else None
        within = before is not None and not gap and is_unfinished(before.text)
        text = named * (within or self.table or (goes_on(said) and bool(said.strip(" .")))) + said
        text = re.sub(" +", " ", re.sub(r"(`+)(.+?)\1", r"\2", unlinked(text)))
        if before is None:
            joins = False
        elif gap:
            wrapped = self.cut and is_unfinished(before.text) and goes_on(text)
            row = self.table and "|" in before.text
            joins = isinstance(before, Prose) and not self.level and (row or wrapped)
        else:
            joins = within or self.table or not spanned or isinstance(before, Heading)
            if not joins and _FULL_STOP.search(before.text[-40:]):
                text = re.sub(r"^ *\.(?= )", "", text)  # the span's own full stop
            else:
                joins |= goes_on(text) and bool(said.strip(" \t.,;"))
        if joins and place is not None and before is not None:
            # Punctuation belongs to the words before it. After a stop, the span is in its place.
            stop = re.match(r" *[.!?]+(?: +|$)", text) if spanned and not self.table else None
            tail = text if not said.strip(" \t.,;") else stop[0] if stop else ""
            if tail:
                before = before._replace(text=joined(before.text, tail))
                self.beats[place] = self.beats[place]._replace(what=before)
                text, joins = text[len(tail) :], False
        if not said.strip(" \t.,;"):
            return
        what: Heading | Prose = Prose(text, len(self.beats) + 1)
        if joins and before is not None:
            what = Prose(gap + text, before.passage)
        elif self.level and not self.secret:
            what, self.level = Heading(text, self.level, len(self.beats) + 1), 0
        self.latest[bool(self.closer)] = len(self.beats)
        self.gap[bool(self.closer)], self.cut = "", False
        self.beats.append(Beat(number, said, what, secret=self.secret))
