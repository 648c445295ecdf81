"""The Markdown files of one import, sorted into sessions, prep and pages, and entered."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....domain.core.names import listed, slug
from .. import titles
from ..context import ImportContext, Remark
from ..files import File
from ..iron_vault import sessions
from ..iron_vault.journals import Journal, has_mechanics
from ..iron_vault.new_beats import NewBeats, source_name
from ..iron_vault.vault import Vault
from . import earlier_imports, pages
from .earlier_imports import Way
from .order import in_order
from .outline import Outline, Session, outline
from .pages import SUBJECTS, Page
from .properties import values
from .subjects import Cast

_BETWEEN = re.compile(r"(?i)^[0-9]|prologue|epilogue|interlude|finale|one.?shot")


class _Log(NamedTuple):
    """A file of one session or more."""

    page: Page
    outline: Outline


class Notebook:
    def __init__(self, found: Sequence[tuple[File, Journal]]) -> None:
        self.passed: dict[str, list[str]] = {}  # files, by the reason
        self.subjects: list[Page] = []
        logs: list[_Log] = []
        for page in (pages.read(*each) for each in found):
            if why := _passed_over(page):
                self.passed.setdefault(f"Passed over: it is {why}.", []).append(str(page.file.path))
            elif page.kind in SUBJECTS:
                self.subjects.append(page)
            else:
                logs.append(_Log(page, outline(page)))
        if sum(len(it.outline.sessions) for it in logs) > limits.FILES:
            raise BadInput(f"There are too many sessions in this import: {limits.FILES:,} at most.")
        logs = _with_strays_hidden(logs, is_vault=bool(self.subjects))
        played = [it for it in logs if not it.page.hidden]
        self.played = in_order(played, lambda it: it.outline.sessions[0])
        self.played[:1] = _with_prelude(self.played)
        self.prep = [it for it in logs if it.page.hidden]
        self.where = _common_path([file.path for file, _ in found])

    def enter(self, context: ImportContext) -> None:
        self._remark(context, self.passed)
        shown, hidden = list[_Log](), list[_Log]()
        for log in self.played:
            # Forgetting `secret` the second time must not give anything away.
            parts = (it.journal for it in log.outline.sessions)
            before = any(earlier_imports.was_secret(it, context.imported) for it in parts)
            if before and not context.choices.secret:
                stays = "It was imported with --secret, so it stays secret. To show a note: reveal"
                context.remark(str(log.page.file.path), 0, stays)
            (hidden if before or context.choices.secret else shown).append(log)
        cast = Cast(context, self.subjects)
        vault = Vault([it.journal for log in shown for it in log.outline.sessions])
        writer = _SessionWriter(context, cast, vault)
        cast.introduce_published()
        ways: list[tuple[list[_Log], Way]] = [(shown, ""), (hidden, "secret"), (self.prep, "prep")]
        for logs, way in ways:
            for log in logs:
                writer.log(log, way)
        cast.finish(self.where)
        self._remark(context, writer.hidden)

    def _remark(self, context: ImportContext, files: dict[str, list[str]]) -> None:
        """Say each thing once, if it holds for many files."""
        for message, those in files.items():
            if len(those) > 3:
                context.remark(
                    those[0], 0, f"{message} The same holds for {len(those) - 1:,} more files."
                )
            else:
                context.remarks += (Remark(file, 0, message) for file in those)


class _SessionWriter:
    def __init__(self, context: ImportContext, cast: Cast, vault: Vault) -> None:
        self.context, self.cast, self.vault = context, cast, vault
        self.ahead = 0.0  # by how much the notes' last number was above the ledger's
        self.hidden: dict[str, list[str]] = {}  # the files that were kept secret, by the reason

    def log(self, log: _Log, way: Way) -> None:
        context, (page, (parts, rest)) = self.context, log
        file, before = str(page.file.path), len(context.batch.entries)
        whole = earlier_imports.as_a_whole(page.journal, parts, context.imported)
        unseen = None if whole is None else set(map(id, whole.beats))
        if whole and whole.doubt:
            context.remark(file, 0, whole.doubt)
        if way and (
            whole or any(earlier_imports.is_open(it.journal, context.imported) for it in parts)
        ):
            context.remark_too_late(file)
        for part in parts:
            numbered = bool(part.start) or part.number is not None
            new = earlier_imports.not_yet_imported(
                part.journal, context.imported, way, is_numbered=numbered
            )
            context.imported.claimed.add(new.digests[0])
            self._session(
                part, earlier_imports.without(new, unseen), way, again=bool(whole and whole.beats)
            )
        if rest:
            new = earlier_imports.without(
                earlier_imports.not_yet_imported(rest, context.imported, "prep"), unseen
            )
            if first := next((beat for beat in new.beats if not beat.secret), None):
                outside = "Text that stands under no session's heading is kept as a secret."
                context.remark(file, first.line, outside)
            if new.beats:
                self._enter(rest, new._replace(doubt=""), "prep")
        if len(context.batch.entries) > before:
            self._remark_on(page, way)

    def _session(self, part: Session, new: NewBeats, way: Way, *, again: bool) -> None:
        context, file = self.context, str(part.journal.path)
        if again and not new.beats:  # from now on the file is known by its sessions
            context.note_source(source_name(part.journal, way), new.digests)
        if new.beats and not (way or new.known):
            for message in (_doubt_of_date(part), self._doubt_of_number(part)):
                if message:
                    context.remark(file, part.start, message)
        self._enter(part.journal, new, way)

    def _doubt_of_number(self, part: Session) -> str:
        """Said wherever the two counts move apart, so a missing or doubled session shows too."""
        number = self.context.batch.state.story.session + 1
        if part.number is None or (part.journal.is_prelude and number == 1):
            return ""
        ahead, self.ahead = self.ahead, part.number - number
        if self.ahead in (0, ahead):
            return ""
        return (
            f"Your session {part.number:g} is session {number} here, because the ledger counts "
            f"from 1, without gaps or repeats. Commands such as export recap use {number}."
        )

    def _enter(self, journal: Journal, new: NewBeats, way: Way) -> None:
        begun = partial(self.cast.introduce, [] if way else new.beats)
        title = sessions.enter(self.context, journal, self.vault, new, way, begun)
        self.cast.linking.append((title, new.beats))

    def _remark_on(self, page: Page, way: Way) -> None:
        context, file, journal = self.context, str(page.file.path), page.journal
        context.remark_all(file, journal.notes)
        if way == "prep" and not context.choices.secret:
            self.hidden.setdefault(f"It is secret, because {page.hidden}.", []).append(file)
        if way:
            return
        if titles.is_for_the_gm(page.heading) or titles.is_for_the_gm(page.file.path.stem):
            prep = (
                "This looks like prep, but players will see it. To hide it: undo, then use --secret"
            )
            context.remark(file, 0, prep)
        if journal.unclosed:
            hidden = "This comment or a later one is never closed, so all that follows is secret."
            context.remark(file, journal.unclosed, hidden)
        for number, heading in journal.gm_sections:
            context.remark(file, number, f'The text under "{heading}" is secret.')


def _doubt_of_date(part: Session) -> str:
    if part.journal.date > date.today().isoformat():
        return (
            f"Its date, {part.journal.date}, is still to come, but players will see it. "
            "If it is prep: undo, then give it the property draft: true"
        )
    if len(part.days) > 1 and not part.journal.date:
        either = f"Its date could be {listed(part.days, 'or')}, so it has none."
        return f"{either} Write dates as {part.days[0]}."
    return ""


def _with_prelude(played: list[_Log]) -> list[_Log]:
    """The first file. A session 0 in it stands before the ledger's first, if session 1 follows."""
    parts = [part for log in played[:2] for part in log.outline.sessions]
    if [part.number for part in parts[:2]] != [0, 1]:
        return played[:1]
    page, (own, rest) = played[0]
    zero = own[0]._replace(journal=own[0].journal._replace(is_prelude=True))
    return [_Log(page, Outline([zero, *own[1:]], rest))]


def _common_path(paths: list[Path]) -> str:
    """The folder that they all lie in, or the one file."""
    levels = zip(*(path.parts for path in paths), strict=False)
    return str(Path(*(names[0] for names in takewhile(lambda it: len(set(it)) == 1, levels))))


def _passed_over(page: Page) -> str:
    if page.journal.kind:
        return f"the plugin's {page.journal.kind} note, not a journal"
    if "campaign-ledger" in values(page.properties, "generator"):
        return "a page of our own export"
    if values(page.properties, "excalidrawplugin"):
        return "a drawing"
    if page.kind == "template":
        return "a template"
    if page.kind in SUBJECTS:
        return "" if slug(page.file.path.stem) else "a page with no name"
    return "" if page.journal.beats else "empty"


def _numbered_folders(logs: list[_Log]) -> set[Path]:
    """Those in which most notes say which session they are."""
    lead = Counter[Path]()
    for page, (parts, _) in logs:
        lead[page.file.path.parent] += -1 if parts[0].number is None else 1
    return set(+lead)


def _with_strays_hidden(logs: list[_Log], *, is_vault: bool) -> list[_Log]:
    """Among sessions and pages that say what they are, a note that does not is likely prep."""
    journals: set[Path] = set()  # folders in which every note is one
    sure, numbered = [], _numbered_folders(logs)
    for page, (parts, _) in logs:
        if played := has_mechanics(page.journal.beats):
            journals.add(page.file.path.parent)
        stem, first = page.file.path.stem, parts[0]
        labelled = first.number is not None or titles.is_date(stem)
        is_session = page.kind == "session"
        if is_session and page.file.path.parent in numbered and not pages.declared_kind(page):
            is_session = bool(played or labelled or first.days or _BETWEEN.search(stem))
        sure.append(is_session or bool(first.start or (not page.kind and (played or labelled))))
    is_mixed = (
        is_vault
        or any(sure)
        or any(it.page.kind == "other" and len(it.page.file.folders) > 1 for it in logs)
    )

    def judged(page: Page, is_sure: bool) -> Page:
        unsure = is_mixed and page.file.path.parent not in journals
        if page.hidden or is_sure or page.file.named or not (unsure or page.kind == "other"):
            return page
        return page._replace(hidden="nothing says that it is a session")

    return [
        it._replace(page=judged(it.page, is_sure)) for it, is_sure in zip(logs, sure, strict=True)
    ]
