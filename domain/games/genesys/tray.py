"""Genesys in the dice tray: its dice and symbols as they are drawn, a pool's odds, and results."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from ...core.commands import Command
from ...core.state import State
from ...core.subjects import Character
from ...core.trays import (
    HIDDEN_DICE,
    Colour,
    DryRun,
    Preview,
    Result,
    Roller,
    ShownDie,
    Symbol,
    Tray,
    numbered_die,
    result_of,
    result_through_veil,
)
from ...core.verbs import subjects_in, tag_of
from . import dice
from .check_events import HIDDEN, CheckRolled, PoolBuilt
from .criticals import CriticalSuffered, SufferCritical
from .destiny import DestinyRolled, RollDestiny, yet_to_roll
from .initiative import RollInitiative
from .odds import odds
from .pools import Rolling, is_unseen
from .skills import skill_dice
from .spending import SpendOnCritical
from .state import GAME

SYMBOLS = {
    "success": Symbol("success", "star", "s"),
    "advantage": Symbol("advantage", "up", "a"),
    "triumph": Symbol("Triumph", "ringed-star", "tr"),
    "failure": Symbol("failure", "cross", "f"),
    "threat": Symbol("threat", "down", "th"),
    "despair": Symbol("Despair", "ringed-cross", "d"),
    "light": Symbol("light pip", "ring", "l"),
    "dark": Symbol("dark pip", "dot", "k"),
}
WORDS = {
    "as": "Counts as",
    "assist": "Helped by",
    "crit": "Critical rating",
    "force": "Force dice",
    "pay": "Pay with",
    "pool": "Whole pool",
    "result": "Symbols on real dice",
    "roll": "Real d100",
    "upgrade": "Upgrade",
    "vs": "Opposed by",
    "vs-skill": "Their skill",
    "with": "Using",
}
_COLOURS: dict[str, Colour] = {
    "y": "yellow",
    "g": "green",
    "b": "blue",
    "r": "red",
    "p": "purple",
    "k": "black",
    "w": "white",
}
_LETTERS = {die.name: letter for letter, die in dice.DICE.items()}
_MOST_FOR_ODDS = 20  # a larger pool would keep the table waiting
_ADDED = ("boost", "setback", "upgrade", "upgrade-difficulty")
_IN_FRONT = {
    "genesys.attack": ("range", "cover", "stun"),
    "genesys.cast": ("difficulty",),
}
_OTHER_TRAYS = {
    "genesys.crit": Tray(("bonus",), title="Critical injury", rolls=True),
    "genesys.destiny-roll": Tray(title="Destiny", rolls=True),
    "genesys.hit": Tray(("pierce", "stun")),
    "genesys.initiative-roll": Tray(
        ("skill",),
        title="Initiative",
        rolls=True,
        symbols=tuple(SYMBOLS.values())[:3],
        result="result",
        likely={"skill": ("vigilance", "cool")},
    ),
    "genesys.sooth-draw": Tray(rolls=True),
    "genesys.spend-crit": Tray(("times", "triumph"), {"times": "1"}, rolls=True),
}


def shown_die(name: str, face: int = 0) -> ShownDie | None:
    if (letter := _LETTERS.get(name)) is None:
        return None
    faces = dice.DICE[letter].faces
    if not 0 <= face <= len(faces):  # typed, and about to be refused
        return None
    shown = faces[face - 1] if face else dice.Symbols()
    marks = tuple(it for key, it in SYMBOLS.items() for _ in range(getattr(shown, key)))
    return ShownDie(name, len(faces), _COLOURS[letter], symbols=marks, fell=face > 0)


def _pool(letters: str) -> tuple[ShownDie, ...]:
    shown = (HIDDEN_DICE if it == HIDDEN else shown_die(dice.DICE[it].name) for it in letters)
    return tuple(filter(None, shown))


def tray(state: State, verb: type[Command], values: Mapping[str, str]) -> Tray | None:
    tag, keys = tag_of(verb), tuple(SYMBOLS.values())
    if not issubclass(verb, Rolling):
        return _OTHER_TRAYS.get(tag)
    force = values.get("force", "") not in ("", "0") or "w" in values.get("pool", "")
    who = state.subjects.named(values.get("who", ""))
    # Once their action is spent, a check must count as something else.
    turns, acted = state.turns, GAME.table(state).acted
    spent = bool(who and (acted if turns.up == who.id else who.id in turns.gone))
    found = Tray(
        (*_IN_FRONT.get(tag, ()), *["as"] * spent, *_ADDED),
        rolls=True,
        symbols=keys if force else keys[:6],
        result="result",
        again=dice.WASH,
    )
    if tag != "genesys.check":
        return found
    if who and who.game == GAME.name:
        ranks = {skill: who.sheet.rank(skill) for skill in GAME.rules(state).skills}
        found = found._replace(notes={skill: str(rank) for skill, rank in ranks.items() if rank})
    if values.get("vs") or not dice.is_simple(values.get("pool", "")):
        return found._replace(unused=("difficulty",))
    return found._replace(ladder="difficulty", usual={"difficulty": "average"})


def preview(state: State, command: Command, dry_run: DryRun) -> Preview | None:
    if isinstance(command, SufferCritical | SpendOnCritical):
        return _severities(command, dry_run)
    if isinstance(command, RollDestiny):
        return _destiny_dice(state, command)
    if isinstance(command, RollInitiative):
        return _initiative_dice(state, command)
    if not isinstance(command, Rolling):
        return None
    # A typed miss needs no sheet but the roller's, so players may try it against a veil.
    events = dry_run(replace(command, result=("1f",)))
    if not (pool := next((it.pool for it in events if isinstance(it, PoolBuilt)), "")):
        return None
    rules, notes = GAME.rules(state).washes, []
    if rules.reroll and (washes := command.result.count(dice.WASH)):
        pool = dice.upgraded(pool, washes, washes)
        notes.append("That was a wash: roll these dice.")
    if any(is_unseen(state, who) for who in subjects_in(command)):
        notes.append("A veiled character may add more dice.")
    rerolls = rules.reroll and not (rules.exempt_simple and dice.is_simple(pool))
    chances = _odds(pool, rerolls, rules.triumph_stands)
    return Preview(_pool(pool), odds=chances, note=" ".join(notes))


def _destiny_dice(state: State, command: RollDestiny) -> Preview:
    faces, waiting = dice.DICE["w"].faces, command.who or yet_to_roll(state)
    light = Fraction(sum(it.light > 0 for it in faces), len(faces))
    names = ("The GM" if who is None else state.subjects[who].name for who in waiting)
    rollers = tuple(Roller(name, _pool("w")) for name in names) if len(waiting) > 1 else ()
    return Preview(_pool("w"), odds=(("light", light), ("dark", 1 - light)), rollers=rollers)


def _initiative_dice(state: State, command: RollInitiative) -> Preview:
    def roller(it: Character) -> Roller:
        pool = skill_dice(GAME.sheet(state, it.id), command.skill, GAME.rules(state))
        return Roller(it.name, _pool(pool))

    # Not in the command's order, which changes as real dice are read.
    rolling = command.rollers(state)
    cast = sorted((it for it in state.active() if it.id in rolling), key=lambda it: it.npc)
    return Preview((), rollers=tuple(map(roller, cast)))


def _severities(command: SufferCritical | SpendOnCritical, dry_run: DryRun) -> Preview | None:
    events = (it for face in range(1, 101) for it in dry_run(replace(command, roll=face)))
    found = Counter(it.severity.title() for it in events if isinstance(it, CriticalSuffered))
    chances = tuple((severity, Fraction(count, 100)) for severity, count in found.items())
    return Preview((numbered_die("d100", 100),), odds=chances) if found else None


@lru_cache(maxsize=512)
def _odds(pool: str, rerolls: bool, triumph_stands: bool) -> tuple[tuple[str, Fraction], ...]:
    if len(pool) > _MOST_FOR_ODDS:
        return ()
    found = odds(pool, triumph_stands=triumph_stands)
    chances = (found.with_washes if rerolls else found.one_roll)._asdict()
    likely = {key: it for key, it in chances.items() if key == "success" or it >= Fraction(1, 200)}
    return tuple((SYMBOLS[key].name, chance) for key, chance in likely.items())


def _counted(**counts: int) -> tuple[tuple[Symbol, int], ...]:
    return tuple((SYMBOLS[key], count) for key, count in counts.items() if count > 0)


@result_through_veil.register
def _outcome(event: CheckRolled) -> Result:
    it = event.check
    symbols = _counted(
        success=it.success,
        failure=-it.success,
        advantage=it.advantage,
        threat=-it.advantage,
        triumph=it.triumph,
        despair=it.despair,
        light=it.light,
        dark=it.dark,
    )
    if it.passed:
        return Result("success", "good", symbols=symbols)
    return Result("failure", "bad", symbols=symbols)


@result_of.register
def _check(event: CheckRolled) -> Result:
    return _outcome(event)._replace(dice=_pool(event.check.pool), purpose="check")


@result_of.register
def _destiny(event: DestinyRolled) -> Result:
    return Result(symbols=_counted(light=event.light, dark=event.dark))
