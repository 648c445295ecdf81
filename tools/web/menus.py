"""The buttons on the table and on each card: the games' shortcuts that a user may enter."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...domain.core.ruleset import enabled_rulesets
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...domain.core.values import Shortcut
from ...domain.notation.tokens import quote
from .dry_runs import DryRuns

_DICE = ("d20", "2d6", "d4", "d6", "d8", "d10", "d12", "d100")


class Menu(NamedTuple):
    name: str  # empty for the buttons that stand alone
    buttons: list[Shortcut]
    passing: bool


def _menus(shortcuts: Iterable[Shortcut], dry_runs: DryRuns, who: str = "") -> list[Menu]:
    """Those that stay come first, so that nothing moves them."""
    menus: dict[tuple[bool, str], list[Shortcut]] = {(False, ""): []}
    for each in shortcuts:
        line, key = each.line.replace("{who}", who, 1), (each.passing, each.menu)
        # A menu's buttons differ only in an amount or an outcome, so the first speaks for them all.
        if (each.menu and key in menus) or dry_runs.permits(line, each.form):
            menus.setdefault(key, []).append(each._replace(line=line))
    found = (Menu(name, buttons, passing) for (passing, name), buttons in menus.items())
    return sorted(found, key=lambda menu: menu.passing)


def _own_shortcuts(state: State, character: Character) -> Iterator[Shortcut]:
    for ruleset in enabled_rulesets(state):
        if ruleset.sheet_game in ("", character.game):
            yield from ruleset.shortcuts(state, character)
    for meter in character.meters.values():
        for step in (-1, 1):
            line = f"meter change {{who}} {quote(meter.name, always=True)} {step:+}"
            yield Shortcut(
                f"{meter.name} {step:+}", line, "Meters" if character.game else "", step=True
            )
    for dice in _DICE:
        yield Shortcut(dice, f"roll {{who}} {dice}", "Roll")


def character_menus(dry_runs: DryRuns, character: Character) -> list[Menu]:
    if not dry_runs.access.plays(character):
        return []
    who = quote(character.name, always=True)
    return _menus(_own_shortcuts(dry_runs.state, character), dry_runs, who)


def table_menus(dry_runs: DryRuns) -> list[Menu]:
    state = dry_runs.state
    shortcuts = [
        each for ruleset in enabled_rulesets(state) for each in ruleset.shortcuts(state, None)
    ]
    if state.turns.round:
        shortcuts.append(Shortcut("Next turn", "turn next", passing=True))
    if not dry_runs.access.players:
        shortcuts += [Shortcut(dice, f"roll {dice}", "Roll") for dice in _DICE]
    return _menus(shortcuts, dry_runs)
