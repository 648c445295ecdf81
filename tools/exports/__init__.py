"""Every export format. All read through a `Reader`, which is what keeps the GM's secrets."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from ...ledger.queries.reader import Reader
from . import (
    csv,
    html,
    jsonl,
    markdown,
    mermaid,
    mermaid_branches,
    obsidian,
    play,
    recap,
    timelinejs,
)
from .source import EVERYTHING, Filters

__all__ = ["FORMATS", "FOR_DISCORD", "Filters", "Format"]


class Format(NamedTuple):
    name: str
    description: str
    suffix: str
    media_type: str
    write: Callable[[Reader, Filters], Iterator[str] | Iterator[bytes]]
    notes: Callable[[Reader, Filters], Iterator[obsidian.Note]] | None = None  # as a folder
    every_branch: bool = False  # the GM's copy is of them all

    def render(self, reader: Reader, filters: Filters = EVERYTHING) -> Iterator[bytes]:
        """The file, a piece at a time. Bad filters are refused here, before the first piece.

        Take all the pieces while the reader is held.
        """
        pieces = (
            each.encode() if isinstance(each, str) else each for each in self.write(reader, filters)
        )
        return chain([next(pieces)], pieces)


_MARKDOWN = "text/markdown; charset=utf-8"
_TEXT = "text/plain; charset=utf-8"

FORMATS = {
    each.name: each
    for each in (
        Format(
            "html",
            "An interactive timeline in one file",
            ".html",
            "text/html; charset=utf-8",
            html.write,
        ),
        Format("recap", "The last session, to paste into chat", ".md", _MARKDOWN, recap.write),
        Format("markdown", "The full chronicle", ".md", _MARKDOWN, markdown.write),
        Format(
            "obsidian",
            "A linked note for each session, character, place and thread",
            ".zip",
            "application/zip",
            obsidian.write,
            notes=obsidian.notes,
        ),
        Format("mermaid", "A Mermaid timeline of the scenes", ".mmd", _TEXT, mermaid.write),
        Format(
            "mermaid-branches",
            "A Mermaid graph of the branches",
            ".mmd",
            _TEXT,
            mermaid_branches.write,
            every_branch=True,
        ),
        Format(
            "timelinejs", "Slides for TimelineJS", ".json", "application/json", timelinejs.write
        ),
        Format(
            "csv",
            "A row for each event, for a spreadsheet",
            ".csv",
            "text/csv; charset=utf-8",
            csv.write,
        ),
        Format(
            "jsonl",
            "The journal, for other programs; the GM's copy is a full backup",
            ".jsonl",
            "application/jsonl",
            jsonl.write,
            every_branch=True,
        ),
        Format("play", "A script that rebuilds the campaign", ".play", _TEXT, play.write),
    )
}
FOR_DISCORD = FORMATS["recap"]._replace(write=recap.write_for_discord)
