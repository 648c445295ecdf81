"""`pin` and `omit`: the GM's own choice of what a recap tells."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import LAST, FieldType, Scope
from ..core.ids import EntryId
from ..core.names import slug
from ..core.state import Names


class _EntryField(FieldType):
    def parse(self, text: str, scope: Scope) -> int:
        if scope.point is None:
            raise BadInput("An entry cannot be named from here.")
        return scope.point(text)

    def choices(self, scope: Scope) -> list[str]:
        return [LAST, *map(slug, scope.marks)]


class RecapChosen(Event, frozen=True, tag="core.recap-chosen"):
    """Of several for one entry, the latest holds."""

    entry: EntryId
    pinned: bool

    recap_as = "setup"

    def narrate(self, names: Names) -> str:
        return f"#{self.entry} is {'pinned to' if self.pinned else 'kept out of'} the recap."


class ChooseForRecap(Command, frozen=True):
    pinned: ClassVar[bool]
    newer = True

    point: Annotated[EntryId, _EntryField()]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        earlier = ctx.recall(self.point)
        if earlier is None:
            # A correction that takes the entry away, or moves it later, need not stop for this.
            for old in ctx.recorded:
                if isinstance(old, RecapChosen) and old.entry == self.point:
                    yield RecapChosen(self.point, self.pinned, secret=old.secret)
                    return
            raise Refusal("core.no-entry", f"There is no #{self.point} at this point.")
        if isinstance(first := earlier.events[0], RecapChosen):
            raise Refusal(
                "core.not-for-recap",
                f"#{self.point} is only a choice for the recap. "
                f"Did you mean: {self.verb_name()} {first.entry}",
            )
        # Players must not learn that there is such an entry.
        hidden = not any(it.is_seen(leads=it is first) for it in earlier.events)
        if hidden and self.pinned:
            ctx.warn(f"#{self.point} is a secret, so it stays out of the players' recap.")
        yield RecapChosen(self.point, self.pinned, secret=hidden)


class Pin(ChooseForRecap, frozen=True, tag="core.pin"):
    """Put an entry in the recap of its session. A secret stays out of the players' recap."""

    usage = "pin POINT"
    example = "pin last"
    pinned = True


class Omit(ChooseForRecap, frozen=True, tag="core.omit"):
    """Keep an entry out of the recap. Players can still read it in the log."""

    usage = "omit POINT"
    example = "omit last"
    pinned = False
