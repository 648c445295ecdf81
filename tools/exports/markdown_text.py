"""Users' text in Markdown, where it reads as it was typed."""

import re
from collections.abc import Callable

from .emphasis import Line, Span, read_markdown
from .text import printable

# CommonMark's marks, and Obsidian's: tags, comments, highlights, mathematics and block ids.
_MARKS = re.compile(r"[\\`*_\[\]<|~$^]|&(?=#?\w+;)|#(?![0-9]+\b(?![-/]))|%(?=%)|=(?==)")
_ANY_MARK = re.compile(r"[\\`*_\[\]<|~$^&#%=]")  # much quicker to look for
_ADDRESS = re.compile(r"://\S+")
_OPENER = re.compile(r"[0-9]+(?=[.)](?:\s|$))|(?=[-+=>:])")
_EMPTY_LINE = re.compile(r"(?m)  \n( *>) +$")


def _unlinked(address: re.Match[str]) -> str:
    """Discord would take our escapes into the link that it makes of an address, and break it."""
    text = address[0]
    return text.replace("://", r"\://") if re.search(r"[\\\u200b]", text) else text


def escaped(text: str) -> str:
    """One line of a user's text."""
    text = printable(" ".join(text.split()))
    if _ANY_MARK.search(text):
        text = _MARKS.sub(r"\\\g<0>", text)
    if "://" in text:
        text = _ADDRESS.sub(_unlinked, text)
    opener = _OPENER.match(text)
    return f"{opener[0]}\\{text[opener.end() :]}" if opener else text


def _span(span: Span, escape: Callable[[str], str]) -> str:
    marks = "*" * (span.italic + 2 * span.bold)
    text = escape(span.text)
    before, after = (" " * end.isspace() for end in (span.text[0], span.text[-1]))
    return f"{before}{marks}{text}{marks}{after}" if text else " "


def _line(line: Line, escape: Callable[[str], str]) -> str:
    return line.bullet + "".join(_span(span, escape) for span in line.spans).strip()


def story_lines(
    story: str, *, markdown: bool = False, escape: Callable[[str], str] = escaped
) -> list[str]:
    """An empty line parts two paragraphs. A story in `markdown` keeps its emphasis and lists."""
    if markdown:
        return [_line(line, escape) for line in read_markdown(story)]
    return list(map(escape, story.split("\n")))


def quoted(story: str, indent: str = "", *, markdown: bool = False) -> str:
    lines = "  \n".join(f"{indent}> {line}" for line in story_lines(story, markdown=markdown))
    return _EMPTY_LINE.sub(r"\n\1", lines) + "\n"
