"""Scenes and rests: triggers as scenes start and end, projects, injuries and Rests."""

from .ruleset import RestRuleset

RULESET = RestRuleset()
