"""The adversary JSON of swa.stoogoff.com, as Genesys NPCs."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ...domain.common.characters import AddCharacter
from ...domain.common.subjects import RESERVED
from ...domain.core import limits
from ...domain.core.commands import Command
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_text import integer
from ...domain.core.names import counted, fold, listed, slug
from ...domain.core.nesting import check_nesting, too_deep
from ...domain.games.genesys.gear import AddItem, AddWeapon
from ...domain.games.genesys.rules import CHARACTERISTICS
from ...domain.games.genesys.skills import skill_key, titled
from ...domain.games.genesys.state import GAME
from ...ledger.files.text import read_text, unfenced
from .context import ImportContext, digest, letters, line, name

_KINDS = ("minion", "rival", "nemesis")
_DERIVED = {"soak": "soak", "wounds": "wounds.max", "strain": "strain.max"}
_ON_SHEET = ("name", "type", "characteristics", "derived", "skills")
_SITE_ONLY = ("id", "devonly")
_LONGEST_ITEM = 40  # beyond this, what an item has in brackets is left to the note


class Adversary(NamedTuple):
    name: str
    record: dict[str, Any]  # with its keys in lower case
    digest: str


class Bestiary(NamedTuple):
    path: Path
    adversaries: list[Adversary]
    notes: tuple[str, ...]  # on its encoding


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
    found = []
    for number, each in enumerate(records, 1):
        record = _lowered(each)
        if not (slug(_text(record.get("name"))) and _lowered(record.get("characteristics"))):
            raise BadInput(
                f"{path}: record {number} is not an adversary, which has a name and "
                "characteristics. The JSON that import reads is that of swa.stoogoff.com."
            )
        for key, value in record.items():
            if isinstance(value, list | dict) and len(value) > limits.DICE:
                most = f"{limits.DICE:,} members at most"
                raise BadInput(f"{path}: record {number} has too much in {key[:40]}: {most}.")
        stable = digest([json.dumps(record, sort_keys=True)])
        found.append(Adversary(name(_text(record["name"])), record, stable))
    if not found:
        raise BadInput(f"{path} has no adversaries in it.")
    return Bestiary(path, found, file.notes)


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


def _lowered(value: Any) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {fold(key): each for key, each in pairs if each not in (None, "", [], {})}


def _members(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if _text(each)]


def _text(value: Any) -> str:
    """Any value as words: `Knife (skill Melee; damage 5)`."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        parts = _lowered(value)
        title = _text(parts.pop("name", ""))
        rest = "; ".join(
            f"{key} {_text(each)}".removeprefix("description ") for key, each in parts.items()
        )
        return f"{title} ({rest})" if title and rest else title or rest
    # The site draws :boost: as a die.
    return "" if value is None else re.sub(r":([a-z-]+):", r"[\1]", str(value)).strip()


def enter(context: ImportContext, bestiary: Bestiary) -> None:
    path, adversaries, notes = bestiary
    known = context.imported.digests
    new = {each.digest: each for each in adversaries if each.digest not in known}
    if new:
        context.remark_all(str(path), notes)
    for title in dict.fromkeys(each.name for each in adversaries if each.digest in known):
        context.remark_secrecy(str(path), 0, title, secret=context.choices.secret)
    context.note_source(path.name, list(new))
    for adversary in new.values():
        context.enable(GAME.name)
        try:
            _Sheet(context, str(path), adversary).enter()
        except (BadInput, Refusal) as error:
            raise BadInput(f"{path}: {adversary.name}: {error} Nothing was imported.") from None
    summary = counted(len(new), "adversary", "adversaries")
    if context.choices.secret:
        summary += ", secret"
    context.finish(str(path), "adversaries", summary)


class _Sheet:
    """One adversary being entered. What has no place on a sheet goes into a note on them."""

    def __init__(self, context: ImportContext, file: str, adversary: Adversary) -> None:
        self.context, self.file = context, file
        self.name, self.record = adversary.name, adversary.record
        self.rules = GAME.rules(context.batch.state)
        self.fields: dict[str, str] = {}
        self.notes: list[str] = []

    def enter(self) -> None:
        self._take_free_name()
        self._read_numbers()
        self._read_skills()
        batch, secret = self.context.batch, self.context.choices.secret
        batch.enter(AddCharacter(self.name, "", True, secret, GAME.name, self.fields))
        who = batch.entries[-1].number
        for command in self._gear(who):
            try:
                batch.enter(command)
            except Refusal as refusal:
                self._remark(f"{refusal} It is kept in their note.")
        for key, value in sorted(self.record.items()):
            if key not in _ON_SHEET + _SITE_ONLY:
                self.notes.append(f"{key.capitalize()}: {_text(value)}")
        self.context.note("\n".join(self.notes), who, secret=secret)

    def _remark(self, message: str) -> None:
        self.context.remark(self.file, 0, f"{self.name}: {message}")

    def _keep(self, label: str, value: Any, problem: str) -> None:
        self.notes.append(f"{label}: {_text(value)}")
        self._remark(f"{problem}, so it is kept in their note.")

    def _take_free_name(self) -> None:
        if self.context.character(self.name) is not None or slug(self.name) in RESERVED:
            free = self.context.numbered(self.name)
            self._remark(f"That name is taken, so this one is called {free}.")
            self.name = free

    def _put(self, field: str, label: str, value: Any, least: int, most: int) -> None:
        number = _whole(value)
        if number is not None and least <= number <= most:
            self.fields[field] = str(number)
        else:
            self._keep(label, value, f'{label} cannot be "{line(_text(value), 40)}"')

    def _read_numbers(self) -> None:
        if (kind := fold(_text(self.record.get("type")))) in _KINDS:
            self.fields["kind"] = kind
        elif kind:
            self._keep("Type", kind, f'The type "{line(kind, 40)}" is none of {listed(_KINDS)}')
        for key, value in _lowered(self.record["characteristics"]).items():
            if key in CHARACTERISTICS:
                self._put(key, titled(key), value, 0, self.rules.sheet.highest_rating)
            else:
                self._keep(titled(key), value, f'There is no characteristic "{line(key, 40)}"')
        for key, value in _lowered(self.record.get("derived")).items():
            if key not in _DERIVED:
                self.notes.append(f"{key.capitalize()}: {_text(value)}")
            elif not (key == "strain" and _whole(value) == 0):
                self._put(_DERIVED[key], titled(key), value, int(key != "soak"), limits.NUMBER)
        wanted = [*CHARACTERISTICS, "soak", "wounds.max"]
        if kind == "nemesis":
            wanted.append("strain.max")
        if missing := [field for field in wanted if field not in self.fields]:
            self._remark(f"The sheet has the game's default for {listed(missing)}.")

    def _read_skills(self) -> None:
        skills = self.record.get("skills")
        ranks = dict(skills) if isinstance(skills, dict) else {}
        group = []
        for each in [] if isinstance(skills, dict) else _members(skills):
            if ranked := re.fullmatch(r"(.+?):? ([0-9]+)", _text(each)):
                ranks[ranked[1]] = ranked[2]
            else:
                group.append(titled(self._skill(_text(each))) or _text(each))
        if group:  # a minion has ranks in these only as one of a group
            self.notes.append(f"Group skills: {', '.join(group)}")
        for text, rank in ranks.items():
            if skill := self._skill(text):
                self._put(skill, titled(skill), rank or 0, 0, self.rules.sheet.highest_rating)
            else:
                self._keep(text, rank, f'There is no skill "{line(text, 40)}"')

    def _skill(self, text: str) -> str:
        """A skill's key, or nothing. `Lightsaber (Willpower)` also pairs the two on the sheet."""
        if len(text) > limits.NAME:
            return ""
        paired = re.fullmatch(rf"(?i)(.+?)\W+({'|'.join(CHARACTERISTICS)})\W*", text)
        typed = skill_key(paired[1] if paired else text, self.rules)
        known = {letters(skill): skill for skill in self.rules.skills}
        if not (skill := known.get(letters(typed), "")):
            for close in get_close_matches(
                letters(typed.removeprefix("knowledge-")), known, n=1, cutoff=0.82
            ):
                skill = known[close]
                self._remark(f'The skill "{line(text, 40)}" is read as {titled(skill)}.')
        if skill and paired:
            self.fields[f"{skill}.characteristic"] = fold(paired[2])
        return skill

    def _gear(self, who: int) -> Iterator[Command]:
        """A stat block's soak counts its armor, so armor is only an item here."""
        held: set[str] = set()
        for key in ("weapons", "gear"):
            for each in _members(self.record.get(key)):
                parts = _lowered(each)
                text = _text(parts.get("name") if parts else each)
                short = text.partition(" (")[0] if len(text) > _LONGEST_ITEM else text
                if not slug(title := line(short, limits.NAME - 10)):
                    continue
                titles = (f"{title} {n}" if n > 1 else title for n in count(1))
                title = next(each for each in titles if slug(each) not in held)
                held.add(slug(title))
                weapon = self._weapon(who, title, parts) if key == "weapons" else None
                yield weapon or AddItem(who, title)

    def _weapon(self, who: int, title: str, parts: dict[str, Any]) -> AddWeapon | None:
        skill = self._skill(_text(parts.get("skill")))
        written = parts.get("plus-damage", parts.get("damage"))
        if skill and (damage := _whole(written)) is not None:
            plus = "plus-damage" in parts or _text(written).startswith("+")
            return AddWeapon(who, title, skill, f"{damage:+}" if plus else str(damage))
        self._remark(f"{title} comes with no known skill and damage, so it is a plain item.")
        return None


def _whole(value: Any) -> int | None:
    try:
        return integer(_text(value))
    except BadInput:
        return None
