"""Regular expressions that mean the same in every Python that we support."""

import ast
import importlib
import inspect
import pkgutil
import re
import warnings
from contextlib import suppress
from re import _parser

import pytest

PACKAGES = [f"campaign_ledger.{it}" for it in ("domain", "projections", "ledger", "tools")]
SAFE_TO_REPEAT = {
    _parser.ATOMIC_GROUP,
    _parser.LITERAL,
    _parser.NOT_LITERAL,
    _parser.IN,
    _parser.ANY,
}


def misread_before_3_11_5(tree):
    """There, `(?:a-b)*+` keeps the part of a last repeat that fails. `(?>a-b)*+` does not."""
    if not isinstance(tree, _parser.SubPattern | list | tuple):
        return False
    if len(tree) == 2 and tree[0] is _parser.POSSESSIVE_REPEAT:
        first, *others = tree[1][2]
        if others or first[0] not in SAFE_TO_REPEAT:
            return True
    return any(map(misread_before_3_11_5, tree))


def patterns(module):
    """Its constants, and the texts that stand in its functions."""
    written = [
        it.value
        for it in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(it, ast.Constant)
    ]
    for it in [*vars(module).values(), *written]:
        text = it.pattern if isinstance(it, re.Pattern) else it
        if isinstance(text, str | bytes) and re.search(r"\)(?:[*+?]|\{.*\})\+", repr(text)):
            yield text


@pytest.mark.parametrize(
    ("pattern", "misread"),
    [("(?:a-b)*+", True), ("x|(y(?:ab|c)++)", True), ("(?>a-b)*+", False), ("[ab]++c*+", False)],
)
def test_a_possessive_group_is_told_from_an_atomic_one(pattern, misread):
    assert misread_before_3_11_5(_parser.parse(pattern)) is misread


def test_no_pattern_is_misread_by_the_python_of_debian_12():
    checked, misread = 0, []
    for package in map(importlib.import_module, PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ".postgres" in found.name:  # which need an extra
                continue
            for text in patterns(importlib.import_module(found.name)):
                with suppress(re.error), warnings.catch_warnings(action="ignore"):
                    if misread_before_3_11_5(_parser.parse(text)):
                        misread.append((found.name, text))
                    checked += 1
    assert checked
    assert misread == []
