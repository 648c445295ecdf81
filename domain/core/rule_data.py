"""Reading a game's rule data, and checking edits to it against the game's own types."""

from functools import cache
from typing import Any

import msgspec

from .errors import BadInput, Refusal
from .field_text import integer, one_line, split, yes_no
from .game import Game, nested
from .names import fold, match, slug, unknown
from .records import RuleData, RuleValue
from .ruleset import AnyRuleset


def shown(value: RuleValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(value) if isinstance(value, tuple) else str(value)


@cache
def _rules_info(game: Game[Any, Any, Any]) -> Any:
    from msgspec import inspect

    return inspect.type_info(game.rules_type)


def read_rule(ruleset: AnyRuleset, data: RuleData, key: str, text: str) -> tuple[str, RuleValue]:
    """A typed key (without its game) and value, in their stored form."""
    from msgspec import inspect

    name = ruleset.game.name
    kind: Any = _rules_info(ruleset.game)
    parts: list[str] = []
    for part in map(slug, key.split(".")):
        within = ".".join([name, *parts])
        if isinstance(kind, inspect.DictType) and part:
            kind = kind.value_type
        elif isinstance(kind, inspect.StructType):
            fields = {field.encode_name: field.type for field in kind.fields}
            if part not in fields:
                raise unknown(f"{within}.{part}", (f"{within}.{each}" for each in fields), "rule")
            kind = fields[part]
        else:
            raise unknown(f"{name}.{key}", (f"{name}.{each}" for each in data), "rule")
        parts.append(part)
    key = ".".join(parts)
    if isinstance(kind, inspect.DictType | inspect.StructType):
        below = [f"{name}.{each}" for each in data if each.startswith(key + ".")]
        raise unknown(f"{name}.{key}", below or [f"{name}.{key}.NAME"], "single rule")
    try:
        return key, _read_value(kind, text)
    except BadInput as error:
        raise BadInput(f"{name}.{key}: {error}") from None


def _read_value(kind: Any, text: str) -> Any:
    from msgspec import inspect

    if isinstance(kind, inspect.BoolType):
        return yes_no(text)
    if isinstance(kind, inspect.IntType):
        return integer(text)
    if isinstance(kind, inspect.LiteralType):
        return match(fold(text), {word: str(word) for word in kind.values}, "choice")
    if isinstance(kind, inspect.VarTupleType):
        return tuple(_read_value(kind.item_type, part) for part in split(text))
    return one_line(text)


def check(ruleset: AnyRuleset, data: RuleData) -> None:
    """Refuse rule data that the game could not play by."""
    name = ruleset.game.name
    try:
        rules = msgspec.convert(nested(data), ruleset.game.rules_type)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).replace("`", "").partition(" - at $")
        problem = problem.replace("Object missing required field", "it also needs")
        problem = problem.replace("Expected int", "it must be")
        if "[...]" in where:
            where = _member_at_fault(ruleset, data, where)
        raise Refusal("core.bad-rule", f"{name}{where}: {problem}.") from None
    if problems := list(ruleset.check_rules(rules)):
        raise Refusal("core.bad-rule", " ".join(problems))


def _member_at_fault(ruleset: AnyRuleset, data: RuleData, where: str) -> str:
    """Name the member in a place such as `.handlings[...]`, which msgspec leaves unnamed."""
    section, _, below = where.removeprefix(".").partition("[...]")
    own = {key for key in data if key.startswith(section + ".")}
    for member in sorted({key[len(section) + 1 :].partition(".")[0] for key in own}):
        prefix = f"{section}.{member}."
        alone = {k: v for k, v in data.items() if k not in own or (k + ".").startswith(prefix)}
        try:
            msgspec.convert(nested(alone), ruleset.game.rules_type)
        except msgspec.ValidationError:
            return f".{section}.{member}{below}"
    return where
