"""Writing a Rest sheet by hand, with the words of its paths."""

from collections.abc import Iterator, Mapping

from ...common.fields import field_number, unknown_field
from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_text import members, new_name
from ...core.field_types import Who
from ...core.names import match, matches, slug
from ...core.pools import read_pool
from ...core.state import Names, State
from .abilities import AbilityGained, AbilityResolved, AbilityTriggered
from .health import InjurySet
from .projects import ProjectBegun, ProjectSet
from .rules import MOMENTS
from .state import GAME, Ability, Injury, Project, Sheet

PLAIN_FIELDS = ("brawn", "health", "health.max", "pending")
FIELDS = (*PLAIN_FIELDS, "injury.NAME", "project.NAME", "project.NAME.max", "ability.NAME")


class SheetOpened(Event, frozen=True, tag="rest.sheet-opened"):
    """A blank sheet for a new character, or the whole of a revealed one's."""

    who: Who
    sheet: Sheet = Sheet()

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, sheet=self.sheet)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s Rest sheet is on the table."


class BrawnSet(Event, frozen=True, tag="rest.brawn-set"):
    who: Who
    brawn: int

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, brawn=self.brawn)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s Brawn is {self.brawn}."


class HealthSet(Event, frozen=True, tag="rest.health-set"):
    who: Who
    health: int | None = None
    max: int | None = None

    quiet = True

    def evolve(self, state: State) -> State:
        health = GAME.sheet(state, self.who).health.written(self.health, self.max)
        return GAME.with_sheet(state, self.who, health=health)

    def narrate(self, names: Names) -> str:
        if self.health is None:
            return f"{names(self.who)}'s maximum Health is {self.max}."
        limit = "" if self.max is None else f" of {self.max}"
        return f"{names(self.who)}'s Health is {self.health}{limit}."


def _name(word: str, things: Mapping[str, Injury | Project | Ability], noun: str) -> str:
    """The name of the thing that a key's word stands for, or else a new name."""
    names = {thing.name: thing.name for thing in things.values()}
    return match(word, names, noun) if matches(word, names) else new_name(word.replace("-", " "))


def write_sheet(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    if ctx.state.character(who).sheet is None:
        yield SheetOpened(who)
    sheet = GAME.sheet(ctx.state, who)
    if "brawn" in fields:
        yield BrawnSet(who, field_number("brawn", fields["brawn"]))
    if (health := read_pool(sheet.health, "Health", "health", fields)) != (None, None):
        yield HealthSet(who, *health)
    projects: dict[str, dict[str, int]] = {}
    for key, text in fields.items():
        match key.split("."):
            case ["injury", word]:
                severity = field_number(key, text)
                yield InjurySet(who, _name(word, sheet.injuries, "injury"), severity)
            case ["ability", word]:
                when = match(text, {moment: moment for moment in MOMENTS}, "trigger")
                yield AbilityGained(who, _name(word, sheet.abilities, "ability"), when)
            case ["project", word, *part] if part in ([], ["max"]):
                numbers = projects.setdefault(_name(word, sheet.projects, "project"), {})
                numbers["scenes" if part else "progress"] = field_number(
                    key, text, 1 if part else 0
                )
            case _ if key not in PLAIN_FIELDS:
                raise unknown_field(key, list(FIELDS))
    for name, numbers in projects.items():
        yield from _write_project(ctx, who, name, numbers.get("progress"), numbers.get("scenes"))
    if "pending" in fields:
        yield from _write_pending(who, GAME.sheet(ctx.state, who), fields["pending"])


def _write_project(
    ctx: DecisionContext, who: int, name: str, progress: int | None, scenes: int | None
) -> Iterator[Event]:
    if slug(name) not in GAME.sheet(ctx.state, who).projects:
        if scenes is None:
            raise BadInput(f"A new project needs its length too: project.{slug(name)}.max=SCENES")
        yield ProjectBegun(who, name, scenes)
    event = ProjectSet(who, name, progress, scenes)
    project = event.applied_to(GAME.sheet(ctx.state, who).projects[slug(name)])
    if project.progress > project.scenes:
        raise Refusal(
            "core.out-of-range",
            f"{name} would be done at {project.scenes}, so it cannot stand at {project.progress}.",
        )
    yield event


def _write_pending(who: int, sheet: Sheet, text: str) -> Iterator[Event]:
    names = {key: ability.name for key, ability in sheet.abilities.items()}
    wanted = [match(word, names, "ability") for word in members(text)]
    for key, ability in sheet.abilities.items():
        if ability.pending != (key in wanted):
            yield (AbilityTriggered if key in wanted else AbilityResolved)(who, ability.name)
