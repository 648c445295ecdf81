"""The events of a reveal. Each carries all that players need, since they saw nothing before."""

from msgspec.structs import replace

from ..core.events import Event
from ..core.field_types import AnySubject, Who
from ..core.ids import ClockId, EntryId, ItemId
from ..core.names import sentence, slug
from ..core.state import Clock, Names, State
from ..core.subjects import Character, Condition, Item, Lore, Meter, Subject, SubjectKind
from .clocks import with_clock
from .items import with_item
from .lore import edited, fact_list
from .meters import with_meter
from .rolls import DiceRolled


class CharacterRevealed(Event, frozen=True, tag="core.character-revealed"):
    who: Who
    name: str
    player: str = ""
    npc: bool = False
    retired: bool = False
    game: str = ""
    meters: dict[str, Meter] = {}
    items: dict[ItemId, Item] = {}
    veiled: bool = False

    highlight = True
    outward = True

    def evolve(self, state: State) -> State:
        if self.who in state.subjects:
            return state.with_subject(self.who, secret=False, veiled=self.veiled)
        character = Character(
            self.who,
            self.name,
            self.player,
            self.npc,
            retired=self.retired,
            game=self.game,
            meters=self.meters,
            items=self.items,
            veiled=self.veiled,
        )
        return state.including(character)

    def narrate(self, names: Names) -> str:
        return f"{self.name} is revealed."


class CharacterUnveiled(Event, frozen=True, tag="core.character-unveiled"):
    who: Who
    game: str = ""
    meters: dict[str, Meter] = {}
    items: dict[ItemId, Item] = {}

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        meters = state.subjects[self.who].meters or self.meters  # the GM's include secret ones
        return state.with_subject(
            self.who, veiled=False, game=self.game, meters=meters, items=self.items
        )

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet is now open to players."


class SubjectRevealed(Event, frozen=True, tag="core.subject-revealed"):
    """Any subject but a character."""

    who: AnySubject
    name: str
    kind: SubjectKind
    retired: bool = False
    meters: dict[str, Meter] = {}
    items: dict[ItemId, Item] = {}

    highlight = True

    def evolve(self, state: State) -> State:
        if self.who in state.subjects:
            return state.with_subject(self.who, secret=False)
        subject = Subject(self.who, self.name, kind=self.kind, retired=self.retired)
        return state.including(replace(subject, meters=self.meters, items=self.items))

    def narrate(self, names: Names) -> str:
        return sentence(f"Revealed: the {self.kind} {self.name}")


class DetailsDisclosed(Event, frozen=True, tag="core.details-disclosed"):
    """The rest of what players may know of a subject that has just been revealed."""

    who: AnySubject
    lore: Lore = Lore()
    status: str = ""
    due: str = ""
    yearly: bool = False
    offstage: bool = False
    conditions: tuple[str, ...] = ()

    quiet = True
    outward = True

    def evolve(self, state: State) -> State:
        named = {slug(name): Condition(name) for name in self.conditions}
        return state.with_subject(
            self.who,
            lore=self.lore,
            status=self.status,
            due=self.due,
            yearly=self.yearly,
            offstage=self.offstage,
            conditions=state.subjects[self.who].conditions or named,  # the GM's say how long
        )

    def narrate(self, names: Names) -> str:
        return sentence(f"More is known of {names(self.who)}")


class LoreRevealed(Event, frozen=True, tag="core.lore-revealed"):
    who: AnySubject
    description: str | None = None
    facts: dict[str, str] = {}

    highlight = True
    outward = True

    def evolve(self, state: State) -> State:
        subject, gone = state.subjects[self.who], dict.fromkeys(self.facts, "")
        return state.with_subject(
            self.who,
            lore=edited(subject.lore, self.description, self.facts),
            secret_lore=edited(subject.secret_lore, self.description and "", gone),
        )

    def narrate(self, names: Names) -> str:
        parts = (fact_list(self.facts), " ".join((self.description or "").split()))
        told = " ".join(map(sentence, filter(None, parts)))
        return f"Revealed about {names(self.who)}: {told}"

    def recap(self, names: Names) -> str:
        facts = f" ({fact_list(self.facts)})" if any(self.facts.values()) else ""
        told = f"The truth about {names(self.who)} comes out{facts}."
        return " ".join([told, *(self.description or "").split()])


class ItemStoryRevealed(Event, frozen=True, tag="core.item-story-revealed"):
    item: ItemId
    name: str
    story: str

    highlight = True

    def evolve(self, state: State) -> State:
        for holder in [each for each in state.subjects.values() if self.item in each.items]:
            told = replace(holder.items[self.item], story=self.story)
            state = with_item(state, holder.id, self.item, told)
        rest = {item: text for item, text in state.secret_stories.items() if item != self.item}
        return replace(state, secret_stories=rest)

    def narrate(self, names: Names) -> str:
        return sentence(f"Revealed about {self.name}: {' '.join(self.story.split())}")


class MeterRevealed(Event, frozen=True, tag="core.meter-revealed"):
    who: AnySubject
    meter: Meter

    def evolve(self, state: State) -> State:
        return with_meter(state, self.who, self.meter)

    def narrate(self, names: Names) -> str:
        return f"Revealed: {names(self.who)}'s {self.meter.name} stands at {self.meter.value}."


class ClockRevealed(Event, frozen=True, tag="core.clock-revealed"):
    clock: ClockId
    name: str
    size: int
    filled: int

    highlight = True

    def evolve(self, state: State) -> State:
        known = state.clocks.get(self.clock)
        owner = known.owner if known else None
        return with_clock(state, self.clock, Clock(self.name, self.size, self.filled, owner=owner))

    def narrate(self, names: Names) -> str:
        return f"The clock {self.name} is revealed, at {self.filled} of {self.size}."


class EntryRevealed(Event, frozen=True, tag="core.entry-revealed"):
    """A secret note or roll, now in the open."""

    entry: EntryId
    text: str = ""
    who: AnySubject | None = None
    roll: DiceRolled | None = None
    markdown: bool = False  # its text is

    highlight = True
    outward = True

    def evolve(self, state: State) -> State:
        return replace(state, revealed=(*state.revealed, self.entry))

    def narrate(self, names: Names) -> str:
        about = "" if self.who is None or self.roll else f" on {names(self.who)}"
        told = filter(None, (self.roll.narrate(names) if self.roll else "", self.text))
        return sentence(f"Revealed from #{self.entry}{about}: {' '.join(told)}")

    def recap(self, names: Names) -> str:
        about = "" if self.who is None or self.roll else f" about {names(self.who)}"
        return f"It comes to light{about}: {self.roll.recap(names) if self.roll else ''}".strip()
