"""Whatever a file holds, only our own errors come out. FUZZ=5000 gives a longer run."""

import os
import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import LedgerError
from campaign_ledger.projections.sheets import status
from tests.domain.game_files.conftest import loading
from tests.domain.game_files.test_formulas import NAMES, Given
from tests.random_play import STAGES, random_line

RUNS = int(os.environ.get("FUZZ", "150"))
PIECES = [*NAMES, *"+-*/%()[],.{}'<>=", "**", "==", "0", "1", "31", "999999999", "'a'", "é", "٣"]
PIECES += [" if ", " else ", " and ", " not ", " in ", " ", "max(", "count(", "draw(", "given("]
STRANGE = ['""', "0", "-1", "999999999", "true", "[]", "{}", '["a"]', "[[1]]", "1979-05-27", "1.5"]
STRANGE += [
    '"who"',
    '"target"',
    '"total"',
    '"{who}"',
    '"{"',
    '"faces"',
    "\"'a'\"",
    '"[1]"',
    '"1/0"',
]
STRANGE += ['"table.doom"', '"last.faces"', '"{name}"', '"gear"', '"list"', '"pool"', '"table"']
FILES = [*SHIPPED_GAMES.files.values(), STAGES / "holds.toml"]
VALUE = r'(?<== )(?:"[^"\n]*"|-?[0-9]+|true|false)'


@settings(max_examples=RUNS * 4)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_formula_gives_a_value_or_our_error(formula):
    with suppress(LedgerError):
        assert isinstance(Given().evaluate(formula), int | str | tuple)
    with suppress(LedgerError):
        assert isinstance(Given().text(formula), str)


def damaged(text, chance):
    """The text with one value, word or line put in the place of another."""
    pattern = chance.choice([VALUE, VALUE, r"[a-zA-Z][\w-]*", r"(?m)^.+$"])
    found = list(re.finditer(pattern, text))
    old = chance.choice(found)
    strange = pattern == VALUE and chance.random() < 0.6
    new = chance.choice(STRANGE) if strange else chance.choice(found)[0]
    return text[: old.start()] + new + text[old.end() :]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_damaged_file_is_refused_or_plays(table, path):
    chance, loaded = random.Random(path.stem), 0
    text = re.sub(r"(?m)^#.*\n", "", path.read_text("utf-8")).strip()
    table.ledger.folder = STAGES
    table.play(f"rules add {'holds.toml' if path.stem == 'holds' else path.stem}")
    table.play("character add Mara\ncharacter add Ogre npc veiled\nmark start")
    for _ in range(RUNS // 3):
        try:
            table.do(loading(damaged(text, chance)) + " drop")
        except LedgerError:
            continue
        loaded += 1
        moves = [it for it in table.state.games.commands if it not in SHIPPED_GAMES.commands]
        lines = [
            "set mara hp=9",
            "character add Twin like=ogre",
            "initiative mara,ogre",
            "turn next",
        ]
        with table.ledger.reading() as reader:
            lines += [random_line(chance, reader.scope(), verb) for verb in moves * 2]
        for line in [*lines, "scene start", "scene end"]:
            with suppress(LedgerError):
                str(table.do(line))
        for state in (table.state, table.players.state):
            status(state, "")
            for game in state.rules:
                for who in (None, *(it for it in state.active() if it.game == game)):
                    list(state.games[game].shortcuts(state, who))
        table.players.log()
        table.do("rewind start")
    assert loaded > RUNS // 30
