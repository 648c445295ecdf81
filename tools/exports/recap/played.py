"""An entry with all that a recap needs of it, and the harm of several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....domain.common.scenes import SceneStarted, SessionStarted
from ....domain.common.time import DateSet
from ....domain.core.names import sentence
from ....domain.core.subjects import Subject
from ....projections.narration import Step, cast
from .beats import Beat, joined
from .chat_text import marked, plain
from .subjects import leading
from .tolls import Toll
from .totals import cast_list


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
        return felled or bool(self.beat.clauses and self.toll.amounts)

    @property
    def moves_the_date(self) -> bool:
        return isinstance(leading(self.step), DateSet)

    @property
    def sets_the_scene(self) -> bool:
        opens = any(isinstance(it, SceneStarted | SessionStarted) for it in self.step.entry.events)
        phase = self.step.after.story.phase
        return opens or phase not in ("between", self.step.before.story.phase)


def total(played: Iterable[Played]) -> Toll:
    toll = Toll()
    for it in played:
        toll.add(it.toll)
    return toll


def toll_text(opening: str, toll: Toll, subjects: Sequence[Subject]) -> str:
    """The party's harm in numbers. Of others it is enough that they were hurt."""
    party = joined(toll.clause(it) for it in subjects if not it.npc)
    others = cast_list(it for it in subjects if it.npc)
    parts = party and f"{opening}, {party}", others and sentence(f"Also hurt: {others}")
    return marked(plain(" ".join(parts)), secret=any(it.secret for it in subjects))


def untold(played: Iterable[Played], told: set[int]) -> Toll:
    """The harm that the entries' own sentences do not give."""
    return total(
        it for it in played if it.beat.number not in told or leading(it.step).worth() != "hurts"
    )
