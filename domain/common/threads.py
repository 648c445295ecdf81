"""Threads: the quests, promises, debts and questions that a table must not forget."""

from collections.abc import Iterator
from typing import Annotated, Literal

from ..core.commands import Command, DecisionContext
from ..core.errors import Refusal
from ..core.events import Event
from ..core.field_types import AnySubject, SubjectField
from ..core.ids import SubjectId
from ..core.names import counted, sentence, slug
from ..core.state import Names, State
from ..core.subjects import OPEN
from .subjects import AddSubject
from .time import DateText, days_left, set_due

Ending = Literal["done", "kept", "broken", "dropped"]
Thread = Annotated[SubjectId, SubjectField("thread")]


class ThreadClosed(Event, frozen=True, tag="core.thread-closed"):
    thread: Thread
    status: Ending
    late: int = 0  # days after it was due

    highlight = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.thread, status=self.status)

    def narrate(self, names: Names) -> str:
        late = f", {counted(self.late, 'day')} late" if self.late else ""
        return sentence(f"{self.status.capitalize()}{late}: {names(self.thread)}")

    def recap(self, names: Names) -> str:
        late = f", {counted(self.late, 'day')} late" if self.late else ""
        return f"“{names(self.thread)}” is {self.status}{late}."


class ThreadReopened(Event, frozen=True, tag="core.thread-reopened"):
    thread: Thread

    def evolve(self, state: State) -> State:
        return state.with_subject(self.thread, status=OPEN)

    def narrate(self, names: Names) -> str:
        return sentence(f"Open again: {names(self.thread)}")


class AddThread(AddSubject, frozen=True, tag="core.thread-add"):
    """Add a quest, a promise, a debt or a question. Text after -- is its description.

    With a calendar, `due=+10` is ten days from today.
    """

    usage = "thread add NAME"
    example = 'thread add "Bring Elsa home" about=saltmarket -- We gave our word.'
    kind = "thread"
    by_players = True
    about_anyone = True
    for_retired = True

    about: tuple[AnySubject, ...] = ()
    due: DateText = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield from self.add(ctx, *self.about)
        if self.due:
            yield set_due(ctx, ctx.number, self.due)


class CloseThread(Command, frozen=True, tag="core.thread-close"):
    """Close a thread as done, kept, broken or dropped."""

    usage = "thread close THREAD [STATUS]"
    example = "thread close bring kept"

    thread: Thread
    status: Ending = "done"

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.status == OPEN for each in state.subjects.of_kind("thread"))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        thread = ctx.state.subject(self.thread)
        if thread.status != OPEN:
            raise Refusal(
                "core.thread-closed",
                f"{thread.name} is already closed, as {thread.status}. "
                f"To open it again: thread reopen {slug(thread.name)}",
            )
        left = days_left(ctx.state, thread) if self.status in ("done", "kept") else 0
        yield ThreadClosed(self.thread, self.status, max(0, -(left or 0)))


class ReopenThread(Command, frozen=True, tag="core.thread-reopen"):
    """Open a closed thread again."""

    usage = "thread reopen THREAD"
    example = "thread reopen bring"

    thread: Thread

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.status != OPEN for each in state.subjects.of_kind("thread"))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        thread = ctx.state.subject(self.thread)
        if thread.status == OPEN:
            raise Refusal("core.thread-open", f"{thread.name} is still open.")
        yield ThreadReopened(self.thread)
