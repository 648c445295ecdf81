"""The verb that opens the web table."""

from ..verbs.base import Tool
from ..verbs.context import Context


class Serve(Tool, frozen=True):
    """Open the table in a browser, with a link for the GM, for each player and for watching.

    It serves this computer alone, unless `--host 0.0.0.0` opens it to the room. `--port 0` takes
    any free port. Behind a proxy, `--url` is the address that people type.
    """

    usage = "serve"
    example = "serve --host 0.0.0.0"
    job = "Start"

    host: str = "127.0.0.1"
    port: int = 8420
    url: str = ""

    def run(self, context: Context) -> int:
        from ..web.server import serve

        return serve(context, self.host, self.port, self.url)
