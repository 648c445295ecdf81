import io
import zipfile
from pathlib import Path

import pytest

from campaign_ledger.tools.exports import FORMATS, Filters

TESTS = Path(__file__).parents[2]

EVENING = """
rules add progeny
character add Mara player=Ada
character add Izzo player=Bo
session start "Low tide" date=2026-03-14
date "14 Harvest 1492"
scene start "The docks" location=Saltmarket goal="Find the ledger"
clock add Alarm 4
act mara maneuver success -- She runs the tow rope.
wound mara 2
act izzo clash fail
scene start "The roof"
wound izzo 1
session start "High water" date=2026-03-21
clock tick alarm 4 -- Bells, everywhere.
breakthrough mara talent "Slack Line" domain=Wind
item add izzo Lantern
intermission start 3
cutscene mara heal success
"""

# Text that means something in one format or another.
AWKWARD = (
    "<Vex> & <b>co</b>",
    "</script><!-- <img src=x onerror=alert(1)>",
    "a: b : c #1; 50% %% x",
    "[[link]] | *stars* _under_ `tick` ~~no~~ ==hi== $1$ ^id #tag",
    'say "no" \\ &amp; &#58; {x} ${y}',
    "title section style x:#fff;",
    "=SUM(A1)",
    "1. Zoë 龍 🐉",
    "%%{init: {}}%%",
)


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def export(table, name, branch=None, **filters):
    with table.ledger.reading() as reader:
        reader = reader.on(branch) if branch else reader
        return b"".join(FORMATS[name].render(reader, Filters(**filters)))


def text_of(table, name, **filters):
    return export(table, name, **filters).decode()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def table(table):
    table.ledger.folder = TESTS / "stages"  # which has the rule file that a stage loads
    return table


@pytest.fixture
def evening(table):
    table.play(EVENING)
    return table


@pytest.fixture
def awkward(table):
    """A session, a scene, a character and a story in each of the awkward texts."""
    for text in AWKWARD:
        name = quoted(text)
        table.play(f"session start {name}\nscene start {name}\ncharacter add {name}")
        table.play(f"date {name}\nmeter add {name} {name} 1\nnote {name} -- {text}")
    return table


@pytest.fixture
def visit(chromium, tmp_path):
    """Opens a page from a file, offline. An error, an alert or a request fails the test."""
    contexts, problems = [], []

    def opened(html, **options):
        path = tmp_path / f"{len(contexts)}.html"
        path.write_bytes(html)
        contexts.append(chromium.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("request", lambda it: it.url.startswith("http") and problems.append(it.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not problems
