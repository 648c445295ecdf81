"""A game file's `[recap]`: reading it as any game's rules for recaps, and checking it."""

from collections.abc import Callable, Collection, Iterator, Mapping

from ..core.names import suggestion
from ..core.recaps import GAP, Harm, RecapRules
from ..core.records import RuleData
from ..core.values import Key
from .definition import Definition, Move, Value
from .state import Sheet

_NUMBERS = ("number", "pool", "track")


def _key(name: str) -> Key:
    return tuple(name.split("."))


def _label(name: str, value: Value) -> str:
    return value.label or name.replace("-", " ").replace(".", " ")


def _labels(names: tuple[str, ...], values: Mapping[str, Value]) -> dict[Key, str]:
    return {_key(name): _label(name, values[name]) for name in names if name in values}


def _harm(it: Definition) -> Iterator[Harm]:
    for name, value in it.sheet.items():
        usual = value.type in ("pool", "track") and value.show in ("", "always")
        if usual if it.recap.harm is None else name in it.recap.harm:
            falls = value.type == "pool"
            verb = "loses" if falls else "takes"
            yield Harm(_key(name), _label(name, value), verb=verb, falls=falls)


def recap_rules(it: Definition, new_sheet: Callable[[], RuleData]) -> RecapRules:
    def troubles(sheet: Sheet) -> Iterator[str]:
        for name in dict.fromkeys(it.recap.troubles):
            value, spec = sheet.values.get(name), it.sheet.get(name, Value())
            starts_full = spec.type == "pool" and not spec.start
            start = sheet.values.get(f"{name}.max") if starts_full else new_sheet().get(name)
            if not value or value == start:
                continue
            if isinstance(value, tuple):
                yield from value
            elif isinstance(value, str):
                yield value
            else:
                yield _label(name, spec) if value is True else f"{value} {_label(name, spec)}"

    return RecapRules(
        tuple(_harm(it)),
        troubles,
        _labels(it.recap.growth, it.sheet),
        _labels(it.recap.table, it.table),
        frozenset(it.recap.moves),
        it.recap.tell,
    )


def recap_mistakes(
    it: Definition, moves: Mapping[str, Move], words: Mapping[str, Collection[str]]
) -> Iterator[tuple[str, str]]:
    """`words` has those of each move's usage."""
    sheet = {name: value for name, value in it.sheet.items() if not value.per}
    numbers = [name for name, value in sheet.items() if value.kind in _NUMBERS]
    lists = [name for name, value in sheet.items() if value.kind == "list"]
    outcomes = [f"{name}.{each.name}" for name, move in moves.items() for each in move.outcomes]
    for key, known, noun in (
        ("harm", numbers, "number in [sheet]"),
        ("troubles", list(sheet), "value in [sheet]"),
        ("growth", numbers + lists, "number or list in [sheet]"),
        ("table", list(it.table), "value in [table]"),
        ("moves", [*moves, *outcomes], "move or outcome"),
        ("tell", [*moves, *outcomes], "move or outcome"),
    ):
        for name in getattr(it.recap, key) or ():
            if name not in known:
                yield (
                    f"recap.{key}",
                    f'There is no {noun} called "{name}".{suggestion(name, known)}',
                )
    for name, text in it.recap.tell.items():
        own = words.get(name.partition(".")[0])
        for gap in GAP.findall(text):
            if own is not None and (gap.lower() not in own or gap.lower() == "outcome"):
                yield f"recap.tell.{name}", f'"{gap[:80]}" is not a word of the move\'s usage.'
