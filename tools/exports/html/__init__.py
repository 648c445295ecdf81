"""One page that needs nothing else. The chronicle is plain HTML, and a script draws the rest.

So it can still be read where scripts do not run, as in a phone's file preview.
"""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from string import Template

from ....domain.core.names import counted
from ....ledger.queries.reader import Reader
from ..branch_tree import branch_nodes
from ..source import SECRETS, ExportSource, Filters
from .branches import drawing
from .chronicle import chronicle
from .markup import text

_SCRIPTS = (
    "campaign.js",
    "axis.js",
    "world.js",
    "chart.js",
    "plots.js",
    "sheets.js",
    "chronicle.js",
    "main.js",
)


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _summary(source: ExportSource) -> str:
    sessions = [each for each in source.timeline.sessions if each.number]
    scenes = {each.number for it in source.timeline.sessions for each in it.scenes if each.kind}
    counts = {"session": len(sessions), "scene": len(scenes - {0})}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    known = [each.day for each in sessions if each.day]
    days = dict.fromkeys(known[:1] + known[-1:])
    return " · ".join([*parts, source.extent, *filter(None, [" to ".join(days)])])


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    source = ExportSource(reader, filters)
    tree = branch_nodes(reader) if len(reader.branches) > 1 else []
    warning = SECRETS if tree else source.warning(sheets=True)
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    parts = {
        "title": text(source.title),
        "summary": text(_summary(source)),
        "warning": f'<p class="warning" role="note">{text(warning)}</p>' if warning else "",
        "style": _asset("page.css"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "branches": drawing(tree) if tree else "",
        "seal": reader.seal,
    }
    top, bottom = _asset("page.html").split("$chronicle")
    yield Template(top).substitute(parts)
    yield from chronicle(source.timeline)
    yield Template(bottom).substitute(parts)
