"""Reading a formula into a tree that holds only what we allow, and a text into its parts.

Names have hyphens and dots, which Python's parser would take for operators. So the formula is cut
into tokens here first, and the parser never sees a word of the user's.
"""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from ..core import limits
from ..core.dice_formulas import tidied
from ..core.errors import BadInput
from ..core.field_text import integer
from ..core.names import counted, listed, suggestion
from .reading import as_name

KEYWORDS = ("and", "or", "not", "in", "if", "else")
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
# How many values each function takes, at least and at most.
ARITY = {"min": (1, 99), "max": (1, 99), "sum": (1, 99), "abs": (1, 1), "count": (1, 3)}
ARITY |= {"given": (1, 1), "roll": (1, 2), "draw": (1, 2)}
GAP = re.compile(r"\{([^{}]*+)\}")  # in a name: another name, whose value goes there

_PIECE = r"(?>\w++|\{[\w.-]++\})"
_TOKEN = re.compile(
    r"\s*+(?:(?P<dice>[0-9]*+[dD](?:[0-9]|%|[fF]\b))|(?P<fraction>[0-9]*+\.[0-9])"
    rf"|(?P<number>[0-9]++)|(?P<name>{_PIECE}++(?>(?:\.|-(?![0-9])){_PIECE}++)*+)(?P<call>\s*+\()?"
    r"""|['‘](?P<text>[^'’]*+)['’]|["“](?P<quoted>[^"”]*+)["”]"""
    r"|(?P<sign>\*\*|//|[<>=!]=|[-+*/%<>(),\[\]×−–≥≤≠])|(?P<other>\S))"
)
_SIGNS = {"×": "*", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!="}
_HINTS = {
    "=": "To compare, write == or >= or <=",
    "&": "Write: and",
    "|": "Write: or",
    "!": "Write: not",
}
_HINTS |= {"^": "For a power, write **", "'": "Its text is never closed"}
_NODES = (ast.Name, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.List)
_MINUS_AFTER_NAME = re.compile(
    r"(?<![\w.-])(?![dD][0-9%])([^\W\d][\w.]*+(?>-[\w.]++)*+)(?:\s++-\s*+|-\s++)(?=[^\W\d])"
)
_BRACES = re.compile(r"\{((?>[^{}]++|\{[^{}]*+\})*+)\}")


class Parsed(NamedTuple):
    tree: ast.expr
    names: tuple[str, ...]  # of the values that it reads
    calls: tuple[tuple[str, str], ...]  # each function, with the name that `given` or `draw` takes


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Parsed:
    if len(text) > limits.FORMULA:
        raise BadInput(f"A formula has {limits.FORMULA:,} characters at most.")
    leaves: list[ast.expr] = []
    source = " ".join(_python_for(token, leaves) for token in _TOKEN.finditer(text))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise _unreadable() from None
    builder = _Builder(leaves)
    tree = builder.build(tree, 0)
    return Parsed(tree, tuple(dict.fromkeys(builder.names)), tuple(builder.calls))


def _unreadable() -> BadInput:
    return BadInput(
        "It cannot be read as a formula. Check its brackets, and that a sign stands between "
        "each two values. A choice is written: A if TEST else B"
    )


def _python_for(token: re.Match[str], leaves: list[ast.expr]) -> str:
    """A sign or a keyword as Python writes it. Anything else becomes a numbered stand-in."""
    if token["sign"]:
        return _SIGNS.get(token["sign"], token["sign"])
    if token["dice"]:
        raise BadInput("Dice go in a move's roll =, or in a formula as roll('2d6').")
    if token["fraction"]:
        raise BadInput("Formulas have only whole numbers. For a half, write: X / 2")
    if sign := token["other"]:
        raise BadInput(f"A formula cannot hold {sign} here. {_HINTS.get(sign, '')}".strip())
    name, bracket = as_name(token["name"] or ""), " (" if token["call"] else ""
    if name in KEYWORDS:
        return name + bracket
    if token["number"]:
        leaves.append(ast.Constant(integer(token["number"])))
    elif token["name"]:
        leaves.append(ast.Constant(TRUTHS[name]) if name in TRUTHS else ast.Name(name))
    else:
        leaves.append(ast.Constant(token["text"] or token["quoted"] or ""))
    return f"_{len(leaves) - 1}{bracket}"


class _Builder:
    """Puts the leaves back in place of their stand-ins, and refuses every other kind of node."""

    def __init__(self, leaves: list[ast.expr]) -> None:
        self._leaves = leaves
        self.names: list[str] = []
        self.calls: list[tuple[str, str]] = []

    def build(self, node: ast.AST, depth: int) -> ast.expr:
        if depth > limits.FORMULA_DEPTH:
            raise BadInput(f"It has more than {limits.FORMULA_DEPTH} steps inside each other.")
        if isinstance(node, ast.Call):
            return self._call(node, depth)
        if not isinstance(node, _NODES):
            raise _unreadable()
        if isinstance(node, ast.Name):
            leaf = self._leaf(node)
            self.names += [leaf.id] if isinstance(leaf, ast.Name) else []
            return leaf
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(node, field, self.build(child, depth + 1))
            elif field in ("values", "comparators", "elts"):
                setattr(node, field, [self.build(each, depth + 1) for each in child])
        return node

    def _leaf(self, node: ast.expr) -> ast.expr:
        return self._leaves[int(node.id[1:])] if isinstance(node, ast.Name) else node

    def _call(self, node: ast.Call, depth: int) -> ast.expr:
        if node.keywords or not isinstance(function := self._leaf(node.func), ast.Name):
            raise _unreadable()
        if function.id not in ARITY:
            hint = suggestion(function.id, ARITY) or f" There are {listed(ARITY)}."
            raise BadInput(f'There is no function "{function.id[:80]}".{hint}')
        least, most = ARITY[function.id]
        if not least <= len(node.args) <= most:
            takes = counted(least, "value") if least == most else f"{least} to {most} values"
            raise BadInput(f"{function.id}() takes {takes}.")
        name, arguments = "", list[ast.expr]()
        if function.id in ("given", "draw"):  # these take a name, and not its value
            if not isinstance(first := self._leaf(node.args.pop(0)), ast.Name | ast.Constant):
                raise BadInput(f"{function.id}() takes a name first.")
            name = first.id if isinstance(first, ast.Name) else as_name(str(first.value))
            arguments.append(ast.Constant(name))
        self.calls.append((function.id, name))
        arguments += [self.build(each, depth + 1) for each in node.args]
        return ast.Call(function, arguments, [])


@lru_cache(maxsize=4096)
def parse_text(text: str) -> tuple[str, ...]:
    """Plain parts and the formulas in { } between them, by turns."""
    parts = _BRACES.split(text)
    if any("{" in plain or "}" in plain for plain in parts[::2]):
        raise BadInput("It has a { or a } without its partner.")
    return tuple(parts)


def tidied_roll(text: str) -> str:
    """A roll with no spaces. `a - b` becomes `a+0-b`, or it would be the one name `a-b`."""
    text = tidied(_MINUS_AFTER_NAME.sub(r"\1+0-", text))
    return text.replace("+-", "-").replace("--", "+").replace("_", "-")


def names_like(name: str) -> re.Pattern[str]:
    """What a name with gaps, such as `slots.{level}`, may stand for."""
    return re.compile(".+".join(map(re.escape, GAP.split(name)[::2])))
