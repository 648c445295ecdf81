"""A journal's beats, entered as a session with its scenes and notes, or else as secrets."""

from collections.abc import Callable, Iterable
from itertools import groupby

from ....domain.common.scenes import UNKNOWN_DAY, EndScene, StartScene, StartSession
from ....domain.core import limits
from ....domain.core.names import counted
from ..context import ImportContext, letters, line
from ..titles import label
from .beats import (
    Beat,
    Heading,
    Prose,
    bare,
    links,
)
from .journals import Journal, title_heading
from .mechanics import Mechanics
from .new_beats import NewBeats, source_name
from .passages import whole
from .vault import Vault

_COUNTED = ("scene", "roll", "meter change", "clock change", "secret note")


def enter(
    context: ImportContext,
    journal: Journal,
    vault: Vault,
    new: NewBeats,
    way: str,
    begun: Callable[[], None],
) -> str:
    """Enter what is new, and give its title. By any `way` but the open one, it is all secret.

    `begun` is called once the session has started.
    """
    file = str(journal.path)
    if new.doubt:
        context.remark(
            file, journal.title_line if journal.name != journal.path.name else 0, new.doubt
        )
    session = _Session(context, journal, vault, hidden=bool(way))
    if new.beats:
        if not way:  # a session and its title are always in the open
            session.start(known=new.known)
        context.note_source(source_name(journal, way), new.digests)
        begun()
        session.tell(new.beats)
    counts = [counted(session.counts[noun], noun) for noun in _COUNTED if session.counts[noun]]
    title = f"more of “{session.title}”" if new.known else f"“{session.title}”"
    context.finish(file, "iron-vault", ", ".join([title, *(counts or ["prose only"])]))
    return session.title


class _Session:
    def __init__(
        self, context: ImportContext, journal: Journal, vault: Vault, *, hidden: bool
    ) -> None:
        self.context, self.batch = context, context.batch
        self.journal, self.hidden = journal, hidden
        self.mechanics = Mechanics(context, journal, vault, hidden=hidden)
        self.counts = self.mechanics.counts
        if journal.title:
            on_line = (it for it in whole(journal.beats) if it.line == journal.title_line)
            self.heading = next((beat for beat in on_line if not beat.secret), None)
        else:
            self.heading = title_heading(journal.beats)
        self.title = line(bare(_words([self.heading])) if self.heading else journal.path.stem)

    def start(self, *, known: bool) -> None:
        now, more = self.batch.state.story, f"{self.title}, continued"
        if self.journal.is_prelude and not now.session:
            self.batch.enter(StartScene(self.title))
            return
        if (
            known
            and now.in_session
            and now.session_title in (self._as(now.session), self.title, more)
        ):
            return
        if now.phase == "scene":
            self.batch.enter(EndScene())
        title = more if known else self._as(now.session + 1)
        self.batch.enter(StartSession(title, self.journal.date or UNKNOWN_DAY))

    def _as(self, number: int) -> str:
        """The title of that session, which need not say its number twice."""
        found = label(self.title)
        return found.rest if found and found.plain and found.number == number else self.title

    def tell(self, beats: list[Beat]) -> None:
        beats = [beat for beat in whole(beats) if beat != self.heading]
        if self.hidden:
            beats = _headings_as_text(beats, self.title)
        for (kind, secret, _), run in groupby(beats, self._run):
            if kind is Prose:
                secret |= self.hidden
                self.context.note(_words(run, "\n"), secret=secret, markdown=True)
                self.counts["secret note"] += secret
                self.mechanics.after_prose()
            elif kind is Heading:
                headings = list(run)
                title = line(_words(headings, " / "), limits.TEXT)
                self.batch.enter(StartScene(title, location=self._place(headings)))
                self.counts["scene"] += 1
                self.mechanics.after_heading()
            else:
                for beat in run:
                    self.mechanics.enter(beat._replace(secret=beat.secret or self.hidden))

    def _run(self, beat: Beat) -> tuple[type, bool, int]:
        """What the beats of one entry share. A secret's sections are apart, to be revealed so."""
        section = beat.what.passage if self.hidden and isinstance(beat.what, Prose) else 0
        return type(beat.what), beat.secret, section

    def _place(self, headings: list[Beat]) -> str:
        """The place that a heading links to, if players know it by those words."""
        for target, words in (each for beat in headings for each in links(beat.said)):
            it = self.batch.state.subjects.named(target)
            if it and it.kind == "place" and not it.secret and letters(it.name) in letters(words):
                return it.name
        return ""


def _headings_as_text(beats: list[Beat], title: str) -> list[Beat]:
    """With the title above them, and with the prose under each heading as one passage."""
    found = [Beat(0, title, Prose(f"# {title}", 0))]
    section = 0
    for beat in beats:
        if isinstance(what := beat.what, Heading):
            section += len(found) > 1
            beat = beat._replace(what=Prose(f"## {what.text}", section))
        elif isinstance(what, Prose):
            beat = beat._replace(what=Prose(what.text, section))
        found.append(beat)
    # The file's properties would part the title from its text.
    has_properties = len(found) > 1 and found[1].said == "properties" and found[1].secret
    return [found[1], found[0], *found[2:]] if has_properties else found


def _words(beats: Iterable[Beat], joiner: str = "") -> str:
    texts = (beat.what for beat in beats if isinstance(beat.what, Heading | Prose))
    return joiner.join(bare(it.text) if isinstance(it, Heading) else it.text for it in texts)
