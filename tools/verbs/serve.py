"""`serve`: open the web table."""

from .base import FrontEnd


class Serve(FrontEnd, frozen=True):
    """Open the table in a browser, with a link for the GM, for each player and for watching.

    It serves this computer alone, unless `--host 0.0.0.0` opens it to the room. `--port 0` takes
    any free port. Behind a proxy, `--url` is the address that people type.
    """

    usage = "serve"
    example = "serve --host 0.0.0.0"

    host: str = "127.0.0.1"
    port: int = 8420
    url: str = ""
