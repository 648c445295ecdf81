"""Occasions: festivals, birthdays and the dated events of a world's past."""

from collections.abc import Iterator

from ..core.commands import DecisionContext
from ..core.events import Event
from .subjects import AddSubject
from .time import DateText, set_due


class AddOccasion(AddSubject, frozen=True, kw_only=True, tag="core.occasion-add"):
    """Add a day to remember, once or `yearly`. One in the past is backstory.

    Text after -- is its description.
    """

    usage = "occasion add NAME DATE"
    example = 'occasion add "Lantern Fair" "1 March 1924" yearly'
    kind = "occasion"

    date: DateText
    yearly: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        due = set_due(ctx, ctx.number, self.date, yearly=self.yearly)
        yield from self.add(ctx)
        yield due
