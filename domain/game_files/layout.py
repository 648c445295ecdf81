"""A game file's values under their paths, and as lines to show."""

from collections.abc import Iterator, Mapping

from ..core.records import RuleData, RuleValue
from ..core.values import Key, Stat, Values
from .definition import Value
from .file_game import FileGame, label_for
from .state import TOWARDS

_MOST_DOTS = 12  # a plain number with a higher maximum, such as a percentage, is only a number


def _key(stored: str) -> Key:
    name, _, other = stored.partition(TOWARDS)
    return (*name.split("."), int(other)) if other else tuple(name.split("."))


def as_values(data: RuleData) -> Values:
    return {_key(key): value for key, value in data.items()}


def stats(game: FileGame, specs: Mapping[str, Value], data: RuleData, show: str) -> Iterator[Stat]:
    """`show` is for a plain value that gives none."""
    section = game.title
    for name, spec in specs.items():
        section, label = spec.section or section, spec.label or label_for(name)
        if spec.per:
            for key in (key for key in data if key.startswith(name + TOWARDS)):
                glance = spec.show in ("always", "when-set")
                yield Stat(section, label, str(data[key]), _key(key), glance=glance, towards=True)
            continue
        value, most = data[name], data.get(f"{name}.max")
        gauge = (value, most) if type(value) is int and type(most) is int else None
        gauge = gauge if gauge and _is_gauged(spec, *gauge) else None
        shown, text = spec.show or ("always" if gauge else show), _text(game, spec, value)
        unset = not value or spec.choices[:1] == (value,) or str(value) == spec.start
        if spec.type == "pool":
            left_out, unset = not most, value == most
        else:
            left_out = unset if shown == "when-set" else not text and shown != "always"
        if not (left_out or shown == "never"):
            glance = shown == "always" or (shown == "when-set" and not unset)
            text = f"{text}/{most}" if gauge else text or "none"
            yield Stat(section, label, text, _key(name), gauge, glance)


def _is_gauged(spec: Value, value: int, most: int) -> bool:
    return value >= 0 and (
        spec.type in ("pool", "track") or (spec.min == "0" and most <= _MOST_DOTS)
    )


def _text(game: FileGame, spec: Value, value: RuleValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    words = value if isinstance(value, tuple) else [str(value)]
    return ", ".join(game.spellings.get(word, word) if spec.choices else word for word in words)
