"""A note's paragraphs, headings and fences, as markdown-it finds them, and which are secret."""

import re
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from ....domain.core import limits
from ....domain.core.nesting import too_deep
from ..titles import heads_secrets, is_for_the_gm

MECHANICS = ("iron-vault-mechanics", "mechanics")

_SECRET_WORD = r"(?<![^\W_])(?:spoilers?|secrets?|hidden|private|gm|dm)(?![^\W_])"
_SECRET_MARKER = rf"\[![^\]\n]{{0,200}}?{_SECRET_WORD}"
# Marks such as `>` or `**` may come first: a callout that is badly typed is still meant as one.
_SECRET_CALLOUT = re.compile(rf"(?i)[^\w`]*?{_SECRET_MARKER}")
SECRET_TAG = re.compile(r"(?i)(?<!\S)#(?:spoilers?|secrets?|private|[gd]m(?:[-_]?only)?)(?![\w-])")
_SECRET_LEAD = re.compile(  # as in `**GM note:** he lies`
    r"(?i)[*_(\[ ]{0,9}(?:(?:[gd]m(?:'s)?[ -](?:notes?|only|secret)|secrets?|spoilers?)[*_]{0,3}:"
    r"|[gd]m[ -]only\b)"
)
_SECRET_ASIDE = re.compile(  # as in `(GM note: it is forged)`, or Dataview's `[secret:: forged]`
    r"(?i)[(\[][*_]{0,3}(?:[gd]m(?:'s)?[ -](?:notes?|only|secret)|secret|spoiler)[*_]{0,3}:"
    r"|(?<![^\s(\[])(?:[gd]m[_-]notes?|secrets?|spoilers?)::"
)
_ADMONITION_TITLE = re.compile(r"\s*+title:(.*)")
_CHAT_SPOILER = re.compile(
    r"(?<![^\s(*_])\|\|[^|]++\|\|(?![^\s.,;:!?)*_])"
)  # as Discord writes one
_NAVIGATION = (
    re.compile(  # `[[Session 1|Previous]] | [[Session 3|Next]]` tells nothing of the story
        r"(?i)(?=.*\[\[)(?=.*\b(?:prev|previous|next)\b)"
        r"(?>\[\[[^\[\]]*+\]\]|\b(?:prev|previous|next|session)\b|\W)++$"
    )
)
_QUERY = re.compile(
    "dataview|statblock|query|tasks|leaflet|meta-bind"
)  # a plugin's code, not prose
_LINK_COMMENT = re.compile(r"\[[^\]]*\]: *(?:#|<>)")  # as in `[//]: # (a comment)`
_ANY_SECRET = re.compile(rf"(?i)%%|<!--|{_SECRET_MARKER}")
_FENCE_OPENING = re.compile(r"(?m)^[ \t>]*+(?:`{3,}+|~{3,}+)\w")
_MARKER = re.compile(r"\s*+\[![^\]]*\][+-]? *")
_FLAT_MARKER = re.compile(r"\[![\w-]+\][+-]? *")


class Line(NamedTuple):
    number: int
    text: str  # with its list's bullet, but without its quote's and its callout's markers
    secret: bool


class Paragraph(NamedTuple):
    lines: list[Line]
    level: int = 0  # of a heading


class Fence(NamedTuple):
    number: int  # of its first line of content
    text: str
    language: str
    secret: bool


Block = Paragraph | Fence


def read(text: str, name: str, *, flat: bool = False) -> list[Block]:
    """A note's blocks. With `flat`, a list or a callout's `|metadata` is only text."""
    page = _Page(_FLAT_MARKER if flat else _MARKER)
    for token in _parser(lists=not flat).parse(text, {"name": name}):
        page.add(token)
    return page.blocks


@cache
def _parser(*, lists: bool) -> MarkdownIt:
    # Indented text and HTML stay paragraphs, so that the callouts and comments in them are found.
    unused = ["code", "html_block", "lheading", "reference", "inline"]
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING})
    parser.block.ruler.before("fence", "nesting", _check_nesting)
    return parser.disable(unused if lists else [*unused, "list"])


def _check_nesting(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Past its own limit, markdown-it would drop the text without a word."""
    if state.level > limits.NESTING:
        raise too_deep(f"{state.env['name']}:{line + 1}: This line")
    return False


def _lines_of(token: Token) -> range:
    """The numbers of the lines that a token covers."""
    start, end = token.map or (0, 0)
    return range(start + 1, end + 1)


def _hides_itself(line: str, *, in_table: bool) -> bool:
    return bool(
        _LINK_COMMENT.match(line)
        or SECRET_TAG.search(line)
        or _SECRET_ASIDE.search(line)
        or (_CHAT_SPOILER.search(line) and not in_table)
        or (len(line) < 300 and _NAVIGATION.match(line))
    )


def _is_secret_callout(line: str) -> bool:
    """By its type, or by its title, as in `[!note] GM only`."""
    marker = _MARKER.match(line)
    return bool(_SECRET_CALLOUT.match(line) or (marker and is_for_the_gm(line[marker.end() :])))


class _Page:
    def __init__(self, marker: re.Pattern[str]) -> None:
        self.marker = marker
        self.blocks: list[Block] = []
        self.quotes: list[range] = []  # that are open, outermost first
        self.lists: list[range] = []
        self.bullets = ""  # of the list items that begin on the next line of text
        self.bullet_line = 0
        self.item = range(0)  # the lines of the latest list item
        self.heading = 0  # the level of the one that is open
        self.secret = range(0)  # the lines of the latest secret callout

    def add(self, token: Token) -> None:
        match token.type:
            case "blockquote_open":
                self.quotes.append(_lines_of(token))
            case "blockquote_close":
                self.quotes.pop()
            case "bullet_list_open" | "ordered_list_open":
                self.lists.append(_lines_of(token))
            case "bullet_list_close" | "ordered_list_close":
                self.lists.pop()
            case "list_item_open":
                self._start_item(token)
            case "list_item_close":
                self._keep_lone_bullet()
            case "heading_open":
                self.heading = len(token.markup)
            case "heading_close":
                self.heading = 0
            case "fence":
                self.bullets = ""
                self.blocks.append(self._fence(token))
            case "inline":
                self.blocks.append(self._paragraph(token))

    def _start_item(self, token: Token) -> None:
        self.item = _lines_of(token)
        number = self.item.start
        if number >= self.secret.stop and self.secret.start in self.lists[-1]:
            self.secret = range(0)  # a callout in a list ends with its item
        if number != self.bullet_line:
            self._keep_lone_bullet()
        self.bullets, self.bullet_line = f"{self.bullets}{token.info}{token.markup} ", number

    def _keep_lone_bullet(self) -> None:
        if self.bullets:
            number, text, self.bullets = self.bullet_line, self.bullets.strip(), ""
            self._hide_if_attached(range(number, number + 1))
            self.blocks.append(Paragraph([Line(number, text, number in self.secret)]))

    def _paragraph(self, token: Token) -> Paragraph:
        numbers = _lines_of(token)
        if numbers.start != self.bullet_line:
            self._keep_lone_bullet()
        if not self.heading:
            self._hide_if_attached(numbers)
        lines, in_table = [], bool(re.search(r"-:? ?\| ?:?-", token.content))
        for number, typed in enumerate(token.content.split("\n"), numbers.start):
            text = typed.strip()
            if _is_secret_callout(text):
                self._hide(number, self.quotes[-1].stop if self.quotes else numbers.stop)
            elif number == self.item.start and len(self.item) > 1 and heads_secrets(text):
                self._hide(number, self.item.stop)  # with the list below it
            elif _SECRET_LEAD.match(text) and not self.heading:
                self._hide(number, numbers.stop)
            secret = number in self.secret or _hides_itself(text, in_table=in_table)
            if self.quotes and (marker := self.marker.match(typed)):
                text, self.bullets = typed[marker.end() :].strip(), ""
            lines.append(Line(number, text, secret))
        if not self.bullets:
            return Paragraph(lines, self.heading)
        # What follows a bullet is an item, even if it is written as a heading.
        lead = f"{self.bullets}{'#' * self.heading} " if self.heading else self.bullets
        lines[0], self.bullets = lines[0]._replace(text=lead + lines[0].text), ""
        return Paragraph(lines)

    def _hide(self, start: int, stop: int) -> None:
        if start in self.secret or start == self.secret.stop:
            start, stop = self.secret.start, max(stop, self.secret.stop)
        self.secret = range(start, stop)

    def _hide_if_attached(self, numbers: range) -> None:
        """Text right below a secret callout was probably meant to be in it, but lacks its `>`."""
        if numbers.start == self.secret.stop:
            begun = [quote.stop for quote in self.quotes if quote.start == numbers.start]
            self._hide(numbers.start, max([numbers.stop, *begun]))

    def _fence(self, token: Token) -> Fence:
        numbers, language, text = _lines_of(token), token.info.strip().lower(), token.content
        closed = len(numbers) == len(text.removesuffix("\n").split("\n")) + 2
        # Only in a sound block of code are the signs of a secret surely meant as text.
        is_code = (
            closed
            and not _FENCE_OPENING.search(text)
            and language not in MECHANICS
            and not language.startswith("ad-")  # the Admonition plugin's callouts
        )
        title = language.startswith("ad-") and _ADMONITION_TITLE.match(text)
        secret = (
            numbers.start in self.secret
            or (title and is_for_the_gm(title[1]))
            or re.search(_SECRET_WORD, language)
            or _QUERY.match(language)
            or (not is_code and _ANY_SECRET.search(text))
        )
        return Fence(numbers.start + 1, text, language, bool(secret))
