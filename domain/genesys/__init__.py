"""Genesys and its Star Wars kin, with house rules that can each be switched off."""

from . import encumbrance, falls, spells
from .ruleset import Genesys

# A command is declared by importing it, and the ruleset imports all but these.
__all__ = ["RULESET", "encumbrance", "falls", "spells"]

RULESET = Genesys()
