"""The main flows, in Chromium and in WebKit, which is the engine of every browser on an iPhone."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.tools.web.conftest import MARKER, STAGE
from tests.tools.web.engines import ChromiumScreen, until, virtual_display, webkit
from tests.tools.web.fights import FIGHTS
from tests.tools.web.full_world import WORLD

FILES = Path(__file__).parents[1] / "imports" / "files"
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # inside Selenium
SIZES = {"GM": (1280, 800), "Ana": (390, 800)}


@pytest.fixture(scope="module")
def webkit_screens():
    with ExitStack() as stack:
        display = stack.enter_context(virtual_display())
        # A screen each, since a window that another covers is hidden, and so stops following play.
        displays = {"GM": display, "Ana": stack.enter_context(virtual_display())}
        yield {name: stack.enter_context(webkit(displays[name], *SIZES[name])) for name in SIZES}


@pytest.fixture(params=["chromium", "webkit"])
def screen(request):
    """Opens the link of the GM on a laptop, or that of Ana on a phone."""
    opened = []

    def open_link(served, name):
        if request.param == "webkit":
            opened.append(request.getfixturevalue("webkit_screens")[name])
            opened[-1].open(served.link(name))
            return opened[-1]
        size = dict(zip(("width", "height"), SIZES[name], strict=True))
        return ChromiumScreen(request.getfixturevalue("visit")(served.link(name), viewport=size))

    yield open_link
    for each in opened:
        each.open("about:blank")


def becomes(served, path, value):
    until(lambda: served.terminal.get(path) == value, lambda: f"{path} is not {value}.")


def test_a_first_evening_needs_no_terminal(serve, screen):
    served = serve("")
    gm = screen(served, "GM")
    gm.tap("Setup")
    gm.tap("Genesys", within="Game")
    gm.sees("Playing Genesys.")
    gm.upload("Import a party sheet", FILES / "party.csv")
    gm.sees("Zoë Marsh")
    assert served.terminal.get("rook.name") is None
    gm.tap("Import")
    gm.dialog_closes()
    gm.upload("Import adversaries", FILES / "adversaries.json")
    gm.tap("Import")
    gm.sees("so far.")
    gm.tap("Use January to December")
    becomes(served, "table.calendar", "Gregorian")
    gm.tap("Invite the players")
    gm.sees("José")
    screen(served, "Ana").sees("Zoë Marsh")


def test_taps_reach_the_other_screen_and_are_undone(served, screen):
    gm, ana = screen(served, "GM"), screen(served, "Ana")
    ana.tap("Wound", within="Mara")
    gm.sees("Mara takes 1 wound.")
    ana.sees("Mara takes 1 wound.")
    ana.tap("Undo")
    becomes(served, "mara.wounds", 0)
    gm.fill("Command", "wound mara 3\n")
    ana.sees("Mara takes 3 wounds.")
    assert ana.width() == 0


def test_a_roll_goes_through_the_tray_and_is_drawn_on_the_other_screen(serve, screen):
    served = serve(FIGHTS["genesys"])
    gm, ana = screen(served, "GM"), screen(served, "Ana")
    ana.tap("Bow", within="Wren")
    ana.tap("Thugs")
    ana.sees("% success")
    ana.tap("Success", "Advantage", "Record")
    ana.dialog_closes()
    gm.sees("Wren hits Thugs with Bow.")
    ana.tap("Advantage", within="Spend")
    becomes(served, "wren.unspent.advantage", 0)
    ana.tap("Log")  # only a phone has this tab
    ana.sees("Latest")
    assert ana.width() == 0


def test_a_player_reads_the_world_and_adds_a_note(serve, screen):
    served = serve(WORLD)
    ana = screen(served, "Ana")
    ana.tap("World")
    ana.sees("in 10 days")
    assert MARKER not in ana.text() and ana.width() == 0
    ana.fill("Find in the world", "customs\n")
    ana.sees("Search the entries for")
    ana.tap("Customs", "Add a note")
    ana.fill("story", "The back door sticks.")
    ana.tap("Enter")
    ana.dialog_closes()
    ana.sees("Notes")
    assert served.terminal.about("customs").notes[0].story == "The back door sticks."


def test_the_gm_finds_an_entry_and_strikes_it(serve, screen):
    served = serve(f"{STAGE}clock tick alarm\nwound mara 1")
    gm = screen(served, "GM")
    gm.tap("History")
    gm.fill("Search the entries", "segments alarm new\n")
    gm.sees("Before session 1")
    gm.tap("Entry 4", "Strike", "Preview", "Drop it", "Apply")
    becomes(served, "table.clock.alarm", None)
    gm.sees("No entry has those words")
    gm.tap("Undo")
    becomes(served, "table.clock.alarm", 1)
