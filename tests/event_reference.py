"""Writes the rows of docs/events.md from the types, and keeps the sentence that each row has."""

import json
import re
import types
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from campaign_ledger.domain.core.events import Event
from campaign_ledger.domain.core.ids import Id
from campaign_ledger.domain.core.records import RuleValue
from campaign_ledger.domain.core.state import State
from campaign_ledger.domain.core.subjects import Subject, Subjects
from campaign_ledger.domain.game_files import state as game_files
from campaign_ledger.domain.registry import SHIPPED_GAMES

PAGE = Path(__file__).parents[1] / "docs" / "events.md"
MARK = "<!-- `make docs` writes the rows below from the types. Write the last column by hand. -->"
ANY_GAME, GAME_FILES = "Any game", "Game files"
PLAIN = {int: "number", str: "text", bool: "flag", type(None): "null", Any: "any"}
EMPTY = (None, False, "", [], {})
NOT_LISTED = {Event: ("secret", "behind_veil"), State: ("games",)}


def fields_of(struct):
    skipped = [
        name for base, names in NOT_LISTED.items() if issubclass(struct, base) for name in names
    ]
    return [field for field in structs.fields(struct) if field.name not in skipped]


def type_text(annotation, records):
    """A type in the page's words. Each record that it names is added to `records`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is Subjects:
        return type_text(dict[Annotated[int, Id("subject")], Subject], records)
    if annotation == RuleValue:
        return "value"
    if origin is Annotated:
        marks = [it.noun for it in arguments if isinstance(it, Id) and arguments[0] is not str]
        text = type_text(arguments[0], records)
        return text.replace("number", f"{marks[0]} id") if marks else text
    if origin is Literal:
        return " / ".join(json.dumps(each) for each in arguments)
    parts = [type_text(each, records) for each in arguments if each is not ...]
    if origin in (Union, types.UnionType):
        return " / ".join(dict.fromkeys(parts))
    if origin is tuple and ... in arguments:
        return f"list of ({parts[0]})" if " / " in parts[0] else f"list of {parts[0]}"
    if origin is tuple:
        return f"[{', '.join(parts)}]"
    if origin is dict:
        return f"{{{parts[0]}: {parts[1]}}}"
    if issubclass(annotation, Struct):
        records.append(annotation)
        return annotation.__name__
    return PLAIN[annotation]


def field_text(field, records):
    kind = type_text(field.type, records)
    if field.required:
        return f"`{field.encode_name}` {kind}"
    default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
    stored = msgspec.json.encode(default).decode()
    usual = default is None if kind.endswith("/ null") else json.loads(stored) in EMPTY
    return f"`{field.encode_name}`? {kind}{'' if usual else f' = `{stored}`'}"


def section_of(struct):
    _, _, folder, name, *_ = struct.__module__.split(".")
    if folder == "games":
        return SHIPPED_GAMES[name].game.title
    return GAME_FILES if folder == "game_files" else ANY_GAME


def name_of(struct):
    return struct.__struct_config__.tag if issubclass(struct, Event) else struct.__name__


def described():
    """The fields of every event, of the state, and of each record inside them."""
    waiting = [*SHIPPED_GAMES.events, State, game_files.Sheet, game_files.Table]
    for ruleset in SHIPPED_GAMES.values():
        waiting += [ruleset.game.sheet_type, type(ruleset.game.table(SHIPPED_GAMES.empty_state()))]
    found = {}
    for struct in waiting:  # grows as records are met
        if struct not in found:
            found[struct] = "; ".join(field_text(it, waiting) for it in fields_of(struct))
    return found


def sentences(page):
    """What is written by hand, by section and name."""
    found = {}
    for section in re.split("^## ", page.partition(MARK)[2], flags=re.M)[1:]:
        for name, sentence in re.findall(r"^\| `(.+?)` \|.*\| ?(.*?) ?\|$", section, re.M):
            found[section.partition("\n")[0], name] = sentence
    return found


def refreshed(page):
    written, fields = sentences(page), described()
    parts = [page.partition(MARK)[0] + MARK]
    for section in dict.fromkeys([ANY_GAME, GAME_FILES, *map(section_of, fields)]):
        parts.append(f"## {section}")
        own = sorted((it for it in fields if section_of(it) == section), key=name_of)
        for events, header in (True, "Event | Fields | Effect"), (False, "Record | Fields | Notes"):
            rows = (
                f"| `{name_of(it)}` | {fields[it]} | {written.get((section, name_of(it)), '')} |"
                for it in own
                if issubclass(it, Event) == events
            )
            parts.append("\n".join([f"| {header} |", "|---|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"
