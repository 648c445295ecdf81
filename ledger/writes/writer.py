"""`Writer`: decides one request's commands and stages their operations, inside a transaction."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...domain.common.house_rules import LoadRules
from ...domain.common.notes import Whisperable
from ...domain.common.scenes import SessionEnded, SessionStarted
from ...domain.common.time import LoadCalendar
from ...domain.core.commands import Command
from ...domain.core.dice import FATE_DIE, Dice, Die, NeedsDice, NoSuchFace, Roll
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.game import Unseen
from ...domain.core.names import listed
from ...domain.core.state import State
from ...domain.core.verbs import Verb, subjects_in
from ...domain.engine import Decision, decide
from ...domain.entries import Entry
from ...domain.game_files.add_rules import AddRules
from ...domain.notation.grammar import Faces
from ...projections.players import exposes
from ...projections.previews import Preview
from ..files.games import with_file_text
from ..files.rules import with_settings
from ..history.history import History
from ..journal.rows import OperationKind
from ..permissions import Access, check
from ..queries.reader import Reader, reader_for

Roller = Callable[[int], int]


class Stale(Refusal):
    """The branch has moved since its author last saw it."""

    def __init__(self) -> None:
        super().__init__(
            "history.stale",
            "The campaign has moved on since you last looked, so nothing was changed. "
            "Look again, then repeat this if you still mean it.",
        )


class WriteResult(NamedTuple):
    """What a verb did: the row that it staged, if any, and what to tell its author."""

    row: int | None = None
    warnings: tuple[str, ...] = ()
    preview: Preview | None = None
    summary: str = ""
    copied: bool = False  # the row is the last of another copy's, which a merge took as they were


_SECRET_UNTIL_ENTERED = WriteResult(
    summary="It would show something that is secret until it is entered."
)


@dataclass(eq=False, repr=False)  # each method is compiled at every start
class Writer:
    history: History
    access: Access
    request: str
    roller: Roller | None  # None in a dry run, which must never show a face
    branch: str | None = None  # where the author names one, instead of the working branch
    stale: bool = False  # the head is not the one that the author saw
    folder: Path | None = None  # that file names are relative to; None forbids files
    settle: Mapping[int, str] = field(default_factory=dict)
    dry_run: bool = False
    ended_session: bool = False
    file_notes: list[str] = field(default_factory=list)  # on the files that this line has read
    previewed: dict[str, str] = field(default_factory=dict)  # other copies' seals, as last shown
    unfinished: list[Any] | None = None  # a correction, kept for this request's next attempt
    now: int = field(default_factory=lambda: int(time.time()))

    def reader(self) -> Reader:
        return reader_for(self.history, self.access, self.branch)

    def append(self, kind: OperationKind, **fields: Any) -> int:
        access = self.access
        return self.history.append(
            kind, self.request, access.by, self.now, seat=access.seat or "", **fields
        )

    def roller_for(self, number: int, recorded: Sequence[Roll] = ()) -> Roller | None:
        """What rolls the dice that an entry needs beyond those `recorded`."""
        return self.roller

    def utc_offset(self, number: int) -> int | None:
        """How far the author's clock is ahead of UTC, in minutes."""
        return time.localtime(self.now).tm_gmtoff // 60

    def new_entry(self, decision: Decision, number: int, command: Command) -> Entry:
        entry = decision.entry(number, self.access.by, self.now, command)
        # The first entry dates the preparation, as a session's start dates the session.
        if number == 1 or any(isinstance(event, SessionStarted) for event in entry.events):
            return replace(entry, utc_offset=self.utc_offset(number))
        return entry

    def check_fresh(self) -> None:
        if self.stale:
            raise Stale

    def complete(self, command: Command) -> Command:
        """The command as it will be stored, with nothing left to look up."""
        if isinstance(command, LoadRules):
            return with_settings(command, self.folder, self.file_notes.append)
        if isinstance(command, AddRules):
            return with_file_text(command, self.folder, self.file_notes.append)
        if isinstance(command, LoadCalendar):
            from ..files.calendars import with_definition

            return with_definition(command, self.folder, self.file_notes.append)
        if isinstance(command, Whisperable) and command.secret and self.access.seat:
            return replace(command, secret=False, to=self.access.seat)  # a player's own secret
        return command

    def enter(
        self, command: Command, faces: Faces = (), recorded: Sequence[Roll] = ()
    ) -> WriteResult:
        """Decide a game command at the head, and stage its entry."""
        reader = self.reader()
        check(self.access, command, reader.state())
        command = self.complete(command)
        number = self.history.heads.last_number + 1
        dice = Dice(self.roller_for(number), recorded, faces)
        # An answer that rests on a veiled number must cost an entry, or trying each face finds it.
        blind = self.access.players and _names_a_veil(reader.state(), command)
        if blind:
            _check_faces(reader.state(), faces)
        try:
            if blind and self.dry_run:
                with suppress(Unseen):
                    decide(reader.state(), command, dice, number)
                return _SECRET_UNTIL_ENTERED
            if self.access.players:
                decision = self._decide_for_player(reader, command, dice, number)
            else:
                decision = decide(reader.state(), command, dice, number, reader.recall(reader.head))
        except NeedsDice as needs:  # only a dry run has no roller
            return WriteResult(summary=f"It would roll {needs.wanted}.")
        if not blind:
            check_all_used(dice)
        entry = self.new_entry(decision, number, command)
        if self.dry_run and self.access.players and _tells_too_much(entry):
            return _SECRET_UNTIL_ENTERED
        self.ended_session |= any(isinstance(event, SessionEnded) for event in entry.events)
        self.stale = False  # the head is now the author's own
        row = self.append("entry", branch=reader.branch, base=reader.head, entries=(entry,))
        return WriteResult(row, tuple(decision.warnings))

    def _decide_for_player(
        self, reader: Reader, command: Command, dice: Dice, number: int
    ) -> Decision:
        """The GM's state decides, but every word of the answer comes from the players' own."""
        faces = list(dice.spare)
        try:
            decision = decide(self.history.states.at(reader.head), command, dice, number)
        except (Refusal, BadInput):
            decide(reader.state(), command, Dice(self.roller, dice.used, faces), number)
            raise Refusal("core.ask-the-gm", "That cannot be entered now. Ask the GM.") from None
        try:
            seen = decide(reader.state(), command, Dice(self.roller, decision.dice), number)
        except (Refusal, BadInput):
            return decision._replace(warnings=[])
        return decision._replace(warnings=seen.warnings)


def _names_a_veil(state: State, command: Command) -> bool:
    return any(state.subjects[who].veiled for who in subjects_in(command))


def _check_faces(state: State, faces: Faces) -> None:
    """Before the decision, which would refuse a wrong face only if it came to roll that die."""
    from ...projections.rolls import shown_die

    for name, face in faces:
        die = FATE_DIE if name == FATE_DIE.name else Die(name, shown_die(state, name).sides)
        if not 1 <= face <= die.sides:
            raise NoSuchFace(die, face)


def _tells_too_much(entry: Entry) -> bool:
    """For a player's dry run. A command may reach someone veiled without naming them."""
    told = (it for it in entry.events if it.behind_veil and it.is_seen(leads=False))
    return any(told) or exposes(None, entry)


def check_all_used(dice: Dice) -> None:
    if dice.spare:
        spare = listed(f"{die}:{face}" for die, face in dice.spare[:10])
        raise BadInput(f"dice= gives {spare}, which this command does not roll.")


class HistoryVerb(Verb, frozen=True):
    """A verb that works on the history, or checks it, instead of making an entry."""

    def perform(self, writer: Writer) -> WriteResult:
        raise NotImplementedError
