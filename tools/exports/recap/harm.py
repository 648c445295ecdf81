"""The harm that characters took in a scene or a fight, summed."""

from collections import Counter
from collections.abc import Iterator

from ....domain.core.recaps import Harm
from ....domain.core.subjects import Subject
from ....domain.core.verbs import subjects_in
from ....projections.narration import Step
from ....projections.values import values_of
from .sentences import Clause, in_a_row
from .steps import changed_subjects, recap_rules


def _harm(step: Step, old: Subject, new: Subject) -> Iterator[tuple[Harm, int]]:
    before, after = values_of(step.before, old.id), values_of(step.after, new.id)
    for harm in recap_rules(step.after, new).harm:
        was, now = before.get(harm.key), after.get(harm.key)
        if isinstance(was, int) and isinstance(now, int):
            yield harm, was - now if harm.falls else now - was
    # A meter with a maximum is a gauge, as hit points are. Any other is counted like money.
    for key, meter in new.meters.items():
        if key in old.meters and meter.max is not None:
            amount = meter.value - old.meters[key].value
            verb = "gains" if amount > 0 else "loses"
            yield Harm(("meter", key), meter.name, verb=verb, falls=amount < 0), abs(amount)


class HarmTaken:
    """Of one entry, or of several."""

    def __init__(self) -> None:
        self.amounts: dict[int, Counter[Harm]] = {}  # empty for one behind a veil

    @classmethod
    def of(cls, step: Step) -> "HarmTaken":
        taken = cls()
        for old, new in changed_subjects(step):
            if found := {harm: amount for harm, amount in _harm(step, old, new) if amount > 0}:
                taken.amounts[new.id] = Counter(found)
        for event in step.entry.events:
            for who in subjects_in(event)[:1] if event.worth() == "hurts" else ():
                if step.after.subjects[who].veiled:
                    taken.amounts.setdefault(who, Counter())
        return taken

    def add(self, other: "HarmTaken") -> None:
        for who, amounts in other.amounts.items():
            self.amounts.setdefault(who, Counter()).update(amounts)

    @property
    def size(self) -> int:
        return sum(amounts.total() for amounts in self.amounts.values())

    def clause(self, subject: Subject) -> Clause:
        """`Mara takes 3 wounds and 2 strain.`"""
        amounts = sorted(self.amounts[subject.id].items(), key=lambda it: it[0].verb)
        deeds = [f"{harm.verb} {harm.counted(amount)}" for harm, amount in amounts]
        return Clause(f"{subject.name} {in_a_row(deeds or ['is hurt'])}.", subject.name)
