"""Finding the files to import, and telling their formats apart."""

import os
import re
from collections.abc import Iterator, Sequence
from glob import iglob
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.names import counted, fold, listed
from ...domain.core.nesting import too_deep
from ...ledger.files.calendars import is_calendar
from ...ledger.files.text import check_size, opening, read_bytes
from ...ledger.storage.sqlite import MAGIC
from .context import Remark

Format = Literal["jsonl", "iron-vault", "adversaries", "party", "calendar"]

_BY_SUFFIX: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".md": "iron-vault",
    ".markdown": "iron-vault",
    ".json": "adversaries",
    ".csv": "party",
    ".tsv": "party",
    ".xlsx": "party",
    ".xlsm": "party",
}
_CAMPAIGN = "is a campaign already. To use it: -c FILE. To restore it: campaign copy FILE NEW"
_ELSEWHERE = {
    ".play": "is a script. To run it: campaign run FILE",
    ".toml": "holds house rules. To load them: campaign rules load FILE",
    ".campaign": _CAMPAIGN,
    **dict.fromkeys(
        (".xls", ".ods", ".numbers"), "is a kind of spreadsheet not read. Save it as .xlsx or CSV."
    ),
}
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".pages", ".one")
_KNOWN = (
    "import reads session notes, Obsidian vaults and Iron Vault journals (.md), party sheets and "
    "loot sheets (.csv, .tsv, .xlsx), the adversaries of swa.stoogoff.com (.json), the exports of "
    "Simple Calendar and Fantasy Calendar (.json), and our own calendars (.toml) and backups "
    "(.jsonl)."
)
MOST_BYTES: dict[Format, int] = {  # a campaign's own journal has no limit
    "iron-vault": limits.MARKDOWN_BYTES,
    "adversaries": limits.JSON_BYTES,
    "party": limits.SHEET_BYTES,
    "calendar": limits.JSON_BYTES,
}
ZIP = b"PK\x03\x04"


class NotRead(BadInput):
    """A sound file, of a kind that no importer reads."""

    def __init__(self, path: Path, what: str, advice: str = "") -> None:
        super().__init__(" ".join(filter(None, (f"{path} {what}.", advice, _KNOWN))))
        self.what = what


class File(NamedTuple):
    path: Path
    format: Format
    folders: tuple[str, ...] = ()  # that it lies in, from the one that the user named
    named: bool = True  # by the user, and not only found in a folder


def gather(names: Sequence[str], encoding: str = "") -> tuple[list[File], list[Remark]]:
    """Each file once, in the order given, and a folder's files in natural order."""
    paths: dict[str, tuple[Path, Path | None]] = {}  # each with the folder that was named
    remarks: list[Remark] = []
    for path in _expanded(names):
        # Path.is_dir would raise on a long name.
        folder = path if os.path.isdir(path) else None  # noqa: PTH112
        for each in _importable(folder, remarks) if folder else [path]:
            paths.setdefault(os.path.realpath(each), (each, folder))
        _check_count(len(paths), "this import")
    files = [
        File(path, _format_of(path, encoding), _folders(path, folder), folder is None)
        for path, folder in paths.values()
    ]
    _check_sizes(files)
    return files, remarks


def _folders(path: Path, named: Path | None) -> tuple[str, ...]:
    if named is None:
        return (path.parent.name,)
    return (named.resolve().name, *path.parent.relative_to(named).parts)


def _check_count(count: int, place: str) -> None:
    if count > limits.FILES:
        raise BadInput(
            f"There are too many files and folders in {place}: {limits.FILES:,} at most. "
            "Import a part at a time."
        )


def _check_sizes(files: Sequence[File]) -> None:
    """Before any is read, so that the last file of a folder is refused as soon as the first."""
    total = 0
    for path, format, *_ in files:
        if format in MOST_BYTES:
            size = path.stat().st_size
            check_size(size, MOST_BYTES[format], str(path))
            total += size
    check_size(total, limits.IMPORT_BYTES, "This import")


def _expanded(names: Sequence[str]) -> Iterator[Path]:
    """Windows and our own shell leave `~` and `*` to the program."""
    for name in map(os.path.expanduser, names):
        found = [] if os.path.lexists(name) else list(islice(iglob(name), limits.FILES + 1))  # noqa: PTH207
        _check_count(len(found), name)
        yield from sorted(map(Path, found or [name]), key=_natural)


def _importable(folder: Path, remarks: list[Remark]) -> list[Path]:
    """A folder's files of the kinds that are read. The others get a remark."""
    found = sorted(_within(folder), key=_natural)
    others = [each.name for each in found if each.suffix.lower() not in _BY_SUFFIX]
    if len(others) == len(found):
        raise BadInput(f"There is nothing to import in {folder}. {_KNOWN}")
    if others:
        some = listed([*others[:3], "others"] if len(others) > 3 else others)
        passed = f"Passed over {counted(len(others), 'file')} of other kinds: {some}."
        remarks.append(Remark(str(folder), 0, passed))
    return [each for each in found if each.suffix.lower() in _BY_SUFFIX]


def _within(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise BadInput(f"{error.filename} cannot be read: {error.strerror}.")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        if len(Path(parent).parts) - len(folder.parts) > limits.NESTING:
            raise too_deep(str(folder))
        folders[:] = [name for name in folders if not name.startswith(".")]
        # `~$` starts the lock file of a workbook that Excel has open.
        shown = [name for name in names if not name.startswith((".", "~$"))]
        count += len(folders) + len(shown)
        _check_count(count, str(folder))
        yield from (Path(parent, name) for name in shown)


def _natural(path: Path) -> list[list[int | str]]:
    """Sorts `3` between `02` and `10`."""
    return [
        [int(run) if n % 2 else run for n, run in enumerate(re.split("([0-9]+)", fold(part)))]
        for part in (*path.parent.parts, path.stem, path.suffix)
    ]


def _format_of(path: Path, encoding: str) -> Format:
    suffix = path.suffix.lower()
    if suffix == ".toml" and is_calendar(opening(path, encoding)):
        return "calendar"
    if suffix in _ELSEWHERE and os.path.lexists(path):
        raise BadInput(f"{path} {_ELSEWHERE[suffix]}")
    magic = read_bytes(path, len(MAGIC))
    if suffix in _DOCUMENTS:
        raise NotRead(path, "is a kind of document not read", "Save or export it as Markdown.")
    if suffix == ".zip":
        raise NotRead(path, "is an archive", "Unpack it, and import the folder.")
    if magic == MAGIC:  # a backup, under whatever name
        raise BadInput(f"{path} {_CAMPAIGN}")
    if magic.startswith(ZIP):
        return "party"
    start = opening(path, encoding)
    if re.match(r'\s*+\{[^\n]*"campaign-ledger"\s*:', start):
        return "jsonl"
    if (suffix == ".json" or suffix not in _BY_SUFFIX) and is_calendar(start):
        return "calendar"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if re.search("`iv-|iron-vault-mechanics", start):
        return "iron-vault"
    if re.match(r"\s*[\[{]", start):
        return "adversaries"
    markup = start.lstrip().startswith("<")
    if not markup and re.search(
        r'(?im)(^|[,;\t])[" ]*+(name|character|item)[" ]*+([,;\t]|$)', start
    ):
        return "party"
    advice = "If it holds notes, rename it to end in .md." if suffix == ".txt" else ""
    raise NotRead(path, "is not recognised", advice)
