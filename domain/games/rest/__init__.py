"""Scenes and rests: triggers as scenes start and end, projects, injuries and Rests."""

from . import abilities, health, projects, reminders, rests, sheets
from .ruleset import RestRuleset

COMMANDS = (
    abilities.AddAbility,
    abilities.RemoveAbility,
    abilities.Resolve,
    health.Wound,
    health.Heal,
    health.AddInjury,
    projects.AddProject,
    projects.RemoveProject,
    reminders.DefineReminder,
    rests.Rest,
)

EVENTS = (
    abilities.AbilityGained,
    abilities.AbilityLost,
    abilities.AbilityTriggered,
    abilities.AbilityResolved,
    health.HealthLost,
    health.HealthRestored,
    health.InjurySuffered,
    health.InjuryEased,
    health.InjurySet,
    projects.ProjectBegun,
    projects.ProjectAdvanced,
    projects.ProjectSet,
    projects.ProjectFinished,
    projects.ProjectRemoved,
    reminders.ReminderDefined,
    reminders.TableReminded,
    rests.Rested,
    sheets.SheetOpened,
    sheets.BrawnSet,
    sheets.HealthSet,
)

RULESET = RestRuleset(COMMANDS, EVENTS)
