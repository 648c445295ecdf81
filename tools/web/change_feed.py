"""Noticing that the campaign has changed, whoever changed it, and telling each open stream."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from ...domain.core.errors import StorageError
from ...ledger.queries.reader import Reader
from .links import GM, WATCH, Link
from .served_campaign import ServedCampaign, stamp_of

_POLL = 0.05  # seconds between looks for what other programs wrote
_API_PING, _PAGE_PING = 10, 1  # seconds between signs of life; a page must soon notice their end


class Head(msgspec.Struct, frozen=True):
    """The data of a `head` event."""

    head: str
    latest: int  # the number of the last entry; 0 if there is none


def _event(reader: Reader) -> str:
    head = Head(reader.token, next((entry.number for _, entry in reader.backwards()), 0))
    data = msgspec.json.encode(head).decode()
    return f"event: head\nid: {stamp_of(reader)}\ndata: {data}\n\n"


class _Snapshot(NamedTuple):
    seal: str = ""
    events: Mapping[str, str] = {}  # by a link's holder: a whisper moves only one player's head
    holders: Mapping[str, str] = {}  # by a link's token


class ChangeFeed:
    """One look at the store serves every stream, and none is made while nobody listens."""

    def __init__(self, campaign: ServedCampaign, report: Callable[[str], None]) -> None:
        self._campaign, self._report = campaign, report
        self._snapshot: _Snapshot | None = None  # None while the campaign cannot be read
        self._listeners: dict[
            asyncio.Event, _Snapshot | None
        ] = {}  # with the snapshot that each last had
        self._due = asyncio.Event()
        self._closed = False
        self._working: list[tuple[str, str]] = []  # the token and name of each page's open request

    @contextmanager
    def working(self, token: str, attempt: str) -> Iterator[None]:
        """Name a request in its own link's pings, so that the page can tell slow from lost."""
        self._working.append((token, attempt))
        try:
            yield
        finally:
            self._working.remove((token, attempt))

    def _ping(self, link: Link, *, page: bool) -> str:
        own = [attempt for token, attempt in self._working if attempt and token == link.token]
        data = {"working": own} if page and own else {}
        return f"event: ping\ndata: {msgspec.json.encode(data).decode()}\n\n"

    def check_now(self) -> None:
        self._due.set()

    def close(self) -> None:
        """End the streams, which a server that is stopping would wait for."""
        self._closed = True
        self._due.set()

    async def run(self) -> None:
        while not self._closed:
            self._due.clear()
            # A stream that opens during this look waits for the next, which is no older than it.
            listeners = list(self._listeners)
            self._snapshot = await run_in_threadpool(self._look)
            for listener in listeners:
                if (
                    self._listeners.get(listener, self._snapshot) != self._snapshot
                    or not self._snapshot
                ):
                    listener.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), _POLL if self._listeners else None)
        for listener in self._listeners:
            listener.set()

    def _look(self) -> _Snapshot | None:
        try:
            holders = {link.token: link.holder for link in self._campaign.links.all().values()}
            with self._campaign.ledger.reading() as reader:
                if self._snapshot and self._snapshot.seal == reader.seal:
                    return self._snapshot._replace(holders=holders)
                public = reader.players_view()
                events = {GM: _event(reader), WATCH: _event(public)}
                events |= {it: _event(reader.players_view(it)) for it in public.state().seats()}
                return _Snapshot(reader.seal, events, holders)
        except StorageError as error:
            self._report(str(error))
            return None

    def stream(self, link: Link, *, page: bool = False) -> StreamingResponse:
        events = self._events(link, page=page)
        return StreamingResponse(events, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")

    async def _events(self, link: Link, *, page: bool) -> AsyncIterator[str]:
        quiet = _PAGE_PING if page else _API_PING
        woken, sent, clock = asyncio.Event(), "", asyncio.get_running_loop().time
        links: object = None  # as this page last knew them
        self._listeners[woken] = _Snapshot()
        self.check_now()
        try:
            yield "retry: 1000\n\n"
            sign_due = clock() + quiet
            while not self._closed:
                try:
                    await asyncio.wait_for(woken.wait(), sign_due - clock())
                except TimeoutError:
                    # At fixed times: if a secret entry put this off, that would give it away.
                    sign_due = clock() + quiet
                    yield self._ping(link, page=page)
                    continue
                woken.clear()
                snapshot = self._listeners[woken] = self._snapshot
                if not snapshot or link.token not in snapshot.holders:
                    return
                holder = snapshot.holders[link.token]  # the GM may have given it to another seat
                if (event := snapshot.events.get(holder, snapshot.events[WATCH])) != sent:
                    sent = event
                    yield event
                known, links = links, snapshot.holders if holder == GM else holder
                if page and known not in (None, links):
                    yield "event: links\ndata: {}\n\n"
        finally:
            del self._listeners[woken]
