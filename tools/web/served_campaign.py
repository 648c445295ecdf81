"""One served campaign, and what the holder of a link may see and do in it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from zlib import crc32

from ...domain.core.errors import BadInput, LedgerError
from ...domain.notation.tokens import tokenize
from ...ledger import Ledger, Receipt
from ...ledger.permissions import ANY_PLAYER, ENTER, WATCHER, Access, Request, check
from ...ledger.queries.reader import LATEST, Reader
from ...ledger.writes.corrections import Correction
from ...ledger.writes.dispatch import ledger_grammar
from ...ledger.writes.writer import Stale
from .addresses import Address
from .links import GM, WATCH, Link, Links

T = TypeVar("T")


class NoLink(LedgerError):
    kind = "no-token"

    def __init__(self) -> None:
        super().__init__("This needs a link from the GM. If you had one, it has been revoked.")


def stamp_of(reader: Reader) -> str:
    """Changes whenever a reader's pages do. For the GM, a mark or a publish counts too."""
    if not reader.players:
        return reader.seal[:16]
    seat = reader.access.seat  # a link that is given to another seat shows another page
    return f"{reader.token}.{crc32(seat.encode()):x}" if seat else reader.token


class ServedCampaign:
    def __init__(self, ledger: Ledger, place: str, address: Address) -> None:
        self.ledger = ledger
        self.address = address
        self.links = Links(ledger, place)
        # Reading years of play takes seconds, and under a lock of its own it holds up no entry.
        self.archive = ledger.with_own_lock()
        ledger.folder = self.archive.folder = None
        self._ledgers: dict[Access, Ledger] = {}
        ledger.index_requests()
        with ledger.reading() as reader:
            reader.latest(LATEST)
        self._kept: tuple[str, dict[object, Any]] = "", {}

    def kept(self, reader: Reader, key: object, make: Callable[[], T]) -> T:
        """Something made once for each view of the journal as it now is. Hold the reader."""
        if self._kept[0] != reader.seal:
            self._kept = reader.seal, {}
        kept, key = self._kept[1], (reader.access.audience, key)
        if key not in kept:
            kept[key] = make()
        made: T = kept[key]
        return made

    def _acting(self, access: Access) -> Ledger:
        """Kept, since making one asks the store what is new, and so does using it."""
        if access not in self._ledgers:
            self._ledgers[access] = self.ledger.acting(access)
        return self._ledgers[access]

    def seats(self) -> dict[str, str]:
        """The name of each seat that players know of."""
        with self._acting(ANY_PLAYER).reading() as reader:
            return reader.state().seat_names()

    def invite(self) -> list[tuple[str, Link]]:
        """The name and link of the GM, the watchers and each player, making any that is missing."""
        names = {GM: "GM", WATCH: "Watch"} | self.seats()
        return [(name, self.links.of(holder, name)) for holder, name in names.items()]

    def admit(self, token: str) -> "Visit":
        link = self.links.find(token)
        if link is None:
            raise NoLink
        if link.holder == GM:
            access = self.ledger.access
        elif link.holder != WATCH and (name := self.seats().get(link.holder)):
            access = Access(name, "player", link.holder, by_link=True)
        else:
            access = WATCHER._replace(lost_seat=link.holder != WATCH)
        return Visit(self, link, access, self._acting(access))


@dataclass
class Visit:
    campaign: ServedCampaign
    link: Link
    access: Access
    ledger: Ledger

    @property
    def gm(self) -> bool:
        return not self.access.players

    @property
    def watching(self) -> bool:
        """A player's link watches too, for as long as its seat has no character."""
        return not self.access.may(ENTER)

    @property
    def archive(self) -> Ledger:
        """The campaign for work that may be long. It waits neither for the table nor for others."""
        shared = self.campaign.archive
        ledger = (shared.with_own_lock() if shared.lock.busy else shared).acting(self.access)
        ledger.folder = None
        return ledger

    def check(self, request: Request) -> None:
        check(self.access, request)

    def do(
        self,
        line: str,
        *,
        request_id: str | None = None,
        seen: str | None = None,
        dry_run: bool = False,
        settle: Mapping[int, str] | None = None,
    ) -> Receipt:
        """`Ledger.do`. Without `seen`, an undo or a correction applies to whatever is latest."""
        self.check(ENTER)
        request = self.link.request(request_id) if request_id else None

        def do(ledger: Ledger) -> Receipt:
            with ledger.reading():
                return ledger.do(
                    line, request_id=request, seen=seen, dry_run=dry_run, settle=settle
                )

        if dry_run or self._corrects(line):
            try:
                with self.ledger.lock.released():  # it may replay years
                    return do(self.archive)
            except Stale:
                if seen:
                    raise
        return do(self.ledger)

    def _corrects(self, line: str) -> bool:
        with suppress(BadInput):
            forms = ledger_grammar(self.ledger.games).forms(tokenize(line))
            return self.gm and issubclass(forms[0].verb, Correction)
        return False
