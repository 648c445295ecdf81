"""Cutting a note's lines where `%%` and `<!-- -->` comments begin and end."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick

from .markdown import Block, Fence, Line, Paragraph

_CLOSERS = {"%%": "%%", "<!--": "-->"}
# By the closer that is awaited. A backslash does not make `%%` text.
_NEXT_SIGN = {"": re.compile(r"\\?(%%)|(<!--)"), "%%": re.compile(r"\\?(%%)")}
_HTML_END = re.compile("(-->)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_SLUGLINE = re.compile(r"\*\*(?:INT|EXT|EST)\.[^*`]+\*\*")


class Part(NamedTuple):
    """A line, or as much of it as lies between the signs of comments."""

    number: int
    text: str
    starts: Literal["paragraph", "line", ""]  # nothing, if it follows a sign
    in_comment: bool
    secret: bool
    level: int  # of the heading that its line is
    in_table: bool


class Cut(NamedTuple):
    parts: list[Part | Fence]
    unclosed: int  # the line from which all is secret, because a comment never ends


class _Sign(NamedTuple):
    start: int
    end: int
    closer: str  # that is awaited after it; nothing if it ends a comment


@dataclass
class _Scan:
    """What the inline rules find in one paragraph."""

    closer: str
    signs: list[_Sign] = field(default_factory=list)
    stray_backtick: bool = False


def _sign_rule(state: StateInline, silent: bool) -> bool:
    scan: _Scan = state.env["scan"]
    if scan.closer == "-->":  # nothing else counts in an HTML comment
        found = _HTML_END.search(state.src, state.pos)
    elif not (found := _NEXT_SIGN[scan.closer].match(state.src, state.pos)):
        return False
    if found:
        group = found.lastindex or 0
        scan.closer = "" if scan.closer else _CLOSERS[found[group]]
        scan.signs.append(_Sign(*found.span(group), scan.closer))
    state.pos = found.end() if found else state.posMax
    return True


def _code_rule(state: StateInline, silent: bool) -> bool:
    start = state.pos
    found = backtick(state, silent=True)
    # Code that runs into another line or table cell is more likely two stray backticks.
    if found and re.search(r"\n|\s\|\s", state.src[start : state.pos]):
        state.env["scan"].stray_backtick = True
    return found


@cache
def _parser(*, code: bool) -> MarkdownIt:
    parser = MarkdownIt("zero").enable("escape")
    parser.inline.ruler.before("text", "sign", _sign_rule)
    if code:
        parser.inline.ruler.after("escape", "code", _code_rule)
    return parser


def _signs(text: str, closer: str, *, trust_code: bool) -> list[_Sign]:
    """Where comments open and close. In code the signs are only text, unless that is in doubt."""
    scan = _Scan(closer)
    if re.search("%%|<!--|-->", text):
        _parser(code=True).parseInline(text, {"scan": scan})
    if scan.stray_backtick and not trust_code:
        scan = _Scan(closer)
        _parser(code=False).parseInline(text, {"scan": scan})
    return scan.signs


def cut(blocks: Iterable[Block], *, flat: bool = False) -> Cut:
    """With `flat`, each line is read alone, and its backticks are never doubted."""
    cutter = _Cutter()
    for block in blocks:
        if isinstance(block, Fence):
            cutter.parts.append(block._replace(secret=block.secret or bool(cutter.closer)))
        elif flat:
            for line in block.lines:
                cutter.add(block._replace(lines=[line]), trust_code=True)
        else:
            cutter.add(block, trust_code=False)
    return cutter.finish()


class _Cutter:
    def __init__(self) -> None:
        self.parts: list[Part | Fence] = []
        self.closer = ""  # of the comment that is open
        # For each closer, the first commented part of the first line that ended awaiting it.
        self.left_open: dict[str, int] = {}
        self.latest_opened = 0  # the first part of the latest comment

    def add(self, paragraph: Paragraph, *, trust_code: bool) -> None:
        lines = paragraph.lines
        text = "\n".join(line.text for line in lines)
        signs = deque(_signs(text, self.closer, trust_code=trust_code))
        offset = 0
        for line, in_table in zip(lines, _table_rows(lines), strict=True):
            end, own = offset + len(line.text), list[_Sign]()
            while signs and signs[0].start < end:
                sign = signs.popleft()
                own.append(_Sign(sign.start - offset, sign.end - offset, sign.closer))
            level = paragraph.level or (6 if _SLUGLINE.fullmatch(line.text) else 0)
            starts: Literal["paragraph", "line"] = "line" if offset else "paragraph"
            whole = Part(line.number, line.text, starts, False, line.secret, level, in_table)
            self._add_line(whole, own)
            offset = end + 1

    def _add_line(self, line: Part, signs: list[_Sign]) -> None:
        closers = [self.closer, *(sign.closer for sign in signs)]
        # This line's signs may be a pair of their own, and the one above them a stray.
        if closers[0] == closers[-1] == "%%":
            line = line._replace(secret=True)
        starts = [0, *(sign.end for sign in signs)]
        ends = [*(sign.start for sign in signs), len(line.text)]
        if signs and closers[-1]:
            self.left_open.setdefault(closers[-1], len(self.parts) + 1)
            self.latest_opened = len(self.parts) + len(signs)
        for start, end, closer in zip(starts, ends, closers, strict=True):
            part = line._replace(text=line.text[start:end], starts="" if start else line.starts)
            self.parts.append(part._replace(in_comment=True, secret=True) if closer else part)
        self.closer = closers[-1]

    def finish(self) -> Cut:
        if not self.closer:
            return Cut(self.parts, 0)
        # `%%` both opens and closes, so any that lacks a partner on its line may be the stray one.
        first = self.left_open["%%"] if self.closer == "%%" else self.latest_opened
        hidden = [part._replace(secret=True) for part in self.parts[first:]]
        return Cut(self.parts[:first] + hidden, hidden[0].number)


def _table_rows(lines: list[Line]) -> Iterator[bool]:
    """Whether each line is a row of a table."""
    in_table = False
    for line, below in zip(lines, [*(each.text for each in lines[1:]), ""], strict=True):
        begins = line.text.startswith("|") or bool(_TABLE_RULE.fullmatch(below))
        in_table = "|" in line.text and (in_table or begins)
        yield in_table
