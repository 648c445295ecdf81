"""The one command that every move of every game file is stored as."""

from collections.abc import Iterator
from typing import Any

from ..core.commands import Command, DecisionContext
from ..core.events import Event
from ..core.field_types import Who
from ..core.ruleset import ruleset_of
from ..core.state import State
from ..core.verbs import fields_of, tag_of

OWN_FIELDS = ("target", "faces", "total", "outcome", "secret", "story", "waive")


class MakeMove(Command, frozen=True, tag="core.make-move"):
    """A move from a game file. It is typed as the verb that the file declares."""

    game: str
    move: str
    who: tuple[Who, ...] = ()
    target: Who | None = None
    arguments: dict[str, bool | int | str] = {}
    faces: tuple[int, ...] = ()
    total: int | None = None
    outcome: str = ""
    secret: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        from .moves import Call, make_move

        call = Call(self.target, self.arguments, self.faces, self.total, self.outcome, self.secret)
        return make_move(ctx, self.game, self.move, self.who, call)

    def typed(self, state: State) -> Command:
        tag = f"{self.game}.{self.move}"
        verb = next(it for it in ruleset_of(state, self.game).commands if tag_of(it) == tag)
        given: dict[str, Any] = {name: getattr(self, name) for name in OWN_FIELDS} | self.arguments
        if self.who:
            given["who"] = self.who if len(self.who) > 1 else self.who[0]
        fields = fields_of(verb).values()
        return verb(**{field.name: given[field.key] for field in fields if field.key in given})

    def verb_name(self) -> str:
        return self.move
