"""`why`: the entries that changed a value."""

from ...ledger.notation.deferred_fields import Point
from ...ledger.queries import show
from ...ledger.queries.reader import Reader
from ...ledger.writes.checks import ValuePath
from ...projections.values import shown
from ...projections.why import Why
from ..terminal.screen import Screen, local_time
from .base import Review


class Explain(Review, frozen=True):
    """List every entry that changed a value, with who, when, and before and after."""

    usage = "why PATH"
    example = "why table.phase"

    path: ValuePath
    at: Point = ""

    def read(self, reader: Reader) -> Why:
        return show.explain(reader, self.path, reader.resolve(self.at))

    def draw(self, answer: Why, screen: Screen) -> None:
        screen.say(f"{answer.path} is {shown(answer.value)}", "head")
        for it in answer.causes:
            scene = "after " * (it.phase != "scene") + f"scene {it.scene}"
            scene += f" ({it.scene_title})" * bool(it.scene_title)
            where = [f"session {it.session}"] * bool(it.session) + [scene] * bool(it.scene)
            indent = len(str(it.number)) + 3
            screen.say(f"#{it.number}  {it.text}")
            if it.story:
                screen.say(it.story, "story", indent)
            screen.say(f"{shown(it.before)} -> {shown(it.after)}", "numbers", indent)
            screen.say(", ".join([*where, f"{local_time(it.time)} by {it.by}"]), "notice", indent)
