"""A vault's pages for people, places and factions, entered as subjects that its links find."""

from collections.abc import Iterable, Iterator

from ....domain.common.characters import NO_GAME, AddCharacter
from ....domain.common.lore import Describe
from ....domain.common.subjects import RESERVED, AddFaction, AddPlace
from ....domain.core import limits
from ....domain.core.names import abridged, counted, listed, slug
from ....domain.core.subjects import Subject
from ..context import ImportContext, digest, letters, line, name
from ..iron_vault.beats import Beat, Heading, Prose, bare, links, unlinked
from . import page_text
from .pages import Page
from .properties import values

_MOST_NAMED = 8
_QUOTED = 300  # characters of the line that holds a link


def _name(page: Page) -> str:
    return name(page.file.path.stem)


def _ledger_kind(page: Page) -> str:
    return "character" if page.kind in ("npc", "pc") else page.kind


class Cast:
    """The pages of one import. Each comes in when a session first names it, or else at the end."""

    def __init__(self, context: ImportContext, pages: list[Page]) -> None:
        self.context = context
        self.waiting: dict[str, list[Page]] = {}  # by the slug of their name
        for page in pages:
            self.waiting.setdefault(slug(_name(page)), []).append(page)
        self.aliases = {
            slug(alias): slug(_name(page))
            for page in pages
            for alias in values(page.properties, "aliases", "alias")
        } | {key: key for key in self.waiting}
        self.ids: dict[str, int] = {}
        self.linking: list[tuple[str, list[Beat]]] = []  # new text, each with its title
        self.still_secret: dict[str, None] = {}

    def subject(self, target: str) -> Subject | None:
        subjects = self.context.batch.state.subjects
        who = self.ids.get(self.aliases.get(slug(target), ""))
        return subjects.named(target) if who is None else subjects[who]

    def introduce_published(self) -> None:
        for key, pages in list(self.waiting.items()):
            if any((it.published or it.kind == "pc") and not self._hides(it) for it in pages):
                self._enter_all(key, known=True)

    def introduce(self, beats: Iterable[Beat]) -> None:
        """Players know of whoever acts in the open, or has a link that shows their own name."""
        for beat in (beat for beat in beats if not beat.secret):
            if beat.actor:
                self._enter_all(slug(beat.actor.name), known=True, acts=True)
            for target, words in _links(beat):
                if letters(target) and letters(target) in letters(words):
                    self._enter_all(slug(target), known=True)
                    if (it := self.context.batch.state.subjects.named(target)) and it.secret:
                        self.still_secret[it.name] = None

    def finish(self, file: str) -> None:
        for key in list(self.waiting):
            self._enter_all(key, known=False)
        before = len(self.context.batch.entries)
        for title, beats in self.linking:
            for who, text in dict(self._under_other_words(beats)).items():
                self.context.note(f"In “{title}”: {text}", who, secret=True)
        if count := len(self.context.batch.entries) - before:
            self.context.finish(file, "links", f"{counted(count, 'link')} under other words")
        if names := list(self.still_secret):
            some = listed(abridged(names, _MOST_NAMED))
            told = f"Players will read the names of {some}, but these stay secret until reveal."
            self.context.remark(file, 0, told)

    def _under_other_words(self, beats: list[Beat]) -> Iterator[tuple[int, str]]:
        """`about` finds a name. For `[[Quill|the stranger]]`, only the GM may learn who it is."""
        for beat in reversed(beats):
            quoted = ""
            for target, words in _links(beat):
                if (it := self.subject(target)) and letters(it.name) not in letters(words):
                    quoted = quoted or line(bare(beat.said), _QUOTED)
                    yield it.id, quoted

    def _hides(self, page: Page) -> bool:
        return self.context.choices.secret or bool(page.hidden)

    def _enter_all(self, key: str, *, known: bool, acts: bool = False, depth: int = 0) -> None:
        for page in self.waiting.pop(key, []):
            shown = known and not self._hides(page)
            if page.kind == "place" and not shown and not known and depth < limits.NESTING:
                self._enter_all(slug(_parent(page)), known=False, depth=depth + 1)
            self._enter(page, shown=shown, acts=acts)

    def _enter(self, page: Page, *, shown: bool, acts: bool) -> None:
        context, file, title = self.context, str(page.file.path), _name(page)
        known, start = context.imported.digests, len(context.batch.entries)
        text, kind = page_text.read(page), _ledger_kind(page)

        def mark(*parts: str) -> str:
            return digest(["page", letters(title), *parts])

        had, found = mark(kind) in known, self._existing(page)
        if found:
            self.ids.setdefault(slug(title), found.id)
            if had and self._hides(page) and not found.secret:
                context.remark_too_late(file)
        facts = {key: it for key, it in text.facts.items() if mark(key, it) not in known}
        notes = [it for it in text.notes if mark(it.text) not in known]
        description = "" if mark(text.description) in known else text.description
        if had and not (facts or notes or description):
            context.finish(file, "page", "", start)
            return
        context.remark_all(file, page.journal.notes)
        marks = [mark(kind), *(mark(*it) for it in facts.items()), *(mark(it.text) for it in notes)]
        context.note_source(page.file.path.name, marks + [mark(description)] * bool(description))
        self.linking.append((title, [] if had else page.journal.beats))
        if had and not found:
            context.remark(file, 0, f"{title} has another name now, so what is new is only a note.")
            told = [title, description, *map(": ".join, facts.items()), *(it.text for it in notes)]
            context.note("\n".join(told), secret=True, markdown=True)
            context.finish(file, "page", "1 secret note", start)
            return
        it = found or self._add(page, shown=shown, acts=acts)
        self.ids.setdefault(slug(title), it.id)
        secret = self._hides(page) or not page.published
        written = it.secret_lore.description or it.lore.description
        # What the GM wrote in the ledger, or another page of this name, is not written over.
        if description and written and not (had and mark(written) in known):
            notes.insert(0, page_text.Passage(description, False))
        elif description:
            context.batch.enter(Describe(it.id, secret, story=description))
        if facts:
            context.batch.enter(Describe(it.id, True, facts))
        for note in notes:
            context.note(note.text, it.id, secret=secret or note.secret, markdown=True)
        context.finish(file, "page", _summary(page, it, new=not found, secret=secret), start)

    def _existing(self, page: Page) -> Subject | None:
        subjects, kind = self.context.batch.state.subjects, _ledger_kind(page)
        found = (subjects.named(it) for it in (_name(page), _other_name(page)))
        return next((it for it in found if it and it.kind == kind), None)

    def _add(self, page: Page, *, shown: bool, acts: bool) -> Subject:
        batch, title = self.context.batch, _name(page)
        if batch.state.subjects.named(title) or slug(title) in RESERVED:
            other = _other_name(page)
            title = self.context.numbered(title) if batch.state.subjects.named(other) else other
            taken = f"That name is taken, so this one is called {title}."
            self.context.remark(str(page.file.path), 0, taken)
            shown = shown and page.published  # a link to that name may mean the other
        if page.kind == "place":
            # Players would see the link, though they may know the two places only apart.
            parent = self.subject(_parent(page)) if page.published or not shown else None
            inside = parent.id if parent and parent.kind == "place" and not parent.retired else None
            batch.enter(AddPlace(name=title, secret=not shown, in_=inside))
        elif page.kind == "faction":
            batch.enter(AddFaction(name=title, secret=not shown))
        elif page.kind == "pc" or acts:
            player = line(bare("".join(values(page.properties, "player", "playedby")[:1])))
            batch.enter(
                AddCharacter(title, player if slug(player) else "", False, not shown, NO_GAME)
            )
        else:
            batch.enter(
                AddCharacter(title, "", True, not shown, NO_GAME, veiled=shown, offstage=True)
            )
        return batch.state.subjects[batch.entries[-1].number]


def _other_name(page: Page) -> str:
    return f"{line(_name(page), limits.NAME - 20)} ({_ledger_kind(page)})"


def _parent(page: Page) -> str:
    """The place that a place is in."""
    for value in values(
        page.properties, "in", "parent", "partof", "locatedin", "location", "region"
    ):
        return next((target for target, _ in links(value)), unlinked(value))
    return ""


def _links(beat: Beat) -> Iterable[tuple[str, str]]:
    return links(beat.said) if isinstance(beat.what, Heading | Prose) else ()


def _summary(page: Page, it: Subject, *, new: bool, secret: bool) -> str:
    noun = {"npc": "the NPC", "pc": "the character"}.get(page.kind, f"the {page.kind}")
    if not new:
        return f"more on {it.name}"
    return f"{noun} {it.name}" + (
        ", known to players only by name" if secret and not it.secret else ""
    )
