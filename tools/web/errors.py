"""An error as an answer: JSON for the API, and a fragment or a page for a browser."""

from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from ...domain.core.errors import LedgerError
from ...ledger.storage import Replaced
from .drawing import draw

_STATUS = {"no-token": 401, "forbidden": 403, "refused": 409, "storage": 503}


def error_response(request: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    data: dict[str, Any]
    if isinstance(error, LedgerError):
        status, data = _STATUS.get(error.kind, 422), error.as_data()
    elif isinstance(error, OSError):  # as when an upload or a backup finds no room
        status, data = _STATUS["storage"], {"kind": "storage"}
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
        elif isinstance(error, OSError) and error.strerror:
            data["message"] = f"The GM's computer could not read or write a file: {error.strerror}."
    if request.url.path.startswith("/api/"):
        return Response(msgspec.json.encode({"error": data}), status, headers, "application/json")
    template = "problem.html" if "x-fragment" in request.headers else "error_page.html"
    return HTMLResponse(draw(template, error=data, status=status), status, headers)
