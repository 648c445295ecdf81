"""Narrative Risks, and the degrees of mitigation that are told beside them and never counted."""

from collections.abc import Iterator
from typing import Annotated

from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.field_text import new_name
from ...core.field_types import FieldType, Scope, Who
from ...core.names import listed, matches, sentence, slug
from ...core.state import Names, State
from .state import GAME, Degree, Mitigation, Ruling

_ABSOLUTE = {"true-vulnerability": "exposure means death", "true-immunity": "it has no effect"}


def described(degree: Degree) -> str:
    words = "no mitigation" if degree == "none" else degree.replace("-", " ")
    return f"{words}, so {_ABSOLUTE[degree]}" if degree in _ABSOLUTE else words


class MitigationSet(Event, frozen=True, tag="director.mitigation-set"):
    who: Who
    hazard: str
    degree: Degree

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        known = GAME.sheet(state, self.who).mitigations
        mitigations = {**known, slug(self.hazard): Mitigation(self.hazard, self.degree)}
        return GAME.with_sheet(state, self.who, mitigations=mitigations)

    def narrate(self, names: Names) -> str:
        return f"Against {self.hazard}, {names(self.who)} has {described(self.degree)}."


class RiskBefell(Event, frozen=True, tag="director.risk-befell"):
    """The consequence itself is the entry's story."""

    who: Who
    hazard: str = ""
    degree: Degree = "none"

    highlight = True
    deed = "A risk befalls {who}: {hazard}."

    def narrate(self, names: Names) -> str:
        risk = f"{names(self.who)} meets a Risk" + (f" from {self.hazard}" if self.hazard else "")
        return sentence(risk if self.degree == "none" else f"{risk}, with {described(self.degree)}")

    def recap(self, names: Names) -> str:
        return sentence(f"{names(self.who)} meets a Risk{self.hazard and ' from '}{self.hazard}")


class _Hazard(FieldType):
    """Free text. The hazards already on the character's sheet are offered."""

    def parse(self, text: str, scope: Scope) -> str:
        return new_name(text)

    def choices(self, scope: Scope) -> list[str]:
        owner = scope.state.subjects.get(scope.values.get("who", 0))
        known = owner.sheet.mitigations if owner and owner.game == GAME.name else {}
        return [each.hazard for each in known.values()]


class Mitigate(Ruling, frozen=True, tag="director.mitigation"):
    """Grant a degree of vulnerability or resistance to a hazard. `none` takes it away."""

    usage = "mitigation WHO HAZARD DEGREE"
    example = "mitigation tamsin cold minor-resistance"

    hazard: Annotated[str, _Hazard()]
    degree: Degree

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        GAME.sheet(ctx.state, self.who)
        if self.degree != "none":
            ctx.warn("Remember that a vulnerability weighs twice as much as a resistance.")
        yield MitigationSet(self.who, self.hazard, self.degree)


class NarrateRisk(Ruling, frozen=True, tag="director.risk"):
    """Record what went wrong, pass or fail. Any mitigation of the `hazard` is told beside it."""

    usage = "risk WHO"
    example = "risk tamsin hazard=cold -- The ice gives way under the sledge."
    needs_story = True

    hazard: Annotated[str, _Hazard()] = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        mitigations = GAME.sheet(ctx.state, self.who).mitigations
        known = mitigations.get(slug(self.hazard))
        hazards = {each.hazard: each.hazard for each in mitigations.values()}
        if not known and (near := matches(self.hazard, hazards)):
            ctx.warn(f'No mitigation is for "{self.hazard}". Did you mean {listed(near, "or")}?')
        yield RiskBefell(self.who, self.hazard, known.degree if known else "none")
