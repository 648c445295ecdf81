"""Adding, renaming and retiring subjects, and the links between them."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import AnySubject, NewName, SubjectField
from ..core.ids import SubjectId
from ..core.names import a_or_an, sentence, slug
from ..core.state import Names, State
from ..core.subjects import OPEN, Subject, SubjectKind
from .lore import Described

RESERVED = ("table", "gm", "dm")


class SubjectAdded(Event, frozen=True, tag="core.subject-added"):
    """Any subject but a character."""

    who: AnySubject
    name: str
    kind: SubjectKind

    def evolve(self, state: State) -> State:
        status = OPEN if self.kind == "thread" else ""
        return state.including(
            Subject(self.who, self.name, secret=self.secret, kind=self.kind, status=status)
        )

    def narrate(self, names: Names) -> str:
        return sentence(f"A new {self.kind}: {self.name}")


class SubjectLinked(Event, frozen=True, tag="core.subject-linked"):
    """An event for each link, so that a link to a secret subject is secret by itself."""

    who: AnySubject
    to: AnySubject

    outward = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        links = state.subjects[self.who].links
        return state if self.to in links else state.with_subject(self.who, links=(*links, self.to))

    def narrate(self, names: Names) -> str:
        how = "in" if names.state.subjects[self.who].kind == "place" else "about"
        return sentence(f"{names(self.who)} is {how} {names(self.to)}")


class SubjectRenamed(Event, frozen=True, tag="core.character-renamed"):
    who: AnySubject
    was: str
    name: str

    outward = True
    recap_as = "notable"

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, name=self.name)

    def narrate(self, names: Names) -> str:
        return sentence(f"{self.was} is now called {self.name}")


class SubjectRetired(Event, frozen=True, tag="core.character-retired"):
    who: AnySubject

    highlight = True
    outward = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, retired=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} leaves the story."


class SubjectReturned(Event, frozen=True, tag="core.character-returned"):
    who: AnySubject

    outward = True
    recap_as = "notable"

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, retired=False)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} returns to the story."


def check_free(state: State, name: str, who: int) -> None:
    """Refuse a name that a subject other than `who` has."""
    if slug(name) in RESERVED:
        raise BadInput(f'"{name}" is a reserved word. Choose another name.')
    if (other := state.subjects.named(name)) and other.id != who:
        what = a_or_an(f"retired {other.kind}" if other.retired else other.kind)
        raise Refusal(
            "core.name-taken",
            f"There is already {what} called {other.name}. "
            "Choose another name, or rename that one.",
        )


class AddSubject(Command, frozen=True, kw_only=True):
    """The base of the commands that add a subject whose description is the entry's story."""

    kind: ClassVar[SubjectKind]

    name: NewName
    secret: bool = False

    def add(self, ctx: DecisionContext, *links: int) -> Iterator[Event]:
        check_free(ctx.state, self.name, ctx.number)
        yield SubjectAdded(ctx.number, self.name, self.kind, secret=self.secret)
        if self.story:
            yield Described(ctx.number, self.story)
        for other in dict.fromkeys(links):
            yield SubjectLinked(ctx.number, other)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self.add(ctx)


class AddPlace(AddSubject, frozen=True, tag="core.place-add"):
    """Add a place, perhaps inside another. Text after -- is its description."""

    usage = "place add NAME"
    example = 'place add "Customs House" in=saltmarket -- Stone, and always cold.'
    kind = "place"

    in_: Annotated[SubjectId, SubjectField("place")] | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self.add(ctx) if self.in_ is None else self.add(ctx, self.in_)


class AddFaction(AddSubject, frozen=True, tag="core.faction-add"):
    """Add a faction: a guild, a family, a crew. Text after -- is its description."""

    usage = "faction add NAME"
    example = 'faction add "Lamp Guild" secret -- They put out the light.'
    kind = "faction"


class AddStash(AddSubject, frozen=True, tag="core.stash-add"):
    """Add a stash: a purse, a chest or a cart that holds things and money for the party."""

    usage = "stash add NAME"
    example = "stash add Purse"
    kind = "stash"


class Rename(Command, frozen=True, tag="core.rename"):
    """Rename a character, a place or any other subject. Its history follows it."""

    usage = "rename SUBJECT NAME"
    example = 'rename purse "Party Purse"'
    for_retired = True

    subject: AnySubject
    name: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        check_free(ctx.state, self.name, self.subject)
        yield SubjectRenamed(self.subject, ctx.state.subject(self.subject).name, self.name)


class Retire(Command, frozen=True, tag="core.retire"):
    """Take any subject out of the story. `set NAME retired=no` brings it back."""

    usage = "retire SUBJECT"
    example = "retire customs -- It burned down."

    subject: AnySubject

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield SubjectRetired(self.subject)
