"""Every campaign's verbs that are entered by keys, and ordinary dice as they are drawn."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from ..core.commands import Command
from ..core.dice_formulas import read_formula
from ..core.errors import BadInput
from ..core.events import Event
from ..core.state import State
from ..core.trays import Preview, Result, Tray, Verdict, formula_dice, result_of, without_arithmetic
from .characters import AddCharacter
from .giving import Give
from .meters import ChangeMeter
from .money import Earn, Pay
from .odds import ShowRollOdds
from .revelations import EntryRevealed
from .rolls import DiceRolled, RollDice, formula_for
from .turns import SetInitiative

_TRAYS: dict[type[Command], Tray] = {
    ChangeMeter: Tray(title="Gain or lose"),
    Earn: Tray(amounts=("amount",)),
    Give: Tray(),
    Pay: Tray(("to",), amounts=("amount",)),
    RollDice: Tray(("dc", "secret"), formulas=("formula",), rolls=True),
}
_VERDICTS: dict[str, Verdict] = {"success": "good", "failure": "bad"}


def common_tray(verb: type[Command], values: Mapping[str, str]) -> Tray | None:
    if verb is AddCharacter and values.get("like") and "copies" in values:
        return Tray(("copies",), amounts=("copies",), title=f"More like {values['like']}")
    if issubclass(verb, SetInitiative):
        return Tray(title="Order of turns", order="order")
    return _TRAYS.get(verb)


def common_preview(state: State, command: Command) -> Preview | None:
    if not isinstance(command, RollDice):
        return None
    return formula_preview(state, command.who, command.formula, command.dc)


def formula_preview(
    state: State, who: int | None, text: str, dc: int | None = None
) -> Preview | None:
    formula = formula_for(state, who, text, needs_dice=False)[0]
    found = Preview(formula_dice(formula), formula.bonus)
    with suppress(BadInput):  # no dice, or too many for their odds
        odds = ShowRollOdds(formula=text, who=who, dc=dc).read(state)
        chances = () if odds.success is None else (("success", odds.success),)
        return found._replace(odds=chances, mean=odds.mean)
    return found if formula.groups else None


@result_of.register
def _rolled(event: DiceRolled) -> Result:
    dice = formula_dice(
        read_formula(event.formula, lambda name: None if "-" in name else 0), event.faces
    )
    return Result(event.outcome, _VERDICTS.get(event.outcome, ""), event.total, dice=dice)


@result_of.register
def _revealed(event: EntryRevealed) -> Result | None:
    return _rolled(event.roll) if event.roll else None


@without_arithmetic.register
def _only_the_total(event: DiceRolled) -> Event:
    return replace(event, faces=())
