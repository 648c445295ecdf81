"""Fields that hold a point or a name, which only a `Reader` can resolve, and only later."""

from collections.abc import Callable
from typing import Annotated

from ..core.field_types import LAST, FieldType, Scope, SubjectField
from ..core.names import slug


class Deferred(FieldType):
    """Text that is kept as typed. `offer` gives the words to complete it with."""

    def __init__(self, offer: Callable[[Scope], list[str]], *, takes_rest: bool = False) -> None:
        self.offer = offer
        self.takes_rest = takes_rest

    def choices(self, scope: Scope) -> list[str]:
        return self.offer(scope)


def _points(scope: Scope) -> list[str]:
    story = scope.state.story
    starts = [f"scene:{number}" for number in range(story.scene, 0, -1)[:5]]
    starts += [f"session:{number}" for number in range(story.session, 0, -1)[:5]]
    return [LAST, *map(slug, scope.marks), *starts, *scope.branches]


Point = Annotated[str, Deferred(_points)]
BranchName = Annotated[str, Deferred(lambda scope: list(scope.branches))]
Someone = Annotated[str, Deferred(lambda scope: [each.name for each in scope.state.active()])]
SubjectName = Annotated[str, Deferred(SubjectField().choices, takes_rest=True)]
