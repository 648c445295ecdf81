"""Linked notes for Obsidian: one for the campaign, and one for each session and subject."""

import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby

from ...domain.common.notes import NoteWritten
from ...domain.core.names import counted
from ...domain.core.subjects import Subject
from ...ledger.queries.reader import Reader
from ...projections.narration import Step
from ...projections.sheets import sheet
from ...projections.timeline import Scene, Session
from .markdown import backstory, banner, scene_text
from .markdown_text import escaped, quoted, story_lines
from .source import ExportSource, Filters
from .text import CONTROL, printable

Note = tuple[str, bytes]  # its path in the folder, with forward slashes, and its contents

_FOLDERS = {
    "character": "Characters",
    "place": "Places",
    "faction": "Factions",
    "stash": "Stashes",
    "thread": "Threads",
    "occasion": "Occasions",
}
# What a link, or a file name on some system, cannot hold.
_UNFIT = re.compile(r'[#^:|\[\]%\\/*?"<>`$=~]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(\.|$))")


class _Names:
    """Gives each note a name of its own, whichever folder it is in and whatever its case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def __call__(self, wanted: str) -> str:
        name = _UNFIT.sub(" ", CONTROL.sub("", wanted.replace(": ", " - ")))
        name = " ".join(unicodedata.normalize("NFC", name).split())
        name = name.encode()[:120].decode(errors="ignore").strip(". ") or "Unnamed"
        stem = name = f"_{name}" if _DEVICE.match(name) else name
        count = 1
        while name.casefold() in self._taken:
            count += 1
            name = f"{stem} ({count})"
        self._taken.add(name.casefold())
        return name


def _top(properties: Mapping[str, object], warning: str, title: str) -> str:
    """Front matter, in the JSON that is also YAML, and the heading."""
    lines = (
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in {**properties, "generator": "campaign-ledger"}.items()
        if value not in ("", [])
    )
    matter = printable("".join(lines))
    return f"---\n{matter}---\n{banner(warning)}# {escaped(title)}\n"


def _link(path: str, top: str = "..") -> str:
    """A link to a note, where `top` leads from the linking note to the export's folder.

    Obsidian looks for a bare name in the whole vault, where another campaign has a Session 1 too.
    """
    name = path.rpartition("/")[2]
    suffix = ".md" if "." in name else ""  # or `map.png` would be a picture
    return f"[[{top}/{path}{suffix}|{name}]]"


def _listing(heading: str, lines: Iterable[str]) -> str:
    items = "".join(f"- {line}\n" for line in lines)
    return f"\n## {heading}\n\n{items}" if items else ""


class _Vault:
    def __init__(self, source: ExportSource) -> None:
        self.source = source
        self.timeline = timeline = source.timeline
        self.warning = source.warning(sheets=True)
        name = _Names()
        self.home = name(source.title)
        self.sessions = {it.number: f"Sessions/{name(it.heading)}" for it in timeline.sessions}
        # By id, so that a newcomer never takes the name of an older note.
        self.subjects = {
            it.id: f"{_FOLDERS[it.kind]}/{name(it.name)}" for it in timeline.subjects()
        }
        self._linked_from: dict[int, list[Subject]] = {}
        for each in timeline.subjects():
            for who in each.links:
                self._linked_from.setdefault(who, []).append(each)
        self._seen: dict[int, dict[int, list[str]]] = {}  # by subject and session, lines of a list

    def noted(self, session: Session, scene: Scene, steps: Iterable[Step]) -> Iterator[Step]:
        """The same steps. On the way, each subject's page is given its scenes and notes."""

        def add(who: int, line: str) -> None:
            self._seen.setdefault(who, {}).setdefault(session.number, []).append(line)

        if scene.place is not None:
            add(scene.place, escaped(scene.heading))
        for step in steps:
            entry = step.entry
            if isinstance(first := entry.events[0], NoteWritten) and first.who is not None:
                story = " ".join(story_lines(entry.command.story, markdown=first.markdown))
                add(first.who, story + " **(secret)**" * entry.secret)
            yield step

    def _links(self, ids: Iterable[int], top: str = "..") -> list[str]:
        return [_link(self.subjects[who], top) for who in ids if who in self.subjects]

    def _base(self, kind: str) -> dict[str, object]:
        return {"type": kind, "campaign": _link(self.home)}

    def index(self) -> str:
        source, sessions = self.source, self.timeline.sessions
        listed = sorted(self.timeline.subjects(), key=lambda each: each.npc)
        days = [(_link(self.sessions[it.number], "."), it.day) for it in sessions]
        return (
            _top({"type": "campaign"}, self.warning, source.title)
            + f"\n{escaped(source.extent)}\n"
            + _listing("Sessions", (", ".join(filter(None, it)) for it in days))
            + "".join(
                _listing(folder, self._links((it.id for it in listed if it.kind == kind), "."))
                for kind, folder in _FOLDERS.items()
            )
            + backstory(self.timeline)
            + f"\nSeal: `{source.reader.seal}`\n"
        )

    def session_top(self, index: int, session: Session) -> str:
        named = list(map(self.timeline.last.subject, session.cast))
        cast = self._links(it.id for it in named if it.is_character)
        others = self._links(it.id for it in named if not it.is_character)
        properties = {"session": session.number, "date": session.day, "characters": cast}
        near = [
            f"{word}: {_link(self.sessions[self.timeline.sessions[other].number])}"
            for word, other in (("Before", index - 1), ("Next", index + 1))
            if 0 <= other < len(self.sessions)
        ]
        groups = (("With", cast), ("About", others))
        links = "  \n".join([*(f"{word} {', '.join(it)}" for word, it in groups if it), *near])
        top = _top(self._base("session") | properties, self.warning, session.heading)
        return f"{top}\n{links}\n" if links else top

    def subject(self, it: Subject, sessions: list[Session]) -> str:
        properties: dict[str, object] = {"status": it.status, "due": it.due}
        if it.is_character:
            properties = {"player": it.player, "rules": it.game, "npc": it.npc}
        properties["in" if it.kind == "place" else "about"] = self._links(it.links)
        properties["retired"] = it.retired
        file_name = self.subjects[it.id].rpartition("/")[2]
        aliases = {"aliases": [] if it.name == file_name else [it.name]}
        text = _top(self._base(it.kind) | aliases | properties, self.warning, it.name)
        page = sheet(self.timeline.last, it.id)
        text += f"\n{quoted(page.description)}" if page.description else ""
        for section, lines in groupby(page.lines, lambda x: x.section):
            said = (
                f"**{escaped(line.label)}** {escaped(line.text)}".strip()
                + (f" *{escaped(line.story)}*" if line.story else "")
                for line in lines
            )
            text += _listing(escaped(section), said)
        within, about = (
            self._links(each.id for each in self._linked_from.get(it.id, ()) if each.kind == kind)
            for kind in ("place", "thread")
        )
        text += _listing("In" if it.kind == "place" else "About", self._links(it.links))
        text += _listing("Places in it", within) + _listing("Threads", about)
        return text + _listing("Sessions", (self._in_session(it.id, each) for each in sessions))

    def _in_session(self, who: int, session: Session) -> str:
        count = session.cast[who]
        link = _link(self.sessions[session.number])
        top = f"{link}, {counted(count, 'entry', 'entries')}" if count else link
        return "\n  - ".join([top, *self._seen.get(who, {}).get(session.number, ())])


def notes(reader: Reader, filters: Filters) -> Iterator[Note]:
    vault = _Vault(ExportSource(reader, filters))
    yield f"{vault.home}.md", vault.index().encode()
    seen_in: dict[int, list[Session]] = {}
    by_session = groupby(vault.timeline.walk(), lambda part: part[0].number)
    for index, (number, parts) in enumerate(by_session):
        session = vault.timeline.sessions[index]
        scenes = (scene_text(part[1], vault.noted(*part), 2) for part in parts)
        body = "".join(chain.from_iterable(scenes))
        text = vault.session_top(index, session) + body
        yield f"{vault.sessions[number]}.md", text.encode()
        for who in session.cast:
            seen_in.setdefault(who, []).append(session)
    for each in vault.timeline.subjects():
        text = vault.subject(each, seen_in[each.id])
        yield f"{vault.subjects[each.id]}.md", text.encode()


class _Pipe(io.BytesIO):
    """Holds what is written until it is taken, so the archive streams.

    It can seek within what it holds, which lets zipfile put each note's size before the note.
    Some readers, such as Java's ZipInputStream, refuse an uncompressed file without that.
    """

    _taken = 0

    def tell(self) -> int:
        return self._taken + super().tell()

    def seek(self, position: int, whence: int = io.SEEK_SET, /) -> int:
        super().seek(position - self._taken if whence == io.SEEK_SET else position, whence)
        return self.tell()

    def take(self) -> bytes:
        data = self.getvalue()
        self._taken += len(data)
        super().seek(0)
        self.truncate()
        return data


def write(reader: Reader, filters: Filters) -> Iterator[bytes]:
    """The folder as a zip archive. It is not compressed, so that it can be searched as it is."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, text in notes(reader, filters):
            archive.writestr(path, text)
            yield pipe.take()
    yield pipe.take()
