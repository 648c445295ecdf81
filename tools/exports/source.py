"""What an export is made from: one reader's timeline under some filters, and how to label it."""

from typing import NamedTuple

from ...domain.common.scenes import SessionStarted
from ...domain.core.errors import BadInput
from ...domain.core.field_types import CharacterField
from ...domain.core.names import counted
from ...domain.core.state import State
from ...ledger.queries.reader import Reader
from ...projections.selection import Selection, number_range
from ...projections.timeline import Timeline

SECRETS = "GM's copy: this holds secrets. For one to share, export with --as players."


class Filters(NamedTuple):
    """As typed. `session` and `scene` are a number or a range such as 3-5."""

    session: str = ""
    scene: str = ""
    character: str = ""


EVERYTHING = Filters()


def refuse_filters(filters: Filters, because: str) -> None:
    if given := [name for name, value in filters._asdict().items() if value]:
        raise BadInput(f"{because}, so it takes no --{given[0]}.")


def _skipped(reader: Reader, selection: Selection) -> tuple[int, State | None]:
    """How many entries lie before the chosen sessions, and the players' state if it differs."""
    first = selection.sessions[0] if selection.sessions else 0
    for position, entry in reader.backwards() if first else ():
        if any(isinstance(it, SessionStarted) and it.number <= first for it in entry.events):
            before = reader.shortened(position, position.length - 1)
            seen = reader.players_view().state(before)
            return before.length, None if seen == reader.state(before) else seen
    return 0, None


class ExportSource:
    def __init__(self, reader: Reader, filters: Filters) -> None:
        self.reader = reader
        self.title = reader.title
        selection = Selection(
            CharacterField().parse(filters.character, reader.scope())
            if filters.character
            else None,
            scenes=number_range(filters.scene) if filters.scene else None,
            sessions=number_range(filters.session) if filters.session else None,
        )
        self.timeline = Timeline(reader.steps, selection, *_skipped(reader, selection))
        self.filtered = selection != Selection()
        if self.filtered and not self.timeline.sessions:
            story = reader.state().story
            raise BadInput(
                f"There are no entries for {', '.join(self._filters())}: {reader.branch} has "
                f"{counted(story.session, 'session')} and {counted(story.scene, 'scene')}."
            )

    def _filters(self) -> list[str]:
        it = self.timeline.selection
        parts = [
            f"{noun} {span[0]}" if span[0] == span[-1] else f"{noun}s {span[0]}–{span[-1]}"
            for noun, span in (("session", it.sessions), ("scene", it.scenes))
            if span
        ]
        return parts + ([] if it.who is None else [self.reader.state().character(it.who).name])

    @property
    def extent(self) -> str:
        """`41 entries · session 2 · Mara · branch heist`."""
        parts = [counted(self.timeline.count, "entry", "entries"), *self._filters()]
        if len(self.reader.branches) > 1:
            parts.append(f"branch {self.reader.branch}")
        if self.reader.players:
            parts.append(self.reader.access.view_name)
        return " · ".join(parts)

    def warning(self, *, sheets: bool = False) -> str:
        """What goes at the top, if anything. `sheets` is for a format that shows whole states."""
        timeline = self.timeline
        secret = timeline.secret_states if sheets else timeline.secret_entries
        unpublished = bool(self.reader.notice)
        return SECRETS if secret or unpublished else ""
