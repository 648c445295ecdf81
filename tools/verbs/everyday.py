"""An entry, `undo` and `status` start sooner without the catalog, which imports every tool."""

from functools import cache
from pathlib import Path

from ...domain.notation.grammar import Grammar
from ...domain.registry import Registry
from ...ledger.writes.dispatch import ledger_grammar
from .status import Status


def grammar_with(word: str, games: Registry) -> Grammar:
    """A grammar that has every verb that starts with this word."""
    return whole_grammar(games) if word in _catalog_words(games) else _everyday_grammar(games)


def whole_grammar(games: Registry) -> Grammar:
    from .catalog import grammar_for

    return grammar_for(games)


@cache
def _everyday_grammar(games: Registry) -> Grammar:
    return Grammar([Status, *ledger_grammar(games).verbs])


@cache
def _catalog_words(games: Registry) -> set[str]:
    """A tool's file is named for its first word, as `log.py` and `rules_show.py` are."""
    files = {file.stem.partition("_")[0] for file in Path(__file__).parent.iterdir()}
    return (files - {"status"}) | {report.usage.split()[0] for report in games.reports}
