"""Users' text on a page, where it stays text."""

from html import escape

import msgspec

from ..emphasis import Span, read_markdown
from ..text import printable


def text(value: str) -> str:
    """For between tags, not for an attribute."""
    return escape(printable(value), quote=False)


def _span(span: Span) -> str:
    inner = f"<em>{text(span.text)}</em>" if span.italic else text(span.text)
    return f"<strong>{inner}</strong>" if span.bold else inner


def emphasized(story: str) -> str:
    """A story in Markdown, for a place that keeps line ends."""
    return "\n".join(it.bullet + "".join(map(_span, it.spans)) for it in read_markdown(story))


def data(name: str, value: object) -> str:
    """JSON for the page's script to read."""
    encoded = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    return f'<script type="application/json" class="{name}">{encoded}</script>\n'
