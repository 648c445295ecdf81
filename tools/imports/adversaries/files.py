"""Reading the site's JSON: files of adversaries, and its list of common weapons."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....domain.core.field_text import integer
from ....domain.core.names import fold, slug
from ....domain.core.nesting import check_nesting, too_deep
from ....ledger.files.text import read_text, unfenced
from ..context import digest, letters, name
from ..files import NotRead

Record = dict[str, Any]  # with its keys in lower case

_PARTS = '"name", "type", "characteristics" and "derived"'
_NUMBERS = re.compile("soak|wound|strain|attributes|stats|derived.|career|xp|experience|hp|hitp")


class Adversary(NamedTuple):
    name: str
    record: Record
    digest: str


class Bestiary(NamedTuple):
    path: Path
    adversaries: list[Adversary]
    notes: tuple[str, ...]  # on its encoding
    weapons: dict[str, Record]  # by the letters of their names, if this is the site's list of them


def read(path: Path, encoding: str) -> Bestiary:
    file = read_text(path, encoding, limits.JSON_BYTES)
    text = unfenced(file.content)
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    try:
        data = json.loads(text, object_pairs_hook=_object, parse_float=_number, strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno}: {_fault(error)}") from None
    except RecursionError:
        raise too_deep(str(path)) from None
    except ValueError:  # of a number with thousands of digits
        raise BadInput(
            f"{path} cannot be read as JSON: it has a number that is too large."
        ) from None
    records = data if isinstance(data, list) else [data]
    if len(records) > limits.ROWS:
        raise BadInput(f"{path} has too many records: {limits.ROWS:,} at most.")
    check_nesting(data, str(path))
    weapons = _weapons(path, records)
    found = []
    for number, each in enumerate(() if weapons else records, 1):
        record = lowered(each)
        if not _is_adversary(record):
            problem = f"record {number} is not an adversary, which has {_PARTS}"
            if any(_is_adversary(lowered(other)) for other in records):
                raise BadInput(f"{path}: {problem}.")
            raise NotRead(path, "is JSON of a kind not read", f"An adversary has {_PARTS}.")
        _check_lists(path, number, record)
        stable = digest([json.dumps(record, sort_keys=True)])
        found.append(Adversary(name(words(record["name"])), record, stable))
    if not (found or weapons):
        raise NotRead(path, "has no adversaries in it")
    return Bestiary(path, found, file.notes, weapons)


def _is_adversary(record: Record) -> bool:
    """Other programs' characters have characteristics too, but keep their numbers elsewhere."""
    characteristics = lowered(record.get("characteristics"))
    if not (slug(words(record.get("name"))) and characteristics):
        return False
    if lowered(record.get("derived")):
        return True
    elsewhere = any(_NUMBERS.match(letters(key)) for key in record)
    return not elsewhere and any(whole(value) is not None for value in characteristics.values())


def _check_lists(path: Path, number: int, record: Record) -> None:
    for key, value in record.items():
        if isinstance(value, list | dict) and len(value) > limits.DICE:
            most = f"{limits.DICE:,} members at most"
            raise BadInput(f"{path}: record {number} has too much in {key[:40]}: {most}.")


def _weapons(path: Path, data: list[Any]) -> dict[str, Record]:
    """Nothing, unless the records are weapons and none is an adversary."""
    records = list(map(lowered, data))
    armed = (it for it in records if "skill" in it and it.keys() & {"damage", "plus-damage"})
    if any("characteristics" in it for it in records) or not any(armed):
        return {}
    for number, record in enumerate(records, 1):
        _check_lists(path, number, record)
    return {letters(words(it["name"])): it for it in records if "name" in it}


def _fault(error: json.JSONDecodeError) -> str:
    rest, hint = error.doc[error.pos :], ""
    if rest.startswith(("“", "”", "‘", "'")):
        hint = ' It needs straight double quotes (").'
    elif rest.startswith(("/", "#")):
        hint = " It cannot hold comments."
    elif re.search(r",\s*[\]}]$", error.doc[: error.pos + 1]):
        hint = " Take out the comma before the closing bracket."
    return f"This is not valid JSON, at column {error.colno}: {error.msg}.{hint}"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip(): value for key, value in pairs}


def _number(text: str) -> int | str:
    return int(float(text)) if float(text).is_integer() else text


def lowered(value: Any) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {fold(key): each for key, each in pairs if each not in (None, "", [], {})}


def members(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if words(each)]


def words(value: Any) -> str:
    """Any value as words: `Knife (skill Melee; damage 5)`."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(words, value)))
    if isinstance(value, dict):
        parts = lowered(value)
        title = words(parts.pop("name", ""))
        rest = "; ".join(
            f"{key} {words(each)}".removeprefix("description ") for key, each in parts.items()
        )
        return f"{title} ({rest})" if title and rest else title or rest
    # The site draws :boost: as a die.
    return "" if value is None else re.sub(r":([a-z-]+):", r"[\1]", str(value)).strip()


def whole(value: Any) -> int | None:
    try:
        return integer(words(value))
    except BadInput:
        return None


def listing(value: Any) -> list[Any]:
    """The members of a list, which may be one string. A comma in brackets does not part them."""
    if not isinstance(value, str):
        return members(value)
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"[][()]|(?<![0-9]),|,(?![0-9]{3})", value):
        if mark[0] != ",":
            depth = max(0, depth + (1 if mark[0] in "([" else -1))
        elif not depth:
            parts.append(value[start : mark.start()])
            start = mark.end()
    if len(parts) >= limits.DICE:
        raise BadInput(f"A list is too long: {limits.DICE:,} members at most.")
    return members([*parts, value[start:]])


def title_of(value: Any) -> str:
    """The name of a talent, a quality or an item, which may be text or a record."""
    return words(lowered(value).get("name") if isinstance(value, dict) else value)
