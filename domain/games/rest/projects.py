"""Crafting and ritual projects, which advance whenever a scene starts."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ...core.commands import DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import counted, sentence, slug
from ...core.state import Names, State
from .health import OnSheet
from .state import GAME, Project, anyone, changed, held, on_sheet


def _with_project(state: State, who: int, name: str, project: Project | None) -> State:
    projects = changed(GAME.sheet(state, who).projects, slug(name), project)
    return GAME.with_sheet(state, who, projects=projects)


class ProjectBegun(Event, frozen=True, tag="rest.project-begun"):
    who: Who
    name: str
    scenes: int

    recap_as = "notable"

    def evolve(self, state: State) -> State:
        return _with_project(state, self.who, self.name, Project(self.name, self.scenes))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} begins a project: {self.name}, {counted(self.scenes, 'scene')}."

    def recap(self, names: Names) -> str:
        return sentence(f"{names(self.who)} begins work on {self.name}")


class ProjectAdvanced(Event, frozen=True, tag="rest.project-advanced"):
    who: Who
    name: str
    progress: int
    scenes: int

    recap_as = "minor"

    def evolve(self, state: State) -> State:
        project = Project(self.name, self.scenes, self.progress)
        return _with_project(state, self.who, self.name, project)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.name} advances to {self.progress} of {self.scenes}."


class ProjectSet(Event, frozen=True, tag="rest.project-set"):
    who: Who
    name: str
    progress: int | None = None
    scenes: int | None = None

    recap_as = "aside"

    def applied_to(self, project: Project) -> Project:
        progress = project.progress if self.progress is None else self.progress
        return replace(project, progress=progress, scenes=self.scenes or project.scenes)

    def evolve(self, state: State) -> State:
        project = GAME.sheet(state, self.who).projects[slug(self.name)]
        return _with_project(state, self.who, self.name, self.applied_to(project))

    def narrate(self, names: Names) -> str:
        facts = [] if self.progress is None else [f"stands at {self.progress}"]
        facts += [f"takes {counted(self.scenes, 'scene')}"] if self.scenes else []
        return f"{names(self.who)}'s {self.name} {' and '.join(facts)}."


class ProjectFinished(Event, frozen=True, tag="rest.project-finished"):
    who: Who
    name: str

    highlight = True

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} finishes {self.name}")


class ProjectRemoved(Event, frozen=True, tag="rest.project-removed"):
    who: Who
    name: str

    def evolve(self, state: State) -> State:
        return _with_project(state, self.who, self.name, None)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} puts {self.name} aside."


def advance_projects(state: State) -> Iterator[Event]:
    step = GAME.rules(state).project_step
    for character, sheet in GAME.sheets(state):
        for project in sheet.projects.values():
            if step and not project.done:
                progress = min(project.scenes, project.progress + step)
                yield ProjectAdvanced(character.id, project.name, progress, project.scenes)
                if progress == project.scenes:
                    yield ProjectFinished(character.id, project.name)


class AddProject(OnSheet, frozen=True, tag="rest.project-add"):
    """Begin crafting or a ritual. It advances each time a scene starts, until it is done."""

    usage = "project add WHO NAME"
    example = 'project add pike "Warding ritual" scenes=2'

    name: NewName
    scenes: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.scenes, "A project's scenes")
        known = GAME.sheet(ctx.state, self.who).projects.get(slug(self.name))
        if known and not known.done:
            raise Refusal(
                "core.name-taken",
                f"{ctx.state.character(self.who).name} is still working on {known.name}, at "
                f"{known.progress} of {known.scenes}. Give the new project another name.",
            )
        yield ProjectBegun(self.who, self.name, self.scenes)


class RemoveProject(OnSheet, frozen=True, tag="rest.project-remove"):
    """Take a project off the sheet, finished or not."""

    usage = "project remove WHO PROJECT"
    example = "project remove pike warding"

    project: Annotated[str, on_sheet("project", lambda sheet: sheet.projects)]

    @classmethod
    def offered(cls, state: State) -> bool:
        return anyone(state, lambda sheet: sheet.projects)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        projects = GAME.sheet(ctx.state, self.who).projects
        project = held(ctx.state, self.who, "project", projects, self.project)
        yield ProjectRemoved(self.who, project.name)
