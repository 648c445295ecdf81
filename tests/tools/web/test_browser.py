"""The table as people use it, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.tools.web.conftest import MARKER, STAGE

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def tap(place, *names):
    """Press a button, or open a menu and press one inside it."""
    *menus, name = names
    for menu in menus:
        place.locator("summary", has_text=re.compile(f"^{menu}$")).click()
    place.get_by_role("button", name=name, exact=True).click()


def follow(page, link):
    """A page's buttons do nothing until its script has loaded."""
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.click()


def card(page, name):
    return page.get_by_role("article", name=name)


def stat(page, name, label):
    return card(page, name).locator(".stat", has_text=label).locator("b")


def tab(page, name):
    tap(page.locator("#tabs"), name)


def choose(page, name):
    """Tap a key in a tray."""
    page.get_by_role("dialog").get_by_role("radio", name=re.compile(f"^{name}( \\d)?$")).check()


def type_line(page, line):
    if page.locator("#line").is_hidden():
        tab(page, "Type")
    page.get_by_role("combobox", name="Command").fill(line)
    page.keyboard.press("Enter")


def fill(page, button="Enter", **fields):
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label, exact=True).locator("visible=true").fill(value)
    tap(dialog, button)


def record(page):
    """All that a browser receives from now on: each body and header, and each event."""
    received = []

    def keep(route):
        response = route.fetch(max_redirects=0)
        received.append(f"{response.headers} {response.text()}")
        route.fulfill(response=response)

    page.route(lambda url: not url.endswith("/events"), keep)
    wire = page.context.new_cdp_session(page)
    wire.on("Network.eventSourceMessageReceived", lambda event: received.append(str(event)))
    wire.send("Network.enable")
    page.reload()
    return received


def test_a_scene_an_intermission_and_a_correction_show_a_player_no_secret(served, visit):
    gm, ana = visit(served.link("GM")), visit(served.link("Ana"), **PHONE)
    received = record(ana)
    assert "token" not in ana.url
    served.plant_secrets()
    tap(card(gm, f"{MARKER}-plot"), "Tick")
    expect(card(gm, f"{MARKER}-plot")).to_contain_text("1 of 6")
    type_line(gm, "wound mara 3")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("3/6")
    tap(card(gm, "Alarm"), "Tick")
    tab(ana, "Scene")
    expect(card(ana, "Alarm")).to_contain_text("1 of 4")
    tab(ana, "Me")
    tap(card(ana, "Mara"), "Wound")
    expect(stat(gm, "Mara", "Wounds")).to_have_text("4/6")
    tab(ana, "Cast")
    expect(stat(ana, "Izzo", "Wounds")).to_have_text("0/6")
    expect(card(ana, "Izzo").locator("[data-line]")).to_have_count(0)
    tab(ana, "Scene")

    tap(card(gm, "Shared"), "Intermission", gm.locator("[data-line$='start 3']").text_content())
    expect(ana.get_by_role("heading", name="Intermission")).to_be_visible()
    tab(ana, "Me")
    tap(card(ana, "Mara"), "Cutscene", "Heal Wounds: Success")
    expect(stat(gm, "Mara", "Wounds")).to_have_text("2/6")

    tap(gm, "Entry 12")
    tap(gm, "Amend")
    fill(gm, "Preview", Command="wound mara 2", Reason=f"{MARKER} miscounted")
    expect(gm.get_by_role("dialog")).to_contain_text("wounds 2 → 1")
    assert served.terminal.get("mara.wounds") == 2
    tap(gm, "Apply")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("1/6")

    stat(ana, "Mara", "Wounds").click()
    expect(ana.locator(".causes > li")).to_have_count(4)
    tap(ana.get_by_role("dialog"), "Entry 12")
    expect(ana.get_by_role("dialog")).to_contain_text("wound Mara 2")
    follow(ana, "See the table then")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("2/6")
    assert MARKER in gm.content()
    assert any("'eventName': 'head'" in each for each in received)
    assert any("wound Mara 2" in each for each in received)
    assert [each for each in received if MARKER in each.lower()] == []
    ana.unroute_all(behavior="ignoreErrors")


def test_a_new_gm_sets_the_table_without_the_manual(serve, visit):
    served = serve("")
    gm = visit(served.link("GM"))
    tap(gm, "Progeny")
    expect(gm.get_by_text("Playing Progeny.")).to_be_visible()
    tap(gm, "Add a character")
    fill(gm, Name="Mara O'Brien", Player="Ana", Vigor="4")
    expect(stat(gm, "Mara O'Brien", "Vigor")).to_have_text("4/4")
    tap(gm, "Start a scene")
    fill(gm, Title="The docks", Goal="Get out")
    expect(gm.get_by_role("heading", name="The docks")).to_be_visible()
    follow(gm, "Share")
    ana = visit(gm.get_by_role("listitem", name="Ana").locator("a").get_attribute("href"))
    expect(ana.locator(".me")).to_have_text("Ana")
    gm.on("dialog", lambda question: question.accept())
    tap(gm.get_by_role("listitem", name="Ana"), "Revoke")
    expect(ana.get_by_role("heading", name="This table is by invitation")).to_be_visible()


def test_the_keyboard_completes_a_line_and_waives_its_refusal(served, visit):
    served.terminal.do("breakthrough mara life-line")
    gm = visit(served.link("GM"))
    bar = gm.get_by_role("combobox", name="Command")
    gm.keyboard.press("/")
    for typed, word in (("breakt", "breakthrough"), ("m", "Mara"), ("l", "life-line")):
        gm.keyboard.type(typed)
        expect(gm.get_by_role("option")).to_have_text([word])
        gm.keyboard.press("Tab")
        expect(bar).to_have_value(re.compile(f"{word} $"))
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("alert")).to_contain_text("progeny.")
    expect(bar).to_have_value("breakthrough Mara life-line ")
    gm.get_by_label("Reason for the waiver").fill("The table agreed")
    gm.keyboard.press("Enter")
    expect(gm.locator(".entries li").first).to_contain_text("The table agreed")
    expect(bar).to_have_value("")


def test_a_phone_that_slept_overwrites_nothing_and_catches_up(served, visit):
    phone = visit(served.link("GM"), **PHONE)
    set_hidden = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.evaluate(set_hidden, True)
    for number in range(20):
        served.terminal.do(f"note -- Number {number}.")
    seal = served.terminal.seal()
    tap(phone, "Undo")
    expect(phone.get_by_role("alert")).to_contain_text("moved on")
    assert served.terminal.seal() == seal
    expect(phone.locator(".entries li")).to_have_count(26)
    served.terminal.do("note -- One more.")
    phone.evaluate(set_hidden, False)
    expect(phone.locator("#ticker")).to_contain_text("One more.")


def test_half_typed_input_and_open_menus_survive_an_update(served, visit):
    gm = visit(served.link("GM"))
    bar = gm.get_by_role("combobox", name="Command")
    card(gm, "Mara").locator("summary", has_text="Capacity").click()
    bar.fill("note -- Half a tho")
    served.terminal.do("wound mara 1")
    expect(stat(gm, "Mara", "Wounds")).to_have_text("1/6")
    expect(card(gm, "Mara").get_by_role("button", name="Wit -1")).to_be_visible()
    gm.keyboard.type("ught")
    expect(bar).to_have_value("note -- Half a thought")

    tap(gm, "Add", "Note")
    text = gm.get_by_role("dialog").get_by_role("textbox")
    text.fill("The tide ")
    served.terminal.do("character add Nim")
    expect(gm.get_by_label("Who").get_by_role("option", name="Nim")).to_be_attached()
    gm.keyboard.type("turns.")
    expect(text).to_have_value("The tide turns.")


def test_focus_and_an_open_menu_stay_with_their_character(served, visit):
    gm = visit(served.link("GM"))
    card(gm, "Izzo").locator("summary", has_text="Capacity").click()
    card(gm, "Izzo").get_by_role("button", name="Wit -1").focus()
    served.terminal.run("character retire mara\ncharacter rename izzo Vex\ncharacter add Nim")
    expect(card(gm, "Nim")).to_be_visible()
    expect(card(gm, "Vex").get_by_role("button", name="Wit -1")).to_be_focused()
    expect(gm.locator(".menu[open]")).to_have_count(1)

    follow(gm, "History")
    gm.get_by_label("Search the entries").fill("half a")
    gm.get_by_label("Go to a point").fill("scene:")
    served.terminal.do("wound vex 1")
    expect(stat(gm, "Vex", "Wounds")).to_have_text("1/6")
    gm.keyboard.type("1")
    expect(gm.get_by_label("Search the entries")).to_have_value("half a")
    expect(gm.get_by_label("Go to a point")).to_have_value("scene:1")


def test_the_gm_scrubs_settles_a_conflict_and_works_on_a_branch(serve, visit):
    served = serve(STAGE + "wound mara 2\nclock tick alarm")
    gm = visit(served.link("GM"))
    wall = gm.context.new_page()
    wall.goto(served.link("Watch"))
    gm.bring_to_front()
    follow(gm, "History")
    gm.get_by_role("slider").fill("6")
    expect(stat(gm, "Mara", "Wounds")).to_have_text("0/6")
    tap(gm, "Branch from here")
    fill(gm, Name="what-if")
    expect(gm.locator("#notice")).to_contain_text("players see main")
    type_line(gm, "wound izzo 1")
    expect(gm.get_by_role("combobox", name="Command")).to_have_value("")

    follow(gm, "Branches")
    tap(gm.get_by_role("group", name="main"), "Compare")
    expect(gm.get_by_role("row", name="Izzo wounds")).to_contain_text(re.compile(r"1\s+0"))
    tap(gm.get_by_role("group", name="main"), "Pick into what-if")
    tap(gm, "Apply")
    expect(gm.locator(".rows")).to_contain_text("Picked 2 entries")
    type_line(gm, "strike 4")
    expect(gm.get_by_role("button", name="Apply")).to_be_disabled()
    gm.get_by_label("Drop it").check()
    tap(gm, "Apply")
    expect(gm.locator(".rows")).to_contain_text("Struck #4")

    expect(stat(wall, "Izzo", "Wounds")).to_have_text("0/6")
    gm.on("dialog", lambda question: question.accept())
    tap(gm.get_by_role("group", name="what-if"), "Publish")
    expect(stat(wall, "Izzo", "Wounds")).to_have_text("1/6")
    expect(card(wall, "Alarm")).to_have_count(0)
    expect(wall.locator(".me")).to_have_text("Watching")


def test_every_page_fits_a_phone_and_loads_nothing_from_elsewhere(serve, visit):
    long = "Wolfeschlegelsteinhausenbergerdorff" * 2
    served = serve(f"{STAGE}character add {long} player={long}\nclock add {long} 40\nbranch {long}")
    phone = visit(served.link("GM"), **PHONE)
    home, asked = phone.url, []
    phone.on("request", lambda request: asked.append(request.url))
    for path in ("", "history", "branches?first=main&second=2", "audit", "share"):
        phone.goto(home + path)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360, path
    assert asked and all(url.startswith(served.url) for url in asked)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_routine_buttons_keep_their_places(served, visit, screen):
    gm = visit(served.link("GM"), **screen)
    names = ("Wound", "Heal", "Spotlight", "More…", "Undo")
    names += () if screen else ("Spend a token", "Next scene")

    def places():
        buttons = (gm.get_by_role("button", name=name, exact=True).first for name in names)
        return [button.bounding_box()["x"] for button in buttons]

    before = places()
    expect(card(gm, "Mara").get_by_role("button", name="Heal")).to_be_disabled()
    for line in ("wound mara 6", "spotlight mara", "token gain", "intermission start 3", "undo"):
        head = served.terminal.do(line).head
        expect(gm.locator("#live")).to_have_attribute("data-head", head)
        assert places() == before, line


def test_on_a_phone_an_answer_leaves_undo_in_view(served, visit):
    ana = visit(served.link("Ana"), **PHONE)
    type_line(ana, "wound izzo 1")
    answer, ticker = ana.get_by_role("alert").bounding_box(), ana.locator("#strip").bounding_box()
    assert answer["y"] + answer["height"] <= ticker["y"]


def test_history_selects_entries_to_move_and_to_strike(serve, visit):
    served = serve(
        STAGE + "note -- One.\nnote -- Two.\nsession start\n" + "wound mara 1\nheal mara 1\n" * 12
    )
    gm = visit(served.link("GM"))
    follow(gm, "History")
    dialog, selection = gm.get_by_role("dialog"), gm.get_by_role("group", name="Selection")

    def entry(number):
        return gm.locator(f".entries > li[data-key='{number}']")

    tap(entry(8), "Select")
    tap(entry(7), "Select to here")
    expect(selection).to_contain_text("2 entries (#7 to #8)")
    tap(entry(10), "Move after this")
    expect(dialog).to_contain_text("were moved after #10")
    tap(gm, "Apply")
    expect(selection).to_have_count(0)
    expect(gm.locator("[data-key='7'] + [data-key='10']")).to_be_visible()

    tap(entry(9), "Select the session")
    tap(selection, "Strike")
    expect(dialog.get_by_text("#33", exact=True)).to_be_hidden()
    dialog.get_by_text("and 25 more").click()
    expect(dialog.get_by_text("#33", exact=True)).to_be_visible()
    tap(gm, "Apply")
    expect(entry(9)).to_have_count(0)

    tap(gm, "Entry 6")
    tap(gm, "Change the story")
    fill(gm, "Preview", Text="Fog lies on the water.")
    tap(gm, "Apply")
    expect(entry(6)).to_contain_text("Fog lies on the water.")
