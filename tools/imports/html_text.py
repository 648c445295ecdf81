"""The words of a piece of HTML, with what it hides kept apart."""

import re
from html.parser import HTMLParser

from .context import story

_BLOCKS = {"p", "div", "br", "hr", "li", "tr", "section", "blockquote", "pre", "dt", "dd"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_CODE = ("script", "style")
_LINK = re.compile(r"@\w{1,40}\[[^\]\[]*+\]\{([^{}]*+)\}")  # Foundry's: @UUID[id]{words}


def html_text(html: str) -> tuple[str, str]:
    """The open text, and the secret blocks of Foundry's editor."""
    parser = _Parser()
    parser.feed(html.replace("<![", "<!-["))  # the parser raises on a malformed marked section
    parser.close()
    shown, hidden = (_tidy("".join(parts)) for parts in (parser.shown, parser.hidden))
    return shown, hidden


def _tidy(text: str) -> str:
    return story(re.sub(" +", " ", _LINK.sub(r"\1", text)))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.shown: list[str] = []
        self.hidden: list[str] = []
        self._in_code = False
        self._secret_tag = ""
        self._depth = 0  # of that tag, within a secret block

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag in _CODE
        classes = (dict(attrs).get("class") or "").split()
        if not self._depth and "secret" in classes and "revealed" not in classes:
            self._secret_tag, self._depth = tag, 1
        elif self._depth and tag == self._secret_tag:
            self._depth += 1
        self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        self._part(tag)
        if self._depth and tag == self._secret_tag:
            self._depth -= 1

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            (self.hidden if self._depth else self.shown).append(re.sub(r"\s+", " ", data))

    def _part(self, tag: str) -> None:
        if tag in _BLOCKS or tag in ("td", "th"):
            for parts in (self.shown, self.hidden):
                parts.append("\n" if tag in _BLOCKS else " ")
