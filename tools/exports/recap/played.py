"""An entry with all that a recap needs of it, and the harm of several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....domain.common.scenes import SceneStarted, SessionStarted
from ....domain.common.time import DateSet
from ....domain.core.names import sentence
from ....domain.core.subjects import Subject
from ....projections.narration import Step, cast
from .beats import Beat
from .cast_list import cast_list
from .chat_text import marked, plain
from .harm import HarmTaken
from .sentences import joined
from .steps import main_event


class Played(NamedTuple):
    step: Step
    beat: Beat
    harm: HarmTaken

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
        return felled or bool(self.beat.clauses and self.harm.amounts)

    @property
    def moves_the_date(self) -> bool:
        return isinstance(main_event(self.step), DateSet)

    @property
    def sets_the_scene(self) -> bool:
        opens = any(isinstance(it, SceneStarted | SessionStarted) for it in self.step.entry.events)
        phase = self.step.after.story.phase
        return opens or phase not in ("between", self.step.before.story.phase)


def total_harm(played: Iterable[Played]) -> HarmTaken:
    harm = HarmTaken()
    for it in played:
        harm.add(it.harm)
    return harm


def harm_text(opening: str, harm: HarmTaken, subjects: Sequence[Subject]) -> str:
    """The party's harm in numbers. Of others it is enough that they were hurt."""
    party = joined(harm.clause(it) for it in subjects if not it.npc)
    others = cast_list(it for it in subjects if it.npc)
    parts = party and f"{opening}, {party}", others and sentence(f"Also hurt: {others}")
    return marked(plain(" ".join(parts)), secret=any(it.secret for it in subjects))


def untold_harm(played: Iterable[Played], told: set[int]) -> HarmTaken:
    """The harm that the entries' own sentences do not give."""
    return total_harm(
        it for it in played if it.beat.number not in told or main_event(it.step).worth() != "hurts"
    )
