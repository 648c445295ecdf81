"""The OpenAPI document, generated from the API's own types."""

from functools import cache
from typing import Any

import msgspec

from ...projections.previews import Preview
from .api import API_ROUTES, events
from .change_feed import Head

_ERRORS = {
    "400": "The table does not answer to that host name.",
    "401": "The token is missing or revoked.",
    "403": "This token may not do that.",
    "413": "The request is too large.",
    "422": "The request cannot be understood.",
    "503": "The campaign could not be read or written.",
}
_OF_ANY_ROUTE = ("400", "401", "503")
_OF_READING = (*_OF_ANY_ROUTE, "422")


class Problem(msgspec.Struct):
    """A refusal has `rule` and `waivable`, and a correction's conflicts have `preview`."""

    kind: str
    message: str
    rule: str = ""
    waivable: bool = False
    preview: Preview | None = None


class Failure(msgspec.Struct):
    error: Problem


def _json(description: str, schema: object) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


@cache
def document() -> dict[str, Any]:
    answers = [call.work.__annotations__["return"] for call in API_ROUTES]
    (failure, _, *schemas), components = msgspec.json.schema_components(
        [Failure, Head, *answers, *(call.takes for call in API_ROUTES)],
        ref_template="#/components/schemas/{name}",
    )
    paths: dict[str, Any] = {}
    names = {call.takes.__name__ for call in API_ROUTES if call.method == "GET"}
    queries = {name: components.pop(name) for name in names}
    for call, answer, asked in zip(API_ROUTES, schemas, schemas[len(API_ROUTES) :], strict=False):
        operation: dict[str, Any] = {"operationId": call.work.__name__}
        operation["summary"] = call.work.__doc__
        if call.method == "GET":
            query = queries[call.takes.__name__]
            operation["parameters"] = [
                {"name": name, "in": "query", "required": name in query["required"], "schema": it}
                for name, it in query["properties"].items()
            ]
        else:
            operation["requestBody"] = _json("What to do.", asked) | {"required": True}
        errors = _ERRORS if call.method == "POST" else {code: _ERRORS[code] for code in _OF_READING}
        errors = errors | {"409": call.refused} if call.refused else errors
        operation["responses"] = {"200": _json("Done.", answer)}
        operation["responses"] |= {code: _json(text, failure) for code, text in errors.items()}
        paths[call.path] = {call.method.lower(): operation}
    stream = {
        "description": "The data of each `head` event is a Head.",
        "content": {"text/event-stream": {"schema": {"type": "string"}}},
    }
    responses = {"200": stream} | {code: _json(_ERRORS[code], failure) for code in _OF_ANY_ROUTE}
    paths["/api/events"] = {
        "get": {"operationId": "events", "summary": events.__doc__, "responses": responses}
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "campaign-ledger", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
