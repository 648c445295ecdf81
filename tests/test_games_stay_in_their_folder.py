"""Outside domain/games, the code names no game, and few modules know which games ship."""

import ast
import re
from pathlib import Path

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT).as_posix(): path
    for layer in ("domain", "projections", "ledger", "tools")
    for path in (ROOT / layer).rglob("*")
    if path.suffix in (".py", ".html", ".js", ".css", ".play", ".toml")
    and ROOT / "domain" / "games" not in path.parents
    and "vendor" not in path.parts
}
IMPORTERS = {  # they read one game's files
    "tools/imports/adversaries/__init__.py",
    "tools/imports/adversaries/stat_blocks.py",
}
# "rest" is also a common word, so it counts only where it is written as a game's name is.
OTHERS = "|".join(game for game in SHIPPED_GAMES if game != "rest")
NAMED = re.compile(rf"""\b({OTHERS})\b|games\.rest\b|["']rest["'.]|rules[ =](add )?rest\b""", re.I)


def games_named(text, suffix=".py"):
    """The games that a file names, apart from the examples in its help."""
    if suffix == ".py":
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and re.search(
                r"(?i)(^|_)example$", ast.unparse(node.targets[0])
            ):
                node.value = ast.Constant("")
        text = ast.unparse(tree)
    return [found[0] for found in NAMED.finditer(text)]


def test_no_file_names_a_game():
    found = {name: games_named(it.read_text("utf-8"), it.suffix) for name, it in SOURCES.items()}
    assert {name for name in found if found[name]} == IMPORTERS


@pytest.mark.parametrize(
    ("code", "names_one"),
    [
        ("from ..games.progeny import state", True),
        ("from ..games.rest import state", True),
        ('if game == "rest": pass', True),
        ('title = "Genesys"', True),
        ('example = "demo genesys"', False),
        ("first, *rest = words", False),
    ],
)
def test_the_search_finds_a_name_and_passes_over_an_example(code, names_one):
    assert bool(games_named(code)) is names_one


def test_the_tools_use_the_shipped_games_only_as_a_default():
    tools = {name: it for name, it in SOURCES.items() if name.startswith("tools/")}
    users = {name for name, it in tools.items() if "SHIPPED" in it.read_text("utf-8")}
    assert users == {"tools/cli/program.py", "tools/verbs/context.py"}
