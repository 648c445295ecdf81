"""The verbs of the `campaign` command, with the shipped games."""

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.tools.verbs.catalog import grammar_for, tools_for

TOOLS = tools_for(SHIPPED_GAMES)
GRAMMAR = grammar_for(SHIPPED_GAMES)
