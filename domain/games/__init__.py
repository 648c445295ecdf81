"""The games that ship. Each is a package with the same file names for the same jobs."""

from pathlib import Path

from ..core.ruleset import AnyRuleset
from . import director, genesys, progeny, rest

SHIPPED: tuple[AnyRuleset, ...] = (progeny.RULESET, genesys.RULESET, rest.RULESET, director.RULESET)

# These are only data. Each is read when a campaign adds it.
SHIPPED_FILES = {name: Path(__file__).parent / f"{name}.toml" for name in ("fifth", "forged")}
