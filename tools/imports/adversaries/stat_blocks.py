"""One adversary's record, as a Genesys sheet with its gear."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import count
from typing import Any

from msgspec.structs import replace

from ....domain.common.characters import AddCharacter
from ....domain.common.subjects import RESERVED
from ....domain.core import limits
from ....domain.core.errors import BadInput, Refusal
from ....domain.core.names import fold, listed, slug
from ....domain.games.genesys import qualities
from ....domain.games.genesys.gear import AddItem, AddWeapon
from ....domain.games.genesys.rules import CHARACTERISTICS
from ....domain.games.genesys.skills import skill_key, titled
from ....domain.games.genesys.state import GAME, RANGES, Gear
from ..context import ImportContext, letters, line
from .files import Adversary, Record, listing, lowered, title_of, whole, words

_KINDS = ("minion", "rival", "nemesis")
_DERIVED = {"soak": "soak", "wounds": "wounds.max", "strain": "strain.max"}
_ON_SHEET = ("name", "type", "characteristics", "derived", "skills")
_SITE_ONLY = ("id", "devonly")
_LONGEST_ITEM = 40  # beyond this, what an item has in brackets is left to the note
_STEM = 7  # letters that make two words forms of one, as Negotiate and Negotiation are
_REACHES: tuple[qualities.Reach, ...] = ("melee", "ranged")


@dataclass
class Unapplied:
    """What a whole import keeps only as text, so that it is reported once."""

    parts: set[str] = field(default_factory=set)
    qualities: set[str] = field(default_factory=set)
    weapons: set[str] = field(default_factory=set)  # given by name, and not found


class StatBlock:
    """One adversary being entered. What has no place on a sheet goes into a note on them."""

    def __init__(
        self,
        context: ImportContext,
        file: str,
        adversary: Adversary,
        armory: dict[str, Record],
        unapplied: Unapplied,
    ) -> None:
        self.context, self.file, self.armory, self.unapplied = context, file, armory, unapplied
        self.name, self.record = adversary.name, adversary.record
        self.rules = GAME.rules(context.batch.state)
        self.fields: dict[str, str] = {}
        self.notes: list[str] = []

    def enter(self) -> None:
        self._take_free_name()
        self._read_numbers()
        self._read_skills()
        self._read_talents()
        gear, derived = list(self._gear()), lowered(self.record.get("derived"))
        weapons = [each for each in gear if isinstance(each, AddWeapon)]
        self._read_defence(derived.get("defence", derived.get("defense")), weapons)
        if "abilities" in self.record:
            self.unapplied.parts.add("abilities")
        batch, choices = self.context.batch, self.context.choices
        added = AddCharacter(self.name, "", True, choices.secret, GAME.name, self.fields)
        batch.enter(replace(added, veiled=choices.veiled, offstage=choices.offstage))
        who = batch.entries[-1].number
        for command in gear:
            try:
                batch.enter(replace(command, who=who))
            except Refusal as refusal:
                self._remark(f"{refusal} It is kept in their note.")
        for key, value in sorted(self.record.items()):
            if key not in _ON_SHEET + _SITE_ONLY:
                self.notes.append(f"{key.capitalize()}: {words(value)}")
        self.context.note("\n".join(self.notes), who, secret=choices.secret or choices.veiled)

    def _remark(self, message: str) -> None:
        self.context.remark(self.file, 0, f"{self.name}: {message}")

    def _keep(self, label: str, value: Any, problem: str) -> None:
        self.notes.append(f"{label}: {words(value)}")
        self._remark(f"{problem}, so it is kept in their note.")

    def _take_free_name(self) -> None:
        if self.context.character(self.name) is not None or slug(self.name) in RESERVED:
            free = self.context.numbered(self.name)
            self._remark(f"That name is taken, so this one is called {free}.")
            self.name = free

    def _put(self, field: str, label: str, value: Any, least: int, most: int) -> None:
        number = whole(value)
        if number is not None and least <= number <= most:
            self.fields[field] = str(number)
        else:
            self._keep(label, value, f'{label} cannot be "{line(words(value), 40)}"')

    def _read_numbers(self) -> None:
        if (kind := fold(words(self.record.get("type"))).rstrip(".")) in _KINDS:
            self.fields["kind"] = kind
        elif kind:
            self._keep("Type", kind, f'The type "{line(kind, 40)}" is none of {listed(_KINDS)}')
        for key, value in lowered(self.record["characteristics"]).items():
            if key in CHARACTERISTICS:
                self._put(key, titled(key), value, 0, self.rules.sheet.highest_rating)
            else:
                self._keep(titled(key), value, f'There is no characteristic "{line(key, 40)}"')
        for key, value in lowered(self.record.get("derived")).items():
            if key in ("defence", "defense"):
                continue
            if key not in _DERIVED:
                self.notes.append(f"{key.capitalize()}: {words(value)}")
            elif not (key == "strain" and whole(value) == 0):
                self._put(_DERIVED[key], titled(key), value, int(key != "soak"), limits.NUMBER)
        if kind == "rival" and "strain.max" in self.fields:
            self.fields["tracks-strain"] = "yes"
        wanted = [*CHARACTERISTICS, "soak", "wounds.max"]
        if kind == "nemesis":
            wanted.append("strain.max")
        if missing := [field for field in wanted if field not in self.fields]:
            self._remark(f"The sheet has the game's default for {listed(missing)}.")

    def _read_skills(self) -> None:
        skills = self.record.get("skills")
        ranks = dict(skills) if isinstance(skills, dict) else {}
        group = []
        for each in [] if isinstance(skills, dict) else map(words, listing(skills)):
            if ranked := re.fullmatch(r"(.+?):? ([0-9]+)", each):
                ranks[ranked[1]] = ranked[2]
            elif self.fields.get("kind") != "minion":
                self._keep("Skill", each, f'The skill "{line(each, 40)}" has no rank')
            elif skill := self._skill(each):
                group.append(skill)
            else:
                self._keep("Group skill", each, f'There is no skill "{line(each, 40)}"')
        if group:
            self.fields["group-skills"] = ",".join(dict.fromkeys(group))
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
            word = letters(typed.removeprefix("knowledge-"))
            stems = [it for it in known if len(it) >= _STEM and it[:_STEM] == word[:_STEM]]
            close = get_close_matches(word, known, n=1, cutoff=0.82)
            if close or len(stems) == 1:
                skill = known[(close or stems)[0]]
                self._remark(f'The skill "{line(text, 40)}" is read as {titled(skill)}.')
        if skill and paired:
            self.fields[f"{skill}.characteristic"] = fold(paired[2])
        return skill

    def _read_talents(self) -> None:
        titles = (line(title_of(each)) for each in listing(self.record.get("talents")))
        talents = [title.replace(",", "") for title in titles if slug(title)]
        if any(qualities.key_of(each) != "adversary" for each in talents):
            self.unapplied.parts.add("the effects of talents")
        talents.sort(key=lambda each: qualities.key_of(each) != "adversary")
        while len(",".join(talents)) > limits.TEXT:  # the note has them all
            talents.pop()
        if talents:
            self.fields["talents"] = ",".join(talents)

    def _read_defence(self, value: Any, weapons: list[AddWeapon]) -> None:
        """A stat block's defence counts its weapons, which add theirs on a sheet."""
        pair = value if isinstance(value, list) else re.split("[|/,]", words(value or 0))
        if isinstance(value, dict):
            pair = [lowered(value).get(against, 0) for against in _REACHES]
        stated = [whole(each or 0) for each in (pair * 2 if len(pair) == 1 else pair)]
        numbers = [each for each in stated if each is not None and each >= 0]
        if not len(numbers) == len(stated) == len(_REACHES):
            self._keep("Defence", value, f'Defence cannot be "{line(words(value), 40)}"')
            return
        for against, number in zip(_REACHES, numbers, strict=True):
            added = sum(
                qualities.defence_from(Gear(qualities=it.qualities), against) for it in weapons
            )
            if added > number:
                self._remark(f"Their weapons raise {against} defence from {number} to {added}.")
            elif added < number:
                self.fields[f"defence.{against}"] = str(number - added)

    def _gear(self) -> Iterator[AddWeapon | AddItem]:
        """Commands with no holder yet. A stat block's soak counts armor, so armor is an item."""
        held: set[str] = set()
        for key in ("weapons", "gear"):
            for each in listing(self.record.get(key)):
                text = title_of(each)
                short = text.partition(" (")[0] if len(text) > _LONGEST_ITEM else text
                if not slug(title := line(short, limits.NAME - 10)):
                    continue
                titles = (f"{title} {n}" if n > 1 else title for n in count(1))
                title = next(each for each in titles if slug(each) not in held)
                held.add(slug(title))
                weapon = self._weapon(title, text, lowered(each)) if key == "weapons" else None
                yield weapon or AddItem(0, title)

    def _weapon(self, title: str, text: str, parts: Record) -> AddWeapon | None:
        if parts.keys() <= {"name"}:
            if letters(text) not in self.armory:
                self.unapplied.weapons.add(title)
                return None
            parts = self.armory[letters(text)]
            if "notes" in parts:
                self.notes.append(f"{title}: {words(parts['notes'])}")
        if "notes" in parts:
            self.unapplied.parts.add("notes on weapons")
        skill = self._skill(words(parts.get("skill")))
        written = parts.get("plus-damage", parts.get("damage"))
        if not skill or (damage := whole(written)) is None:
            self._remark(f"{title} comes with no known skill and damage, so it is a plain item.")
            return None
        plus = "plus-damage" in parts or words(written).startswith("+")
        reach = next((it for it in RANGES if it == fold(words(parts.get("range")))), None)
        if "range" in parts and not reach:
            problem = f'{title} has the unknown range "{line(words(parts["range"]), 40)}"'
            self._keep(f"Range of {title}", parts["range"], problem)
        crit = max(0, whole(rating := parts.get("critical")) or 0)
        if not crit and letters(words(rating)) not in ("", "0", "na", "none"):
            problem = f'{title} cannot have the critical rating "{line(words(rating), 40)}"'
            self._keep(f"Critical rating of {title}", rating, problem)
        text = f"{damage:+}" if plus else str(damage)
        found = self._qualities(title, parts.get("qualities"))
        return AddWeapon(0, title, skill, text, crit=crit, range=reach, qualities=found)

    def _qualities(self, weapon: str, value: Any) -> tuple[str, ...]:
        found: dict[str, str] = {}
        for text in filter(slug, (line(title_of(each)) for each in listing(value))):
            try:
                quality = qualities.read_quality(text.replace(",", ""))
            except BadInput:
                self._keep(weapon, text, f'{weapon} has "{text}" with no rating')
            else:
                found.setdefault(qualities.key_of(quality), quality)
        left = found.keys() - {*qualities.APPLIED, "superior", "clangy"}
        self.unapplied.qualities |= set(map(titled, left))
        return tuple(found.values())
