"""The buttons on the table and on each card: the games' shortcuts that a user may enter."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...domain.common.turn_order import able
from ...domain.common.turns import SetInitiative
from ...domain.core.ruleset import enabled_rulesets
from ...domain.core.state import State
from ...domain.core.subjects import Character, Subject
from ...domain.core.values import Shortcut
from ...domain.core.verbs import tag_of
from ...domain.notation.tokens import quote
from .dry_runs import DryRuns

_ON_A_ROW = 2


class Menu(NamedTuple):
    """A button that opens others, or with no name, one that stands alone."""

    name: str
    buttons: list[Shortcut]


class Buttons(NamedTuple):
    """Those that stay come first, so that nothing moves them."""

    staying: list[Menu]
    passing: list[Menu]
    spending: list[Shortcut]
    main: list[Menu]  # for an NPC's row. They are in none of the other lists


def _buttons(
    shortcuts: Iterable[Shortcut], dry_runs: DryRuns, who: str = "", row: bool = False
) -> Buttons:
    found, menus = Buttons([], [], [], []), dict[str, Menu]()
    for each in shortcuts:
        each = each._replace(line=each.line.replace("{who}", who, 1))
        # A menu's buttons differ only in an amount or an outcome, so the first speaks for them all.
        if each.menu in menus:
            menus[each.menu].buttons.append(each)
        elif not dry_runs.permits(each.line, each.form):
            continue
        elif each.spends and not each.menu:
            found.spending.append(each)
        else:
            menu = Menu(each.menu, [each])
            menus |= {each.menu: menu} if each.menu else {}
            main = row and each.main and len(found.main) < _ON_A_ROW
            (found.main if main else found.passing if each.passing else found.staying).append(menu)
    return found


def _give(holder: Subject) -> Shortcut:
    values = (("from", holder.name),)
    return Shortcut("Give", "", form="core.give", values=values, ready=bool(holder.items))


def _own_shortcuts(state: State, character: Character) -> Iterator[Shortcut]:
    for ruleset in enabled_rulesets(state):
        if ruleset.sheet_game in ("", character.game):
            yield from ruleset.shortcuts(state, character)
    for meter in character.meters.values():
        for step in (-1, 1):
            line = f"meter change {{who}} {quote(meter.name, always=True)} {step:+}"
            menu = "Meters" if character.game else ""
            yield Shortcut(f"{meter.name} {step:+}", line, menu, step=True)
    yield Shortcut("Roll", "", form="core.roll", main=True)
    yield _give(character)


def character_buttons(dry_runs: DryRuns, character: Character) -> Buttons | None:
    if not dry_runs.access.plays(character):
        return None
    who = quote(character.name, always=True)
    return _buttons(_own_shortcuts(dry_runs.state, character), dry_runs, who, character.npc)


def stash_buttons(dry_runs: DryRuns, stash: Subject) -> list[Shortcut]:
    if not dry_runs.access.plays(stash):
        return []
    funds = any(it.value > (it.min or 0) for it in stash.meters.values())
    return [Shortcut("Pay", "", form="core.pay", ready=funds), _give(stash)]


def table_buttons(dry_runs: DryRuns) -> tuple[Buttons, list[Shortcut]]:
    """Those of the shared panel, and those of the turn order."""
    state, gm = dry_runs.state, not dry_runs.access.players
    shortcuts = [it for each in enabled_rulesets(state) for it in each.shortcuts(state, None)]
    shortcuts += [Shortcut("Roll dice", "", form="core.roll")] * gm
    turns = [it for it in shortcuts if it.of_turns] if gm else []
    if gm and state.turns.round:
        turns.append(Shortcut("Next turn", "turn next", ready=bool(able(state, state.turns.order))))
    elif gm and state.on_stage():
        own = (it for each in enabled_rulesets(state) for it in each.commands)
        verb = next((it for it in own if issubclass(it, SetInitiative)), SetInitiative)
        turns.append(Shortcut("Set the order", "", form=tag_of(verb)))
    return _buttons((it for it in shortcuts if not it.of_turns), dry_runs), turns
