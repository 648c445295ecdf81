"""What to offer a visitor. The rules are asked, on the state that the visitor can see."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...domain.core.commands import Command
from ...domain.core.dice import Dice, NeedsDice
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...domain.core.values import Shortcut
from ...domain.core.verbs import tag_of
from ...domain.engine import decide
from ...domain.registry import SHIPPED_GAMES
from ...ledger.notation.tokens import quote, tokenize
from ...ledger.permissions import Access, check_player
from ...ledger.queries.reader import Reader
from ...ledger.writes.dispatch import ledger_grammar

_DICE = ("d20", "2d6", "d4", "d6", "d8", "d10", "d12", "d100")
_FOR_PLAYERS = {tag_of(verb) for verb in SHIPPED_GAMES.commands if verb.by_players}


class DryRuns:
    """Tries lines without recording them, and without rolling."""

    def __init__(self, reader: Reader, access: Access) -> None:
        self.reader = reader
        self.access = access
        self.state = reader.state()

    def command(self, line: str) -> Command | None:
        """The game command that a line is, if the visitor may enter it. Raises if they may not."""
        verb = ledger_grammar(self.reader.games).parse(tokenize(line), self.reader.scope()).verb
        if not isinstance(verb, Command):
            return None
        if self.access.players:
            check_player(self.access, verb, self.state)
        return verb

    def outcome(self, line: str) -> State:
        command = self.command(line)
        if command is None:
            return self.state
        number = self.reader.history.heads.last_number + 1
        recall = self.reader.recall(self.reader.head)
        return decide(self.state, command, Dice(), number, recall).state

    def problem(self, line: str) -> LedgerError | None:
        try:
            self.outcome(line)
        except NeedsDice:
            return None
        except (BadInput, Refusal) as error:
            return error
        return None

    def permits(self, line: str, form: str = "") -> bool:
        if form:
            return not self.access.players or form in _FOR_PLAYERS
        try:
            return not self.access.players or bool(self.command(line))
        except (BadInput, Refusal):
            return False

    def plays(self, character: Character) -> bool:
        return not self.access.players or character.seat == self.access.seat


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
    if character.game:
        yield from SHIPPED_GAMES[character.game].shortcuts(state, character)
    for meter in character.meters.values():
        for step in (-1, 1):
            line = f"meter change {{who}} {quote(meter.name, always=True)} {step:+}"
            yield Shortcut(f"{meter.name} {step:+}", line, "Meters" * bool(character.game))
    for dice in _DICE:
        yield Shortcut(dice, f"roll {{who}} {dice}", "Roll")


def character_menus(dry_runs: DryRuns, character: Character) -> list[Menu]:
    if not dry_runs.plays(character):
        return []
    who = quote(character.name, always=True)
    return _menus(_own_shortcuts(dry_runs.state, character), dry_runs, who)


def table_menus(dry_runs: DryRuns) -> list[Menu]:
    state = dry_runs.state
    shortcuts = [
        each for game in state.rules for each in SHIPPED_GAMES[game].shortcuts(state, None)
    ]
    if not dry_runs.access.players:
        shortcuts += [Shortcut(dice, f"roll {dice}", "Roll") for dice in _DICE]
    return _menus(shortcuts, dry_runs)
