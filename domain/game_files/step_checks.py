"""Finding the mistakes in a step: its names, what it writes and what it runs."""

import re

from ..core.names import listed, suggestion
from ..notation.tokens import tokenize
from . import reserved
from .definition import Step, Value
from .formula_checks import FormulaChecks, Known
from .formula_syntax import names_like, parse_text
from .parameters import is_word
from .run_lines import FORBIDDEN
from .schema import COUNTED
from .vocabulary import Vocabulary

_TAKES = {"change": COUNTED, "add": ("list",), "remove": ("list",)}


class StepChecks:
    def __init__(self, checks: FormulaChecks, names: Vocabulary) -> None:
        self._checks, self._names = checks, names

    def lets(self, key: str, step: Step, known: Known) -> Known:
        for name, formula in step.let.items():
            self._checks.formula(f"{key}.let.{name}", formula, known)
            if name in reserved.IN_FORMULAS or not is_word(name):
                self._checks.note(f"{key}.let.{name}", "It cannot have this name. Choose another.")
            known = known.plus(name)
        return known

    def step(self, key: str, step: Step, known: Known) -> Known:
        """Returns the names that later steps have."""
        if len(step.each) > 1:
            self._checks.note(f"{key}.each", "It takes one name. For more, put steps inside.")
        for name, formula in step.each.items():
            self._checks.formula(f"{key}.each.{name}", formula, known)
            known = known.plus(name)
        self._checks.test(f"{key}.when", step.when, known)
        if step.highlight and not step.tell:
            self._checks.note(f"{key}.highlight", "It needs a tell, which is what a recap shows.")
        return self.effects(key, step, self.lets(key, step, known))

    def effects(self, key: str, step: Step, known: Known) -> Known:
        self._checks.text(f"{key}.tell", step.tell, known)
        for how in ("set", "change", "add", "remove"):
            for name, formula in getattr(step, how).items():
                specs = self._written(f"{key}.{how}.{name}", how, name, known)
                self._given(f"{key}.{how}.{name}", how, formula, specs, known)
        for number, line in enumerate(step.run, 1):
            self._line(f"{key}.run" + f"[{number}]" * (len(step.run) > 1), line, known)
        for number, each in enumerate(step.steps, 1):
            known = self.step(f"{key}.steps[{number}]", each, known)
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
        values, pattern = (
            self._names.table if first == "table" else self._names.sheet,
            names_like(rest),
        )
        specs = [it for each, it in values.items() if pattern.fullmatch(each)]
        if len(self._checks.mistakes) > before:
            return specs
        if first != "table" and not known.has(first):
            self._checks.note(key, f"There is no {first.upper()} here, whose value it could be.")
        elif not specs and not (
            first != "table" and how in ("set", "change") and self._names.foreign.has(rest)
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
            elif verb not in self._names.verbs and "{" not in verb:
                hint = suggestion(verb, self._names.verbs)
                self._checks.note(key, f'There is no verb "{verb[:80]}" that makes an entry.{hint}')
            if phrase.story or any(word.key in ("waive", "dice") for word in phrase.words):
                self._checks.note(key, "It cannot have waive=, dice= or a story. For text: tell")
