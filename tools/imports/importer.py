"""An import from end to end: into a campaign that exists, or into a new one."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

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
from . import audience, calendars, loot, party, sheets
from .adversaries import Bestiaries
from .adversaries.files import read as read_bestiary
from .adversaries.stat_blocks import Unapplied
from .context import FileResult, ImportContext, ImportOptions, Remark, line
from .files import File, Format, NotRead
from .iron_vault import journals
from .notes import Notebook
from .titles import is_for_the_gm, names_foes

T = TypeVar("T")

# The formats that each choice means something for.
_CHOICES: dict[str, tuple[tuple[Format, ...], str]] = {
    "only": (("adversaries", "party"), "adversaries and party sheets"),
    "secret": (
        ("adversaries", "party", "calendar", "iron-vault"),
        "notes, sheets, adversaries and calendars",
    ),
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
    visibility: str = ""  # what players will see of it, as a sentence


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
        contexts: list[ImportContext] = []

        def fill(batch: Batch) -> None:
            contexts.append(ImportContext(batch, self.choices))
            self.enter(contexts[-1])

        recorded = ledger.batch(self.source, fill, dry_run=dry_run).recorded
        last, name = contexts[-1], ledger.name
        entries, files, remarks = last.batch.entries, tuple(last.taken), tuple(last.remarks)
        return Report(
            name, False, recorded, len(entries), files, remarks, audience.summary(entries)
        )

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


def _notes_last(files: Sequence[File]) -> list[File]:
    """So that a character gets their sheet before their page."""
    return sorted(files, key=lambda file: file.format == "iron-vault")


def _choices_for(file: File, choices: ImportOptions, hidden: Container[Path]) -> ImportOptions:
    """What lies in a vault's folder for prep is secret, whatever its format."""
    if file.path in hidden or any(map(is_for_the_gm, file.folders[1:])):
        return choices._replace(secret=True, veiled=False)
    return choices


def _gms_own(file: File, found: sheets.Sheets) -> str:
    """Why a sheet that was found in a vault is not the party's, if it is not."""
    if found.party:
        folder = next(filter(names_foes, file.folders[1:]), "")
        return folder and f'it is in the folder "{folder}"'
    return "it names no holders" if all(it.unclaimed for it in found.loot) else ""


def read(files: Sequence[File], choices: ImportOptions, games: Registry) -> ParsedFiles:
    passed: list[Remark] = []

    def each(format: Format, reader: Callable[[Path, str], T]) -> dict[Path, T]:
        """A folder may hold any kind of file, but one that the user names must be read."""
        found = {}
        for file in (file for file in files if file.format == format):
            try:
                found[file.path] = reader(file.path, choices.encoding)
            except NotRead as error:
                if file.named or len(passed) + 1 == len(files):
                    raise
                passed.append(Remark(str(file.path), 0, f"Passed over: it {error.what}."))
        return found

    notes = each("iron-vault", journals.read)
    bestiaries = Bestiaries(each("adversaries", read_bestiary), choices.encoding)
    is_party = len(files) == 1 and bool(choices.rules or choices.only)
    tables = each("party", partial(sheets.read, games=games, is_party=is_party))
    in_vault = (it for it in files if notes and not it.named and it.path in tables)
    hidden = {it.path: why for it in in_vault if (why := _gms_own(it, tables[it.path]))}
    parties = {path: it.party for path, it in tables.items() if it.party}
    parties |= {path: parties[path].of_npcs() for path in hidden if path in parties}
    calendar_files = each("calendar", read_calendar)
    notebook = Notebook([(file, notes[file.path]) for file in files if file.path in notes])
    names = {it.name: it.name for found in bestiaries.files.values() for it in found.adversaries}
    names |= {row.name: row.name for sheet in parties.values() for row in sheet.rows}
    if choices.only and not names:
        raise BadInput(f"The option only is only for {_CHOICES['only'][1]}.")
    noun = "character" if parties else "adversary"
    chosen = {match(word, names, noun) for word in choices.only} or set(names)

    def enter(context: ImportContext) -> None:
        context.remarks += passed
        unapplied = Unapplied()
        for file in _notes_last(files) if notebook.subjects else files:
            context.choices, path = _choices_for(file, choices, hidden), file.path
            if path == next(iter(notes), None):
                context.choices = choices
                notebook.enter(context)
            elif path in calendar_files:
                is_last = path == next(reversed(calendar_files))
                calendars.enter(context, path, calendar_files[path], is_last=is_last)
            elif path in bestiaries.files:
                bestiaries.enter(context, path, chosen, unapplied)
            elif path in parties:
                rows = [row for row in parties[path].rows if row.name in chosen]
                party.enter(context, parties[path]._replace(rows=rows))
        bestiaries.report(context, unapplied)
        for file in () if choices.only else files:  # loot comes last, when its holders are here
            context.choices = _choices_for(file, choices, hidden)
            for sheet in tables[file.path].loot if file.path in tables else ():
                loot.enter(context, sheet)
        for taken in context.taken:
            if taken.entries and (why := hidden.get(Path(taken.file))):
                context.remark(taken.file, 0, f"It is secret, because {why}.")

    shown = [file.path.name for file in files]
    if len(shown) > 3:
        shown[1:] = [counted(len(shown) - 1, "more file")]
    return ParsedFiles(line(listed(shown)), choices, games, enter)
