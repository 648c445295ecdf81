"""The public surface as lines of fact, so that whatever is removed or changed loses a line."""

import ast
import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Union, get_args, get_type_hints

import msgspec
from msgspec import inspect as types

from campaign_ledger import ledger
from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.core.verbs import game_of
from campaign_ledger.domain.game_files import definition
from campaign_ledger.domain.game_files.file_game import FileGame
from campaign_ledger.domain.game_files.formula_syntax import ARITY
from campaign_ledger.domain.game_files.parameters import usage_words
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger.journal.rows import Operation
from campaign_ledger.ledger.maintenance.copy import CopyResult
from campaign_ledger.ledger.writes.scripts import ScriptResult
from campaign_ledger.projections.changes import Change
from campaign_ledger.projections.narration import Narration
from campaign_ledger.projections.previews import Preview
from campaign_ledger.tools.cli import program
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.exports.csv import COLUMNS
from campaign_ledger.tools.imports.importer import Report
from campaign_ledger.tools.verbs.execute import FLAGS
from campaign_ledger.tools.verbs.help import VerbHelp
from campaign_ledger.tools.web.api import API_ROUTES
from campaign_ledger.tools.web.change_feed import Head
from campaign_ledger.tools.web.openapi import Failure, document
from tests.catalog import GRAMMAR, TOOLS

METHODS = "create open close do run get values seal undo redo branch switch merge"
METHODS += " about threads where balance find calendar plans"
# Each is listed once, under the name that the record has for it.
SHARED = {Narration: "Told", Change: "Change", Preview: "Preview", ledger.Receipt: "Receipt"}
UNLISTED = {"games", "look", "settle"}  # arguments that only our own front ends use
INTERNAL = {  # fields of answers, likewise
    "checkpoints", "first_row", "gauge", "gist", "glance", "headline", "ignored_checkpoints",
    "minor", "partly", "public_story", "too_new",
}  # fmt: skip
_REFUSING = re.compile(r"(Refusal|refuse|__init__)$")
_RULE = re.compile(r"'([a-z]+\.[a-z{}-]+)'")


def python() -> Iterator[str]:
    for name in ledger.__all__:
        it = getattr(ledger, name)
        yield f"name {name}"
        if issubclass(it, Exception):
            yield f"error {name} is a {it.__base__.__name__}, with exit status {it.status}"
    for method in METHODS.split():
        parameters = inspect.signature(getattr(ledger.Ledger, method)).parameters
        own = [each for name, each in parameters.items() if name not in {"self", *UNLISTED}]
        required = [each.name for each in own if each.default is each.empty]
        yield f"Ledger.{method} requires ({', '.join(required)})"
        for index, each in enumerate(own):
            place = "by keyword" if each.kind is each.KEYWORD_ONLY else f"at {index}"
            default = "" if each.default is each.empty else f", default {each.default!r}"
            yield f"Ledger.{method} takes {each.name} {place}{default}"


def notation() -> Iterator[str]:
    for option in program.campaign.params:
        yield from (f"flag {flag}" for flag in option.opts if flag.startswith("-"))
    yield from (f"flag {flag}" for flag in FLAGS)
    yield from (f"export format {name}" for name in FORMATS)
    for verb in GRAMMAR.verbs:
        form = usage_of(verb)
        name = f"{game_of(verb)}: {verb.usage}"
        yield f"{name} | requires ({', '.join(k for k, f in form.options.items() if f.required)})"
        for key, field in form.options.items():
            if key != "waive":
                yield f"{name} | {key}{'' if key in form.switches else '='} {_default(field.default)}"
        for field in [*form.options.values(), *(slot.field for slot in form.slots if slot.field)]:
            if field.key not in form.switches:
                for word in _fixed_choices(field.type):
                    yield f"{name} | {field.key} may be {word}"
    for game, ruleset in SHIPPED_GAMES.items():
        yield from (f"setting {line}" for line in _shape(game, ruleset.game.rules_type))


def _fixed_choices(kind):
    """The words that a field offers whatever the campaign holds."""
    return kind.choices(Scope(SHIPPED_GAMES.empty_state()))


def _default(value):
    if value is msgspec.NODEFAULT:
        return "required"
    return f"default {json.dumps(msgspec.to_builtins(value), ensure_ascii=False)}"


def stored() -> Iterator[str]:
    return _shape(
        "row",
        Operation[Union[*SHIPPED_GAMES.stored_commands], Union[*SHIPPED_GAMES.events]],
        defaults=True,
    )


def answers() -> Iterator[str]:
    yield from _shape("receipt", ledger.Receipt)
    yield from _shape("Ledger.run", ScriptResult)
    yield from _shape("import", Report)
    yield from _shape("backup, copy, salvage", CopyResult)
    yield from _shape("help", list[VerbHelp])
    yield from (f"export csv column {index} is {name}" for index, name in enumerate(COLUMNS))
    for tool in TOOLS:
        if hasattr(tool, "read"):
            answering = tool.ask if "ask" in vars(tool) else getattr(tool, "report", tool).read
            yield from _shape(usage_of(tool).name, get_type_hints(answering)["return"])


def _shape(name, annotation, defaults=False):
    return _walk(name, types.type_info(annotation), defaults)


def _walk(path, it, defaults):
    """A line for each leaf of a type, as JSON holds it. A tagged struct goes under its tag."""
    if isinstance(it, types.Metadata):
        yield from _walk(path, it.type, defaults)
    elif isinstance(it, types.UnionType):
        for each in it.types:
            yield from _walk(path, each, defaults)
    elif isinstance(it, types.StructType | types.NamedTupleType | types.DataclassType):
        path = getattr(it, "tag", None) or path
        if it.cls in SHARED and path != SHARED[it.cls]:
            yield f"{path} is {SHARED[it.cls]}"
            path = SHARED[it.cls]
        listed = getattr(it, "array_like", isinstance(it, types.NamedTupleType))
        if defaults:
            required = [field.encode_name for field in it.fields if field.required]
            yield f"{path} requires ({', '.join(required)})"
        for index, field in enumerate(it.fields):
            if field.name in INTERNAL and not defaults:
                continue
            below = f"{path}[{index}]" if listed else f"{path}.{field.encode_name}"
            yield from _walk(below, field.type, defaults)
            if defaults and not field.required:
                made = field.default_factory
                yield f"{below} {_default(field.default if made is msgspec.NODEFAULT else made())}"
    elif isinstance(it, types.CollectionType):
        yield from _walk(f"{path}[]", it.item_type, defaults)
    elif isinstance(it, types.TupleType):
        for index, each in enumerate(it.item_types):
            yield from _walk(f"{path}[{index}]", each, defaults)
    elif isinstance(it, types.DictType):
        yield from _walk(f"{path}.*", it.value_type, defaults)
    elif isinstance(it, types.LiteralType):
        yield from (f"{path} may be {json.dumps(value)}" for value in it.values)
    else:
        bounds = [f", {b} {v}" for b in ("ge", "le") if (v := getattr(it, b, None)) is not None]
        yield f"{path} is {type(it).__name__.removesuffix('Type').lower()}{''.join(bounds)}"


def routes() -> Iterator[str]:
    for path, methods in document()["paths"].items():
        for method, it in methods.items():
            yield from (f"{method.upper()} {path} may answer {code}" for code in it["responses"])
    for call in API_ROUTES:
        name = f"{call.method} {call.path}"
        yield from _shape(f"{name} request", call.takes, defaults=True)
        yield from _shape(f"{name} answer", get_type_hints(call.work)["return"])
    yield from _shape("head event", Head)
    yield from _shape("failure", Failure)


def refusals() -> Iterator[str]:
    """Each `Refusal.rule` in the source. A part in braces stands for one of a few words."""
    root = Path(__file__).parents[2]
    for path in (
        it for layer in ("domain", "ledger", "tools") for it in (root / layer).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if (
                isinstance(node, ast.Call)
                and node.args
                and _REFUSING.search(ast.unparse(node.func))
            ):
                yield from _RULE.findall(re.sub(r"{\w+}", "{}", ast.unparse(node.args[0])))


def game_files() -> Iterator[str]:
    """The format's keys and functions, and what the shipped files offer."""
    for section in (it for it in vars(definition).values() if isinstance(it, msgspec.StructMeta)):
        for field in types.type_info(section).fields:
            key = f"{section.__name__.lower()} | {field.name.rstrip('_').replace('_', '-')}"
            yield f"{key} {'required' if field.required else 'optional'}"
            yield from (f"{key} may be {it}" for it in getattr(field.type, "values", ()) if it)
    yield from (f"on | {moment}" for moment in get_args(definition.Moment))
    yield from (f"function | {name}" for name in ARITY)
    for path in SHIPPED_GAMES.files.values():
        game = FileGame(path.read_text("utf-8"))
        yield from (f"{game.name} | WHO.{key}" for key in game.sheet_values)
        yield from (f"{game.name} | table.{key}" for key in game.table_values)
        for name, move in game.moves.items():
            yield from (f"{game.name} | {name} {word}" for word in usage_words(name, move)[1:])
            yield from (f"{game.name} | {name} gives {it.name}" for it in move.outcomes)
            yield from (f"{game.name} | refusal {it.rule}" for it in move.refuse)


PARTS = {
    part.__name__: part
    for part in (python, notation, stored, answers, routes, refusals, game_files)
}
