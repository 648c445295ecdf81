"""The values and verbs that a game file's moves can name, for checking them."""

from ..common.characters import AddCharacter
from ..core.commands import DecisionContext
from ..core.dice import Dice
from ..core.ruleset import games_of
from ..core.state import State
from ..core.verbs import CORE, game_of
from . import reserved
from .definition import Value
from .file_game import FileGame
from .formula_checks import Known
from .frame import OF_ANYONE, OF_THE_STORY


def _python_names(state: State, name: str) -> tuple[set[str], set[str]]:
    """The names on a new sheet of a game that is written in Python, and those of its table."""
    ruleset, state = state.games[name], State(games=state.games)
    state = state.with_rules(name, ruleset.game.default_rules)
    ctx = DecisionContext(state, 1, Dice(), lambda _: None, waiving=True, recorded=(), story="")
    character = ctx.trial(AddCharacter("Anyone").decide).state.subjects[1]
    rules = ruleset.game.rules(state)
    sheet = {
        ".".join(map(str, it)) for it in ruleset.sheet_values(character, character.sheet, rules)
    }
    table = {".".join(map(str, it)) for it in ruleset.table_values(ruleset.game.empty_table, rules)}
    return sheet | set(ruleset.field_names(rules)), table


def _sheet_names(game: FileGame) -> dict[str, Value]:
    ties = {f"{key}.{other}": it for key, it in game.ties.items() for other in ("who", "target")}
    return game.sheet_values | ties


class Vocabulary:
    """`foreign` has the values that no file declares: meters, and a sheet written in Python."""

    def __init__(self, game: FileGame, state: State) -> None:
        games, base = games_of(state), game.definition.extends
        if base in games.files and base not in state.games:
            state = State(games=games.with_files({base: games.files[base].read_text("utf-8")}))
        self.sheet, self.table = _sheet_names(game), dict(game.table_values)
        sheet, table = set[str](), set[str]()
        if base in state.games and base != game.name:
            if isinstance(other := state.games[base].game, FileGame):
                self.sheet, self.table = _sheet_names(other), other.table_values | self.table
            else:
                sheet, table = _python_names(state, base)
        # What was left out for a mistake is still a name, or that mistake would be reported again.
        for key, _ in game.mistakes:
            part, _, name = key.partition(".")
            {"sheet": sheet, "table": table}.get(part, set()).add(name)
        self._groups = (
            "meter.",
            "last.",
            *{it.partition(".")[0] + "." for it in sheet if "." in it},
        )
        self.foreign = Known(frozenset(sheet), ("meter.", *self._groups[2:]))
        self._of_character = {*self.sheet, *sheet, *OF_ANYONE}
        of_table = (f"table.{name}" for name in (*self.table, *table, *OF_THE_STORY))
        words = frozenset(game.words - self._of_character - game.definition.constants.keys())
        self.for_table = Known(frozenset({*game.fixed, *of_table}), dice=True, words=words)
        others = [it for it in games_of(state).commands if game_of(it) != game.name]
        self.verbs = {it.usage.split()[0] for it in others} | game.moves.keys()
        near = [*(it for it in others if game_of(it) in (CORE, base)), *games.reports]
        self.taken_verbs = {it.usage.split()[0] for it in near if not it.newer}
        self.taken_verbs |= reserved.TOOL_VERBS

    def known(self, *, who: bool, target: bool = False) -> Known:
        prefixes = ["", "who."] * who + ["target."] * target
        names = (prefix + name for prefix in prefixes for name in self._of_character)
        groups = tuple(prefix + group for prefix in prefixes for group in self._groups)
        known = self.for_table.plus(*names, *["who"] * who, *["target"] * target)
        return known._replace(groups=groups)
