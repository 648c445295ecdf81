"""`import`: bring files into a campaign, or make a campaign of them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec.structs import replace

from ...domain.common.characters import NO_GAME
from ...domain.core.blocks import Block, Line, heading, paragraph
from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.notation.deferred_fields import Deferred
from ...domain.notation.tokens import quote
from ...ledger.files.text import encoding_notes
from ...ledger.storage import NoCampaign, campaign_files, create_store, shown_name
from .arguments import Encoding, FileName
from .base import Tool
from .context import Answer, Context

if TYPE_CHECKING:
    from ..imports.importer import Report


class Import(Tool, frozen=True):
    """Import notes, a vault, a party or loot sheet, adversaries, a calendar or a campaign's jsonl.

    The format is recognised, and a folder gives its files in order. It is all or nothing, one
    `undo` takes it back, and what was imported before is left out. With no campaign yet, it makes
    one. The report says what players will see, and `secret` hides it all. `only` picks adversaries
    or characters by name. `who` is the character of an Iron Vault journal that names none, and
    `rules` is the game of a party sheet. `encoding` is that of text files that are not Unicode,
    such as cp1251. With `offstage`, adversaries wait off stage, and with `veiled`, players see
    them but not their numbers.
    """

    usage = "import FILES..."
    example = 'import adversaries.json --only "Harbour Guard,Vex" --secret'
    job = "Start"
    previews = True
    newer_switches = ("offstage", "veiled")

    files: tuple[FileName, ...]
    only: tuple[str, ...] = ()
    secret: bool = False
    who: str = ""
    rules: Annotated[str, Deferred(lambda scope: [*scope.state.games, NO_GAME])] = ""
    encoding: Encoding = ""
    offstage: bool = False
    veiled: bool = False

    def run(self, context: Context) -> int:
        from ..imports import files, importer
        from ..imports.context import ImportOptions, name

        found, remarks = files.gather(self.files, self.encoding)
        choices = ImportOptions(
            self.only,
            self.secret,
            self.who and name(self.who),
            self.rules,
            self.encoding,
            self.offstage,
            self.veiled,
        )
        importer.check_choices(found, choices)
        new = _new_location(context, self.files[0] if len(self.files) == 1 else "")
        if new and context.branch not in (None, "main"):
            raise BadInput(f"There is no campaign yet, so there is no branch {context.branch}.")
        if found[0].format == "jsonl":
            report = _restore(context, found[0].path, self.encoding, new)
        elif new:
            reading = importer.read(found, choices, context.games)
            by = context.by or "GM"
            report = reading.into_new(new, by, dry_run=context.dry_run)
        else:
            report = importer.read(found, choices, context.games).into(
                context.ledger, dry_run=context.dry_run
            )
        report = replace(report, remarks=(*remarks, *report.remarks))
        return context.give(Answer(report, _blocks(report)))


def _blocks(report: "Report") -> Iterator[Block]:
    # A vault that is imported again has hundreds.
    same = {it.file for it in report.files} - {it.file for it in report.files if it.entries}
    if len(same) > 3:
        yield paragraph(f"{counted(len(same), 'file')}: nothing new.")
    else:
        yield from (paragraph(f"{file}: nothing new.") for file in sorted(same))
    for file in (file for file in report.files if file.entries):
        hidden = "  [secret]" if file.secret else ""
        yield paragraph(f"{file.file}: {file.summary}.{hidden}")
    yield from (Line("warning", str(remark)) for remark in report.remarks)
    if report.visibility:
        yield paragraph(report.visibility)
    yield heading(_outcome(report))


def _new_location(context: Context, source: str) -> str:
    """Where to make a campaign; nothing if there is one to import into."""
    if context.opened:
        return ""
    if context.named:
        try:
            _ = context.ledger
        except NoCampaign:
            return context.named
        return ""
    if campaign_files():
        return ""
    path = Path(source).resolve() if Path(source).exists() else Path.cwd()
    return f"{(path.name if path.is_dir() else path.stem).lstrip('.') or 'imported'}.campaign"


def _restore(context: Context, path: Path, encoding: str, new: str) -> "Report":
    from ..imports import jsonl
    from ..imports.context import FileResult, Remark
    from ..imports.importer import Report

    backup = jsonl.read(path, encoding, context.games)
    if new:
        if not context.dry_run:
            create_store(new, backup.rows)
        summary = f"{counted(len(backup.rows), 'operation')}, with the seal {backup.seal}"
        remarks = tuple(
            Remark(str(path), 0, note) for note in (*encoding_notes(encoding), *backup.notes)
        )
        taken = FileResult(str(path), "jsonl", backup.entries, summary)
        seen = "Players will see what they saw in the campaign that was exported."
        recorded = not context.dry_run
        return Report(shown_name(new), True, recorded, backup.entries, (taken,), remarks, seen)
    name = context.ledger.name
    if not backup.is_in(context.ledger):
        raise BadInput(
            f"{path} is a whole campaign, so it cannot go into {name}. Give it a file of its own: "
            f"campaign -c NEW.campaign import {quote(str(path))}"
        )
    return Report(name, False, False, 0, (FileResult(str(path), "jsonl", 0, "nothing new"),))


def _outcome(report: "Report") -> str:
    entries = counted(report.entries, "entry", "entries")
    into = f"a new campaign, {report.campaign}" if report.created else report.campaign
    if not (report.entries or report.created):
        return "There is nothing new, so nothing was recorded."
    if not report.recorded:
        return f"A dry run: it would import {entries} into {into}."
    step = "To read it: log" if report.created else "To take it back: undo"
    return f"Imported {entries} into {into}. {step}"
