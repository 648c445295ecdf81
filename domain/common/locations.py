"""Where a scene is set: any text, which may name a place."""

from typing import Annotated

from ..core.commands import DecisionContext
from ..core.field_types import FieldType, Scope
from ..core.names import slug
from ..core.state import State
from ..core.subjects import Subject


def place_meant(state: State, location: str) -> Subject | None:
    found = state.subjects.matching(location, ["place"]) if location else []
    return found[0] if len(found) == 1 else None


def place_name(state: State, location: str) -> str:
    """A place's whole name for a part of it, unless that would tell a secret."""
    place = place_meant(state, location)
    return place.name if place and not place.secret else location


def warn_of_secret_place(ctx: DecisionContext, location: str) -> None:
    if (place := place_meant(ctx.state, location)) and place.secret:
        ctx.warn(
            f"Players can read the location, but {place.name} is still a secret. "
            f"To show it: reveal {slug(place.name)}"
        )


class _LocationField(FieldType):
    def parse(self, text: str, scope: Scope) -> str:
        return place_name(scope.state, super().parse(text, scope))

    def choices(self, scope: Scope) -> list[str]:
        return [each.name for each in scope.state.subjects.of_kind("place") if not each.retired]


Location = Annotated[str, _LocationField()]
