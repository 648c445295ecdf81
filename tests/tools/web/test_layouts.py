"""The table's three layouts, with a full cast and long names."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.tools.web.fights import FIGHTS, LAPTOP, PHONE, SIX_HEROES, TELEVISION
from tests.tools.web.test_browser import card, choose, stat, tab, tap

# The parts that are not wholly on the screen, clear of the dock.
OUT_OF_VIEW = """(parts) => parts.filter((it) => {
    const { top, right, bottom, width } = it.getBoundingClientRect();
    const floor = dock.offsetHeight ? dock.getBoundingClientRect().top : innerHeight;
    return !width || top < 0 || right > innerWidth || bottom > floor;
}).map((it) => it.getAttribute("aria-label") ?? it.className)"""
PLACES = (
    "(buttons) => buttons.map((it) => [it.getBoundingClientRect().x, it.getBoundingClientRect().y])"
)
ROLLS = {
    "genesys": "attack wren bow vex result=2s+3a+1tr",
    "progeny": "act rook clash crit",
    "fifth": "attack wren vex 2d6+3",
}


def follows(page, served, line):
    head = served.terminal.do(line).head
    expect(page.locator("#live")).to_have_attribute("data-head", head)


@pytest.mark.parametrize("game", FIGHTS)
def test_each_screen_holds_what_it_is_for(serve, visit, game):
    served = serve(FIGHTS[game] + ROLLS[game])
    gm = visit(served.link("GM"), **LAPTOP)
    whole = "article, #turns, #roll, .entries > li:first-child"
    assert [gm.locator(it).count() for it in (".card", ".npc", ".clock")] == [4, 6, 3]
    assert gm.locator(whole).evaluate_all(OUT_OF_VIEW) == []
    assert gm.evaluate("document.documentElement.scrollHeight") == 720

    wall = visit(served.link("Watch"), **TELEVISION)
    assert wall.locator(whole).evaluate_all(OUT_OF_VIEW) == []
    assert wall.locator("main :is(a, button, summary, input), #dock button").count() == 0
    size = card(wall, "Wren").locator("h3").evaluate("it => getComputedStyle(it).fontSize")
    assert float(size.removesuffix("px")) > 30

    served.terminal.run("\n".join(f"clock add Bell{number} 4" for number in range(12)))
    ana = visit(served.link("Ana"), **PHONE)
    assert ana.locator(".card.whole, #turns, #roll").evaluate_all(OUT_OF_VIEW) == []
    expect(ana.locator("#ticker .latest")).to_contain_text("Bell11")
    assert ana.locator("#tabs").bounding_box()["y"] > 650
    for name, shown, hidden in (("Cast", "Rook", "Wren"), ("Scene", "Bell11", "Rook")):
        tab(ana, name)
        expect(card(ana, shown)).to_be_visible()
        expect(card(ana, hidden)).to_have_count(0)


@pytest.mark.parametrize("game", FIGHTS)
def test_six_heroes_fit_the_gms_screen_and_a_condition_moves_no_button(serve, visit, game):
    served = serve(SIX_HEROES[game] + ROLLS[game])
    gm = visit(served.link("GM"), **LAPTOP)
    assert gm.locator("article, .card .stat, .card summary").evaluate_all(OUT_OF_VIEW) == []
    assert gm.evaluate("document.documentElement.scrollHeight") == 720
    buttons = gm.locator(".card [data-key=more], [data-key=tick]")
    before = buttons.evaluate_all(PLACES)
    follows(gm, served, "condition add isolde Prone")
    if game == "progeny":
        follows(gm, served, "spotlight isolde")
    assert buttons.evaluate_all(PLACES) == before


def test_a_fight_moves_no_routine_button_and_no_notice_covers_one(serve, visit):
    served = serve(FIGHTS["genesys"])
    gm = visit(served.link("GM"), **LAPTOP)
    buttons = gm.locator(
        ":is([data-key=Check], [data-key=Hit], [data-key=tick], [data-key=undo], .turns .primary):visible"
    )
    before = buttons.evaluate_all(PLACES)
    for line in (
        "attack wren bow vex result=2s+3a",
        "condition add pax Prone",
        "crit wren roll=20",
        "turn next",
        "wound thugs 30",
    ):
        follows(gm, served, line)
        assert buttons.evaluate_all(PLACES) == before, line
    tap(card(gm, "Vex"), "Sabre")
    choose(gm, "Pax")
    tap(gm.get_by_role("dialog"), "Roll")
    notice = gm.locator("#notices .toast")
    expect(notice).to_contain_text("It is not Vex's turn")
    assert "turn next" not in notice.text_content()
    assert buttons.evaluate_all(PLACES) == before
    rail, board = gm.locator(".rail").bounding_box(), gm.locator(".board").bounding_box()
    assert notice.bounding_box()["y"] >= rail["y"] + rail["height"]
    assert notice.bounding_box()["x"] >= board["x"] + board["width"]
    tap(notice, "Move on")
    expect(gm.locator("#turns")).to_contain_text("PC slot")


def test_no_menu_or_tray_widens_a_phone(serve, visit):
    ana = visit(serve(FIGHTS["progeny"] + "intermission start 3").link("Ana"), **PHONE)
    menus = card(ana, "Wren").locator(".menu").all()
    assert len(menus) == 4
    for menu in menus:
        menu.locator("summary").click()
        assert menu.locator("> div").evaluate_all(OUT_OF_VIEW) == []
        assert ana.evaluate("document.documentElement.scrollWidth") == 390
        ana.keyboard.press("Escape")
    tap(card(ana, "Wren"), "Roll")
    expect(ana.get_by_role("button", name="d100")).to_be_in_viewport(ratio=1)
    assert ana.evaluate("panes.scrollWidth - panes.clientWidth") == 0


@pytest.mark.parametrize(("button", "choice"), [("Check", "Stealth 1"), ("Bow", "Vex")])
def test_a_phones_tray_shows_boost_and_setback_without_scrolling(serve, visit, button, choice):
    ana = visit(serve(FIGHTS["genesys"]).link("Ana"), **PHONE)
    tap(card(ana, "Wren"), button)
    choose(ana, choice)
    expect(ana.locator(".preview .odds")).to_contain_text("success")
    felt = ana.locator(".felt").bounding_box()
    for key in ("boost", "setback"):
        box = ana.locator(f".stepper[data-key={key}]").bounding_box()
        assert box["y"] + box["height"] <= felt["y"]


def test_two_criticals_read_in_order(serve, visit):
    gm = visit(serve(FIGHTS["genesys"] + "crit rook roll=85").link("GM"))
    expect(stat(gm, "Rook", "Criticals")).to_have_text("54 (Average), 95 (Hard)")


def test_a_roll_needs_only_the_keyboard(serve, visit):
    served = serve(FIGHTS["genesys"])
    gm = visit(served.link("GM"), **LAPTOP)
    check = card(gm, "Rook").get_by_role("button", name="Check")
    check.press("Enter")
    expect(gm.get_by_role("radio", name="Melee 2")).to_be_focused()
    gm.keyboard.press("Space")
    expect(gm.locator(".preview .die")).to_have_count(5)
    gm.keyboard.press("Enter")
    expect(gm.locator("#roll")).to_contain_text("the Melee check")
    expect(check).to_be_focused()


def test_an_old_browser_is_told_so(served, visit):
    page = visit(served.link("Ana"))
    expect(page.locator("#old-browser")).to_be_hidden()
    page.add_init_script("delete window.HTMLDialogElement")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("iOS 15.4")


def test_a_pages_weight_follows_who_is_on_stage(serve):
    served = serve(FIGHTS["genesys"] + "character add Raider like=vex copies=10")
    notes = "note -- Quiet.\n" * 30

    def weights():
        served.terminal.run(notes)
        pages = [served.page(name).get().content for name in ("GM", "Ana")]
        return [size for it in pages for size in (len(it), len(gzip.compress(it)))]

    twenty = weights()
    served.terminal.run("character add Extra like=guard copies=20 offstage\n" * 24)
    assert all(more <= 1.05 * few for few, more in zip(twenty, weights(), strict=True))
