"""Progeny's rolls as they are drawn. The table rolls its own dice, so each is only an outcome."""

from ...core.trays import Result, result_of
from .actions import ActionTaken
from .custom_cutscenes import CutsceneImprovised
from .cutscenes import CutscenePlayed
from .rules import OUTCOMES

WORDS = {outcome: text.capitalize() for outcome, text in OUTCOMES.items()} | {
    "lines": "Lines of the intermission",
    "needs": "Prerequisites",
}


@result_of.register
def _outcome(event: ActionTaken | CutscenePlayed | CutsceneImprovised) -> Result:
    return Result(OUTCOMES[event.outcome], "bad" if "fail" in event.outcome else "good")
