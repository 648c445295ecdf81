"""A fight in a few sentences: who was there, what turned it, who fell and who was hurt."""

from collections.abc import Sequence

from ....domain.core.names import counted, sentence
from ....domain.core.state import State
from ....projections.narration import cast
from ..sampling import spread
from .beat_text import inline, merged
from .beats import troubles_change
from .cast_list import cast_list
from .chat_text import marked, plain
from .played import Played, harm_text, total_harm, untold_harm

_MOST_STORIES = 5
_MOST_FALLS = 8


def _opening(played: Sequence[Played], state: State) -> str:
    """The record does not say whose side an NPC is on, so a fight is only `with` them."""
    named = (who for it in played for who in (*it.step.after.turns.order, *cast(it.step.entry)))
    others = [it for it in map(state.subject, dict.fromkeys(named)) if it.npc]
    rounds = max(it.step.after.turns.round for it in played)
    facts = f" with {cast_list(others)}" if others else ""
    if rounds > 1:
        facts += f"{',' if others else ''} over {counted(rounds, 'round')}"
    title, secret = state.story.encounter_title, any(it.secret for it in others)
    if not facts:
        return f"**{plain(sentence(title or 'A fight'))}**"
    opening = f"**{plain(sentence(title))}** A fight" if title else "**A fight**"
    return marked(f"{opening} {plain(sentence(facts))}", secret=secret)


def _turning_points(played: Sequence[Played]) -> set[int]:
    """The entries of a fight that are told in full: its best stories, its hardest blow, and the
    last one that felled someone."""
    chosen = spread([it.beat for it in played if it.beat.story], _MOST_STORIES)
    blows = [it for it in reversed(played) if it.is_blow and not it.beat.story]
    hardest = max(blows, key=lambda it: (it.beat.notable, it.harm.size), default=None)
    last = next((it for it in blows if it.beat.notable), None)
    chosen += [it.beat for it in (hardest, last) if it]
    return {it.number for it in chosen} | {it.beat.number for it in played if it.beat.pinned}


def _causes(played: Sequence[Played], told: set[int]) -> set[int]:
    """Where a told entry names nobody who did it, as `damage` does: the untargeted deed of a
    player's character just before, such as a spell."""
    found = set()
    for at, it in enumerate(played):
        if it.beat.number not in told or not it.beat.notable or it.beat.story:
            continue
        named = cast(it.step.entry)
        if not any(each.notable and each.who == it.beat.clauses[0].who for each in it.beat.clauses):
            continue
        earlier = (each for each in reversed(played[:at]) if each.beat.actor not in named)
        cause = next(earlier, None)
        if cause and cause.beat.clauses and len(actors := cast(cause.step.entry)) == 1:
            actor = cause.step.after.subject(next(iter(actors)))
            found |= set() if actor.npc or cause.harm.amounts else {cause.beat.number}
    return found


def fight(played: Sequence[Played]) -> str:
    state, harm, whole = played[-1].step.after, total_harm(played), _turning_points(played)
    # Of the other entries, only what came of them is told: who fell, or was badly hurt.
    falls = spread([it.beat for it in played if it.beat.notable], _MOST_FALLS + len(whole))
    falls += [it.beat for it in played if it.beat.notable and troubles_change(it.step)]
    whole |= _causes(played, whole | {it.number for it in falls})
    brief = {it.number for it in falls} - whole
    beats = [
        it._replace(clauses=tuple(each for each in it.clauses if each.notable), story="")
        if it.number in brief
        else it
        for it in (each.beat for each in played)
        if it.number in whole | brief
    ]
    parts = list(map(inline, merged(beats, lambda *_: True)))
    fallen = {it.who for beat in beats for it in beat.clauses if it.notable}
    hurt = [it for it in map(state.subject, harm.amounts) if not (it.npc and it.name in fallen)]
    if hurt and untold_harm(played, whole).amounts:
        parts.append(harm_text("In all", harm, hurt))
    return " ".join([_opening(played, state), *filter(None, parts)])
