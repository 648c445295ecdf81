"""What the parts of a recap all ask about the subjects of an entry."""

from collections.abc import Iterator

from ....domain.core.recaps import RecapRules
from ....domain.core.state import State
from ....domain.core.subjects import Subject
from ....projections.narration import Step


def recap_rules(state: State, subject: Subject) -> RecapRules:
    return state.games[subject.game].game.recap if subject.game else RecapRules()


def changed(step: Step) -> Iterator[tuple[Subject, Subject]]:
    """The subjects that an entry changed, as they were and as they are."""
    for who in step.after.subjects.unshared(step.before.subjects):
        old, new = step.before.subjects.get(who), step.after.subjects.get(who)
        # Where players first see a sheet, nothing on it has changed.
        if old and new and old.veiled == new.veiled:
            yield old, new
