"""A recap as Discord messages, which hold 2,000 characters each."""

import re
from collections.abc import Iterable, Iterator

from ..text import utf16_length

LIMIT = 2000
# No text of a user's can look like this line, since a recap escapes a leading `=`.
_DIVIDER = "===== message {} of {} =====\n"
_DIVIDERS = re.compile(r"(?m)^===== message [0-9]+ of [0-9]+ =====\n")
# Where a paragraph that is too long by itself is cut, from the best place to the worst.
_CUTS = (r"\n", r"(?<=[.!?…])\** ", r" ", r"(?:\\.|[^*\\@])(?=[^*])")
_MARKS = re.compile(r"\\.|(\*+)")
_ROOM_FOR_MARKS = 8


def _open_marks(text: str) -> str:
    """The emphasis that is still open at the end of a text."""
    marks = [it for it in _MARKS.findall(text.rpartition("\n")[2]) if it]
    stars = 0
    for it in marks:
        stars ^= len(it) & 3
    return "*" * stars


def _fitting(text: str, room: int) -> int:
    """How many of a text's characters fit."""
    return len(text[:room].encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore"))


def _pieces(text: str, room: int) -> Iterator[str]:
    while utf16_length(text) > room:
        start = text[: _fitting(text, room - _ROOM_FOR_MARKS)]
        places = ([it.end() for it in re.finditer(cut, start)] for cut in _CUTS)
        end = next((it[-1] for it in places if it and it[-1] > len(start) // 3), len(start))
        marks = _open_marks(text[:end].rstrip())
        yield text[:end].rstrip() + marks
        rest = text[end:].lstrip()
        # What stood inside a line must not start a list or a quotation now. In Discord it can
        # do so even after a mark of emphasis.
        opens = text[end - 1] != "\n" and re.match(r"[-+=>]|[0-9]+[.)] ", rest)
        text = marks + ("\N{ZERO WIDTH SPACE}" if opens else "") + rest
    yield text


def messages(blocks: Iterable[str], warning: str = "") -> list[str]:
    """Whole paragraphs, as many as fit. Each message starts with the `warning`, if there is one."""
    top = f"{warning}\n\n" if warning else ""
    room, found, heading = LIMIT - utf16_length(top), [""], ""
    for block in blocks:
        if block.startswith("#"):  # it stays with the paragraph below it
            heading += f"{block}\n\n"
            continue
        for piece in _pieces(heading + block, room):
            if found[-1] and utf16_length(f"{found[-1]}\n\n{piece}") > room:
                found.append("")
            found[-1] = f"{found[-1]}\n\n{piece}".lstrip("\n")
        heading = ""
    return [top + it for it in found]


def divided(found: list[str]) -> str:
    return "\n".join(f"{_DIVIDER.format(n, len(found))}{it}\n" for n, it in enumerate(found, 1))


def messages_in(text: str) -> list[str]:
    """The reverse of `divided`."""
    return [it.rstrip("\n") for it in _DIVIDERS.split(text)[1:]]
