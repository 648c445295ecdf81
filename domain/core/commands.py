"""The base of every game command, and what a command has at hand while it is decided."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import ClassVar, NamedTuple

from .dice import Dice
from .errors import Refusal
from .events import Event
from .state import State
from .verbs import Verb, subjects_in, verb_name


class EarlierEntry(NamedTuple):
    """An earlier entry on the same line, for the commands that refer to one."""

    story: str
    events: tuple[Event, ...]


EntryLookup = Callable[[int], EarlierEntry | None]


class Trial(NamedTuple):
    events: list[Event]
    state: State


class Chain:
    """How far a game file's moves and triggers have set each other off, in one decision."""

    depth = 0
    work = 0
    commands = 0
    secret = False  # the move that runs this command is
    veiled = False  # its line holds a number that players may not see


class DecisionContext:
    """One command being decided. `state` moves on with each event that the command yields."""

    def __init__(
        self,
        state: State,
        number: int,
        dice: Dice,
        recall: EntryLookup,
        *,
        waiving: bool,
        recorded: tuple[Event, ...],
        story: str,
    ) -> None:
        self.state = state
        self.number = number  # of the entry, and so the id of whatever it makes
        self.dice = dice
        self.story = story
        self.recall = recall
        self.waiving = waiving
        self.recorded = recorded  # the entry's own events, when it is being decided again
        self.waived: list[str] = []
        self.warnings: list[str] = []
        self.chain = Chain()

    def refuse(self, rule: str, message: str, *, ours: bool = False, setting: str = "") -> None:
        """Refuse by a rule. If the command waives, this returns and the decision goes on.

        The message gives the rule, the facts and what would work. `ours` marks a rule that
        rests on our reading of the game. For what no waiver can allow, raise `Refusal`.
        """
        if self.waiving:
            if rule not in self.waived:
                self.waived.append(rule)
            return
        if ours:
            message += " This is our reading of the rules."
        if setting:
            message += f" The setting is {setting}."
        raise Refusal(rule, message, waivable=True)

    def trial(self, events: Callable[["DecisionContext"], Iterable[Event]]) -> "Trial":
        """What some events would do, with rules waived and no change to this decision."""
        ctx = copy(self)
        ctx.waiving, ctx.waived, ctx.warnings = True, [], []
        found = []
        for event in events(ctx):
            ctx.state = event.evolve(ctx.state)
            found.append(event)
        return Trial(found, ctx.state)

    def warn(self, message: str) -> None:
        """Say something to whoever typed the command. Warnings are not stored."""
        self.warnings.append(message)


def at_least(least: int, value: int, what: str) -> None:
    """Refuse a number that makes no sense, whatever the waiver."""
    if value < least:
        raise Refusal("core.out-of-range", f"{what} must be {least} or more, not {value}.")


class Command(Verb, frozen=True, kw_only=True, tag_field="type"):
    """A verb that makes an entry. It is stored, because a correction decides it again."""

    story: str = ""
    waive: str = ""

    for_retired: ClassVar[bool] = False  # it may name a retired character
    about_anyone: ClassVar[bool] = False  # it only writes about those it names, so nobody acts

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        """All the judgement. The first event is the entry's headline."""
        raise NotImplementedError

    def stored(self) -> "Command":
        """This command as its entry holds it. Only a game file's moves differ."""
        return self

    def typed(self, state: State) -> "Command":
        """The reverse of `stored`, on the state that the command was decided on."""
        return self

    def verb_name(self) -> str:
        return verb_name(type(self))

    def actors(self, state: State) -> list[int | None]:
        """Those who act, and so must be a player's own, or a stash. None stands for the GM."""
        return [] if self.about_anyone else [*subjects_in(self)[:1]]

    @classmethod
    def offered(cls, state: State) -> bool:
        """Whether the command can be legal now, for someone; forms and completion ask."""
        return True
