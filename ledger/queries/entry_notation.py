"""An entry's command and dice, written as text."""

from ...domain.core.dice import Dice, Roll
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_types import Scope
from ...domain.engine import decide
from ...domain.notation.grammar import command_grammar
from ...domain.registry import registry_of
from ...projections.narration import Step
from ...projections.players import Withheld


def command_line(step: Step, *, dice: bool = False) -> str:
    """An entry's command in notation; with `dice`, so that it falls the same way again."""
    entry = step.entry
    if isinstance(entry.command, Withheld):
        return ""
    faces = _unwritten_faces(step) if dice else ()
    return command_grammar(registry_of(step.before)).format(
        entry.command, Scope(step.before), faces
    )


def _unwritten_faces(step: Step) -> tuple[tuple[str, int], ...]:
    """The faces that an entry's command does not itself give."""
    entry = step.entry
    if not entry.dice:
        return ()
    dice = Dice(recorded=entry.dice)
    try:
        decide(step.before, entry.command, dice, entry.number)
    except (Refusal, BadInput):
        return tuple((roll.die, roll.face) for roll in entry.dice if not roll.typed)
    return tuple((roll.die, roll.face) for roll in dice.reused)


def dice_text(dice: tuple[Roll, ...]) -> str:
    """`d6: 3, d6: 4 (typed)`."""
    parts = []
    for typed, how in ((False, "rolled by the ledger"), (True, "typed")):
        if rolls := [roll for roll in dice if roll.typed == typed]:
            parts.append(", ".join(r.text or f"{r.die}:{r.face}" for r in rolls) + f" ({how})")
    return "; ".join(parts)
