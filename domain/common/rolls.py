"""`roll`: ordinary dice, with a sheet's numbers and a number to reach."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import DecisionContext
from ..core.dice_formulas import DiceFormula, NoSuchValue, read_formula, roll_formula, tidied
from ..core.errors import BadInput
from ..core.events import Event, Tally, Whisper
from ..core.field_types import ParsedText, Who
from ..core.game import Unseen
from ..core.names import fold, suggestion
from ..core.ruleset import ruleset_of
from ..core.state import LastRoll, Names, State
from ..core.subjects import Character
from .notes import Whisperable


def dice_text(text: str, *, needs_dice: bool = True) -> str:
    formula = tidied(text)
    read_formula(formula, lambda name: None if "-" in name else 0, needs_dice=needs_dice)
    return formula


Formula = Annotated[str, ParsedText(dice_text)]


def sheet_numbers(state: State, character: Character) -> dict[str, int]:
    """What a roll may name. A secret meter is left out, since the total would give it away."""
    meters = {key: meter.value for key, meter in character.meters.items() if not meter.secret}
    numbers = meters | {f"meter.{key}": value for key, value in meters.items()}
    if character.game:
        ruleset = ruleset_of(state, character.game)
        values = ruleset.sheet_values(character, character.sheet, ruleset.game.rules(state))
        numbers |= {".".join(map(str, k)): v for k, v in values.items() if type(v) is int}
    return numbers


def formula_for(
    state: State, who: int | None, text: str, *, needs_dice: bool = True
) -> tuple[DiceFormula, bool]:
    """A formula with a character's numbers put in, and whether it names any."""
    try:
        return read_formula(text, lambda name: None, needs_dice=needs_dice), False
    except NoSuchValue as error:
        if who is None:
            raise BadInput(f"{error} For a value from a sheet, name the character first.") from None
    character = state.character(who)
    numbers = sheet_numbers(state, character)
    try:
        return read_formula(text, lambda name: numbers.get(fold(name)), needs_dice=needs_dice), True
    except NoSuchValue as error:
        if character.veiled and not numbers:
            raise Unseen(character.name, "game") from None
        hint = suggestion(error.name, numbers)
        raise BadInput(f'{character.name} has no number "{error.name[:80]}".{hint}') from None


def result_text(total: int, faces: tuple[int, ...]) -> str:
    """`9 (3, 5)`."""
    shown = "" if faces in ((), (total,)) else f" ({', '.join(map(str, faces))})"
    return f"{total}{shown}"


class DiceRolled(Whisper, frozen=True, tag="core.dice-rolled"):
    formula: str
    faces: tuple[int, ...]
    total: int
    who: Who | None = None
    dc: int | None = None
    outcome: str = ""

    outward = True
    deed = "{who} rolls dice."

    def evolve(self, state: State) -> State:
        return state if self.to else replace(state, roll=LastRoll(self.total, self.outcome))

    def narrate(self, names: Names) -> str:
        roller = "The table" if self.who is None else names(self.who)
        against, outcome = (
            (f" against {self.dc}", f", {self.outcome}") if self.outcome else ("", "")
        )
        result = result_text(self.total, self.faces)
        return self.whispered(f"{roller} rolls {self.formula}{against}: {result}{outcome}.", names)

    def recap(self, names: Names) -> str:
        roller = "The table" if self.who is None else names(self.who)
        return f"{roller} rolls {self.total}{f': {self.outcome}' if self.outcome else ''}."

    def tally(self) -> Iterator[Tally]:
        yield Tally("Dice", self.who, "rolls")


class RollDice(Whisperable, frozen=True, tag="core.roll"):
    """Roll dice, or record real ones with `faces`. A total of `dc` or more is a success.

    4d6kh3 keeps the highest three, and 4d6dl1 drops the lowest. 3d6! explodes, 2d6r1 rolls each 1
    again, 8d10>=7 counts successes, and 4dF is Fate dice. d20+str.mod adds a number from the
    sheet. With `to`, one player sees the roll.
    """

    usage = "roll [WHO] FORMULA"
    example = "roll mara 2d6+1 faces=3,4"
    by_players = True

    formula: Formula
    who: Who | None = None
    faces: tuple[int, ...] = ()
    dc: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        formula, from_sheet = formula_for(ctx.state, self.who, self.formula)
        rolled = roll_formula(formula, ctx.dice, "roll", self.faces)
        outcome = "" if self.dc is None else "success" if rolled.total >= self.dc else "failure"
        secret = self.is_secret(ctx, self.who)
        event = DiceRolled(
            self.formula, rolled.faces, rolled.total, self.who, self.dc, outcome, to=self.to
        )
        if not secret and from_sheet and self.who and ctx.state.character(self.who).veiled:
            yield replace(event, secret=True, behind_veil=True)  # the total shows the number
        else:
            yield replace(event, secret=secret)
