"""The conflicts that only a merge has, beside those of the rules."""

from collections.abc import Mapping
from typing import Any

from ....domain.common.reveals import Reveal
from ....domain.core.commands import Command, EarlierEntry, EntryLookup
from ....domain.core.dice import Dice
from ....domain.core.errors import Refusal
from ....domain.core.names import slug
from ....domain.engine import Decision
from ....domain.entries import Entry
from ....domain.notation.usages import usage_of
from ....projections.players import exposes
from ....projections.previews import SIDES
from ...journal.rows import OperationKind, Position
from ...queries.reader import Reader
from ..rebuild import LineBuilder
from ..writer import Writer
from .tails import Tails


class MergeBuilder(LineBuilder):
    """No secret becomes public, and no definition of ours is replaced, without the GM's word."""

    def __init__(
        self,
        tails: Tails,
        line: Mapping[int, Entry],
        marks: Mapping[str, int],
        writer: Writer,
        reader: Reader,
        base: Position,
        policy: str,
        settle: Mapping[int, str],
        *,
        rolls: bool,
    ) -> None:
        ways = {n: [it for it in text.split(",") if it not in SIDES] for n, text in settle.items()}
        settle = {number: ",".join(words) for number, words in ways.items() if words}
        super().__init__(writer, reader, base, policy, settle, rolls=rolls)
        self._tails, self._marks = tails, marks
        only_ours = (entry for number, entry in line.items() if number not in tails.theirs)
        self._definitions = {name: it for it in only_ours if (name := _defined(it))}

    def _recall_as_recorded(self, position: Position | None) -> EntryLookup:
        return super()._recall_as_recorded(position) if position else self._recall_theirs

    def _recall_theirs(self, number: int) -> EarlierEntry | None:
        if entry := self._tails.theirs.get(number):
            return EarlierEntry(entry.command.story, entry.events)
        return None if number in self._tails.ours else self._before_base(number)

    def _decide(self, entry: Entry, command: Command, dice: Dice) -> Decision:
        decision = super()._decide(entry, command, dice)
        if self._settling(entry.number)[0] != "waive":
            self._check_still_secret(decision.revising(entry, command))
            self._check_definition(entry)
        return decision

    def _check_still_secret(self, new: Entry) -> None:
        lines = self._tails.ours, self._tails.theirs
        versions = [line[new.number] for line in lines if new.number in line]
        if all(exposes(old, new) for old in versions):
            message = "Here it would show players something that was secret."
            raise Refusal("history.exposes", message, waivable=True)
        if isinstance(new.command, Reveal) and all(_tells_more(old, new) for old in versions):
            message = "One copy changed what this reveals, so players would see that change too."
            raise Refusal("history.exposes", message, waivable=True)

    def _check_definition(self, entry: Entry) -> None:
        name = None if entry.number in self._tails.ours else _defined(entry)
        if name and (ours := self._definitions.get(name)) and ours.command != entry.command:
            message = f"#{ours.number} defines that here too. With a waiver, the later one holds."
            raise Refusal("history.name-taken", message, waivable=True)

    def append(self, kind: OperationKind, **fields: Any) -> int:
        row, gone = super().append(kind, **fields), dict(self.removed)
        for name, number in self._marks.items():
            if number not in gone:
                self._writer.append("mark", branch=self.reader.branch, name=name, number=number)
        return row


def _tells_more(old: Entry, new: Entry) -> bool:
    return any(not event.secret and event not in old.events for event in new.events)


def _defined(entry: Entry) -> tuple[str, str] | None:
    """What an entry defines, where the rules would let a second one replace it without a word."""
    command = entry.command
    usage = getattr(command, "usage", "")  # a stored form need not be a verb
    if usage.startswith("rules add "):
        return usage, getattr(entry.events[0], "game", "")
    if not usage.startswith("define "):
        return None
    name = next(iter(usage_of(type(command)).arguments.values())).name
    return usage, slug(str(getattr(command, name)))
