"""The Director's toolkit: Energy, Morale, Narrative Risks and mitigation."""

from . import energy, morale
from .ruleset import DirectorRuleset

__all__ = ["RULESET", "energy", "morale"]  # importing a module declares its commands

RULESET = DirectorRuleset()
