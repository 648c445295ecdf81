"""Finding the files to import, and telling their formats apart."""

import os
import re
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import Path
from typing import Literal, NamedTuple

from ...domain.core.errors import BadInput
from ...domain.core.names import counted, fold, listed
from ...ledger.storage.sqlite import MAGIC
from ...ledger.text_files import opening, read_bytes
from .intake import Remark

Format = Literal["jsonl", "iron-vault", "adversaries", "party"]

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
_KNOWN = (
    "import reads Iron Vault journals (.md), adversaries (.json), party sheets (.csv, .tsv, "
    ".xlsx) and a campaign's own journal (.jsonl)."
)
ZIP = b"PK\x03\x04"


class File(NamedTuple):
    path: Path
    format: Format


def gather(names: Sequence[str]) -> tuple[list[File], list[Remark]]:
    """Each file once, in the order given, and a folder's files in natural order."""
    files: dict[Path, File] = {}
    remarks: list[Remark] = []
    for path in _expanded(names):
        if not os.path.isdir(path):  # noqa: PTH112, since Path.is_dir raises on a long name
            files.setdefault(Path(os.path.realpath(path)), File(path, _format_of(path)))
            continue
        found = sorted(_within(path), key=_natural)
        others = [each.name for each in found if each.suffix.lower() not in _BY_SUFFIX]
        if len(others) == len(found):
            raise BadInput(f"There is nothing to import in {path}. {_KNOWN}")
        if others:
            some = listed(others[:3] + ["others"] * (len(others) > 3))
            passed = f"Passed over {counted(len(others), 'file')} of other kinds: {some}."
            remarks.append(Remark(str(path), 0, passed))
        for each in found:
            if each.suffix.lower() in _BY_SUFFIX:
                files.setdefault(Path(os.path.realpath(each)), File(each, _format_of(each)))
    return list(files.values()), remarks


def _expanded(names: Sequence[str]) -> Iterator[Path]:
    """Windows and our own shell leave `~` and `*` to the program."""
    for name in map(os.path.expanduser, names):
        found = [] if os.path.lexists(name) else glob(name)  # noqa: PTH207
        yield from sorted(map(Path, found or [name]), key=_natural)


def _within(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise BadInput(f"{error.filename} cannot be read: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        # `~$` starts the lock file of a workbook that Excel has open.
        yield from (Path(parent, name) for name in names if not name.startswith((".", "~$")))


def _natural(path: Path) -> list[list[int | str]]:
    """Sorts `3` between `02` and `10`."""
    return [
        [int(run) if n % 2 else run for n, run in enumerate(re.split("([0-9]+)", fold(part)))]
        for part in (*path.parent.parts, path.stem, path.suffix)
    ]


def _format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix in _ELSEWHERE and os.path.lexists(path):
        raise BadInput(f"{path} {_ELSEWHERE[suffix]}")
    magic = read_bytes(path, len(MAGIC))
    if magic == MAGIC:  # a backup, under whatever name
        raise BadInput(f"{path} {_CAMPAIGN}")
    if magic.startswith(ZIP):
        return "party"
    start = opening(path)
    if re.match(r'\s*\{[^\n]*"campaign-ledger"\s*:', start):
        return "jsonl"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if re.search("`iv-|iron-vault-mechanics", start):
        return "iron-vault"
    if re.match(r"\s*[\[{]", start):
        return "adversaries"
    markup = start.lstrip().startswith("<")
    if not markup and re.search(r'(?im)(^|[,;\t])[" ]*(name|character)[" ]*([,;\t]|$)', start):
        return "party"
    raise BadInput(f"The format of {path} is not recognised. {_KNOWN}")
