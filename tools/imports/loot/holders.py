"""Whom a loot sheet means by a name."""

import re
from difflib import get_close_matches

from ....domain.common.characters import NO_GAME, AddCharacter
from ....domain.common.subjects import RESERVED, AddStash
from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....domain.core.names import ambiguous, fold, slug
from ..context import ImportContext, letters, name
from .rows import Row

SHARED, HIDDEN = "Party stash", "Secret stash"
_EVERYONE = (
    *("", "party", "theparty", "group", "shared", "all", "everyone", "stash", "partystash"),
    *("partyloot", "nobody", "noone", "none", "unclaimed", "unassigned", "tbd", *RESERVED),
)
_CONTAINER = re.compile(
    r"\b(bag|backpack|bank|base|box|camp|cart|chest|fund|haversack|hold|hole|home|horse|house|"
    r"kitty|locker|mule|pool|purse|sack|safe|ship|stash|storage|treasury|vault|wagon)\b"
)
_SEVERAL = re.compile(r"[,;&/+]| and ")
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*\)$")  # as in `Rook (attuned)`


class Holders:
    def __init__(self, context: ImportContext, file: str) -> None:
        self.context, self.file = context, file
        self.added = 0
        self.names: dict[str, str] = {}  # of those who were here before, by slug
        self.by_word: dict[str, set[int]] = {}  # of their names, and their players' names
        for it in context.batch.state.subjects.of_kind("character", "stash"):
            if not (it.retired or it.secret):
                self.names[slug(it.name)] = it.name
                for word in (*slug(it.name).split("-"), slug(it.player)):
                    self.by_word.setdefault(word, set()).add(it.id)

    def of(self, row: Row) -> int:
        subjects = self.context.batch.state.subjects
        called = _ASIDE.sub("", row.holder)
        for each in filter(letters, (row.holder, called)):
            if exact := subjects.named(each):
                return exact.id
        if letters(called) in _EVERYONE:
            return self._stash(SHARED, secret=False)
        found = sorted(self.by_word.get(slug(called), ()))
        if len(found) > 1:
            raise ambiguous(called, [subjects[who].name for who in found])
        return found[0] if found else self._add(row._replace(holder=called))

    def hidden(self) -> int:
        """An item is as open as its holder, so a secret one needs a stash that is secret."""
        return self._stash(HIDDEN, secret=True)

    def _stash(self, title: str, *, secret: bool) -> int:
        batch, called, number = self.context.batch, title, 1
        while found := batch.state.subjects.named(called):
            if found.kind == "stash" and found.secret == secret and not found.retired:
                return found.id
            called = f"{title} {(number := number + 1)}"
        batch.enter(AddStash(name=called, secret=secret))
        return batch.entries[-1].number

    def _add(self, row: Row) -> int:
        batch, called = self.context.batch, name(row.holder)
        if (added := self.added + 1) > limits.COPIES:
            raise BadInput(f"There are too many new holders: {limits.COPIES} at most.")
        self.added = added
        if _SEVERAL.search(fold(called)):
            raise BadInput(f'"{called}" seems to be several holders. Give each a row.')
        for close in get_close_matches(slug(called), [*self.names, *self.by_word], 1, 0.8):
            meant = self.names.get(close) or batch.state.subjects[min(self.by_word[close])].name
            raise BadInput(
                f'There is nobody called "{called}". Did you mean {meant}? '
                "If not, add them first with character add or stash add."
            )
        if stash := row.stored or _CONTAINER.search(fold(called)):
            batch.enter(AddStash(name=called))
        else:
            batch.enter(AddCharacter(called, rules=NO_GAME))
        what = "a stash" if stash else "a character with no sheet"
        self.context.remark(self.file, row.line, f"{called} is new, and is added as {what}.")
        return batch.entries[-1].number
