"""Finding the mistakes in a game file's moves, triggers and reminders."""

from collections.abc import Iterator
from contextlib import suppress

from ..core.errors import BadInput
from ..core.names import suggestion
from ..notation.tokens import tokenize
from . import reserved
from .definition import Move, Trigger
from .formula_checks import FormulaChecks, Known
from .frame import OF_A_ROLL
from .parameters import Parameter, is_word, read_parameter, usage_words
from .schema import OwnValues, Schema
from .step_checks import StepChecks
from .vocabulary import Vocabulary

_TOTALS = range(-10, 121)
_MOST_COMPARED = 12


def _hidden_outcomes(move: Move) -> Iterator[int]:
    """The numbers of those that can never be first, as far as the tests ask only about `total`."""
    taken, schema = set[int](), Schema({}, {}, "", {})
    for number, outcome in enumerate(move.outcomes[:_MOST_COMPARED], 1):
        with suppress(BadInput):
            own = {n for n in _TOTALS if OwnValues(schema, {"total": n}).evaluate(outcome.when)}
            if own and own <= taken and len(taken) < len(_TOTALS):
                yield number
            taken |= own


class MoveChecks:
    def __init__(self, checks: FormulaChecks, names: Vocabulary) -> None:
        self._checks, self._game, self._names = checks, checks.game, names
        self._steps = StepChecks(checks, names)

    def check_all(self) -> None:
        checks, it = self._checks, self._game.definition
        for name in self._game.moves:
            key = f"moves.{name}" if name in it.moves else f"random.{name}"
            if name in self._names.taken_verbs or (name in it.moves and name in it.random):
                checks.note(key, f"{name} is a verb already. Choose another name.")
            elif not is_word(name):
                checks.note(key, "Its name must be letters and digits, with hyphens between words.")
        for name, move in it.moves.items():
            self._move(f"moves.{name}", name, move)
        for moment, triggers in it.on.items():
            for number, trigger in enumerate(triggers, 1):
                self._trigger(f"on.{moment}" + f"[{number}]" * (len(triggers) > 1), moment, trigger)
        for number, reminder in enumerate(it.reminders, 1):
            known = self._names.known(who=reminder.for_ != "table")._replace(dice=False)
            checks.test(f"reminders[{number}].when", reminder.when, known)
            checks.text(f"reminders[{number}].say", reminder.say, known)

    def _trigger(self, key: str, moment: str, trigger: Trigger) -> None:
        checks, known = self._checks, self._names.known(who=trigger.for_ != "table")
        if moment == "change" and not trigger.when:
            checks.note(key, "It needs when =, the test that sets it off as it turns true.")
        checks.names_read.clear()
        self._steps.step(key, trigger, known)
        own = (it for it in checks.names_read if not self._names.for_table.has(it))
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
        known = self._names.known(who="who" in parameters, target="target" in parameters)
        known = known.plus(*parameters.keys() - {"outcome"})._replace(arguments=list(parameters))
        choices = {key: it.choices for key, it in parameters.items() if it.choices}
        known = self._steps.lets(key, move, known._replace(choices=choices))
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
        self._steps.effects(key, move, known.plus(*(let for it in move.outcomes for let in it.let)))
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
            self._steps.step(f"{key}.outcomes[{number}]", outcome, known.plus("outcome"))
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
