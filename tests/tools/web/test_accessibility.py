"""axe-core finds nothing serious on any page or in any dialog, light or dark."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import missing
from tests.tools.web.conftest import MARKER
from tests.tools.web.fights import FIGHTS
from tests.tools.web.full_world import GM_PAGES, SHARED_PAGES, WORLD
from tests.tools.web.test_browser import PHONE, card, choose, tap

AXE = Path(__file__).with_name("axe") / "node_modules" / "axe-core" / "axe.min.js"
CHECK = """async (options) => {
    await Promise.all(document.getAnimations().map((it) => it.finish()));
    const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
    return violations.filter((it) => ["serious", "critical"].includes(it.impact))
        .flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html.slice(0, 160)}`));
}"""
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}
# One of each shape: the others differ only in their rows.
SAME_SHAPE = (
    "part=people",
    "part=places",
    "part=factions",
    "part=threads",
    "part=plans",
    "=boat",
    "=fair",
    "=old",
    "-lair",
)
PRESS = """(data) => {
    const button = Object.assign(document.createElement("button"), { hidden: true });
    Object.assign(document.body.appendChild(button).dataset, data);
    button.click();
}"""


@pytest.fixture
def check():
    """Checks a page as it stands. Whatever is found fails the test at its end."""
    if not AXE.exists():
        missing("axe-core is not installed: make parsers")
    found, source = {}, AXE.read_text(encoding="utf-8")

    def check_page(page, name):
        if not page.evaluate("Boolean(window.axe)"):
            page.evaluate(source)
        for scheme, options in (("light", {}), ("dark", COLOURS)):
            page.emulate_media(color_scheme=scheme)
            for problem in page.evaluate(CHECK, options):
                found.setdefault(problem, f"{name}, {scheme}")

    check_page.found = found
    return check_page


@pytest.mark.parametrize("name", ["GM", "Ana"])
def test_every_page_is_accessible_and_fits_its_screen(serve, visit, check, name):
    long = "Wolfeschlegelsteinhausenbergerdorff" * 2
    served = serve(WORLD.replace("Quill", f"Quill {long}").replace("Debt", f"Debt {long}"))
    page = visit(served.link(name), **({} if name == "GM" else PHONE))
    home, width = page.url, page.viewport_size["width"]
    for path in (*SHARED_PAGES, *(GM_PAGES if name == "GM" else ())):
        if not path.endswith(SAME_SHAPE):
            page.goto(home + path)
            check(page, path)
            assert page.evaluate("document.documentElement.scrollWidth") == width, path
    page.goto(served.url + "/at/none/")
    check(page, "no link")
    assert check.found == {}


def test_every_dialog_is_accessible(serve, visit, check):
    gm = visit(serve(WORLD).link("GM"))
    gm.goto(gm.url + "setup")
    paths = (
        "about?subject=quill",
        "entry?at=9",
        "why?path=mara.wounds",
        "commands",
        "ask?line=log",
        "recap",
    )
    forms = ("core.character-add", "core.note", "core.give", "progeny.act", "amend")
    forms += ("core.initiative",)
    opened = [*({"open": it} for it in paths), *({"form": it, "values": "{}"} for it in forms)]
    for data in (*opened, {"line": "strike 4"}, {"line": f"strike {MARKER}-mark"}, None):
        if data:
            gm.evaluate(PRESS, data)
        else:
            gm.get_by_label("Import a party sheet").set_input_files(
                {"name": "a.csv", "mimeType": "text/csv", "buffer": b"name\nAda\n"}
            )
        gm.locator("dialog[open] .pane").wait_for()
        check(gm, data)
        gm.evaluate("document.querySelector('dialog[open]').close()")
    assert check.found == {}


@pytest.mark.parametrize(
    ("game", "taps"),
    [("genesys", ("Check", "Stealth")), ("fifth", ("Attack", "Guard")), ("progeny", ())],
)
def test_a_table_in_play_is_accessible_on_every_screen(serve, visit, check, game, taps):
    served = serve(FIGHTS[game])
    gm, ana = visit(served.link("GM")), visit(served.link("Ana"), **PHONE)
    if taps:
        tap(card(ana, "Wren"), taps[0])
        choose(ana, taps[1])
        expect(ana.locator(".odds li").first).to_be_visible()
        check(ana, "tray")
        tap(ana.get_by_role("dialog"), "Roll")
        expect(gm.locator("#roll .die").first).to_be_visible()
    else:
        card(gm, "Wren").locator("summary", has_text="Act").click()
    check(gm, "GM")
    check(ana, "Ana")
    check(visit(served.link("Watch")), "Watch")
    gm.keyboard.press("Escape")
    gm.get_by_label("Open Shade").click()
    check(gm, "an NPC")
    gm.locator("[data-open=cast]").click()
    gm.get_by_label("Find a name").wait_for()
    check(gm, "cast")
    assert check.found == {}


def test_the_check_notices_a_fault(served, visit, check):
    page = visit(served.link("GM"))
    page.evaluate("document.querySelector('main').append(document.createElement('select'))")
    check(page, "spoiled")
    assert "select-name: <select></select>" in check.found
