"""Where the table listens, the address that people are given, and the names that it answers to."""

import re
import socket
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from ...domain.core.errors import BadInput

_ELSEWHERE = "192.0.2.1", 9  # reserved for examples, so only a default route leads to it
_VIRTUAL = re.compile("^(br-|docker|vbox|virbr|vmnet)|virtualbox|vmware|hyper-v", re.IGNORECASE)


class Address(NamedTuple):
    url: str  # with no slash at its end
    names: frozenset[str]  # that a Host header may give
    others: tuple[str, ...] = ()  # this computer's addresses on its other networks

    @property
    def local(self) -> bool:
        """Whether no other device can use it."""
        host = urlsplit(self.url).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def link(self, token: str) -> str:
        return f"{self.url}/?token={token}"


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BadInput(f"A port is a number from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        problem = str(getattr(error, "strerror", "") or error).partition(" (while")[0]
        raise BadInput(
            f"The table cannot listen on {host}, port {port}: {problem}. "
            "Choose another with --port N or --host ADDRESS."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _routed_address() -> str | None:
    """This computer's address on its default route, if it has one."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_ELSEWHERE)  # for UDP this only chooses a route, and sends nothing
            return str(probe.getsockname()[0])
    except OSError:
        return None


def _own_addresses() -> list[str]:
    """Likeliest first: the routed one, then a home network's, and a virtual machine's last."""
    routed = _routed_address()
    virtual = {
        it.ip: bool(_VIRTUAL.search(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
        if isinstance(it.ip, str) and not it.ip.startswith(("127.", "169.254."))
    }

    def rank(ip: str) -> tuple[bool, ...]:
        return ip != routed, virtual[ip], not ip.startswith("192.168."), not ip.startswith("10.")

    return sorted(virtual, key=rank)


def address_of(host: str, port: int, url: str = "") -> Address:
    hosts = (_own_addresses() or ["127.0.0.1"]) if host in ("0.0.0.0", "::") else [host]
    own = socket.gethostname().lower()
    names = frozenset({"localhost", own, f"{own}.local", *map(str.lower, hosts)})
    if not url:
        first, *others = (f"http://{f'[{it}]' if ':' in it else it}:{port}" for it in hosts)
        return Address(first, names, tuple(others))
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise BadInput(f'--url takes an address such as https://table.example.org, not "{url}".')
    return Address(f"{parts.scheme}://{parts.netloc.lower()}", names | {parts.hostname})
