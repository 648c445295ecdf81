import subprocess
import sys

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.tools.verbs.everyday import grammar_with
from tests.catalog import GRAMMAR


def test_every_word_has_the_verbs_that_it_has_in_the_catalog():
    for word, verbs in GRAMMAR.by_word.items():
        found = grammar_with(word, SHIPPED_GAMES).by_word.get(word)
        assert found == verbs, f"The file of a tool must be named for its first word: {word}"


@pytest.mark.parametrize("line", ["wound mara 1", "undo", "status"])
def test_an_everyday_command_does_not_import_the_catalog(evening, line):
    code = f"""
import sys
from campaign_ledger.tools.cli.program import run
assert run({line.split()}) == 0
assert "campaign_ledger.tools.verbs.catalog" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
