"""A session's scenes as paragraphs: choosing what mattered, and telling a fight briefly."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ....domain.common.scenes import SceneStarted, SessionStarted
from ....domain.common.time import DateSet
from ....domain.core.names import counted, sentence
from ....domain.core.state import State
from ....domain.core.subjects import Subject
from ....projections.narration import Step, cast
from ....projections.timeline import Scene
from .beats import Beat, beat_of, joined, spread
from .chat_text import marked, plain, story_lines
from .subjects import leading
from .tolls import Toll
from .totals import cast_list

# In one session, outside its fights. Pinned entries come on top of these.
_MOST_NOTABLE = 20
_MOST_STORIES = 20
_MOST_IN_A_FIGHT = 5
_MOST_FALLS = 8
_MOST_IN_A_LINE = 2


class Played(NamedTuple):
    step: Step
    beat: Beat
    toll: Toll

    @property
    def encounter(self) -> int:
        """The number of the one that it belongs to, or 0."""
        old, new = self.step.before.story, self.step.after.story
        ends_it = old.in_encounter and (old.scene, old.phase) == (new.scene, new.phase)
        return new.encounter if new.in_encounter or ends_it else 0

    @property
    def is_blow(self) -> bool:
        """Behind a veil, all that shows of one may be that it names a second character."""
        felled = self.beat.notable and len(cast(self.step.entry)) > 1
        return felled or bool(self.toll.amounts)

    @property
    def moves_the_date(self) -> bool:
        return isinstance(leading(self.step), DateSet)

    @property
    def sets_the_scene(self) -> bool:
        opens = any(isinstance(it, SceneStarted | SessionStarted) for it in self.step.entry.events)
        phase = self.step.after.story.phase
        return opens or phase not in ("between", self.step.before.story.phase)


@dataclass
class ToldScene:
    scene: Scene
    played: list[Played] = field(default_factory=list)

    def add(self, step: Step, *, pinned: bool) -> None:
        self.played.append(Played(step, beat_of(step, pinned=pinned), Toll.of(step)))


def _italic(story: str) -> str:
    return " ".join(f"*{line}*" for line in story_lines(story) if line)


def _inline(beat: Beat) -> str:
    """A beat within a line. Only a note is in Markdown, so it has no sentence to stand out from."""
    lead = plain(joined(beat.clauses) or (beat.about and f"{beat.about}:"))
    lines = story_lines(beat.story, markdown=True) if beat.markdown else [_italic(beat.story)]
    return marked(" ".join(filter(None, (lead, *lines))), secret=beat.secret)


def paragraphs(beat: Beat) -> list[str]:
    """A beat as the GM's own prose."""
    lead = plain(joined(beat.clauses) or (beat.about and f"{beat.about}:"))
    lines = story_lines(beat.story, markdown=beat.markdown)
    found = ["\n".join(own) for filled, own in groupby(lines, bool) if filled] or [""]
    found[0] = f"{lead} {found[0]}".strip()
    return [marked(it, secret=beat.secret) for it in found if it]


def _is_prose(it: Played) -> bool:
    beat = it.beat
    bare = not (beat.clauses or beat.about)
    return bare or it.sets_the_scene or it.moves_the_date or beat.markdown or "\n" in beat.story


def _merged(beats: Iterable[Beat], related: Callable[[Beat, Beat], bool]) -> list[Beat]:
    """Neighbours without a story share their sentences."""
    found: list[Beat] = []
    for beat in beats:
        last = found[-1] if found else None
        if (
            last
            and not (last.story or beat.story)
            and last.secret == beat.secret
            and related(last, beat)
        ):
            found[-1] = last._replace(clauses=last.clauses + beat.clauses)
        else:
            found.append(beat)
    return found


def _related(first: Beat, second: Beat) -> bool:
    return first.actor == second.actor or first.clauses[-1].deed == second.clauses[0].deed


def _list(beats: Iterable[Beat]) -> Iterator[str]:
    """A line for each character's deeds in a row."""
    for _, run in groupby(_merged(beats, _related), lambda it: it.actor or -it.number):
        own = list(map(_inline, run))
        for at in range(0, len(own), _MOST_IN_A_LINE):
            yield "- " + " ".join(own[at : at + _MOST_IN_A_LINE])


def _account(played: Iterable[Played]) -> Iterator[str]:
    for is_prose, own in groupby(played, _is_prose):
        if is_prose:
            yield from (text for it in own for text in paragraphs(it.beat))
        else:
            yield "\n".join(_list(it.beat for it in own))


def _total(played: Iterable[Played]) -> Toll:
    toll = Toll()
    for it in played:
        toll.add(it.toll)
    return toll


def _toll_text(opening: str, toll: Toll, subjects: Sequence[Subject]) -> str:
    """The party's harm in numbers. Of others it is enough that they were hurt."""
    party = joined(toll.clause(it) for it in subjects if not it.npc)
    others = cast_list(it for it in subjects if it.npc)
    parts = party and f"{opening}, {party}", others and sentence(f"Also hurt: {others}")
    return marked(plain(" ".join(parts)), secret=any(it.secret for it in subjects))


def _untold(played: Iterable[Played], told: set[int]) -> Toll:
    """The harm that the entries' own sentences do not give."""
    return _total(
        it for it in played if it.beat.number not in told or leading(it.step).worth() != "hurts"
    )


def _opening(played: Sequence[Played], state: State, *, violent: bool) -> str:
    """The record does not say whose side an NPC is on, so a fight is only `with` them."""
    named = (who for it in played for who in (*it.step.after.turns.order, *cast(it.step.entry)))
    others = [it for it in map(state.subject, dict.fromkeys(named)) if it.npc]
    rounds = max(it.step.after.turns.round for it in played)
    facts = f" with {cast_list(others)}" if others else ""
    facts += f"{',' * bool(others)} over {counted(rounds, 'round')}" if rounds > 1 else ""
    kind, title = "A fight" if violent else "An encounter", state.story.encounter_title
    secret = any(it.secret for it in others)
    if not (title or facts):
        return f"**{kind}.**"
    if not title:
        return marked(f"**{kind}** {plain(sentence(facts))}", secret=secret)
    about = marked(plain(sentence(kind + facts)), secret=secret) if facts else ""
    return f"**{plain(sentence(title))}** {about}".strip()


def _turning_points(played: Sequence[Played]) -> set[int]:
    """The entries of a fight that are told in full: its best stories, its hardest blow, and the
    last one that felled someone."""
    chosen = spread([it.beat for it in played if it.beat.story], _MOST_IN_A_FIGHT)
    blows = [it for it in reversed(played) if it.is_blow and not it.beat.story]
    hardest = max(blows, key=lambda it: (it.beat.notable, it.toll.size), default=None)
    last = next((it for it in blows if it.beat.notable), None)
    chosen += [it.beat for it in (hardest, last) if it]
    return {it.number for it in chosen} | {it.beat.number for it in played if it.beat.pinned}


def _fight(played: Sequence[Played]) -> Iterator[str]:
    state, toll, whole = played[-1].step.after, _total(played), _turning_points(played)
    # Of the other entries, only what came of them is told: who fell, or was badly hurt.
    falls = spread([it.beat for it in played if it.beat.notable], _MOST_FALLS + len(whole))
    brief = {it.number for it in falls} - whole
    beats = [
        it._replace(clauses=tuple(each for each in it.clauses if each.notable), story="")
        if it.number in brief
        else it
        for it in (each.beat for each in played)
        if it.number in whole | brief
    ]
    parts = list(map(_inline, _merged(beats, lambda *_: True)))
    fallen = {it.who for beat in beats for it in beat.clauses if it.notable}
    hurt = [it for it in map(state.subject, toll.amounts) if not (it.npc and it.name in fallen)]
    if hurt and _untold(played, whole).amounts:
        parts.append(_toll_text("In all", toll, hurt))
    if parts or state.story.encounter_title:
        yield " ".join([_opening(played, state, violent=bool(toll.amounts)), *filter(None, parts)])


def _heading(scene: Scene) -> str:
    name = scene.title or (f"Scene {scene.number}" if scene.kind == "scene" else scene.kind.title())
    facts = [("Place", scene.location if scene.location != name else ""), ("Goal", scene.goal)]
    setting = " ".join(sentence(f"{label}: {text}") for label, text in facts if text)
    heading = f"### {plain(name)}{' (continued)' * scene.continued}"
    return f"{heading}\n*{plain(setting)}*" if setting else heading


def _scene_blocks(played: list[Played], told: set[int]) -> Iterator[str]:
    # The days that pass before the next scene come after this one's toll.
    end = len(played) - played[-1].moves_the_date
    for encounter, own in groupby(played[:end], lambda it: it.encounter):
        if encounter:
            yield from _fight(list(own))
        else:
            yield from _account(it for it in own if it.beat.number in told)
    toll = _untold((it for it in played if not it.encounter), told)
    if party := [it for it in map(played[-1].step.after.subject, toll.amounts) if not it.npc]:
        yield _toll_text("Along the way", toll, party)
    yield from _account(it for it in played[end:] if it.beat.number in told)


def scene_blocks(scenes: Sequence[ToldScene]) -> Iterator[str]:
    """One session's scenes. One in which nothing is told is named only if it has a title."""
    calm = [each for it in scenes for each in it.played if not each.encounter]
    notable = [it.beat for it in calm if it.beat.notable]
    stories = [it.beat for it in calm if it.beat.story and not it.beat.notable]
    chosen = [*spread(notable, _MOST_NOTABLE), *spread(stories, _MOST_STORIES)]
    chosen += [it.beat for it in calm if it.beat.pinned or (it.sets_the_scene and it.beat.story)]
    told = {it.number for it in chosen}
    for it in scenes:
        blocks, scene = list(_scene_blocks(it.played, told)), it.scene
        named = (scene.title or scene.goal or scene.location) and not scene.continued
        if scene.kind and (blocks or named):
            yield _heading(scene)
        yield from blocks
    if left := len({it.number for it in notable + stories} - told):
        yield f"*The full chronicle has {counted(left, 'more moment')}.*"
