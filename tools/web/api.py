"""The JSON API, for bots."""

from collections.abc import Callable
from itertools import islice
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from ...domain.core.errors import BadInput, Refusal
from ...ledger import Receipt
from ...projections.narration import Narration, narrate
from ...projections.values import Plain
from .questions import QUESTIONS, PointQuery
from .served_campaign import ServedCampaign, Visit

T = TypeVar("T")
RequestId = Annotated[str, Meta(min_length=1, max_length=200)]


class EntriesQuery(Struct, frozen=True, forbid_unknown_fields=True):
    after: Annotated[str, Meta(description="A point. The default is the start.")] = "0"
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class Entries(Struct, frozen=True):
    """Entries in order. `next` is the `after` of the next page, or null on the last."""

    entries: list[Narration]
    next: int | None
    head: str


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """One line of notation."""

    line: str
    request_id: Annotated[RequestId, Meta(description="A repeat counts once.")] | None = None
    seen: Annotated[str, Meta(description="The head that an undo or a correction saw.")] | None = ""
    dry_run: bool = False


def state(visit: Visit, query: PointQuery) -> dict[str, Plain]:
    """Every value by its path."""
    return (visit.archive if query.at else visit.ledger).values(at=query.at)


def entries(visit: Visit, query: EntriesQuery) -> Entries:
    """A page of entries, oldest first."""
    with visit.archive.reading() as reader:
        try:
            branch, start = reader.locate(query.after or "0")
        except BadInput as problem:
            if not query.after.isdecimal():
                raise
            # No typo: whoever follows the log must be able to tell that its last entry has gone.
            raise Refusal("history.no-entry", str(problem)) from None
        reader = reader.on(branch)
        steps = list(islice(reader.steps(start=start.length), query.limit + 1))
        page = [narrate(step) for step in steps[: query.limit]]
        return Entries(page, page[-1].number if steps[query.limit :] else None, reader.token)


def commands(visit: Visit, order: Order) -> Receipt:
    """Carry out one line of notation. When this answers, it is durable."""
    return visit.do(order.line, request_id=order.request_id, seen=order.seen, dry_run=order.dry_run)


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInput(f"That request cannot be read: {error}.") from None


def query_of(request: Request, shape: type[T], **known: object) -> T:
    """`known` gives fields that are not in the address, for the shapes that have them."""
    known = {key: it for key, it in known.items() if hasattr(shape, key)}
    try:
        return msgspec.convert(dict(request.query_params) | known, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"That address cannot be read: {error}.") from None


async def admit(request: Request) -> Visit:
    """The visit of a bearer token. A cookie never counts here."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    campaign: ServedCampaign = request.app.state.campaign
    return await run_in_threadpool(campaign.admit, token)


class ApiRoute(NamedTuple):
    """A route. Its function's annotations give what it takes and what it answers."""

    method: str
    work: Callable[..., object]
    refused: str = ""  # what a 409 means, if it can give one

    @property
    def path(self) -> str:
        return f"/api/{self.work.__name__}"

    @property
    def takes(self) -> type[Struct]:
        shape: type[Struct] = list(self.work.__annotations__.values())[1]
        return shape

    async def answer(self, request: Request) -> Response:
        visit = await admit(request)
        if self.method == "GET":
            answer = await run_in_threadpool(self.work, visit, query_of(request, self.takes))
        else:
            asked = decode(await request.body(), self.takes)
            answer = await run_in_threadpool(self.work, visit, asked)
            request.app.state.change_feed.check_now()
        return Response(msgspec.json.encode(answer), media_type="application/json")


API_ROUTES = (
    ApiRoute("GET", state),
    ApiRoute("GET", entries, "The entry that `after` numbers is not on the line."),
    ApiRoute("POST", commands, "A rule refuses it, or the campaign has moved on from `seen`."),
    *(ApiRoute("GET", question) for question in QUESTIONS),
)


async def events(request: Request) -> Response:
    """Server-sent events: `head` at once and after each change, and `ping` now and then."""
    stream: Response = request.app.state.change_feed.stream((await admit(request)).link)
    return stream
