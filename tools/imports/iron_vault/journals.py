"""A journal's file, read into beats."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....ledger.files.text import read_text
from . import comments, inline, markdown
from .beats import Advanced, Beat, Heading, Held, Metered, Opened, Prose, Unread
from .comments import Part
from .gm_sections import hide_gm_sections
from .markdown import Fence
from .moves import Dice
from .passages import whole
from .prose import ProseReader

_PROPERTIES = re.compile(r"---[ \t]*\n((?>(?:[\w -]+:|[ \t#-]).*\n|\n)*?)---[ \t]*(?:\n|$)")
# What Obsidian hides as properties, or its author meant it to, though the keys are unusual.
_ODD_PROPERTIES = re.compile(r"\s*+---[ \t]*\n(?=.*:)(?:.*+\n)*?(?:---|\.\.\.)[ \t]*(?=\n|$)")
_KIND = re.compile(r"(?m)^iron-vault-(?:kind: *(\S+)|campaign:)")
_DATE = re.compile(r"""(?im)^date: *["']?([0-9]{4}-[0-9]{2}-[0-9]{2})""")


class Journal(NamedTuple):
    path: Path
    beats: list[Beat]
    # The beats of its flat reading. Campaigns know a journal by their digests, so that reading
    # must never change, however much better the other becomes.
    flat: list[Beat]
    date: str = ""
    kind: str = ""  # of a note that the plugin keeps for a character, track or clock: no journal
    unclosed: int = 0  # the line from which all is secret, because a comment never ends
    notes: tuple[str, ...] = ()  # on its encoding
    properties: str = ""
    gm_sections: tuple[
        tuple[int, str], ...
    ] = ()  # the headings that hide their sections, with lines
    name: str = ""  # by which a campaign knows it: its file's, and which part of that it is
    title: str = ""  # if its file's outline gives it one
    title_line: int = 0
    is_prelude: bool = False  # a session 0, which must not push the numbers of the others up


def title_heading(beats: list[Beat]) -> Beat | None:
    """A lone `#` heading at the top."""
    beats = whole(beats)
    headings = [it for it in beats if isinstance(it.what, Heading) and it.what.level == 1]
    first = next((beat for beat in beats if not beat.secret), None)
    return first if headings == [first] else None


def has_mechanics(beats: list[Beat]) -> bool:
    return not all(isinstance(beat.what, Heading | Prose) for beat in beats)


def read(path: Path, encoding: str) -> Journal:
    file = read_text(path, encoding, limits.MARKDOWN_BYTES)
    text, top, day = file.content.replace("\N{NO-BREAK SPACE}", " "), list[Beat](), ""
    if text.count("\n", 0, -1) >= limits.MARKDOWN_LINES:
        raise BadInput(f"{path} has too many lines: {limits.MARKDOWN_LINES:,} at most.")
    hidden_lines = 0
    if front := _PROPERTIES.match(text):
        if kind := _KIND.search(front[1]):
            return Journal(path, [], [], kind=kind[1] or "campaign")
        day, text = _day(front[1]), "\n" * front[0].count("\n") + text[front.end() :]
        # Obsidian shows properties apart from the text, and a GM may keep anything there.
        rows = [row for row in front[1].split("\n") if not (day and _DATE.match(row))]
        if properties := "\n".join(rows).strip():
            # Plugins rewrite them unasked, which must not count as an edit.
            top.append(Beat(2, "properties", Prose(properties), secret=True))
    elif front := _ODD_PROPERTIES.match(text):
        hidden_lines = front[0].count("\n") + 1
    parts, unclosed = comments.cut(markdown.read(text, str(path)))
    parts = [each._replace(secret=True) if each.number <= hidden_lines else each for each in parts]
    parts, gm_sections = hide_gm_sections(parts)
    beats = flat = top + _beats(path, parts)
    _check_names(path, beats)
    flat_parts = comments.cut(markdown.read(text, str(path), flat=True), flat=True).parts
    if _texts(flat_parts) != _texts(parts):
        flat = top + _beats(path, flat_parts)
    written = front[0].strip().strip("-.") if front else ""
    return Journal(
        path, beats, flat, day, "", unclosed, file.notes, written, tuple(gm_sections), path.name
    )


def _day(properties: str) -> str:
    found = _DATE.search(properties)
    try:
        return date.fromisoformat(found[1]).isoformat() if found else ""
    except ValueError:
        return ""


def _texts(parts: list[Part | Fence]) -> list[tuple[int, str]]:
    return [(each.number, each.text) for each in parts]


def _beats(path: Path, parts: list[Part | Fence]) -> list[Beat]:
    _check_blocks(path, parts)
    beats: list[Beat] = []
    prose = ProseReader(beats)
    dice = {False: Dice(), True: Dice()}  # by secrecy: an open burn must not name a secret move
    for part in parts:
        if isinstance(part, Fence):
            found = _fenced(path, part, dice[part.secret])
            beats += (beat._replace(secret=part.secret) for beat in found)
        else:
            prose.read(part, dice[part.secret])
    return beats


def _fenced(path: Path, fence: Fence, dice: Dice) -> Iterator[Beat]:
    if fence.language in markdown.MECHANICS:
        from . import blocks

        yield from blocks.read(fence.text, str(path), fence.number, dice)
        return
    for number, line in enumerate(fence.text.split("\n"), fence.number):
        if inline.SPAN.search(line) or "```iron-vault-mechanics" in line:
            problem = (
                f"These mechanics are inside the code block that line {fence.number - 1} opens."
            )
            yield Beat(number, line, Unread(line, problem))
        elif line.strip():
            yield Beat(number, line, Prose(line))


def _check_blocks(path: Path, parts: list[Part | Fence]) -> None:
    """All of them before any is parsed, which is slow."""
    for fence in (part for part in parts if isinstance(part, Fence)):
        if fence.language in markdown.MECHANICS and len(fence.text) > limits.MECHANICS_BLOCK:
            raise BadInput(
                f"{path}:{fence.number - 1}: This block is too long: "
                f"{limits.MECHANICS_BLOCK:,} characters at most. Is its closing ``` missing?"
            )


def _check_names(path: Path, beats: list[Beat]) -> None:
    """Each entry costs a little for every clock, meter and item that there is."""
    names = {beat.what.name for beat in beats if isinstance(beat.what, Metered | Held)}
    links = {beat.what.link for beat in beats if isinstance(beat.what, Opened | Advanced)}
    if len(names) + len(links) > limits.NAMED_THINGS:
        raise BadInput(
            f"{path} names too many meters, assets, tracks and clocks: "
            f"{limits.NAMED_THINGS:,} at most."
        )
