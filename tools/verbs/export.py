"""`export`: write the record out for other people and programs."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ...domain.core.blocks import Line, paragraph
from ...domain.core.errors import BadInput
from ...domain.core.names import listed, match, slug
from ...domain.notation.deferred_fields import Deferred, Someone
from ...ledger.history.raw_journal import RawJournal
from ...ledger.permissions import SEE_SECRETS
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ...ledger.storage.row_format import TooNew
from .base import Tool
from .context import Answer, Context

if TYPE_CHECKING:
    from ..exports import Filters, Format

# Text under such a name would not open, and might replace the user's own document.
_NEVER_WRITTEN = (".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods", ".png", ".svg")


def _formats() -> dict[str, "Format"]:
    from ..exports import FORMATS

    return FORMATS


def _render(chosen: "Format", reader: Reader | RawJournal, filters: "Filters") -> Iterator[bytes]:
    from ..exports.jsonl import whole_journal

    if isinstance(reader, RawJournal):
        return whole_journal(reader, filters)
    return chosen.render(reader, filters)


class Export(Tool, frozen=True):
    """Write a timeline, a recap, a chronicle or data, to `-o FILE` or standard output.

    The formats are html, recap, markdown, obsidian, mermaid, mermaid-branches, timelinejs, csv,
    jsonl and play. `session` and `scene` take a number or a range. For a copy without secrets,
    add `--as players`. With `discord`, a recap comes as messages of at most 2,000 characters.
    """

    usage = "export [FORMAT]"
    example = "export html -o timeline.html"
    job = "Share"
    by_players = True
    only_reads = True

    format: Annotated[str, Deferred(lambda scope: list(_formats()))] = ""
    output: Annotated[str, Deferred(lambda scope: [])] = ""
    session: str = ""
    scene: str = ""
    character: Someone = ""
    discord: bool = False

    def run(self, context: Context) -> int:
        from ..exports import FOR_DISCORD, Filters

        formats = _formats()
        if not self.format:
            rows = (f"  {it.name:18}{it.description}" for it in formats.values())
            raise BadInput("\n".join(["export needs a format:", *rows]))
        chosen = formats[match(self.format, {name: name for name in formats}, "format")]
        if chosen.every_branch and context.branch and not context.players:
            raise BadInput(f"{chosen.name} holds every branch, so it takes no --branch.")
        if self.discord and chosen.name != "recap":
            raise BadInput(f"Only a recap can be split for Discord. {chosen.name} cannot.")
        chosen = FOR_DISCORD if self.discord else chosen
        filters = Filters(self.session, self.scene, self.character)
        try:
            with context.ledger.reading() as reader:
                self._write(chosen, reader, filters, context)
        except TooNew:
            if chosen.name != "jsonl" or not context.access.may(SEE_SECRETS):
                raise
            with closing(open_store(context.location)) as store:
                self._write(chosen, RawJournal(store), filters, context)
        return 0

    def _write(
        self, chosen: "Format", reader: Reader | RawJournal, filters: "Filters", context: Context
    ) -> None:
        write = self._print if self.output in ("", "-") else self._save
        write(chosen, reader, filters, context)

    def _print(
        self, chosen: "Format", reader: Reader | RawJournal, filters: "Filters", context: Context
    ) -> None:
        unreadable = chosen.name == "html" and context.out.is_terminal and not context.json
        if chosen.notes or (unreadable and not self.output):
            where, suffix = ("folder", "") if chosen.notes else ("file", chosen.suffix)
            raise BadInput(
                f"{chosen.name} needs a {where} to go to: "
                f"export {chosen.name} -o {slug(reader.title)}{suffix}"
            )
        pieces = _render(chosen, reader, filters)
        if context.json:
            from ..exports.recap.discord import messages_in

            text = b"".join(pieces).decode()
            more = {"messages": messages_in(text)} if self.discord else {}
            context.out.json({"format": chosen.name, "text": text, **more})
        else:
            context.out.document(pieces)

    def _save(
        self, chosen: "Format", reader: Reader | RawJournal, filters: "Filters", context: Context
    ) -> None:
        from ..exports.save_file import save
        from ..exports.save_folder import save_folder

        path, source, kept = Path(os.path.expanduser(self.output)), Path(context.location), []  # noqa: PTH111
        if chosen.notes and isinstance(reader, Reader) and path.suffix.lower() != chosen.suffix:
            kept = save_folder(path, chosen.notes(reader, filters), reader.title, source)
        elif self.output.endswith(("/", os.sep)):
            raise BadInput(f"{self.output} is a folder. Give the name of a file.")
        elif path.suffix.lower() in _NEVER_WRITTEN:
            raise BadInput(
                f"{chosen.name} is no {path.suffix} file. Export it as "
                f"{path.with_suffix(chosen.suffix)}, then open that and save or print it."
            )
        else:
            save(path, _render(chosen, reader, filters), source)
        view = reader.access.view_name if isinstance(reader, Reader) else "the GM's view"
        blocks = [paragraph(f"Wrote {path}, in {view}.")]
        if kept:
            warning = f"Left as they were, since you wrote or changed them: {listed(kept)}. "
            if context.access.players:
                warning += "They may hold secrets. "
            warning += "To get the export's version of one, move it away and export again."
            blocks.append(Line("warning", warning))
        context.give(Answer({"format": chosen.name, "file": str(path), "kept": kept}, blocks))
