"""Letting a browser in by its link, and telling one that has none what to do."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ...domain.core.errors import LedgerError
from .links import GM, Link
from .served_campaign import NoLink, ServedCampaign

COOKIE = "campaign-ledger-link"
_LAST = "campaign-ledger-last"  # the id of a link, which lets nobody in
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class LinkNotOpened(LedgerError):
    """The visitor's link may well be good, but this browser has never seen it."""

    kind = NoLink.kind

    def __init__(self) -> None:
        super().__init__(
            "Open the link from the GM in this browser, or scan its QR code. If it came in a chat "
            "app, copy the link from the message itself, and paste it here."
        )


def _with_id(campaign: ServedCampaign, name: str) -> Link | None:
    return next((it for it in campaign.links.all().values() if it.id == name), None)


def link_of(request: Request) -> Link:
    """The link that a page's address names, if the browser holds it."""
    campaign: ServedCampaign = request.app.state.campaign
    link = campaign.links.find(request.cookies.get(COOKIE, ""))
    if link and link.id == request.path_params["link"]:
        return link
    raise LinkNotOpened if _with_id(campaign, request.path_params["link"]) else NoLink


def join(request: Request) -> Response:
    """Trade a link for a cookie, so that the token leaves the address bar.

    Each link has a path of its own: the GM's tab and one on the wall can share a browser.
    """
    campaign: ServedCampaign = request.app.state.campaign
    if not (token := request.query_params.get("token")):
        if last := _with_id(campaign, request.cookies.get(_LAST, "")):
            return RedirectResponse(f"/at/{last.id}/", 303)
        raise LinkNotOpened
    link = campaign.admit(token).link
    path = f"/at/{link.id}/"
    secure = (
        request.url.scheme == "https" or campaign.address.url == f"https://{request.url.netloc}"
    )
    response = RedirectResponse(path, 303)
    response.set_cookie(
        COOKIE, link.token, _COOKIE_SECONDS, path=path, secure=secure, httponly=True
    )
    if link.holder != GM:  # on a shared screen, the bare address must not open the GM's secrets
        response.set_cookie(_LAST, link.id, _COOKIE_SECONDS, secure=secure, httponly=True)
    return response
