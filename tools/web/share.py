"""The Share page: the links, for the GM, and exports to download."""

from io import BytesIO
from typing import Literal
from urllib.parse import quote

import segno
from markupsafe import Markup
from msgspec import Struct
from starlette.responses import Response, StreamingResponse

from ...domain.core.errors import BadInput
from ...domain.core.names import match, slug
from ...ledger.permissions import MANAGE_LINKS, SEE_SECRETS
from ..exports import FORMATS
from ..exports.emphasis import read_markdown
from .drawing import draw, draw_page
from .links import GM, WATCH
from .served_campaign import Visit

_PIECE = 1_000_000  # bytes of a download


def _code(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", title="QR code"))


def share(visit: Visit) -> str:
    campaign = visit.campaign
    manages = visit.access.may(MANAGE_LINKS)
    invited = campaign.invite() if manages else []
    held = {link.holder for _, link in invited}
    idle = [link for link in campaign.links.all().values() if manages and link.holder not in held]
    with visit.ledger.reading() as reader:
        return draw_page(
            "share.html",
            visit,
            reader,
            links=[(name, link, campaign.address.link(link.token)) for name, link in invited],
            idle=idle,
            local=campaign.address.local,
            others=campaign.address.others,
            code=_code,
            formats=FORMATS.values(),
        )


def recap(visit: Visit) -> str:
    """The players' copy, even for the GM, who may read it aloud or paste it into chat."""
    with visit.archive.reading() as own:
        text = b"".join(FORMATS["recap"].render(own.players_view())).decode()
    return draw("recap.html", text=text, lines=[it for it in read_markdown(text) if it.spans])


class LinkChange(Struct, frozen=True):
    link: str  # its id
    seat: str = ""  # to give it to; without one, it is revoked


def change_link(visit: Visit, change: LinkChange) -> str:
    visit.check(MANAGE_LINKS)
    campaign = visit.campaign
    link = next((it for it in campaign.links.all().values() if it.id == change.link), None)
    if link is None:
        raise BadInput("That link has been revoked already.")
    if change.seat:
        name = campaign.seats().get(change.seat)
        if not name or link.holder in (GM, WATCH, change.seat):
            raise BadInput("Only a player's link can be given, and only to another player.")
        campaign.links.move(link, change.seat, name)
        return draw("notice.html", text=f"That link is now {name}'s.", go="")
    campaign.links.revoke(link)
    go = f"/?token={campaign.links.of(GM, link.name).token}" if link.holder == GM else ""
    return draw("notice.html", text="That link no longer works.", go=go)


class Download(Struct, frozen=True):
    format: str
    view: Literal["players", "gm"] = "players"


def export(visit: Visit, asked: Download) -> Response:
    if asked.view == "gm":
        visit.check(SEE_SECRETS)
    wanted = FORMATS[match(asked.format, {name: name for name in FORMATS}, "format")]
    with visit.archive.reading() as own:
        reader = own if asked.view == "gm" else own.players_view()
        content = BytesIO()
        content.writelines(wanted.render(reader))
    view = "-gm" if asked.view == "gm" else ""
    name = f"{slug(reader.title)}-{wanted.name}{view}{wanted.suffix}"
    return download(name, content.getvalue(), wanted.media_type)


def download(name: str, content: bytes, media_type: str) -> Response:
    """It is sent in pieces, since each layer below would copy the whole."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": disposition, "Content-Length": str(len(content))}
    pieces = (content[start : start + _PIECE] for start in range(0, len(content), _PIECE))
    return StreamingResponse(pieces, 200, headers, media_type)
