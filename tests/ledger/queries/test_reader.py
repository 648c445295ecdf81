"""A players' reader holds nothing of the GM's, and the tools have no way round a reader."""

import ast
import gc
import inspect
from collections.abc import Iterator
from pathlib import Path

import pytest

from campaign_ledger.ledger.history.history import History
from campaign_ledger.ledger.history.lines import Lines
from campaign_ledger.ledger.history.states import States
from campaign_ledger.ledger.journal.journal import Journal
from campaign_ledger.ledger.permissions import ANY_PLAYER, WATCHER, Access
from campaign_ledger.ledger.storage import Store
from tests.tools.web.conftest import MARKER, SECRETS, STAGE

TOOLS = Path(__file__).parents[3] / "tools"
WHOLE_RECORD = (History, Journal, Lines, States, Store)


def held_by(reader):
    """All that a reader's attributes and answers hold, short of looking inside a function."""
    answers = [reader.scope(), reader.token, reader.notice, reader.players_view(), reader.last()]
    answers += [reader.steps(), reader.entries(), reader.backwards(), reader.latest(100)]
    answers += [reader.on(branch).state() for branch in reader.branches]
    answers += [reader.recall(reader.head)(number) for number in range(reader.last_number + 1)]
    waiting = [reader, *(list(it) if isinstance(it, Iterator) else it for it in answers)]
    found = {}
    while waiting:
        it = waiting.pop()
        if id(it) not in found and not (inspect.isroutine(it) or inspect.isclass(it)):
            found[id(it)] = it
            waiting += gc.get_referents(it)
            waiting += [getattr(it, name) for name in getattr(it, "__struct_fields__", ())]
    return list(found.values())


def leaks(table, access):
    with table.ledger.acting(access).reading() as reader:
        held = held_by(reader)
    secrets = [it for it in held if isinstance(it, str) and MARKER in it]
    return secrets, [it for it in held if isinstance(it, WHOLE_RECORD)]


@pytest.mark.parametrize("access", [ANY_PLAYER, WATCHER, Access("Ana", "player", "player:ana")])
def test_a_players_reader_holds_no_secret_and_no_way_to_one(table, access):
    table.play(STAGE + "\n".join(SECRETS))
    assert all(leaks(table, Access()))  # the search does find the GM's
    assert leaks(table, access) == ([], [])


def test_no_tool_reaches_round_the_reader():
    found = [
        f"{path.relative_to(TOOLS)}:{node.lineno}"
        for path in TOOLS.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute)
        and node.attr in ("history", "_view")
        and ast.unparse(node) != "history_page.history"  # the web page of that name
    ]
    templates = [path for path in TOOLS.rglob("*.html") if ".history" in path.read_text("utf-8")]
    assert (found, templates) == ([], [])
