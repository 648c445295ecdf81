"""The links that let people in. They are kept in the user's own folder, never in the campaign."""

import hmac
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

import msgspec
from platformdirs import user_state_path

from ...domain.core.errors import StorageError
from ...ledger import Ledger

GM, WATCH = "gm", "watch"
_FRESH = 1.0  # seconds until a link that another server revoked stops working here


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


class Link(msgspec.Struct, frozen=True):
    token: str
    holder: str  # GM, WATCH or a player's seat
    name: str  # as it was when the link was made
    row: int  # the journal's last row then, and its hash
    seal: str

    @property
    def id(self) -> str:
        """Names the link in an address, and lets nobody in."""
        return _digest(self.token)[:8]

    def request(self, request_id: str) -> str:
        """A request id that no other link can make, and that tells nothing of the token."""
        return hmac.new(self.token.encode(), request_id.encode(), sha256).hexdigest()[:32]


class Links:
    """One file for each link, so that two servers never write over each other's."""

    def __init__(self, ledger: Ledger, place: str) -> None:
        self._ledger = ledger
        # A copy of the campaign, or a new one under its name, must not answer to these links.
        campaign = _digest(f"{place}\n{ledger.seal_at(1)}")[:24]
        self.folder = user_state_path("campaign-ledger", appauthor=False) / "links" / campaign
        self._links: dict[str, Link] = {}
        self._read_at = 0.0
        self._lock = Lock()  # Windows cannot delete a file that another thread is reading
        with self._guarded():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for link in self._read().values():
            # After a restored backup, a character's number may be given to another character.
            if link.holder.startswith("character:") and ledger.seal_at(link.row) != link.seal:
                self.revoke(link)

    def all(self) -> dict[str, Link]:
        """By holder."""
        return self._read() if time.monotonic() - self._read_at > _FRESH else self._links

    def find(self, token: str) -> Link | None:
        given = token.encode(errors="replace")
        links = self.all().values()
        return next((it for it in links if hmac.compare_digest(it.token.encode(), given)), None)

    def of(self, holder: str, name: str, token: str = "") -> Link:
        """A holder's link, made now if there is none."""
        if holder not in self._read():
            with self._ledger.lock:
                now = self._ledger.last_seen()
            link = Link(token or secrets.token_urlsafe(24), holder, name, now.rows, now.seal)
            with self._guarded():
                handle, draft = tempfile.mkstemp(dir=self.folder)  # readable by this user alone
                try:
                    with os.fdopen(handle, "wb") as file:
                        file.write(msgspec.json.encode(link))
                    with suppress(FileExistsError):
                        os.link(draft, self._path(holder))
                finally:
                    Path(draft).unlink()
        return self._read()[holder]

    def revoke(self, link: Link) -> None:
        with self._guarded():
            self._path(link.holder).unlink(missing_ok=True)
        self._read()

    def move(self, link: Link, holder: str, name: str) -> None:
        """Give a link to another seat, in place of the one that it had."""
        if replaced := self._read().get(holder):
            self.revoke(replaced)
        self.of(holder, name, link.token)  # first, or its pages would find it revoked meanwhile
        self.revoke(link)

    def _path(self, holder: str) -> Path:
        return self.folder / f"{_digest(holder)[:16]}.json"

    def _read(self) -> dict[str, Link]:
        links = {}
        with self._guarded():
            for path in sorted(self.folder.glob("[!.]*.json")):  # macOS may add ._NAME.json
                try:
                    link = msgspec.json.decode(path.read_bytes(), type=Link)
                except FileNotFoundError:
                    continue
                except msgspec.DecodeError:
                    raise StorageError(f"{path} is damaged. Delete it to get a new link.") from None
                links[link.holder] = link
        self._links, self._read_at = links, time.monotonic()
        return links

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            problem = error.strerror or error
            raise StorageError(f"Links cannot be kept in {self.folder}: {problem}.") from None
