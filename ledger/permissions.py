"""Who may do what. Verbs declare what they are, `check` decides, and every front end asks it."""

from typing import Literal, NamedTuple

from ..domain.common.notes import OwnSecret
from ..domain.core.commands import Command
from ..domain.core.errors import Forbidden
from ..domain.core.field_types import SeatField
from ..domain.core.names import listed, slug
from ..domain.core.state import State
from ..domain.core.subjects import Subject
from ..domain.core.verbs import Field, Verb, fields_of, verb_name
from .history.views import Audience

Role = Literal["gm", "player", "watcher"]


class Access(NamedTuple):
    """Who is using the campaign."""

    by: str = "GM"
    role: Role = "gm"
    seat: str | None = None  # one player's; None lets a player act for any player's character
    by_link: bool = False  # they came by a web link, and do not hold the campaign's file
    lost_seat: bool = False  # a player's link, which only watches while it has no character

    @property
    def players(self) -> bool:
        """Whether they have the players' view."""
        return self.role != "gm"

    @property
    def audience(self) -> Audience:
        """Whose view they read. What is drawn for one user may be shown to their whole audience."""
        return (self.seat or "players") if self.players else "gm"

    @property
    def view_name(self) -> str:
        """One player's view is not for passing on to the others, so it must say whose it is."""
        if not self.players:
            return "the GM's view"
        return f"{self.by}'s view, with whispers" if self.seat else "the players' view"

    def may(self, request: "Request") -> bool:
        """`check` as a question, for deciding what to offer."""
        try:
            check(self, request)
        except Forbidden:
            return False
        return True

    def plays(self, subject: Subject) -> bool:
        """Whether they may act for a subject. A stash is every player's."""
        if self.role == "player":
            own = bool(subject.seat) and self.seat in (None, subject.seat)
            return own or subject.kind == "stash"
        return self.role == "gm"


ANY_PLAYER = Access("A player", "player")
WATCHER = Access("A watcher", "watcher", by_link=True)


class Action(NamedTuple):
    """Something that needs a right, and is not one verb."""

    refusal: str = ""  # what a player is told; empty if players may do it


ENTER = Action()  # anything at all, before it is known which verb
IMPORT = Action("Only the GM can import.")
MANAGE_LINKS = Action("Only the GM can do that.")
SEE_SECRETS = Action("Only the GM can do that.")
KEEP_SECRET = Action("Only the GM can keep a secret.")
WAIVE = Action("Only the GM can waive a rule.")
WHISPER = Action("Only the GM can whisper to a player. To tell the GM alone, add secret.")
UNDO_ANY = Action("Players can undo only their own entry, while it is the latest. Ask the GM.")
REDO_ANY = Action("Players can redo only their own undo, while it is the latest. Ask the GM.")

_OPTIONS = {"waive": WAIVE, "secret": KEEP_SECRET}
_SEATED = {"undo": UNDO_ANY, "redo": REDO_ANY}  # with no seat, no entry is a player's own

Request = Verb | type[Verb] | Field | Action


def check(access: Access, request: Request, state: State | None = None) -> None:
    """Raise `Forbidden` unless `access` may use a verb or an option, or take an action.

    A verb's class asks whether they may ever use it. A game command with its values also needs
    `state`, as they see it, to tell whose characters act.
    """
    if access.role == "gm":
        return
    if isinstance(request, Field):
        request = _action_of(request, access)
    if isinstance(request, Action):
        if request.refusal:
            raise Forbidden(request.refusal)
        _check_not_watching(access)
        return
    verb = request if isinstance(request, type) else type(request)
    word = verb.usage.split()[0]
    if not verb.only_reads:
        _check_not_watching(access)
    if not verb.by_players or (verb.reads_journal and access.by_link):
        if issubclass(verb, Command):
            raise Forbidden(f'Only the GM can enter "{verb_name(verb)}".')
        raise Forbidden(f'Only the GM can use "{word}".')
    if word in _SEATED and not access.seat:
        check(access, _SEATED[word])
    if isinstance(request, Command):
        assert state is not None
        for field in fields_of(verb).values():
            value = getattr(request, field.name)
            if value != field.default and not (field.key == "to" and value == access.seat):
                check(access, field)
        _check_actors(access, request, state)


def _action_of(option: Field, access: Access) -> Action:
    if isinstance(option.type, SeatField):
        return WHISPER
    if isinstance(option.type, OwnSecret) and access.seat:
        return ENTER
    return _OPTIONS.get(option.key, ENTER)


def _check_not_watching(access: Access) -> None:
    if access.role == "watcher":
        why = "has no character just now" if access.lost_seat else "is for watching"
        raise Forbidden(f"This link {why}, so it can enter nothing.")


def _check_actors(access: Access, command: Command, state: State) -> None:
    for who in command.actors(state):
        actor = None if who is None else state.subject(who)
        if actor and not actor.retired and access.plays(actor):
            continue
        own = [each.name for each in state.active() if access.plays(each)]
        yours = f" You play {listed(own)}." if own and access.seat else ""
        raise Forbidden(f"You cannot act for {actor.name if actor else 'the GM'}.{yours}")


def player_access(state: State, name: str) -> Access:
    """The rights of the player with this whole name. A name that is nobody's plays no character."""
    for seat, own in state.seat_names().items():
        if slug(own) == slug(name):
            return Access(own, "player", seat)
    return Access(name, "player", f"player:{slug(name)}")
