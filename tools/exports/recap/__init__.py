"""A session as an account for someone who missed it. Every sentence comes from the record.

Each event says how much it is worth in a recap and how it is told, and each game which of its
numbers matter: see `Event` and `RecapRules`.
"""

from collections.abc import Iterator

from ....domain.common.scenes import SessionStarted
from ....domain.core.errors import BadInput
from ....ledger.queries.reader import Reader
from ..source import SECRETS, Filters
from . import discord
from .account import Account


def _last_session(reader: Reader) -> str:
    """The last in which something has happened, since the next may have been started."""
    number = reader.state().story.session
    latest = next((it for _, it in reader.backwards() if it.events[0].worth() != "setup"), None)
    if number > 1 and latest and any(isinstance(it, SessionStarted) for it in latest.events):
        number -= 1
    return str(number) if number else ""


def _recap(reader: Reader, filters: Filters) -> tuple[str, list[str]]:
    """The warning and the paragraphs. The GM's copy holds secrets if the players' differs."""
    if not (filters.session or filters.scene):
        filters = filters._replace(session=_last_session(reader))
    blocks = list(Account(reader, filters).blocks())
    try:
        shared = reader.players or blocks == list(Account(reader.players_view(), filters).blocks())
    except BadInput:  # the filters choose nothing that players can see
        shared = False
    return "" if shared and not reader.notice else f"> **{SECRETS}**", blocks


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    warning, blocks = _recap(reader, filters)
    yield "\n\n".join(filter(None, [warning, *blocks])) + "\n"


def write_for_discord(reader: Reader, filters: Filters) -> Iterator[str]:
    warning, blocks = _recap(reader, filters)
    yield discord.divided(discord.messages(blocks, warning))
