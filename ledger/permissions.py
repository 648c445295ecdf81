"""Who is at the keyboard, and what players may enter."""

from typing import NamedTuple

from ..domain.core.commands import Command
from ..domain.core.errors import Forbidden
from ..domain.core.names import listed, slug
from ..domain.core.state import State
from ..projections.narration import verb_name


class Access(NamedTuple):
    by: str = "GM"
    players: bool = False
    seat: str | None = None  # one player's; None lets a player act for any player's character


def seat_names(state: State) -> dict[str, str]:
    """Each seat's name: its player's, or its character's where no player is named."""
    return {seat: first.player or first.name for seat, (first, *_) in state.seats().items()}


def player_access(state: State, name: str) -> Access:
    """The rights of the player with this whole name. A name that is nobody's plays no character."""
    for seat, own in seat_names(state).items():
        if slug(own) == slug(name):
            return Access(own, True, seat)
    return Access(name, True, f"player:{slug(name)}")


def check_player(access: Access, command: Command, state: State) -> None:
    """Raise `Forbidden` unless this player may enter the command. `state` is the players'."""
    if not command.by_players:
        raise Forbidden(f'Only the GM can enter "{verb_name(type(command))}".')
    if command.waive:
        raise Forbidden("Only the GM can waive a rule.")
    if getattr(command, "secret", False):
        raise Forbidden("Only the GM can keep a secret.")
    own = [each for each in state.active() if each.seat and access.seat in (None, each.seat)]
    for who in command.actors():
        if who not in [each.id for each in own]:
            other = "the GM" if who is None else state.character(who).name
            yours = f" You play {listed(each.name for each in own)}." if own and access.seat else ""
            raise Forbidden(f"You cannot act for {other}.{yours}")
