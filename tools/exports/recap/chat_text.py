"""Users' text in a recap, which is pasted into chat: it stays text, and pings nobody."""

import re

from .. import markdown_text

_MENTION = re.compile(r"@(?!\s)")
# The colon that opens an emoji's name. An escape and a link are matched only to be passed over.
_EMOJI = re.compile(r"\\.|://\S+|(:)(?=(?:[-\d]*[^\W\d][-\w]*|[-+]1|100|1234):)")


def plain(text: str) -> str:
    """One line. A chat program looks for a name straight after `@`, backslash or no."""
    text = markdown_text.escaped(_MENTION.sub("@\N{ZERO WIDTH SPACE}", text))
    return _EMOJI.sub(lambda found: r"\:" if found[1] else found[0], text)


def story_lines(story: str, *, markdown: bool = False) -> list[str]:
    return markdown_text.story_lines(story, markdown=markdown, escape=plain)


def marked(text: str, *, secret: bool) -> str:
    return f"{text} **(secret)**" if secret else text
