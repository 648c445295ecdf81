"""The routes, letting a browser in, and errors as answers."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...domain.core.errors import LedgerError
from ...ledger.storage import Replaced
from . import answers, api, pages, share, table_page
from .change_feed import ChangeFeed
from .drawing import draw
from .links import Link
from .middleware import RequestGuard
from .openapi import document
from .served_campaign import NoLink, ServedCampaign

_COOKIE = "campaign-ledger-link"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_STATUS = {"no-token": 401, "forbidden": 403, "refused": 409, "storage": 503}


def _link(request: Request) -> Link:
    link: Link | None = request.app.state.campaign.links.find(request.cookies.get(_COOKIE, ""))
    if not link or link.id != request.path_params["link"]:
        raise NoLink
    return link


def _join(request: Request) -> Response:
    """Trade a link for a cookie, so that the token leaves the address bar.

    Each link has a path of its own: the GM's tab and one on the wall can share a browser.
    """
    campaign: ServedCampaign = request.app.state.campaign
    link = campaign.admit(request.query_params.get("token", "")).link
    path = f"/at/{link.id}/"
    secure = (
        request.url.scheme == "https" or campaign.address.url == f"https://{request.url.netloc}"
    )
    response = RedirectResponse(path, 303)
    response.set_cookie(
        _COOKIE, link.token, _COOKIE_SECONDS, path=path, secure=secure, httponly=True
    )
    return response


def _page(name: str, work: Callable[..., str | Response], method: str = "GET") -> Route:
    """A route for a function of a visit and, if it has a second argument, of what was asked."""
    shapes = list(work.__annotations__.values())[1:-1]

    def answer(request: Request, body: bytes) -> str | Response:
        visit = request.app.state.campaign.admit(_link(request).token)
        if method == "GET":
            return work(visit, *(api.query_of(request, shape) for shape in shapes))
        return work(visit, *(api.decode(body, shape) for shape in shapes))

    async def endpoint(request: Request) -> Response:
        body, attempt = await request.body(), request.headers.get("x-attempt", "")[:40]
        with request.app.state.change_feed.working(request.cookies.get(_COOKIE, ""), attempt):
            result = await run_in_threadpool(answer, request, body)
        if method == "POST":
            request.app.state.change_feed.check_now()
        return HTMLResponse(result) if isinstance(result, str) else result

    return Route(f"/at/{{link}}/{name}", endpoint, methods=[method])


async def _events(request: Request) -> Response:
    """This waits for neither the campaign's lock nor the routes' threads, which may all be busy."""
    link = await asyncio.to_thread(_link, request)
    stream: Response = request.app.state.change_feed.stream(link, page=True)
    return stream


def _failed(request: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    data: dict[str, Any]
    if isinstance(error, LedgerError):
        status, data = _STATUS.get(error.kind, 422), error.as_data()
    elif isinstance(error, HTTPException):
        status, data = error.status_code, {"kind": "bad-input", "message": error.detail}
        headers |= error.headers or {}
    else:
        return Response(status_code=400)  # nobody is left to read it
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status == 503:  # its own words name files, so they go to the GM's terminal
        request.app.state.report(str(error))
        data["message"] = "The campaign could not be read or written. The GM's terminal says why."
        if isinstance(error, Replaced):
            data["message"] = f"For the GM: the campaign {error.problem}"
    if request.url.path.startswith("/api/"):
        return Response(msgspec.json.encode({"error": data}), status, headers, "application/json")
    template = "problem.html" if "x-fragment" in request.headers else "error_page.html"
    return HTMLResponse(draw(template, error=data, status=status), status, headers)


@asynccontextmanager
async def _beating(app: Starlette) -> AsyncIterator[None]:
    polling = asyncio.create_task(app.state.change_feed.run())
    yield
    app.state.change_feed.close()
    await polling


def application(campaign: ServedCampaign, report: Callable[[str], None]) -> Starlette:
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse.
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css")):
        mimetypes.add_type(kind, suffix)
    app = Starlette(
        routes=[
            Route("/", _join),
            *(Route(call.path, call.answer, methods=[call.method]) for call in api.API_ROUTES),
            Route("/api/events", api.events),
            Route("/api/openapi.json", lambda _: JSONResponse(document())),
            Route("/at/{link}/events", _events),
            *(_page(*route) for route in table_page.ROUTES),
            _page("history", pages.history),
            _page("branches", pages.branches),
            _page("audit", pages.audit),
            _page("entry", pages.entry),
            _page("why", pages.why),
            _page("ask", answers.ask),
            _page("share", share.share),
            _page("export", share.export),
            _page("links", share.change_link, "POST"),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ],
        middleware=[Middleware(RequestGuard, campaign.address)],
        exception_handlers=dict.fromkeys((LedgerError, HTTPException, ClientDisconnect), _failed),
        lifespan=_beating,
    )
    app.state.campaign, app.state.change_feed, app.state.report = (
        campaign,
        ChangeFeed(campaign, report),
        report,
    )
    return app
