"""An import from end to end: into a campaign that exists, or into a new one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.names import counted, listed, match
from ...domain.registry import Registry
from ...ledger import Ledger
from ...ledger.api import title_from
from ...ledger.files.calendars import read_calendar
from ...ledger.storage import shown_name
from ...ledger.writes.batches import Batch
from . import calendars, party
from .adversaries import Bestiaries
from .adversaries.stat_blocks import Unapplied
from .context import FileResult, ImportContext, ImportOptions, Remark, line
from .files import File, Format
from .iron_vault import journals, sessions
from .iron_vault.vault import Vault

# The formats that each choice means something for.
_CHOICES: dict[str, tuple[tuple[Format, ...], str]] = {
    "only": (("adversaries", "party"), "adversaries and party sheets"),
    "secret": (("adversaries", "party", "calendar"), "adversaries, party sheets and calendars"),
    "offstage": (("adversaries",), "adversaries"),
    "veiled": (("adversaries",), "adversaries"),
    "who": (("iron-vault",), "Iron Vault journals"),
    "rules": (("party",), "party sheets"),
}


class Report(Struct, frozen=True):
    campaign: str
    created: bool  # there was no campaign before
    recorded: bool
    entries: int
    files: tuple[FileResult, ...]
    remarks: tuple[Remark, ...] = ()


def check_choices(files: Sequence[File], choices: ImportOptions) -> None:
    formats = {file.format for file in files}
    if "jsonl" in formats and len(files) > 1:
        whole = next(file.path for file in files if file.format == "jsonl")
        raise BadInput(f"{whole} is a whole campaign's journal, so import it alone.")
    for key, (takers, what) in _CHOICES.items():
        # Whoever asks for secrecy must never get a part of their import in the open.
        fits = formats <= set(takers) if key in ("secret", "veiled") else formats & set(takers)
        if getattr(choices, key) and not fits:
            raise BadInput(f"The option {key} is only for {what}.")


class ParsedFiles(NamedTuple):
    """Files that have been read, ready to be entered as often as a transaction takes."""

    source: str
    choices: ImportOptions
    games: Registry
    enter: Callable[[ImportContext], None]

    def into(self, ledger: Ledger, *, dry_run: bool) -> Report:
        intakes: list[ImportContext] = []

        def fill(batch: Batch) -> None:
            intakes.append(ImportContext(batch, self.choices))
            self.enter(intakes[-1])

        recorded = ledger.batch(self.source, fill, dry_run=dry_run).recorded
        last, name = intakes[-1], ledger.name
        entries = len(last.batch.entries)
        return Report(name, False, recorded, entries, tuple(last.taken), tuple(last.remarks))

    def into_new(self, location: str, by: str, *, dry_run: bool) -> Report:
        """The campaign is made in memory, so that a failure leaves nothing behind."""
        with Ledger.create(title=title_from(location), by=by, games=self.games) as ledger:
            made = self.into(ledger, dry_run=False)
            recorded = made.recorded and not dry_run
            if recorded:
                ledger.save_as(location)
        return replace(
            made, campaign=shown_name(location), created=made.recorded, recorded=recorded
        )


def read(files: Sequence[File], choices: ImportOptions, games: Registry) -> ParsedFiles:
    def paths(format: Format) -> list[Path]:
        return [file.path for file in files if file.format == format]

    diaries = {path: journals.read(path, choices.encoding) for path in paths("iron-vault")}
    bestiaries = Bestiaries(paths("adversaries"), choices.encoding)
    sheets = {path: party.read(path, choices.encoding, games) for path in paths("party")}
    calendar_files = {path: read_calendar(path, choices.encoding) for path in paths("calendar")}
    vault = Vault(list(diaries.values()))
    names = {it.name: it.name for found in bestiaries.files.values() for it in found.adversaries}
    names |= {row.name: row.name for sheet in sheets.values() for row in sheet.rows}
    noun = "character" if sheets else "adversary"
    chosen = {match(word, names, noun) for word in choices.only} or set(names)

    def enter(context: ImportContext) -> None:
        unapplied = Unapplied()
        for path, _ in files:
            if path in diaries:
                sessions.enter(context, diaries[path], vault)
            elif path in calendar_files:
                calendars.enter(context, path, calendar_files[path])
            elif path in bestiaries.files:
                bestiaries.enter(context, path, chosen, unapplied)
            else:
                rows = [row for row in sheets[path].rows if row.name in chosen]
                party.enter(context, sheets[path]._replace(rows=rows))
        bestiaries.report(context, unapplied)

    shown = [file.path.name for file in files]
    if len(shown) > 3:
        shown[1:] = [counted(len(shown) - 1, "more file")]
    return ParsedFiles(line(listed(shown)), choices, games, enter)
