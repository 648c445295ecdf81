"""The Director's toolkit: Energy, Morale, Narrative Risks and mitigation."""

from . import energy, levels, morale, pools, risks, sheets
from .ruleset import DirectorRuleset

COMMANDS = (
    energy.Exert,
    morale.ShakeMorale,
    pools.TakeBreather,
    pools.Restore,
    risks.Mitigate,
    risks.NarrateRisk,
)

EVENTS = (
    energy.EnergySpent,
    energy.CostReckoned,
    levels.SceneLevelSet,
    morale.MoraleShaken,
    pools.PoolRestored,
    pools.BreatherTaken,
    pools.FellShort,
    pools.Panicked,
    pools.PanicEnded,
    risks.MitigationSet,
    risks.RiskBefell,
    sheets.SheetOpened,
    sheets.SizeSet,
    sheets.PoolSet,
)

RULESET = DirectorRuleset(COMMANDS, EVENTS)
