"""Working out formulas and texts. simpleeval walks the tree, and a `Lookup` gives the names."""

import ast
import threading
from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller

from simpleeval import SimpleEval

from ..core import limits
from ..core.commands import Chain
from ..core.errors import BadInput
from .formula_syntax import GAP, parse_formula, parse_text
from .operators import FUNCTIONS, OPERATORS, FormulaProblem, as_list, number, shown
from .reading import as_name
from .state import Result


class Lookup:
    """What the names in a formula stand for. By itself it has no dice."""

    chain: Chain

    def find(self, name: str) -> Result | None:
        raise NotImplementedError

    def given(self, name: str) -> bool:
        return False

    def roll(self, dice: Result, times: Result = 1) -> int:
        raise FormulaProblem("no dice can be rolled here")

    def draw(self, table: str, at: Result | None = None) -> Result:
        raise FormulaProblem("no dice can be rolled here")

    def filled(self, name: str) -> str:
        """A name with its gaps filled: `slots.{level}` may be `slots.2`."""
        return GAP.sub(lambda gap: self.gap(name[: gap.start()], gap[1]), name)

    def gap(self, before: str, formula: str) -> str:
        """What fills a gap in a name."""
        return as_name(shown(self.evaluate(formula)))

    def value(self, name: str) -> Result:
        if (found := self.find(name := self.filled(name) if "{" in name else name)) is None:
            raise FormulaProblem(f'there is no value "{name[:80]}"')
        return found

    def spend(self, work: int) -> None:
        self.chain.work += work
        if self.chain.work > limits.WORK:
            raise BadInput(
                f"The game file does too much at once: over {limits.WORK:,} formulas and dice."
            )

    def evaluate(self, formula: str) -> Result:
        self.spend(1 + len(formula) // 20)
        try:
            return _compiled(formula)(self)
        except FormulaProblem as problem:
            raise cannot(formula, problem) from None

    def number(self, formula: str) -> int:
        try:
            return number(self.evaluate(formula))
        except FormulaProblem as problem:
            raise cannot(formula, problem) from None

    def text(self, template: str) -> str:
        parts = list(parse_text(template))
        parts[1::2] = [shown(self.evaluate(formula)) for formula in parts[1::2]]
        return joined(parts)


def joined(parts: list[str]) -> str:
    if len(text := "".join(parts)) > limits.TEXT:
        raise BadInput(
            f"A text from the game file is too long: {limits.TEXT:,} characters at most."
        )
    return text


def cannot(formula: str, problem: FormulaProblem) -> BadInput:
    return BadInput(f'The game file cannot work out "{formula[:80]}": {problem}.')


class _Current(threading.local):
    """The lookup that this thread's evaluation uses. Making an evaluator for each is slow."""

    lookup: Lookup

    def __getitem__(self, name: str) -> Result:
        return self.lookup.value(name)


def _of_lookup(method: str) -> Callable[..., Result]:
    return lambda *values: getattr(_current.lookup, method)(*values)


_current = _Current()
_evaluator = SimpleEval(
    OPERATORS,
    FUNCTIONS | {name: _of_lookup(name) for name in ("given", "roll", "draw")},
    _current,
)
_evaluator.nodes[ast.List] = lambda node: as_list(*(_evaluator.eval("", it) for it in node.elts))


@lru_cache(maxsize=4096)
def _compiled(formula: str) -> Callable[[Lookup], Result]:
    tree = parse_formula(formula).tree

    def walk(lookup: Lookup) -> Result:
        _current.lookup = lookup  # a `draw` inside it evaluates with the same one
        result: Result = _evaluator.eval(formula, tree)
        return result

    if isinstance(tree, ast.Name):  # the commonest formula needs no walk
        return methodcaller("value", tree.id)
    return walk
