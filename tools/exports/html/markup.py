"""Users' text on a page, where it stays text."""

from html import escape

import msgspec

from ..text import printable


def text(value: str) -> str:
    """For between tags, not for an attribute."""
    return escape(printable(value), quote=False)


def data(name: str, value: object) -> str:
    """JSON for the page's script to read."""
    encoded = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    return f'<script type="application/json" class="{name}">{encoded}</script>\n'
