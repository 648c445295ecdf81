"""What the parts of a recap all ask about an entry and its subjects."""

from collections.abc import Iterator

from ....domain.common.turn_events import TurnTaken
from ....domain.core.events import Event
from ....domain.core.recaps import RecapRules
from ....domain.core.state import State
from ....domain.core.subjects import Subject
from ....projections.narration import Step


def recap_rules(state: State, subject: Subject) -> RecapRules:
    return state.games[subject.game].game.recap if subject.game else RecapRules()


def main_event(step: Step) -> Event:
    """The event that an entry is about. An action may first have to take its turn."""
    events = step.entry.events
    return next((it for it in events if not isinstance(it, TurnTaken)), events[0])


def changed_subjects(step: Step) -> Iterator[tuple[Subject, Subject]]:
    """The subjects that an entry changed, as they were and as they are."""
    for who in step.after.subjects.unshared(step.before.subjects):
        old, new = step.before.subjects.get(who), step.after.subjects.get(who)
        # Where players first see a sheet, nothing on it has changed.
        if old and new and old.veiled == new.veiled:
            yield old, new
