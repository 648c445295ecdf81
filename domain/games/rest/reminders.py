"""A table's own list of things to do as a scene starts or ends."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import NewName
from ...core.names import sentence, slug, unknown
from ...core.state import Names, State
from .rules import MOMENTS, When, WhenOrNever
from .state import GAME


def _moment(state: State) -> tuple[int, int, bool]:
    """Changes when a scene starts or ends, and when an encounter starts."""
    return state.story.scene, state.story.encounter, state.story.phase == "scene"


class ReminderDefined(Event, frozen=True, tag="rest.reminder-defined"):
    name: str
    when: WhenOrNever

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        key = f"reminders.{slug(self.name)}"
        return state.with_rules(GAME.name, {f"{key}.name": self.name, f"{key}.when": self.when})

    def narrate(self, names: Names) -> str:
        if self.when == "never":
            return sentence(f"The table drops a reminder: {self.name}")
        return sentence(f"The table will be reminded {MOMENTS[self.when]}: {self.name}")


class TableReminded(Event, frozen=True, tag="rest.table-reminded"):
    reminders: tuple[str, ...]

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, reminders=self.reminders, given_at=_moment(state))

    def narrate(self, names: Names) -> str:
        return "Remember: " + " ".join(map(sentence, self.reminders))


def remind(state: State, when: When) -> Iterator[Event]:
    reminders = GAME.rules(state).reminders.items()
    if due := tuple(each.name or key for key, each in reminders if each.when == when):
        yield TableReminded(due)


def standing_reminders(state: State) -> tuple[str, ...]:
    table = GAME.table(state)
    return table.reminders if table.given_at == _moment(state) else ()


class DefineReminder(Command, frozen=True, tag="rest.define-reminder"):
    """Have the table reminded whenever a scene starts, or ends. `when=never` drops a reminder."""

    usage = "define reminder NAME"
    example = 'define reminder "Award experience" when=scene-end'

    name: NewName
    when: WhenOrNever

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        known = GAME.rules(ctx.state).reminders
        if self.when == "never" and slug(self.name) not in known:
            raise unknown(self.name, (each.name or key for key, each in known.items()), "reminder")
        yield ReminderDefined(self.name, self.when)
