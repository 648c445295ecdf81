"""Progeny: scenes with breakthroughs, and intermissions with cutscenes."""

from . import definitions, gear_cutscenes
from .ruleset import Progeny

# A command is declared by importing it, and the ruleset imports all but these.
__all__ = ["RULESET", "definitions", "gear_cutscenes"]

RULESET = Progeny()
