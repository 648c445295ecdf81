"""Files from the GM's browser: first their preview, then their entries.

The browser sends them again for each step, so nothing waits on the server between steps. They are
read from a temporary folder by the code that the command line uses, and so have the same limits.
"""

import os
import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from starlette.datastructures import UploadFile
from starlette.responses import HTMLResponse, Response

from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_text import split
from ...domain.core.names import counted
from ...domain.core.state import State
from ...domain.game_files.add_rules import AddRules
from ...domain.notation.tokens import quote
from ...ledger import Ledger
from ...ledger.files.calendars import is_calendar
from ...ledger.files.games import with_file_text
from ...ledger.files.text import encoding_named, opening
from ...projections.sheets import sheet
from .api import RequestId
from .drawing import draw
from .served_campaign import Visit

if TYPE_CHECKING:
    from ..imports.context import ImportContext, ImportOptions

_MOST_SHOWN = 100  # subjects, and remarks
_NAME_BYTES = 200
_FLAG = re.compile(r"(?:, as in )?--(who NAME|rules GAME|secret|encoding(?: cp1251)?)")
_FIELDS = {"who": "Whose journal", "rules": "Game", "secret": "Players see", "encoding": "Encoding"}


class Upload(Struct, frozen=True):
    kind: Literal["import", "game", "house-rules"] = "import"
    apply: RequestId | None = None  # without one, this is a preview
    encoding: str = ""
    drop: bool = False
    only: str = ""
    who: str = ""
    rules: str = ""
    # Unless the GM says otherwise, adversaries are veiled and wait off stage.
    players: Literal["", "open", "veiled", "secret"] = ""
    stage: Literal["off", "on"] = "off"


def _file_name(sent: str) -> str:
    """A name that any system can store, and that leads nowhere but into its folder."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", re.split(r"[/\\]", sent)[-1])
    return (
        name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "file"
    )


def _in_web_words(folder: Path, message: object) -> str:
    """A message without the server's folder, and with the preview's fields in place of flags."""
    text = str(message).replace(f"{folder}{os.sep}", "").replace(str(folder), "the upload")
    return _FLAG.sub(
        lambda it: f"{' under ' if it[0][0] == ',' else ''}“{_FIELDS[it[1].split()[0]]}”", text
    )


def _saved(files: list[UploadFile], folder: Path) -> Path:
    """What the command line would be given: the one file, or the folder of several."""
    for file in files:
        path = folder / _file_name(file.filename or "")
        try:
            with path.open("xb") as copy:
                shutil.copyfileobj(file.file, copy)
        except FileExistsError:
            raise BadInput(f"Two of the files are called {path.name}. Rename one.") from None
    return folder if files[1:] else path


def upload(visit: Visit, sent: Upload, files: list[UploadFile]) -> str | Response:
    if not files or (files[1:] and sent.kind != "import"):
        raise BadInput("Choose one file, or several to import.")
    # A ledger of its own, since no other request may be given a folder to read.
    ledger = visit.archive
    with ledger.reading() as reader:
        state = reader.state()
    with TemporaryDirectory() as outer:
        # An importer may look beside a folder, and may name what it takes after the folder.
        folder = Path(outer, "upload")
        folder.mkdir()
        shown: dict[str, object] = {
            "sent": sent,
            "name": counted(len(files), "file") if files[1:] else files[0].filename,
            "games": {name: it.game.title for name, it in state.games.items()},
            "format": "",
            "most": _MOST_SHOWN,
            "plain": partial(_in_web_words, folder),
        }
        try:
            path = _saved(files, folder)
            if sent.kind == "import":
                return _import(ledger, sent, path, shown)
            return _rules(visit, ledger, sent, path, shown)
        except (BadInput, Refusal) as error:
            return HTMLResponse(draw("upload.html", **shown, problem=error.as_data()), 422)


def _rules(visit: Visit, ledger: Ledger, sent: Upload, path: Path, shown: dict[str, object]) -> str:
    from ...domain.game_files.file_game import FileGame

    if is_calendar(opening(path, sent.encoding and encoding_named(sent.encoding))):
        raise BadInput(f"{path} is a calendar. Import it under Calendar.")
    ledger.folder, file = path.parent, f"./{path.name}"
    words = ["rules add" if sent.kind == "game" else "rules load", quote(file, always=True)]
    words += [f"encoding={quote(sent.encoding)}"] if sent.encoding else []
    words += ["drop"] if sent.drop and sent.kind == "game" else []
    request = sent.apply and visit.link.request(sent.apply)
    receipt = ledger.do(" ".join(words), request_id=request, dry_run=not sent.apply)
    if sent.apply:
        return draw("notice.html", text=receipt.summary, go="")
    if sent.kind == "game":
        command = with_file_text(
            AddRules(file, encoding=sent.encoding), path.parent, lambda _: None
        )
        shown["game"] = FileGame(command.file_text)
    return draw("upload.html", **shown, receipt=receipt)


def _options(sent: Upload, format: str, encoding: str) -> "ImportOptions":
    from ..imports.context import ImportOptions, name

    foes = format == "adversaries"
    return ImportOptions(
        only=tuple(split(sent.only)) if sent.only.strip() else (),
        secret=sent.players == "secret",
        who=sent.who.strip() and name(sent.who),
        rules=sent.rules,
        encoding=encoding,
        offstage=foes and sent.stage == "off",
        veiled=foes and sent.players in ("", "veiled"),
    )


def _import(ledger: Ledger, sent: Upload, path: Path, shown: dict[str, object]) -> str:
    from ..imports import files, importer

    encoding = sent.encoding and encoding_named(sent.encoding)
    if path.suffix.lower() == ".toml" and not is_calendar(opening(path, encoding)):
        raise BadInput(f"{path} is no calendar. Upload a game file or house rules under Game.")
    found, remarks = files.gather([str(path)], encoding)
    if len({it.format for it in found}) > 1:  # each kind has its own choice of what players see
        raise BadInput("These files are of different kinds. Import one kind at a time.")
    shown["format"] = format = found[0].format
    if format == "jsonl":
        raise BadInput(
            f"{path} is a whole campaign, so it cannot go into this one. In a terminal, give it a "
            "file of its own: campaign -c NEW.campaign import FILE"
        )
    options = _options(sent, format, encoding)
    importer.check_choices(found, options)
    parsed, states = importer.read(found, options, ledger.games), list[State]()

    def enter(context: "ImportContext") -> None:
        states[:] = [context.batch.state]
        parsed.enter(context)
        states.append(context.batch.state)

    report = parsed._replace(enter=enter).into(ledger, dry_run=not sent.apply)
    if sent.apply:
        text = f"Imported {counted(report.entries, 'entry', 'entries')}. Undo takes all of it back."
        return draw("notice.html", text=text if report.entries else "Nothing in it is new.", go="")
    before, after = states
    changed = after.subjects.unshared(before.subjects)
    return draw(
        "upload.html",
        **shown,
        report=report,
        remarks=(*remarks, *report.remarks),
        sheets=[sheet(after, who) for who in changed[:_MOST_SHOWN]],
        calendar=after.calendar if format == "calendar" else None,
        date=after.story.date,
        more=len(changed[_MOST_SHOWN:]),
    )
