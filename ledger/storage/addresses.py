"""The address of a campaign on a PostgreSQL server, read without ever repeating its password."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from ...domain.core.errors import BadInput

_FORM = "postgresql://USER@HOST/DATABASE?campaign=NAME"
# Wide on purpose: a mistyped address taken for a file name would be repeated in full.
_MEANT = r"\w\w://|^\W?postgres\w*(?::|//)|^[^\s/\\:]{2,}:[^\s/\\]+@|password\s*="
_ADDRESS = (
    r"postgres(?:ql)?://(?:(?P<user>[^:@/?]*)(?::[^@/]*)?@)?"
    r"(?P<place>(?:(?:\[[^\]@/?]*\]|[^:@/?,\[]*)(?::[0-9]{1,5})?(?:,|(?=[/?]|$)))*(?:/[^:@?]*)?)"
    r"(?:\?(?P<query>[^@]*))?"
)


class Address(NamedTuple):
    campaign: str
    shown: str  # the whole address but for its passwords
    server: str  # as libpq takes it

    def __repr__(self) -> str:
        return self.shown


def is_address(location: object) -> bool:
    return bool(re.search(_MEANT, str(location), re.IGNORECASE))


def malformed() -> BadInput:
    return BadInput(
        f"That database address cannot be read. Its form is {_FORM}. In a password, "
        "write @ as %40, / as %2F, & as %26 and % as %25, or set PGPASSWORD instead."
    )


def read_address(text: str) -> Address:
    text = text.strip()
    found = re.fullmatch(_ADDRESS, text) if text.isprintable() and len(text) < 4000 else None
    if not found:
        raise malformed()
    options = [option for option in (found["query"] or "").split("&") if option]
    names = [unquote(it.partition("=")[2]) for it in options if it.startswith("campaign=")]
    if len(names) != 1 or not re.fullmatch(r"[\w.-]{1,100}", names[0]):
        raise BadInput(
            f"A database address names one campaign, in letters, digits, - and _: {_FORM}"
        )
    user = f"{found['user']}@" if found["user"] else ""
    public = "&".join(it for it in options if "password" not in unquote(it).lower())
    others = "&".join(it for it in options if not it.startswith("campaign="))
    server = text[: found.end("place")]
    return Address(
        names[0],
        f"postgresql://{user}{found['place']}?{public}",
        f"{server}?{others}" if others else server,
    )


def without_passwords(message: str) -> str:
    """For a message that repeats what was typed, which may be an address in the wrong place."""
    message = re.sub(
        r"(?i)(postgres\w*:[/\\]+[^\s:/@]*:)(?![0-9]+[/?,])(?:.*@|\S+)", r"\1…@", message
    )
    return re.sub(r'(?i)(password=)[^\s&"]+', r"\1…", message)
