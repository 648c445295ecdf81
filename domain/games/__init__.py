"""The games that ship. Each is a package with the same file names for the same jobs."""

from ..core.ruleset import AnyRuleset
from . import director, genesys, progeny, rest

SHIPPED: tuple[AnyRuleset, ...] = (progeny.RULESET, genesys.RULESET, rest.RULESET, director.RULESET)
