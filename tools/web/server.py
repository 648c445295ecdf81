"""Running the table: announcing its links, and stopping cleanly."""

import gc
import signal
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path

import uvicorn

from ...domain.core.blocks import Verbatim
from ...domain.core.errors import BadInput
from ...domain.core.names import listed
from ..terminal.screen import Screen
from ..verbs.context import Context
from .addresses import Address, address_of, listen
from .app import application
from .links import GM, WATCH, Link
from .qr_codes import print_code
from .served_campaign import ServedCampaign


class Server(uvicorn.Server):
    def __init__(self, campaign: ServedCampaign, report: Callable[[str], None]) -> None:
        self.app = application(campaign, report)
        super().__init__(
            uvicorn.Config(
                self.app,
                log_level="error",
                access_log=False,  # it would print tokens
                server_header=False,
                ws="none",
                timeout_keep_alive=75,  # so that a phone need not connect again for each entry
                timeout_graceful_shutdown=3,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.change_feed.close()
        await super().shutdown(sockets)


def serve(context: Context, host: str, port: int, url: str) -> int:
    if context.branch:
        raise BadInput("The table follows the working branch, so serve takes no --branch.")
    ledger = context.ledger
    place = ledger.name if "://" in context.location else Path(context.location).resolve()
    with listen(host, port) as listener:
        address = address_of(host, listener.getsockname()[1], url)
        campaign = ServedCampaign(ledger, str(place), address)
        server = Server(campaign, _reporter(context.err))
        # Uvicorn raises a signal again once it has stopped, and the campaign is still to be closed.
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, server.handle_exit)
        links = campaign.invite()
        if context.json:
            tokens = {link.holder: link.token for _, link in links}
            context.out.json(
                {"url": address.url, "gm_token": tokens[GM], "watch_token": tokens[WATCH]}
            )
            for name, link in links[2:]:
                context.out.json({"player": name, "token": link.token})
        else:
            _announce(context.out, ledger.last_seen().title, address, links)
        sys.setswitchinterval(0.0005)  # until a tap is in, and long work gives way to it
        gc.freeze()  # or each full collection would pause the table to walk all that is loaded
        server.run([listener])
    return 0


def _reporter(err: Screen) -> Callable[[str], None]:
    """Says each problem once a minute at most: every screen runs into it, and keeps trying."""
    said: dict[str, float] = {}

    def report(problem: str) -> None:
        if problem not in said or time.monotonic() - said[problem] > 60:
            said[problem] = time.monotonic()
            err.say(problem, "problem")

    return report


def _announce(out: Screen, title: str, address: Address, links: list[tuple[str, Link]]) -> None:
    out.say(f"{title} is on the table.\n", "head")
    if not address.local:
        # The GM's own code is on the Share page, behind a click: this screen gets shown around.
        for name, link in links[1:]:
            out.say(name, "head")
            print_code(out, address.link(link.token))
            out.say()
    width = max(len(name) for name, _ in links)
    out.draw(Verbatim(f"  {name:{width}}  {address.link(link.token)}") for name, link in links)
    out.say("\nKeep the GM link to yourself. Its Share page has links for later players too.")
    if address.local:
        out.say("These work on this computer only. For phones: campaign serve --host 0.0.0.0")
    if address.others:
        others = listed((f"--url {url}" for url in address.others), "or")
        out.say(f"If phones cannot open these, they may be on another network. Add {others}")
    out.say("To stop: Ctrl+C", "notice")
