"""What a form calls its fields and their choices: the game's words, and not the notation's."""

from collections.abc import Mapping

from ...domain.core.field_types import SubjectField
from ...domain.core.verbs import Field, Verb, game_of
from ...domain.registry import Registry

_COMMON = {
    "copies": "How many",
    "count": "How many",
    "dc": "DC",
    "faces": "Faces of real dice",
    "formula": "Dice",
    "like": "A copy of",
    "max": "Maximum",
    "min": "Minimum",
    "npc": "NPC",
    "offstage": "Off stage",
    "total": "Total of real dice",
}


def _words(verb: type[Verb], games: Registry) -> Mapping[str, str]:
    ruleset = games.get(game_of(verb))
    return ruleset.words if ruleset else {}


def _spelled(key: str) -> str:
    return key[:1].upper() + key[1:].replace("-", " ")


def label_of(key: str, verb: type[Verb], games: Registry) -> str:
    return _spelled(_words(verb, games).get(key) or _COMMON.get(key) or key)


def choice_label(choice: str, field: Field, verb: type[Verb], games: Registry) -> str:
    """A name stays as its owner wrote it."""
    if isinstance(getattr(field.type, "member", field.type), SubjectField) or not choice.islower():
        return choice
    word = _words(verb, games).get(choice, choice)
    return _spelled(word) if word.islower() else word
