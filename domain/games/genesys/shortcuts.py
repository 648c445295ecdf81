"""The routine entries of a Genesys table, as buttons."""

from collections.abc import Iterator

from ...common.turn_order import open_to
from ...core.state import State
from ...core.subjects import Character
from ...core.values import Shortcut
from . import destiny
from .attacks import critical_offer
from .healing import may_recover
from .sooth import DrawCard
from .state import GAME, Check, Sheet, Treatment, Unspent, in_use
from .unspent import less

_MOST_WEAPONS = 3  # the rest are keys in the tray of any of these


def awaited(state: State) -> list[int | None]:
    """Whose destiny roll the session waits for. A pool entered by hand stands for them all."""
    waits = state.story.in_session and not destiny.set_by_hand(state)
    return destiny.yet_to_roll(state) if waits else []


def for_table(state: State) -> Iterator[Shortcut]:
    table = GAME.table(state)
    for side in ("light", "dark"):
        yield Shortcut(f"Flip {side}", f"destiny flip {side}", ready=getattr(table, side) > 0)
    if awaited(state):
        yield Shortcut("Roll destiny", "", passing=True, form="genesys.destiny-roll")
    able = (not sheet.incapacitated for _, sheet in GAME.on_stage(state))
    if not state.turns.round and any(able):
        form = "genesys.initiative-roll"
        yield Shortcut("Roll initiative", "", passing=True, form=form, of_turns=True)


def for_character(state: State, character: Character) -> Iterator[Shortcut]:
    sheet = GAME.sheet(state, character.id)
    yield Shortcut("Check", "", form="genesys.check")
    yield Shortcut("Hit", "", form="genesys.hit", main=True)
    yield Shortcut("Wound", "wound {who} 1")
    yield Shortcut("Heal", "heal {who} 1", ready=sheet.wounds > 0)
    if sheet.has_strain:
        yield Shortcut("Strain +1", "strain {who} +1", step=True)
        yield Shortcut("Strain -1", "strain {who} -1", ready=sheet.strain > 0, step=True)
    yield from _weapons(character, sheet)
    yield from _in_a_fight(state, character, sheet)
    if sheet.crits_due:
        yield Shortcut("Roll critical", "", passing=True, form="genesys.crit", main=True)
    if sheet.strain and may_recover(state, sheet):
        yield Shortcut("Recover", "", passing=True, form="genesys.recover")
    if character.seat and any(
        who is not None and state.subjects[who].seat == character.seat for who in awaited(state)
    ):
        yield Shortcut("Roll destiny", "", passing=True, form="genesys.destiny-roll")
    if not character.npc and DrawCard.offered(state):
        yield Shortcut("Sooth card", "", form="genesys.sooth-draw", passing=True, rare=True)
    if sheet.unspent != Unspent():
        yield from (it._replace(passing=True, spends=True) for it in _spends(state, character))


def _weapons(character: Character, sheet: Sheet) -> Iterator[Shortcut]:
    names = [character.items[n].name for n, gear in in_use(character).items() if gear.skill]
    for place, name in enumerate(names[:_MOST_WEAPONS] or ["unarmed"]):
        yield Shortcut(
            name if names else "Unarmed",
            "",
            form="genesys.attack",
            values=(("weapon", name),),
            ready=not sheet.incapacitated,
            passing=True,
            main=not place,
        )


def _in_a_fight(state: State, character: Character, sheet: Sheet) -> Iterator[Shortcut]:
    turns, who = state.turns, character.id
    if not turns.round or sheet.incapacitated:
        return
    if turns.slots and who not in turns.order:
        yield Shortcut("Roll initiative", "", passing=True, form="genesys.initiative-roll")
    elif turns.up == who:
        ready = GAME.table(state).maneuvers < 2
        yield Shortcut("Maneuver", "maneuver {who}", ready=ready, passing=True)
    elif who in open_to(state):
        yield Shortcut("Take the slot", "turn claim {who}", passing=True)


def _spends(state: State, character: Character) -> Iterator[Shortcut]:
    """A button stays, greyed, once its symbols are gone, so that the next one does not move."""
    sheet, table, rules = character.sheet, GAME.table(state), GAME.rules(state)
    left, rolled = sheet.unspent, table.check or Check("")
    net = rolled.advantage
    if less(left, Unspent(max(0, net), rolled.triumph, max(0, -net), rolled.despair)) != Unspent():
        rolled = Check("")  # the table's latest check is somebody else's
    if left.advantage or rolled.advantage > 0:
        yield Shortcut("Advantage", "spend {who} 1a", ready=left.advantage > 0)
        if sheet.has_strain:
            ready = bool(left.advantage and sheet.strain)
            yield Shortcut("Ease strain", "spend {who} strain 1", ready=ready)
    if left.triumph or rolled.triumph:
        yield Shortcut("Triumph", "spend {who} 1tr", ready=left.triumph > 0)
    if left.threat or rolled.advantage < 0:
        yield Shortcut("Threat", "spend {who} 1th", ready=left.threat > 0)
    if left.despair or rolled.despair:
        yield Shortcut("Despair", "spend {who} 1d", ready=left.despair > 0)
    if words := critical_offer(state, character.id)[1]:
        yield Shortcut("Critical hit", f"spend {{who}} {words}")
    treated, medicine = table.latest.get(character.id), rules.medicine
    if isinstance(treated, Treatment) and medicine.advantages_heal:
        patient, price = state.subjects[treated.patient].sheet, medicine.advantages_per_wound
        helps = (treated.passed or medicine.on_failure) and (patient is None or patient.wounds > 0)
        ready = helps and left.advantage >= price
        yield Shortcut("Heal 1 wound", f"spend {{who}} heal {price}", ready=ready)
    if state.turns.up == character.id and table.maneuvers == 1:
        ready = left.advantage >= rules.turn.maneuver_advantages
        yield Shortcut("Second maneuver", "maneuver {who} pay=advantage", ready=ready)
