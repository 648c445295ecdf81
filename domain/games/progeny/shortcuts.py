"""The routine entries of a Progeny table, as buttons."""

from collections.abc import Iterator

from ...core.names import counted
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Shortcut
from .cutscenes import cutscene_title
from .intermissions import in_intermission
from .rules import OUTCOMES, title, titles
from .state import DM, GAME


def for_character(state: State, character: Character) -> Iterator[Shortcut]:
    rules, sheet = GAME.rules(state), GAME.sheet(state, character.id)
    for key, name in titles(rules.actions).items():
        for outcome, label in OUTCOMES.items():
            line, row = f'act {{who}} "{key}" {outcome}', f"{name} {sheet.actions.get(key, 0)}"
            yield Shortcut(label.capitalize(), line, "Act", row=row, main=True)
    unhurt = sheet.wounds < sheet.wounds_max(rules)
    yield Shortcut("Wound", "wound {who} 1", ready=unhurt, main=True)
    yield Shortcut("Heal", "heal {who} 1", ready=sheet.wounds > 0)
    yield Shortcut("Spotlight", "spotlight {who}", ready=_may_take_spotlight(state, character.id))
    for key, capacity in sheet.capacities.items():
        name = title(rules.capacities, key)
        for step in (-1, 1):
            line = f'capacity {{who}} "{_typed(name)}" {step:+}'
            moves = capacity.clamped(capacity.score + step) != capacity.score
            yield Shortcut(f"{name} {step:+}", line, "Capacity", ready=moves, step=True)
    if sheet.segments is None:
        return
    # The other cutscenes need more words than a tap can give.
    broken = [gear for gear in sheet.gear.values() if gear.repairs_needed]
    words = {"heal": "heal"} | ({} if len(broken) > 1 else {"repair": "repair"})
    words |= {key: f'"{_typed(cutscene_title(rules, key))}"' for key in rules.custom_cutscenes}
    needed = {"heal": sheet.wounds > 0, "repair": bool(broken)}
    for key, word in words.items():
        ready = needed.get(key, True) and rules.costs()[key] <= sheet.segments
        for outcome, label in OUTCOMES.items():
            line, row = f"cutscene {{who}} {word} {outcome}", cutscene_title(rules, key)
            yield Shortcut(label.capitalize(), line, "Cutscene", ready, passing=True, row=row)


def for_table(state: State) -> Iterator[Shortcut]:
    table, rule = GAME.table(state), GAME.rules(state).intermission
    yield Shortcut("Spotlight to the DM", "spotlight dm", ready=_may_take_spotlight(state, DM))
    yield Shortcut("Gain a token", "token gain")
    yield Shortcut("Spend a token", "token spend", ready=table.tokens > 0)
    if in_intermission(state):
        yield Shortcut("End the intermission", "intermission end", passing=True)
        return
    for lines in range(1, rule.max_lines + 1):
        label = ", ".join((counted(lines, "line"), *rule.lengths[lines - 1 : lines]))
        yield Shortcut(label, f"intermission start {lines}", "Intermission", passing=True)


def _may_take_spotlight(state: State, who: int | str) -> bool:
    return state.story.phase == "scene" and GAME.table(state).spotlight != who


def _typed(name: str) -> str:
    """A name that can stand between quotes: names match without theirs."""
    return "".join(letter for letter in name if letter not in '"“”„')
