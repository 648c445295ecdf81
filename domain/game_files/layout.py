"""A game file's values as lines to show, and its moves as buttons."""

from collections.abc import Iterator, Mapping

from ..core.records import RuleData
from ..core.values import Shortcut, Stat, Values
from .definition import Value
from .file_game import FileGame, label_for

_MOST_IN_A_MENU = 30


def as_values(data: RuleData) -> Values:
    return {tuple(key.split(".")): value for key, value in data.items()}


def stats(specs: Mapping[str, Value], data: RuleData, section: str, show: str) -> Iterator[Stat]:
    """`section` holds until a value names another. `show` is for a plain value that gives none."""
    for key, spec in specs.items():
        section, value, most = spec.section or section, data[key], data.get(f"{key}.max")
        gauge = None
        if type(value) is int and type(most) is int and _from_zero(spec) and value >= 0:
            gauge = value, most
        shown = spec.show or ("always" if gauge else show)
        if shown == "never" or (spec.type == "pool" and not most):
            continue
        if isinstance(value, bool):
            text = "yes" if value else "no"
        else:
            text = ", ".join(value) if isinstance(value, tuple) else str(value)
        unset = not value or spec.choices[:1] == (value,) or text == spec.start
        unset = value == most if spec.type == "pool" else unset
        if text or shown == "always":
            yield Stat(
                section,
                spec.label or label_for(key),
                f"{text}/{most}" if gauge else text or "none",
                tuple(key.split(".")),
                gauge,
                glance=shown == "always" or (shown == "when-set" and not unset),
            )


def _from_zero(spec: Value) -> bool:
    return spec.type in ("pool", "track") or spec.min == "0"


def buttons(game: FileGame, name: str) -> Iterator[Shortcut]:
    """One tap if the move needs no more words, a menu for one choice, or else its form."""
    parameters, label = game.parameters[name], label_for(name)
    slots = [it for it in parameters.values() if it.required or it.name == "who"]
    needed = [it for it in slots if it.name != "who"]
    passing = bool(game.moves[name].when or game.moves[name].answers)

    def line(choice: str) -> str:
        words = ((it, "{who}" if it.name == "who" else f'"{choice}"') for it in slots)
        return " ".join(
            [name, *(text if it.positional else f"{it.name}={text}" for it, text in words)]
        )

    direct = game.moves[name].button != "form"
    if direct and not needed:
        yield Shortcut(label, line(""), passing=passing)
    elif direct and len(needed) == 1 and 0 < len(needed[0].choices) <= _MOST_IN_A_MENU:
        for choice in needed[0].choices:
            yield Shortcut(label_for(choice), line(choice), label, passing=passing)
    else:
        yield Shortcut(label, "", passing=passing, form=f"{game.name}.{name}")
