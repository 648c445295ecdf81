"""What every request passes before it reaches a route, and the headers on every answer."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...domain.core import limits
from .addresses import Address

BODY_BYTES = 1_000_000  # room for the longest line that the notation takes
UPLOAD_BYTES = limits.IMPORT_BYTES + BODY_BYTES  # the files, and the headers between them
_TOO_LARGE = "That request is too large: {:,} bytes at most."
# A stream must not wait in a buffer, a download may be huge, and a size can give away a token.
_NOT_COMPRESSED = ("/events", "/export", "/backup", "/share")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def _is_upload(path: str) -> bool:
    return path.startswith("/at/") and path.endswith("/upload")


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.compressing = GZipMiddleware(app, compresslevel=4)  # every screen asks at once

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        plain = scope.get("path", "").endswith(_NOT_COMPRESSED)
        await (self.app if plain else self.compressing)(scope, receive, send)


class RequestGuard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self.app = app
        self.address = address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received, most = 0, UPLOAD_BYTES if _is_upload(scope["path"]) else BODY_BYTES

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, _TOO_LARGE.format(most))
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                static = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "no-cache" if static else "no-store"
            await send(message)

        app = self.app
        if problem := self._problem(scope, most):
            status, kind, text = problem
            app = JSONResponse({"error": {"kind": kind, "message": text}}, status)
        return await app(scope, counted, headed)

    def _problem(self, scope: Scope, most: int) -> tuple[int, str, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        reached = (scope.get("server") or [""])[0].removeprefix("::ffff:")
        if name != reached and name not in self.address.names:
            text = "The table does not answer to that name. To use it: campaign serve --url URL"
            return 400, "bad-input", text
        if scope["method"] in ("GET", "HEAD"):
            return None
        ours = (None, self.address.url, f"http://{host}", f"https://{host}")
        site = headers.get("sec-fetch-site", "none")
        if headers.get("origin") not in ours or site not in ("same-origin", "none"):
            return 403, "forbidden", "Another site cannot enter anything here."
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length[:20]) > most:
            return 413, "bad-input", _TOO_LARGE.format(most)
        return None
