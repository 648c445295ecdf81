"""What exports keep of a story that is written in Markdown: emphasis, lists and paragraphs.

Links, code and HTML are only their text, and a heading is a bold line.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ...domain.common.notes import NoteWritten
from ...domain.entries import Entry

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


class Line(NamedTuple):
    """One with no spans parts two paragraphs."""

    spans: tuple[Span, ...] = ()
    bullet: str = ""  # `- ` or `2. `, where it starts an item of a list


def in_markdown(entry: Entry) -> bool:
    first = entry.events[0]
    return isinstance(first, NoteWritten) and first.markdown


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable("reference")


def _spans(inline: "Token", *, heading: bool) -> Iterator[Span]:
    bold, italic = int(heading), 0
    for it in inline.children or ():
        bold += it.nesting * (it.tag == "strong")
        italic += it.nesting * (it.tag == "em")
        if it.type in ("softbreak", "hardbreak"):
            yield Span("\n")
        elif it.content:
            yield Span(it.content, bold > 0, italic > 0)


def _lines(spans: Iterator[Span]) -> Iterator[tuple[Span, ...]]:
    for is_break, own in groupby(spans, lambda it: it.text == "\n"):
        if not is_break:
            alike = groupby(own, lambda it: (it.bold, it.italic))
            yield tuple(Span("".join(it.text for it in run), *style) for style, run in alike)


def read_markdown(story: str) -> list[Line]:
    lines: list[Line] = []
    bullet, heading = "", False
    for token in _parser().parse(story):
        if token.level == 0 and token.nesting >= 0 and lines and lines[-1].spans:
            lines.append(Line())
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "- "
        elif token.type == "inline":
            for spans in _lines(_spans(token, heading=heading)):
                lines.append(Line(spans, bullet))
                bullet = ""
        else:
            lines += [Line((Span(it),)) for it in token.content.splitlines() if it.strip()]
        heading = token.type == "heading_open"
    return lines if not lines or lines[-1].spans else lines[:-1]


def plain_story(entry: Entry) -> str:
    """For a format that cannot show emphasis."""
    if not in_markdown(entry):
        return entry.command.story
    lines = read_markdown(entry.command.story)
    return "\n".join(line.bullet + "".join(span.text for span in line.spans) for line in lines)
