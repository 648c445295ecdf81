"""A tap is never lost and never doubled: Chromium, on a network that fails.

The browser's clock stands still unless a test moves it, so a busy machine changes no result.
"""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from campaign_ledger.domain.core.errors import StorageError
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.web import change_feed
from tests.tools.web.conftest import STAGE, serving
from tests.tools.web.network import Network
from tests.tools.web.test_browser import PHONE, card, fill, stat, tab, tap, type_line

METERS = STAGE + 'character add Nim player=Ana rules=none\nmeter add nim "Hit points" 20\n'
ENTER = b"/enter HTTP"
TOO_OLD = "03:00"
STEP = 250
PAGE_PING = change_feed._PAGE_PING


@pytest.fixture(autouse=True)
def quick_pings(monkeypatch):
    """They must keep up with a browser's clock that is moved on."""
    monkeypatch.setattr(change_feed, "_PAGE_PING", 0.03)


@pytest.fixture
def served(serve):
    return serve(METERS)


@pytest.fixture
def network(served):
    with closing(Network(served.url)) as proxy:
        yield proxy


@pytest.fixture
def join(served, network, visit):
    def open_as(name, screen=PHONE):
        return opened(visit, f"{network.url}/?token={served.token(name)}", screen)

    return open_as


def opened(visit, link, screen=PHONE):
    page = visit("about:blank", **screen)
    page.clock.install(time=1_800_000_000)
    page.clock.pause_at(1_800_001_000)
    with page.expect_response("**/events"):
        page.goto(link)
    return page


def until(page, condition):
    """Let the browser's time pass until something is so."""
    for _ in range(400):
        if condition():
            return
        page.wait_for_timeout(20)
        page.clock.run_for(STEP)
    raise AssertionError("It did not happen.")


def settle(page):
    """Until nothing is waiting to be sent, and the page is up to date."""
    waiting = "import('/static/tap_store.js').then((taps) => taps.waiting().length)"
    until(page, lambda: not page.evaluate(waiting) and page.locator("#offline").is_hidden())
    page.evaluate(
        "void import('/static/live.js').then((it) => it.refresh()).then(() => self.fresh = 1)"
    )
    until(page, lambda: page.evaluate("self.fresh && delete self.fresh"))


def waiting(page):
    page.clock.run_for(STEP)
    return page.locator("#pending")


def held(page):
    return page.locator("#held").get_by_role("alert")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def entered(served):
    """The sentence of each entry since the stage was set."""
    return [it["text"] for it in served.get("GM", "entries", after=8).json()["entries"]]


def close_to_the_dock(page, button):
    """Scroll until a button is as low as it can be seen, and give the point to tap."""
    page.set_viewport_size({"width": 360, "height": 480})
    expect(page.locator("#dock")).to_be_in_viewport(ratio=1)
    button.evaluate(
        "it => scrollBy(0, it.getBoundingClientRect().bottom - dock.getBoundingClientRect().top)"
    )
    return centre(button)


@pytest.mark.parametrize(("who", "hangs"), [("Nim", False), ("Nim", True), ("Mara", False)])
def test_six_quick_taps_count_six(served, network, join, who, hangs):
    served.terminal.do('meter add mara "Hit points" 20')
    ana = join("Ana")
    if who == "Mara":  # with a game's sheet, the button is in a menu
        card(ana, who).locator("summary", has_text="Meters").click()
    point = close_to_the_dock(ana, card(ana, who).get_by_role("button", name="Hit points -1"))
    network.hanging = hangs
    for _ in range(6):
        ana.touchscreen.tap(*point)
        ana.clock.run_for(STEP)
    if hangs:
        expect(waiting(ana)).to_have_text("Waiting: Nim · Hit points -1 ×6")
    network.hanging = False
    settle(ana)
    assert served.terminal.get(f"{who}.meter.hit-points") == 14
    expect(stat(ana, who, "Hit points")).to_have_text("14")


def test_an_idle_page_on_a_hanging_network_says_so_within_five_seconds(served, network, join):
    ana = join("Ana")
    network.hanging = True
    served.terminal.do("wound mara 2")
    ana.wait_for_timeout(200)  # for what was already on its way
    ana.clock.run_for(5000 - 1000 * PAGE_PING)
    expect(ana.locator("#offline")).to_have_text("No connection. Trying again…")
    network.hanging = False
    until(ana, ana.locator("#offline").is_hidden)
    assert stat(ana, "Mara", "Wounds").text_content() == "2/6"


def test_a_lost_page_fetch_is_announced_and_made_good(served, network, join):
    ana = join("Ana")
    settle(ana)
    network.lose_request = b"/ HTTP"
    served.terminal.do("wound mara 2")
    until(ana, lambda: network.lost)
    start = ana.evaluate("Date.now()")
    until(ana, ana.locator("#offline").is_visible)
    assert ana.evaluate("Date.now()") - start < 5000
    until(ana, ana.locator("#offline").is_hidden)
    assert stat(ana, "Mara", "Wounds").text_content() == "2/6"


def test_taps_keep_their_order_through_a_hang_and_a_closed_tab(served, network, join):
    gm = join("GM")
    network.hanging = True
    tap(card(gm, "Mara"), "Wound")
    tab(gm, "Scene")
    tap(card(gm, "Alarm"), "Tick")
    type_line(gm, "heal mara 1")
    expect(waiting(gm)).to_have_text("Waiting: Mara · Wound, Alarm · Tick, heal mara 1")
    context, home = gm.context, gm.url
    gm.close()
    assert entered(served) == []
    network.hanging = False
    gm = context.new_page()
    gm.goto(home + "history")
    settle(gm)
    assert [text.split()[:2] for text in entered(served)] == [
        ["Mara", "takes"],
        ["The", "clock"],
        ["Mara", "heals"],
    ]


@pytest.mark.parametrize("reload", [False, True])
def test_an_answer_lost_after_the_commit_counts_once(served, network, join, reload):
    ana = join("Ana")
    network.lose_answer = ENTER
    type_line(ana, "wound mara 1")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("1/6")
    if reload:
        ana.reload()
    settle(ana)
    expect(ana.locator("#answer")).to_contain_text("Mara takes 1 wound")
    expect(ana.locator("#line")).to_have_value("")
    assert served.terminal.get("mara.wounds") == 1
    type_line(ana, "wound mara 1")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("2/6")


def test_taps_outlast_a_restart_of_the_server(tmp_path, visit):
    path = tmp_path / "restarted.campaign"
    with Ledger.create(path) as ledger:
        ledger.run(STAGE)
    with closing(Network(None)) as network:
        with serving(path) as first:
            network.target = first.url
            ana = opened(visit, f"{network.url}/?token={first.token('Ana')}")
            network.lose_answer = ENTER
            tap(card(ana, "Mara"), "Wound")
            expect(stat(ana, "Mara", "Wounds")).to_have_text("1/6")
            network.target = None
        tap(card(ana, "Mara"), "Wound")
        expect(ana.locator("#offline")).to_contain_text("No connection")
        expect(waiting(ana)).to_have_text("Waiting: Mara · Wound ×2")
        with serving(path) as second:
            network.target = second.url
            settle(ana)
            assert second.terminal.get("mara.wounds") == 2
            expect(stat(ana, "Mara", "Wounds")).to_have_text("2/6")


def test_two_tabs_of_one_link_double_and_drop_nothing(served, network, join):
    first = join("Ana")
    second = first.context.new_page()
    second.goto(first.url)
    network.hanging = True
    for page in (first, second, first, second):
        tap(card(page, "Nim"), "Hit points -1")
    tap(card(first, "Mara"), "Roll")  # it cannot open, and takes no place in the queue
    until(first, lambda: "×4" in first.locator("#pending").text_content())
    until(second, lambda: "×4" in second.locator("#pending").text_content())
    network.hanging = False
    settle(first), settle(second)
    assert served.terminal.get("nim.meter.hit-points") == 16
    until(first, lambda: not any(it.locator("[aria-busy]").count() for it in (first, second)))


def test_an_outbox_goes_out_only_under_its_own_link(served, network, join):
    gm = join("GM")
    home = gm.url
    network.lose_request = ENTER
    type_line(gm, "note secret -- A trap.")
    gm.goto(f"{network.url}/?token={served.token('Ana')}")
    tap(card(gm, "Mara"), "Wound")
    settle(gm)
    assert entered(served) == ["Mara takes 1 wound."] and "A trap" not in gm.content()
    gm.goto(home)
    settle(gm)
    assert served.get("GM", "entries", after=9).json()["entries"][0]["by"] == "GM"


def test_a_late_refusal_stays_by_name_until_it_is_dismissed(served, network, join):
    ana = join("Ana")
    network.hanging = True
    tap(card(ana, "Mara"), "Wound")
    tap(card(ana, "Nim"), "Hit points -1")
    served.terminal.do("character retire mara")
    network.hanging = False
    settle(ana)
    assert served.terminal.get("nim.meter.hit-points") == 19
    served.terminal.run("set mara retired=no")
    ana.clock.fast_forward(TOO_OLD)
    ana.reload()
    expect(held(ana)).to_contain_text("Mara · Wound")
    expect(held(ana)).to_contain_text("Refused: You cannot act for Mara")
    tap(held(ana), "Dismiss")
    ana.reload()
    settle(ana)
    expect(held(ana)).to_have_count(0)
    assert served.terminal.get("mara.wounds") == 0


def test_the_gm_can_waive_or_edit_what_was_refused_late(served, network, join):
    gm = join("GM")
    network.hanging = True
    type_line(gm, "breakthrough mara life-line")
    type_line(gm, "wond izzo 1")
    served.terminal.do("breakthrough mara life-line")
    gm.clock.run_for(5000)
    network.hanging = False
    settle(gm)
    bar = gm.get_by_role("combobox", name="Command")
    bar.fill("note -- Half typed")
    tap(held(gm).last, "Edit")
    expect(bar).to_have_value("wond izzo 1")
    bar.fill("")
    bar.press("ArrowUp")
    expect(bar).to_have_value("note -- Half typed")
    tap(held(gm), "Waive the rule")
    settle(gm)
    assert served.terminal.get("mara.life-lines") == 5
    expect(held(gm)).to_have_count(0)


def test_a_waiting_form_is_sent_once_and_its_text_outlives_a_refusal(served, network, join):
    gm = join("GM")
    tab(gm, "Scene")
    tap(gm, "Add", "Clock")
    expect(gm.get_by_label("Size")).to_be_visible()
    network.hanging = True
    fill(gm, Name="Tide", Size="6")
    gm.get_by_label("Size").press("Enter")
    expect(waiting(gm)).to_have_text("Waiting: Clock add · Tide · 6")
    gm.clock.run_for(5000)
    expect(gm.get_by_role("dialog")).to_contain_text("No connection. Trying again… This is waiting")
    served.terminal.do("clock add Tide 4")
    network.hanging = False
    settle(gm)
    tap(held(gm), "Edit")
    expect(gm.get_by_label("Size")).to_have_value("6")
    fill(gm, Name="Ebb")
    settle(gm)
    assert served.terminal.get("table.clock.ebb.max") == 6
    expect(held(gm)).to_have_count(0)


def test_an_old_tap_is_sent_only_when_asked_and_one_that_was_recorded_is_not_offered(
    served, network, join
):
    ana = join("Ana")
    network.lose_answer = ENTER
    tap(card(ana, "Mara"), "Wound")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("1/6")
    network.hanging = True
    for _ in range(2):
        tap(card(ana, "Nim"), "Hit points -1")
    ana.clock.fast_forward(TOO_OLD)
    network.hanging = False
    settle(ana)
    ana.reload()
    expect(held(ana).locator(".name")).to_have_text(["Nim · Hit points -1 ×2"])
    assert entered(served) == ["Mara takes 1 wound."]
    tap(held(ana), "Send now")
    settle(ana)
    assert served.terminal.get("nim.meter.hit-points") == 18
    expect(held(ana)).to_have_count(0)


def test_an_old_tap_is_withdrawn_if_its_first_copy_arrives_after_all(served, network, join):
    ana = join("Ana")
    network.hanging = True
    with ana.expect_request("**/enter") as stuck:
        tap(card(ana, "Mara"), "Wound")
    until(ana, lambda: any(ENTER in it for it in network.lost))
    ana.clock.fast_forward(TOO_OLD)
    network.hanging = False
    settle(ana)
    expect(held(ana)).to_have_count(1)
    served.page("Ana").post("enter", **stuck.value.post_data_json)
    until(ana, lambda: not held(ana).count())
    assert served.terminal.get("mara.wounds") == 1


def test_a_late_copy_of_a_refused_request_is_refused_too(served):
    gm, order = served.page("GM"), {"line": "cutscene mara heal success", "request_id": "a"}
    first = gm.enter(**order)
    served.terminal.run("wound mara 2\nintermission start 3")
    again = gm.enter(**order)
    assert (again.status_code, again.text) == (409, first.text)
    assert gm.enter(line=order["line"]).is_success


def test_a_slow_server_is_not_lost_and_is_asked_once(served, network, join):
    gm, ana, pings = join("GM"), join("Ana"), []
    type_line(gm, "strike 4")
    expect(gm.get_by_role("button", name="Apply")).to_be_visible()
    settle(gm), settle(ana)
    wire = gm.context.new_cdp_session(gm)
    wire.on("Network.eventSourceMessageReceived", lambda event: pings.append(event["data"]))
    wire.send("Network.enable")
    network.passed.clear()
    with served.campaign.ledger.history.lock:  # as a long correction holds it
        tap(gm, "Apply")
        for page in (gm, ana):  # a phone that wakes meanwhile must connect too
            with page.expect_response("**/events"):
                page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        for _ in range(10):
            pings.clear()
            while sum("working" in it for it in pings) < 2:
                gm.wait_for_timeout(20)
            gm.clock.run_for(2000)
            assert "No connection" not in gm.locator("#offline").text_content()
        expect(gm.locator("#pending")).to_have_text("Waiting: strike 4")
    expect(gm.get_by_role("dialog")).to_be_hidden()
    expect(card(ana, "Alarm")).to_have_count(0)
    assert sum(ENTER in it for it in network.passed) == 1


def test_a_ping_names_only_the_open_requests_of_its_own_page(served):
    gm, ana = served.page("GM"), served.page("Ana")

    def first_ping(page):
        with served.client.stream("GET", page.base + "events", headers=page.headers) as stream:
            lines = stream.iter_lines()
            next(line for line in lines if line == "event: ping")
            return json.loads(next(lines).removeprefix("data: "))

    with served.change_feed.working(served.token("GM"), "a-secret-roll"):
        assert (first_ping(gm), first_ping(ana)) == ({"working": ["a-secret-roll"]}, {})
        with served.client.stream("GET", "/api/events", headers=served.bearer("GM")) as stream:
            lines = stream.iter_lines()
            next(line for line in lines if line == "event: head")
            first_ping(gm), first_ping(gm)  # the pages' beat is not the API's
            served.terminal.do("wound mara 1")
            assert next(line for line in lines if line.startswith("event")) == "event: head"


def test_a_tap_that_cannot_be_stored_waits_to_be_tried_again(served, join, monkeypatch):
    def full(unless):
        raise StorageError("The disk is full.")

    ana = join("Ana")
    with monkeypatch.context() as patch:
        patch.setattr(served.campaign.ledger.history.journal, "commit", full)
        tap(card(ana, "Mara"), "Wound")
        expect(held(ana)).to_contain_text("could not be read or written")
    tap(held(ana), "Try again")
    expect(stat(ana, "Mara", "Wounds")).to_have_text("1/6")


def test_a_browser_whose_storage_is_full_still_sends_and_says_to_stay(served, network, join):
    ana = join("Ana")
    ana.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full.'); }; }")
    network.hanging = True
    type_line(ana, "wound mara 1")
    expect(waiting(ana)).to_have_text("Waiting: wound mara 1. Keep this page open.")
    network.hanging = False
    settle(ana)
    assert served.terminal.get("mara.wounds") == 1


def test_a_revoked_link_names_the_taps_that_it_could_not_send(served, network, join):
    ana = join("Ana")
    network.lose_request = ENTER
    type_line(ana, "note -- <b>Hello</b>")
    served.page("GM").post("links", link=dict(served.campaign.invite())["Ana"].id)
    expect(ana.get_by_role("alert")).to_contain_text("note -- <b>Hello</b>")
    tap(ana, "Dismiss")
    expect(ana.get_by_role("alert")).to_have_count(0)


def test_a_waiting_tap_stays_with_its_character_and_its_clock(served, network, join):
    gm = join("GM")
    network.hanging = True
    tap(card(gm, "Mara"), "Wound")
    tab(gm, "Scene")
    tap(card(gm, "Alarm"), "Tick")
    served.terminal.run("character rename mara Vex\ncharacter rename izzo Mara")
    served.terminal.run("clock remove alarm\nclock add Alarm 4")
    network.hanging = False
    settle(gm)
    found = [served.terminal.get(it) for it in ("vex.wounds", "mara.wounds", "table.clock.alarm")]
    assert found == [1, 0, 0]
    expect(gm.get_by_role("alert")).to_contain_text("Alarm is no longer on the table.")


@pytest.mark.parametrize(("name", "screen"), [("GM", {}), ("Ana", PHONE)], ids=["laptop", "phone"])
@pytest.mark.parametrize("between", ["nothing", "the answer and the page"])
def test_a_double_tap_on_undo_takes_one_entry_and_redo_brings_it_back(
    served, join, name, screen, between
):
    for _ in range(3):
        served.do(name, "wound mara 1")
    page = join(name, screen)
    point = centre(page.get_by_role("button", name="Undo"))
    page.mouse.click(*point)
    if between != "nothing":
        expect(stat(page, "Mara", "Wounds")).to_have_text("2/6")
    page.clock.run_for(300)
    page.mouse.click(*point)
    expect(page.locator("#answer")).to_contain_text(re.compile(r"Undid #11\s*Mara takes 1 wound"))
    settle(page)
    assert served.terminal.get("mara.wounds") == 2
    expect(page.get_by_role("button", name="Redo")).to_be_in_viewport()
    tap(page, "Redo")
    expect(stat(page, "Mara", "Wounds")).to_have_text("3/6")
    page.clock.run_for(1000)
    tap(page, "Undo")
    expect(stat(page, "Mara", "Wounds")).to_have_text("2/6")


@pytest.mark.parametrize("name", ["GM", "Ana"])
def test_an_undo_behind_a_waiting_tap_takes_back_that_tap(served, network, join, name):
    served.do("GM", "wound mara 2")  # so a player's Undo is unlit until they tap
    page = join(name)
    network.hanging = True
    tap(card(page, "Nim"), "Hit points -1")
    for _ in range(2):  # the second is impatience
        tap(page, "Undo")
        page.clock.run_for(2000)
    network.hanging = False
    settle(page)
    assert entered(served) == ["Mara takes 2 wounds."]
    expect(held(page)).to_have_count(0)
    served.do(name, "redo")
    assert served.terminal.get("nim.meter.hit-points") == 19


@pytest.mark.parametrize("before", ["nothing", "a refused tap", "a tap whose answer is lost"])
def test_an_undo_that_waited_takes_back_nothing_else(served, network, join, before):
    gm = join("GM")
    if before == "a tap whose answer is lost":
        network.lose_answer = ENTER
        tap(card(gm, "Mara"), "Wound")
        expect(stat(gm, "Mara", "Wounds")).to_have_text("1/6")
    network.hanging = True
    if before == "a refused tap":
        type_line(gm, "wond mara 1")
    tap(gm, "Undo")
    if before != "a refused tap":
        served.do("Bo", "wound izzo 1")
    seal = served.terminal.seal()
    gm.clock.run_for(5000)
    network.hanging = False
    settle(gm)
    assert served.terminal.seal() == seal
    expect(held(gm).last.locator(".name")).to_contain_text("Undo")


def test_a_redo_that_waited_brings_back_nothing_else(served, network, join):
    served.terminal.run("wound mara 1\nundo")
    gm = join("GM")
    network.hanging = True
    tap(gm, "Redo")
    served.terminal.run("wound izzo 1\nundo")
    network.hanging = False
    settle(gm)
    assert entered(served) == []
    expect(gm.get_by_role("alert")).to_contain_text("moved on")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_every_button_can_be_reached_past_the_notices(served, network, join, screen):
    gm = join("GM", screen)
    if screen:
        tab(gm, "Type")
    undo = centre(gm.get_by_role("button", name="Undo"))
    network.hanging = True
    type_line(gm, "wond mara 1")
    tap(card(gm, "Mara"), "Wound")
    gm.clock.run_for(5000)
    network.hanging = False
    settle(gm)
    network.hanging = True
    tap(card(gm, "Izzo"), "Wound")
    gm.clock.run_for(5000)
    for notice in (held(gm), gm.locator("#offline"), gm.locator("#pending")):
        expect(notice).to_be_in_viewport(ratio=1)
        assert gm.evaluate(
            "([x, y]) => dock.contains(document.elementFromPoint(x, y))", centre(notice)
        )
    assert not screen or centre(gm.get_by_role("button", name="Undo")) == undo
    covered = """buttons => buttons.filter((it) => {
        it.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = it.getBoundingClientRect();
        return !it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).map((it) => it.textContent)"""
    assert gm.locator("button:visible").evaluate_all(covered) == []


def test_the_second_tap_on_a_notice_does_not_reach_the_button_behind_it(served, join):
    ana = join("Ana")
    type_line(ana, "wound izzo 1")
    x, y = centre(ana.get_by_role("button", name="Dismiss"))
    button = card(ana, "Nim").get_by_role("button", name="Hit points -1")
    button.evaluate(
        "(it, [x, y]) => Object.assign(it.style, { position: 'fixed', left: `${x - 20}px`, top: `${y - 20}px` })",
        [x, y],
    )
    ana.mouse.dblclick(x, y)
    expect(ana.get_by_role("alert")).to_have_count(0)
    ana.mouse.click(x, y)
    settle(ana)
    assert served.terminal.get("nim.meter.hit-points") == 19


def test_a_notice_waits_for_the_finger_and_then_leaves_its_button_in_view(served, join):
    served.terminal.do("set nim meter.hit-points.max=20")
    ana = join("Ana")
    button = card(ana, "Nim").get_by_role("button", name="Hit points +1")
    point = close_to_the_dock(ana, button)
    for _ in range(2):
        ana.touchscreen.tap(*point)
        expect(ana.locator("#answer")).to_contain_text("stops at 20")
    settle(ana)
    assert len(entered(served)) == 3
    ana.clock.run_for(2000)
    expect(ana.locator("#answer")).to_be_in_viewport(ratio=1)
    assert button.evaluate("(it, [x, y]) => it === document.elementFromPoint(x, y)", centre(button))
