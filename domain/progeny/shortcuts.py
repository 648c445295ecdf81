"""The routine entries of a Progeny table, as buttons."""

from collections.abc import Iterator

from ..core.names import counted
from ..core.state import Character, State
from ..core.values import Shortcut
from .cutscenes import cutscene_title
from .intermissions import in_intermission
from .rules import OUTCOMES, title
from .state import DM, GAME


def for_character(state: State, character: Character) -> Iterator[Shortcut]:
    rules, sheet = GAME.rules(state), GAME.sheet(state, character.id)
    if sheet.wounds < sheet.wounds_max(rules):
        yield Shortcut("Wound", "wound {who} 1")
    if sheet.wounds:
        yield Shortcut("Heal", "heal {who} 1")
    if state.story.phase == "scene" and GAME.table(state).spotlight != character.id:
        yield Shortcut("Spotlight", "spotlight {who}")
    for key, capacity in sheet.capacities.items():
        name = title(rules.capacities, key)
        for step in (-1, 1):
            if capacity.clamped(capacity.score + step) != capacity.score:
                line = f'capacity {{who}} "{_typed(name)}" {step:+}'
                yield Shortcut(f"{name} {step:+}", line, "Capacity")
    if sheet.segments is None:
        return
    # The other cutscenes need more words than a tap can give.
    broken = [gear for gear in sheet.gear.values() if gear.repairs_needed]
    words = {"heal": "heal"} if sheet.wounds else {}
    words |= {"repair": "repair"} if len(broken) == 1 else {}
    words |= {key: f'"{_typed(cutscene_title(rules, key))}"' for key in rules.custom_cutscenes}
    for key, word in words.items():
        if rules.costs()[key] <= sheet.segments:
            for outcome, label in OUTCOMES.items():
                line = f"cutscene {{who}} {word} {outcome}"
                yield Shortcut(label.capitalize(), line, cutscene_title(rules, key))


def for_table(state: State) -> Iterator[Shortcut]:
    table, rule = GAME.table(state), GAME.rules(state).intermission
    if state.story.phase == "scene" and table.spotlight != DM:
        yield Shortcut("Spotlight to the DM", "spotlight dm")
    yield Shortcut("Gain a token", "token gain")
    if table.tokens:
        yield Shortcut("Spend a token", "token spend")
    if in_intermission(state):
        yield Shortcut("End the intermission", "intermission end")
        return
    for lines in range(1, rule.max_lines + 1):
        label = ", ".join((counted(lines, "line"), *rule.lengths[lines - 1 : lines]))
        yield Shortcut(label, f"intermission start {lines}", "Intermission")


def _typed(name: str) -> str:
    """A name that can stand between quotes: names match without theirs."""
    return "".join(letter for letter in name if letter not in '"“”„')
