"""The routes."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...domain.core import limits
from ...domain.core.errors import BadInput, LedgerError
from ...ledger.permissions import IMPORT
from . import (
    about_page,
    answers,
    api,
    audit_page,
    branches_page,
    cast_list,
    command_list,
    detail_panes,
    forms,
    history_page,
    setup_page,
    share,
    submit,
    table_page,
    uploads,
    world_page,
)
from .change_feed import ChangeFeed
from .drawing import draw_page
from .errors import error_response
from .join import COOKIE, join, link_of
from .middleware import Compression, RequestGuard
from .openapi import document
from .priority import Priority
from .served_campaign import ServedCampaign, Visit

# Each is under a link's own path: its name, its function and its method.
PAGES: list[tuple[str, Callable[..., str | Response], str]] = [
    ("", table_page.table, "GET"),
    ("commands", command_list.commands, "GET"),
    ("cast", cast_list.cast_list, "GET"),
    ("form", forms.form, "POST"),
    ("complete", submit.completions, "POST"),
    ("enter", submit.enter, "POST"),
    ("outcome", submit.outcome, "GET"),
    ("world", world_page.world, "GET"),
    ("about", about_page.about, "GET"),
    ("history", history_page.history, "GET"),
    ("branches", branches_page.branches, "GET"),
    ("audit", audit_page.audit, "GET"),
    ("entry", detail_panes.entry, "GET"),
    ("why", detail_panes.why, "GET"),
    ("ask", answers.ask, "GET"),
    ("share", share.share, "GET"),
    ("recap", share.recap, "GET"),
    ("export", share.export, "GET"),
    ("links", share.change_link, "POST"),
    ("setup", setup_page.setup, "GET"),
    ("backup", setup_page.backup, "GET"),
]


def _visit(request: Request) -> Visit:
    campaign: ServedCampaign = request.app.state.campaign
    return campaign.admit(link_of(request).token)


async def _answered(request: Request, answer: Callable[[], Awaitable[str | Response]]) -> Response:
    feed, attempt = request.app.state.change_feed, request.headers.get("x-attempt", "")[:40]
    with feed.working(request.cookies.get(COOKIE, ""), attempt):
        result = await answer()
    if request.method == "POST":
        feed.check_now()
    return HTMLResponse(result) if isinstance(result, str) else result


def _page(name: str, work: Callable[..., str | Response], method: str) -> Route:
    """A route for a function of a visit and, if it has a second argument, of what was asked."""
    shapes = list(work.__annotations__.values())[1:-1]

    def answer(request: Request, body: bytes) -> str | Response:
        visit = _visit(request)
        if method == "POST":
            return work(visit, *(api.decode(body, shape) for shape in shapes))
        fragment = "x-fragment" in request.headers
        try:
            return work(visit, *(api.query_of(request, it, fragment=fragment) for it in shapes))
        except BadInput as error:
            if fragment:
                raise
            # A whole page, which follows the campaign: what its address names may come back.
            with visit.ledger.reading() as reader:
                page = draw_page("not_found.html", visit, reader, problem=str(error))
            return HTMLResponse(page, 422)

    async def endpoint(request: Request) -> Response:
        body = await request.body()
        return await _answered(request, lambda: run_in_threadpool(answer, request, body))

    return Route(f"/at/{{link}}/{name}", endpoint, methods=[method])


async def _upload(request: Request) -> Response:
    """Not a byte of the files is read before their sender is known to be the GM."""
    visit = await run_in_threadpool(_visit, request)
    visit.check(IMPORT)
    sent = api.query_of(request, uploads.Upload)

    async def answer() -> str | Response:
        async with request.form(max_files=limits.FILES, max_fields=0) as form:
            files = [it for it in form.getlist("file") if isinstance(it, UploadFile)]
            return await run_in_threadpool(uploads.upload, visit, sent, files)

    return await _answered(request, answer)


async def _events(request: Request) -> Response:
    """This waits for neither the campaign's lock nor the routes' threads, which may all be busy."""
    link = await asyncio.to_thread(link_of, request)
    stream: Response = request.app.state.change_feed.stream(link, page=True)
    return stream


@asynccontextmanager
async def _polling(app: Starlette) -> AsyncIterator[None]:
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
            Route("/", join),
            *(Route(call.path, call.answer, methods=[call.method]) for call in api.API_ROUTES),
            Route("/api/events", api.events),
            Route("/api/openapi.json", lambda _: JSONResponse(document())),
            Route("/at/{link}/events", _events),
            Route("/at/{link}/upload", _upload, methods=["POST"]),
            *(_page(*route) for route in PAGES),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ],
        middleware=[
            Middleware(Priority),
            Middleware(RequestGuard, campaign.address),
            Middleware(Compression),
        ],
        exception_handlers=dict.fromkeys(
            (LedgerError, OSError, HTTPException, ClientDisconnect), error_response
        ),
        lifespan=_polling,
    )
    app.state.campaign = campaign
    app.state.change_feed = ChangeFeed(campaign, report)
    app.state.report = report
    return app
