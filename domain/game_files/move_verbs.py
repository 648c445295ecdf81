"""A game file's moves as verbs, declared as any other: so they have help, completion and forms."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, cast

from msgspec import defstruct

from ..common.rolls import dice_text
from ..core.commands import Command, DecisionContext
from ..core.events import Event
from ..core.field_types import CharacterField, OneOf, OneOrMore, ParsedText, Who
from ..core.state import State
from ..core.verbs import fields_of
from .definition import Move
from .file_game import FileGame, label_for
from .make_move import OWN_FIELDS, MakeMove
from .parameters import Parameter

_SAMPLES = {"who": "mara", "target": "goblin", "dice": "1d6+2", "text": "something"}


class MoveVerb(Command, frozen=True):
    game: ClassVar[str]
    move: ClassVar[str]
    from_file = True

    def _actors(self) -> tuple[int, ...]:
        who = getattr(self, "who", None) or ()
        return who if isinstance(who, tuple) else (who,)

    def stored(self) -> MakeMove:
        own, arguments = {}, {}
        for name, field in fields_of(type(self)).items():
            if name in OWN_FIELDS:
                own[name] = getattr(self, name)
            elif name != "who" and (value := getattr(self, name)) != field.default:
                arguments[field.key] = value
        return MakeMove(self.game, self.move, self._actors(), arguments=arguments, **own)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self.stored().decide(ctx)

    def actors(self, state: State) -> list[int | None]:
        return [*self._actors()]


def move_verb(game: FileGame, name: str, move: Move) -> type[Command]:
    parameters = game.parameters[name]
    fields = {_field_name(it): _field(it, move) for it in parameters.values()}
    if move.roll:
        fields |= {"faces": (tuple[int, ...], ()), "total": (int | None, None)}
    if move.outcomes and "outcome" not in fields:
        # With no roll and no tests, nothing but the table can choose.
        typed = not (move.roll or any(it.when for it in move.outcomes)) and len(move.outcomes) > 1
        if typed or move.roll:
            fields["outcome"] = _field(Parameter("outcome", "outcome", False, typed), move)
    if move.roll or move.run:
        fields["secret"] = bool, False
    slots = [it for it in parameters.values() if it.positional]
    words = (it.name.upper() if it.required else f"[{it.name.upper()}]" for it in slots)
    namespace = {
        "__doc__": move.help or f"{label_for(name)}, a move of {game.title}.",
        "usage": " ".join([name, *words]),
        "example": move.example or _example(name, move, parameters),
        "by_players": bool(move.players),
        "game": game.name,
        "move": name,
    }
    declared: list[Any] = [(key, *field) for key, field in fields.items()]
    verb = defstruct(
        "Move",
        declared,
        bases=(MoveVerb,),
        namespace=namespace,
        tag=f"{game.name}.{name}",
        frozen=True,
        kw_only=True,
    )
    return cast(type[Command], verb)


def _field_name(parameter: Parameter) -> str:
    """An argument's name ends in `_`, so that it hides nothing that every command has."""
    own = parameter.kind in ("character", "outcome")
    return parameter.name if own else parameter.name.replace("-", "_") + "_"


def _field(parameter: Parameter, move: Move) -> tuple[Any, ...]:
    """Its type and, unless it is required, its default."""
    kind: Any = {"character": Who, "switch": bool, "number": int}.get(parameter.kind, str)
    default = parameter.default
    if parameter.name == "who" and move.several:
        kind = Annotated[Any, OneOrMore(CharacterField())]
    elif parameter.kind == "outcome":
        names = list(dict.fromkeys(outcome.name for outcome in move.outcomes))
        kind, default = Annotated[str, OneOf("outcome", names)], ""
    elif parameter.choices:
        kind = Annotated[str, OneOf(parameter.name, parameter.choices)]
    elif parameter.kind in ("dice", "rolled"):
        kind = Annotated[str, ParsedText(lambda text: dice_text(text, needs_dice=False))]
    return (kind,) if parameter.required else (kind, default)


def _example(name: str, move: Move, parameters: dict[str, Parameter]) -> str:
    words = [name]
    for it in parameters.values():
        choices = [each.name for each in move.outcomes] if it.kind == "outcome" else it.choices
        sample = _SAMPLES.get(it.name if it.kind == "character" else it.kind, str(it.min or 1))
        if it.required:
            words.append(("" if it.positional else f"{it.name}=") + next(iter(choices), sample))
    return " ".join(words)
