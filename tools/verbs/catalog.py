"""Every verb of the `campaign` command. A new verb is a file in this folder and a line here."""

from functools import cache
from typing import Annotated

from ...domain.core.field_types import Scope
from ...domain.notation.deferred_fields import Deferred
from ...domain.notation.grammar import Grammar
from ...domain.registry import Registry, registry_of
from ...ledger.writes.dispatch import ledger_grammar
from . import help
from .about import ShowAbout
from .audit import Audit
from .backup import Backup
from .balance import ShowBalance
from .base import Tool
from .branches import Branches
from .calendar import ShowCalendar
from .clocks import Clocks
from .completion import Completion
from .copy import Copy
from .demo import Demo
from .diff import Diff
from .export import Export
from .find import Find
from .get import Get
from .import_ import Import
from .init import Init
from .log import Log
from .operations import Operations
from .plans import Plans
from .play import Play
from .replay import Replay
from .reports import query_for
from .rules_check import CheckRules
from .rules_export import ExportRules
from .rules_show import ShowRules
from .run import Run
from .salvage import Salvage
from .seal import Seal
from .serve import Serve
from .sheet import ShowSheet
from .show import Show
from .stats import Stats
from .status import Status
from .threads import Threads
from .verify import Verify
from .where import Where
from .why import Why


def tools_for(games: Registry) -> list[type[Tool]]:
    """The verbs that `Ledger.do` does not take, in the order of the help."""
    reports = [query_for(report) for report in games.reports]
    return [
        Init,
        Demo,
        Run,
        Serve,
        Import,
        Play,
        Completion,
        Help,
        Status,
        ShowSheet,
        Clocks,
        *(it for it in reports if it.report.needs_campaign),
        Get,
        ShowRules,
        *(it for it in reports if not it.report.needs_campaign),
        ShowAbout,
        Threads,
        Where,
        ShowBalance,
        Find,
        ShowCalendar,
        Plans,
        Log,
        Show,
        Replay,
        Branches,
        Operations,
        Why,
        Diff,
        Stats,
        Verify,
        Seal,
        Audit,
        Backup,
        Copy,
        Salvage,
        Export,
        CheckRules,
        ExportRules,
    ]


@cache
def grammar_for(games: Registry) -> Grammar:
    return Grammar([*tools_for(games), *ledger_grammar(games).verbs])


def _help_topics(scope: Scope) -> list[str]:
    games = registry_of(scope.state)
    return (
        []
        if scope.values.get("words")
        else sorted({*grammar_for(games).by_word, *games, *games.files, *help.TOPICS, help.ALL})
    )


class Help(help.Help, frozen=True):
    # Its words are completed from this catalog, which help.py cannot import.
    __doc__ = help.Help.__doc__

    words: tuple[Annotated[str, Deferred(_help_topics)], ...] = ()
