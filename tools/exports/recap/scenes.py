"""A session's scenes as paragraphs: choosing what mattered, and laying it out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ....domain.core.names import counted, sentence
from ....projections.narration import Step
from ....projections.timeline import Scene
from ..sampling import spread
from .beat_text import inline, merged, paragraphs
from .beats import Beat, beat_of
from .chat_text import plain
from .fights import fight
from .harm import HarmTaken
from .played import Played, harm_text, untold_harm

# In one session, outside its fights. Pinned entries come on top of these.
_MOST_NOTABLE = 20
_MOST_STORIES = 20
_MOST_IN_A_LINE = 2
_MOST_ROUTINE = 3  # in a scene that has nothing better


@dataclass
class PlayedScene:
    scene: Scene
    played: list[Played] = field(default_factory=list)

    def add(self, step: Step, *, pinned: bool) -> None:
        self.played.append(Played(step, beat_of(step, pinned=pinned), HarmTaken.of(step)))


def _is_prose(it: Played) -> bool:
    beat = it.beat
    bare = not (beat.clauses or beat.about)
    return bare or it.sets_the_scene or it.moves_the_date or beat.markdown or "\n" in beat.story


def _related(first: Beat, second: Beat) -> bool:
    return first.actor == second.actor or first.clauses[-1].deed == second.clauses[0].deed


def _list(beats: Iterable[Beat]) -> Iterator[str]:
    """A line for each character's deeds in a row."""
    for _, run in groupby(merged(beats, _related), lambda it: it.actor or -it.number):
        own = list(map(inline, run))
        for at in range(0, len(own), _MOST_IN_A_LINE):
            yield "- " + " ".join(own[at : at + _MOST_IN_A_LINE])


def _account(played: Iterable[Played]) -> Iterator[str]:
    for is_prose, own in groupby(played, _is_prose):
        if is_prose:
            yield from (text for it in own for text in paragraphs(it.beat))
        else:
            yield "\n".join(_list(it.beat for it in own))


def _setting(scene: Scene) -> str:
    place = scene.location if scene.location != scene.title else ""
    facts = ("Place", place), ("Goal", scene.goal)
    return " ".join(sentence(f"{label}: {text}") for label, text in facts if text)


def _heading(scene: Scene) -> str:
    name = scene.title or (f"Scene {scene.number}" if scene.kind == "scene" else scene.kind.title())
    setting = _setting(scene)
    heading = f"### {plain(name)}{' (continued)' if scene.continued else ''}"
    return f"{heading}\n*{plain(setting)}*" if setting else heading


def _scene_blocks(played: list[Played], told: set[int], fights: set[int]) -> Iterator[str]:
    # The days that pass before the next scene come after this one's harm.
    ends_with_days = played[-1].moves_the_date and played[-1].beat.number in told
    end = len(played) - 1 if ends_with_days else len(played)
    for encounter, run in groupby(played[:end], lambda it: it.encounter):
        own = list(run)
        if encounter in fights:
            yield fight(own)
        elif blocks := list(_account(it for it in own if it.beat.number in told)):
            title = own[0].step.after.story.encounter_title if encounter else ""
            yield f"**{plain(sentence(title))}**\n{blocks[0]}" if title else blocks[0]
            yield from blocks[1:]
    harm = untold_harm((it for it in played if it.encounter not in fights), told)
    if party := [it for it in map(played[-1].step.after.subject, harm.amounts) if not it.npc]:
        yield harm_text("Along the way", harm, party)
    yield from _account(played[end:])


def _only_leads_on(played: Sequence[Played], fights: set[int]) -> bool:
    """Whether all that happens is the rest and the travel with which a session often opens."""
    return not any(
        it.encounter in fights or (it.beat.story and not (it.moves_the_date or it.sets_the_scene))
        for it in played
    )


def _routine(played: Sequence[Played]) -> set[int]:
    """A few deeds, all different, since `(twice)` would be a false count of the whole."""
    deeds = {it.beat.clauses: it.beat for it in played if it.beat.clauses}
    return {it.number for it in spread(list(deeds.values()), _MOST_ROUTINE)}


def scene_blocks(scenes: Sequence[PlayedScene]) -> Iterator[str]:
    """One session's scenes. A named one with nothing worth telling gives a few routine deeds."""
    played = [each for it in scenes for each in it.played]
    fights = {it.encounter for it in played if it.encounter and (it.is_blow or it.harm.amounts)}
    calm = [it for it in played if it.encounter not in fights]
    notable = [it.beat for it in calm if it.beat.notable]
    stories = [it.beat for it in calm if it.beat.story and not it.beat.notable]
    chosen = [*spread(notable, _MOST_NOTABLE), *spread(stories, _MOST_STORIES)]
    chosen += [it.beat for it in calm if it.beat.pinned or (it.sets_the_scene and it.beat.story)]
    told = {it.number for it in chosen}
    for it in scenes:
        blocks, scene = list(_scene_blocks(it.played, told, fights)), it.scene
        named = (scene.title or scene.goal or scene.location) and not scene.continued
        if named and not blocks:
            told |= _routine(it.played)
            blocks = list(_scene_blocks(it.played, told, fights))
        # Last session's scene is still open only because nobody ended it.
        left_open = scene.continued and it is not scenes[-1] and _only_leads_on(it.played, fights)
        has_setting = named and _setting(scene)
        if scene.kind and (blocks or has_setting) and not left_open:
            yield _heading(scene)
        yield from blocks
    if left := len({it.number for it in notable + stories} - told):
        yield f"*The full chronicle has {counted(left, 'more moment')}.*"
