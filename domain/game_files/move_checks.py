"""Finding the mistakes in a game file's moves, triggers and reminders."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..common.characters import AddCharacter
from ..core.commands import DecisionContext
from ..core.dice import Dice
from ..core.errors import BadInput
from ..core.names import listed, suggestion
from ..core.ruleset import games_of
from ..core.state import State
from ..core.verbs import CORE, game_of
from ..notation.tokens import tokenize
from . import reserved
from .definition import Move, Step, Trigger, Value
from .file_game import FileGame
from .formula_checks import FormulaChecks, Known
from .formula_syntax import names_like, parse_text
from .frame import OF_A_ROLL, OF_ANYONE, OF_THE_STORY
from .parameters import Parameter, is_word, read_parameter, usage_words
from .run_lines import FORBIDDEN
from .schema import COUNTED, OwnValues, Schema

_TOTALS = range(-10, 121)
_MOST_COMPARED = 12
_TAKES = {"change": COUNTED, "add": ("list",), "remove": ("list",)}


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


def _hidden_outcomes(move: Move) -> Iterator[int]:
    """The numbers of those that can never be first, as far as the tests ask only about `total`."""
    taken, schema = set[int](), Schema({}, {}, "", {})
    for number, outcome in enumerate(move.outcomes[:_MOST_COMPARED], 1):
        with suppress(BadInput):
            own = {n for n in _TOTALS if OwnValues(schema, {"total": n}).evaluate(outcome.when)}
            if own and own <= taken and len(taken) < len(_TOTALS):
                yield number
            taken |= own


def _sheet_names(game: FileGame) -> dict[str, Value]:
    ties = {f"{key}.{other}": it for key, it in game.ties.items() for other in ("who", "target")}
    return game.sheet_values | ties


class MoveChecks:
    def __init__(self, checks: FormulaChecks, state: State) -> None:
        self._checks, self._game = checks, (game := checks.game)
        games, base = games_of(state), game.definition.extends
        if base in games.files and base not in state.games:
            state = State(games=games.with_files({base: games.files[base].read_text("utf-8")}))
        self._sheet, self._table = _sheet_names(game), dict(game.table_values)
        sheet, table = set[str](), set[str]()
        if base in state.games and base != game.name:
            if isinstance(other := state.games[base].game, FileGame):
                self._sheet, self._table = _sheet_names(other), other.table_values | self._table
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
        self._foreign = Known(frozenset(sheet), ("meter.", *self._groups[2:]))
        self._of_character = {*self._sheet, *sheet, *OF_ANYONE}
        of_table = (f"table.{name}" for name in (*self._table, *table, *OF_THE_STORY))
        words = frozenset(game.words - self._of_character - game.definition.constants.keys())
        self.for_table = Known(frozenset({*game.fixed, *of_table}), dice=True, words=words)
        verbs = [(it.usage.split()[0], game_of(it)) for it in games_of(state).commands]
        self._verbs = {word for word, owner in verbs if owner != game.name} | game.moves.keys()
        self._taken = {
            word for word, owner in verbs if owner in (CORE, base) and owner != game.name
        }
        self._taken |= reserved.TOOL_VERBS | {it.usage.split()[0] for it in games.reports}

    def check_all(self) -> None:
        checks, it = self._checks, self._game.definition
        for name in self._game.moves:
            key = f"moves.{name}" if name in it.moves else f"random.{name}"
            if name in self._taken or (name in it.moves and name in it.random):
                checks.note(key, f"{name} is a verb already. Choose another name.")
            elif not is_word(name):
                checks.note(key, "Its name must be letters and digits, with hyphens between words.")
        for name, move in it.moves.items():
            self._move(f"moves.{name}", name, move)
        for moment, triggers in it.on.items():
            for number, trigger in enumerate(triggers, 1):
                self._trigger(f"on.{moment}" + f"[{number}]" * (len(triggers) > 1), moment, trigger)
        for number, reminder in enumerate(it.reminders, 1):
            known = self._known(who=reminder.for_ != "table")._replace(dice=False)
            checks.test(f"reminders[{number}].when", reminder.when, known)
            checks.text(f"reminders[{number}].say", reminder.say, known)

    def _known(self, *, who: bool, target: bool = False) -> Known:
        prefixes = ["", "who."] * who + ["target."] * target
        names = (prefix + name for prefix in prefixes for name in self._of_character)
        groups = tuple(prefix + group for prefix in prefixes for group in self._groups)
        known = self.for_table.plus(*names, *["who"] * who, *["target"] * target)
        return known._replace(groups=groups)

    def _trigger(self, key: str, moment: str, trigger: Trigger) -> None:
        checks, known = self._checks, self._known(who=trigger.for_ != "table")
        if moment == "change" and not trigger.when:
            checks.note(key, "It needs when =, the test that sets it off as it turns true.")
        checks.names_read.clear()
        self._step(key, trigger, known)
        own = (it for it in checks.names_read if not self.for_table.has(it))
        if not (trigger.for_ or any(own)):
            checks.note(
                key,
                'It names no character, but would happen once for each. Add for = "table", or '
                'for = "character" if you mean that.',
            )

    def _move(self, key: str, name: str, move: Move) -> None:
        checks, parameters = self._checks, self._game.parameters[name]
        self._usage(f"{key}.usage", name, move)
        self._arguments(f"{key}.args", move, parameters)
        known = self._known(who="who" in parameters, target="target" in parameters)
        known = known.plus(*parameters.keys() - {"outcome"})._replace(arguments=list(parameters))
        choices = {key: it.choices for key, it in parameters.items() if it.choices}
        known = self._lets(key, move, known._replace(choices=choices))
        for number, each in enumerate(move.refuse, 1):
            checks.test(f"{key}.refuse[{number}].when", each.when, known)
            checks.text(f"{key}.refuse[{number}].say", each.say, known)
        checks.test(f"{key}.when", move.when, known)
        checks.formula(f"{key}.limit", move.limit, known)
        for part, dice in move.roll.items():
            checks.roll(f"{key}.roll.{part}".removesuffix("."), dice, known)
        if move.roll:
            known = known.plus(*OF_A_ROLL[:-1], *(f"faces.{part}" for part in move.roll))
        checks.formula(f"{key}.total", move.total, known)
        known = known.plus("total") if move.total else known
        self._outcomes(key, move, known)
        known = known.plus("outcome") if move.outcomes else known
        self._effects(key, move, known.plus(*(let for it in move.outcomes for let in it.let)))
        for whose, formula in move.revise.items():
            checks.name(f"{key}.revise", whose, known)
            checks.formula(f"{key}.revise.{whose}", formula, known)
        self._options(key, name, move)

    def _options(self, key: str, name: str, move: Move) -> None:
        checks, moves = self._checks, list(self._game.definition.moves)
        for other in set(move.answers) - set(moves):
            checks.note(f"{key}.answers", f'There is no move "{other}".{suggestion(other, moves)}')
        if move.like and move.like not in (above := moves[: moves.index(name)]):
            hint = suggestion(move.like, above)
            checks.note(f"{key}.like", f'There is no move "{move.like}" above this one.{hint}')
        has_who = "who" in self._game.parameters[name]
        for field, wrong, problem in (
            ("answers", move.answers and not has_who, "It needs WHO in the usage."),
            ("several", move.several and not has_who, "It needs WHO in the usage."),
            ("per", move.per and not move.limit, "It needs a limit, as in: limit = 1"),
            ("highlight", move.highlight, "It belongs to an outcome or a step, with its tell."),
            ("each", move.each, "It belongs to one of the move's steps."),
        ):
            if wrong:
                checks.note(f"{key}.{field}", problem)
        with checks.at(f"{key}.example"):
            if move.example and [it.bare for it in tokenize(move.example).words[:1]] != [name]:
                checks.note(f"{key}.example", f"It must start with {name}.")

    def _usage(self, key: str, name: str, move: Move) -> None:
        first, *words = usage_words(name, move)
        if first.lower() != name:
            self._checks.note(key, f"It must start with the move's name, {name}.")
        seen = set()
        for word in words:
            with self._checks.at(key):
                it = read_parameter(word, move, self._game.definition.constants)
                free = it.kind in ("character", "outcome") or it.name not in reserved.ARGUMENTS
                if not free or (it.name == "dice" and not it.positional):
                    self._checks.note(key, f'"{it.name}" has a meaning already. Choose another.')
                if it.name in seen:
                    self._checks.note(key, f"It has {it.name} twice.")
                if it.kind == "outcome" and not move.outcomes:
                    self._checks.note(key, "It takes an outcome, but the move has no outcomes.")
                seen.add(it.name)

    def _arguments(self, key: str, move: Move, parameters: dict[str, Parameter]) -> None:
        for name, it in move.args.items():
            if name not in parameters or parameters[name].kind in (
                "character",
                "outcome",
                "switch",
            ):
                problem = f"The usage has no such number or text.{suggestion(name, parameters)}"
                self._checks.note(f"{key}.{name}", problem)
            elif (it.min, it.max) != (None, None) and parameters[name].kind != "number":
                self._checks.note(f"{key}.{name}", "Only a number has a min and a max.")
            self._checks.choices(f"{key}.{name}", it.choices_from)

    def _outcomes(self, key: str, move: Move, known: Known) -> None:
        tested = move.roll or any(it.when for it in move.outcomes)
        for number, outcome in enumerate(move.outcomes, 1):
            self._step(f"{key}.outcomes[{number}]", outcome, known.plus("outcome"))
            if outcome.each:
                self._checks.note(f"{key}.outcomes[{number}].each", "It belongs to a step.")
            if not outcome.name:
                self._checks.note(f"{key}.outcomes[{number}].name", "It is empty.")
            if tested and not outcome.when and number < len(move.outcomes):
                problem = "It has no when =, so no later outcome can happen. Put it last."
                self._checks.note(f"{key}.outcomes[{number}]", problem)

        for number in _hidden_outcomes(move):
            problem = "An outcome above it takes all its totals. Put the narrower test first."
            self._checks.note(f"{key}.outcomes[{number}]", problem)

    def _lets(self, key: str, step: Step, known: Known) -> Known:
        for name, formula in step.let.items():
            self._checks.formula(f"{key}.let.{name}", formula, known)
            if name in reserved.IN_FORMULAS or not is_word(name):
                self._checks.note(f"{key}.let.{name}", "It cannot have this name. Choose another.")
            known = known.plus(name)
        return known

    def _step(self, key: str, step: Step, known: Known) -> Known:
        """Returns the names that later steps have."""
        if len(step.each) > 1:
            self._checks.note(f"{key}.each", "It takes one name. For more, put steps inside.")
        for name, formula in step.each.items():
            self._checks.formula(f"{key}.each.{name}", formula, known)
            known = known.plus(name)
        self._checks.test(f"{key}.when", step.when, known)
        if step.highlight and not step.tell:
            self._checks.note(f"{key}.highlight", "It needs a tell, which is what a recap shows.")
        return self._effects(key, step, self._lets(key, step, known))

    def _effects(self, key: str, step: Step, known: Known) -> Known:
        self._checks.text(f"{key}.tell", step.tell, known)
        for how in ("set", "change", "add", "remove"):
            for name, formula in getattr(step, how).items():
                specs = self._written(f"{key}.{how}.{name}", how, name, known)
                self._given(f"{key}.{how}.{name}", how, formula, specs, known)
        for number, line in enumerate(step.run, 1):
            self._line(f"{key}.run" + f"[{number}]" * (len(step.run) > 1), line, known)
        for number, each in enumerate(step.steps, 1):
            known = self._step(f"{key}.steps[{number}]", each, known)
        return known

    def _given(self, key: str, how: str, formula: str, specs: list[Value], known: Known) -> None:
        texts = specs and all(it.kind in ("text", "list") for it in specs)
        if any(formula in spec.choices for spec in specs):
            return
        if how == "set" and re.fullmatch(r"\+ ?[0-9]+", formula):
            self._checks.note(key, "set gives a value. To add to one, use change.")
        elif texts and re.fullmatch(r"\w+ \w+[\w ]*", formula) and " if " not in formula:
            self._checks.note(key, f"""Text needs its own quotes: "'{formula[:80]}'" """.strip())
        else:
            self._checks.formula(key, formula or "()", known)

    def _written(self, key: str, how: str, name: str, known: Known) -> list[Value]:
        """The values that a key of `set` or its like may name."""
        first, _, rest = name.partition(".")
        if first not in ("who", "target", "table"):
            first, rest = "who", name
        before = len(self._checks.mistakes)
        self._checks.name(key, name, known)
        values, pattern = self._table if first == "table" else self._sheet, names_like(rest)
        specs = [it for each, it in values.items() if pattern.fullmatch(each)]
        if len(self._checks.mistakes) > before:
            return specs
        if first != "table" and not known.has(first):
            self._checks.note(key, f"There is no {first.upper()} here, whose value it could be.")
        elif not specs and not (
            first != "table" and how in ("set", "change") and self._foreign.has(rest)
        ):
            self._checks.note(
                key, "It is no value of a sheet or of the table, so it cannot change."
            )
        elif specs and all(it.is_ for it in specs):
            self._checks.note(key, "It is worked out from other values. Change those instead.")
        elif specs and how in _TAKES and not any(it.kind in _TAKES[how] for it in specs):
            self._checks.note(key, f"{how} is for a {_TAKES[how][0]}. Use set instead.")
        return specs

    def _line(self, key: str, line: str, known: Known) -> None:
        self._checks.text(key, line, known)
        with self._checks.at(key):
            phrase = tokenize("{}".join(parse_text(line)[::2]))
            verb = phrase.words[0].bare if phrase.words else ""
            if verb in FORBIDDEN:
                self._checks.note(key, f"A game file cannot run {listed(FORBIDDEN, 'or')}.")
            elif verb not in self._verbs and "{" not in verb:
                hint = suggestion(verb, self._verbs)
                self._checks.note(key, f'There is no verb "{verb[:80]}" that makes an entry.{hint}')
            if phrase.story or any(word.key in ("waive", "dice") for word in phrase.words):
                self._checks.note(key, "It cannot have waive=, dice= or a story. For text: tell")
