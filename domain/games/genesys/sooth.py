"""The Sooth Deck: cards that the GM writes in secret, and that players learn by drawing them."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...core.commands import Command, DecisionContext
from ...core.dice import Die
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import sentence
from ...core.state import Names, State
from .destiny import flip, nothing_to_flip
from .state import GAME, Card


class _OnCard(Event, frozen=True):
    card: int
    name: str
    meaning: str

    def _write(self, state: State) -> State:
        cards = {**GAME.table(state).cards, self.card: Card(self.name, self.meaning)}
        return GAME.with_table(state, cards=cards)

    def _face(self) -> str:
        named = f"Sooth card {self.card}, {self.name or 'which has no name yet'}"
        return sentence(f"{named}: {self.meaning}" if self.meaning else named)


class CardDefined(_OnCard, frozen=True, tag="genesys.card-defined"):
    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return self._write(state)

    def narrate(self, names: Names) -> str:
        return sentence(f"Sooth card {self.card} is {self.name}")


class CardNamed(Event, frozen=True, tag="genesys.card-named"):
    """A card's name without its meaning, at a table that keeps only meanings secret."""

    card: int
    name: str

    quiet = True

    def evolve(self, state: State) -> State:
        cards = GAME.table(state).cards
        card = replace(cards.get(self.card, Card()), name=self.name)
        return GAME.with_table(state, cards={**cards, self.card: card})

    def narrate(self, names: Names) -> str:
        return sentence(f"Sooth card {self.card} is called {self.name}")


class CardDrawn(_OnCard, frozen=True, tag="genesys.card-drawn"):
    who: Who

    highlight = True
    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} draws {self._face()}"

    def recap(self, names: Names) -> str:
        card = f"the Sooth card {self.name or self.card}"
        return sentence(f"{names(self.who)} draws {card}{self.meaning and ': '}{self.meaning}")


class CardRevealed(_OnCard, frozen=True, tag="genesys.card-revealed"):
    quiet = True
    discloses = True

    def evolve(self, state: State) -> State:
        drawn = tuple(sorted({*GAME.table(state).drawn, self.card}))
        return GAME.with_table(self._write(state), drawn=drawn)

    def narrate(self, names: Names) -> str:
        return f"The table learns {self._face()}"


def _in_play(state: State) -> bool:
    return GAME.name in state.rules and GAME.rules(state).sooth.enabled


def _check_deck(ctx: DecisionContext, card: int | None) -> None:
    rules = GAME.rules(ctx.state).sooth
    if not rules.enabled:
        ctx.refuse(
            "genesys.no-sooth", "This table has no Sooth Deck.", setting="genesys.sooth.enabled"
        )
    if card is not None and not 1 <= card <= rules.cards:
        raise Refusal(
            "genesys.no-card", f"The Sooth Deck has cards 1 to {rules.cards}, and no card {card}."
        )


class DefineCard(Command, frozen=True, tag="genesys.define-card"):
    """Name a Sooth card, with its meaning as the story. It is secret until first drawn."""

    usage = "define card CARD NAME"
    example = 'define card 3 "The Lantern" -- Something hidden comes to light.'
    needs_story = True

    card: int
    name: NewName

    @classmethod
    def offered(cls, state: State) -> bool:
        return _in_play(state)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        _check_deck(ctx, self.card)
        meaning = " ".join(self.story.split())
        yield CardDefined(self.card, self.name, meaning, secret=True)
        if self.card in GAME.table(ctx.state).drawn:
            ctx.warn(f"Card {self.card} has been drawn, so players see this at once.")
            yield CardRevealed(self.card, self.name, meaning)
        elif not GAME.rules(ctx.state).sooth.secret_names:
            yield CardNamed(self.card, self.name)


class DrawCard(Command, frozen=True, tag="genesys.sooth-draw"):
    """Spend a light Destiny Point to draw a Sooth card. The story is the table's ruling.

    `card` is the one drawn from a real deck. The card goes back, so any can come up again.
    """

    usage = "sooth draw WHO"
    example = "sooth draw wren card=3 -- The postern is unbarred."
    by_players = True

    who: Who
    card: int | None = None

    @classmethod
    def offered(cls, state: State) -> bool:
        return _in_play(state) and bool(GAME.table(state).light)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        _check_deck(ctx, self.card)
        character, table = ctx.state.character(self.who), GAME.table(ctx.state)
        if character.npc:
            ctx.refuse(
                "genesys.sooth-npc", f"Players draw Sooth cards, and {character.name} is an NPC."
            )
        if problem := nothing_to_flip(ctx.state, "light"):
            ctx.refuse("genesys.destiny-empty", f"A draw costs a light Destiny Point. {problem}")
        deck = Die("sooth", GAME.rules(ctx.state).sooth.cards)
        [number] = ctx.dice.roll("sooth", [deck], () if self.card is None else (self.card,))
        card = table.cards.get(number, Card())
        yield CardDrawn(number, card.name, card.meaning, self.who)
        if number not in table.drawn:
            yield CardRevealed(number, card.name, card.meaning)
        if table.light:
            yield flip(ctx.state, "light")
        # A player's warnings come from the players' state, where every undrawn card is blank.
        # So it is a reminder that asks the GM to define one.
        if not self.story:
            ctx.warn("Once the table has ruled on it: note -- RULING")
