"""History's search, its sessions and marks, and previews of corrections."""

import json
import re

from playwright.sync_api import expect

from campaign_ledger.tools.web import points
from tests.tools.web.conftest import STAGE
from tests.tools.web.test_browser import tap, type_line
from tests.tools.web.test_pages import attributes

CONFLICTS = f"{STAGE}clock tick alarm\nclock tick alarm\nwound mara 1"


def numbers(page):
    return [int(it) for it in re.findall(r'<li data-key="(\d+)"', page.text)]


def test_search_takes_words_in_any_order_and_gives_each_hit_its_session_and_scene(served):
    served.terminal.do("wound mara 2 -- " + "Fog. " * 200 + "A splinter.")
    page = served.page("Ana").get("history", find="splint wound MARA")
    assert numbers(page) == [7]
    assert "Session 1, scene 1: Docks" in page.text and "<mark>splint</mark>er." in page.text
    assert "Give from 1 to 50 words" in served.page("Ana").get("history", find="?!").text


def test_no_hit_and_no_entry_is_cut_off_unseen(serve):
    ana = serve(STAGE + "note -- Fog.\n" * 230).page("Ana")
    pages = [ana.get("history", find="fog", page=n) for n in range(1, 6)]
    assert "230 entries found" in pages[0].text
    assert sorted(n for page in pages for n in numbers(page)) == list(range(7, 237))
    seen, address = set(), ["history"]
    while address:
        page = ana.get(address[0])
        seen |= set(numbers(page))
        address = attributes(
            "data-go", "".join(re.findall("<button[^>]*>Earlier entries", page.text))
        )
    assert seen == set(range(1, 237))


def test_another_branchs_entries_and_marks_can_be_reached(served):
    served.terminal.run(
        "branch side\nnote -- Far off.\nmark far\nswitch main\nnote -- Gone.\nmark gone\nundo"
    )
    gm = served.page("GM")
    there = "history?at=side%407"
    for path in ("branches", "history?view=sessions", "entry?at=7", "history?at=7"):
        assert there in attributes("href", gm.get(path).text), path
    assert "Far off." in gm.get(there).text
    assert numbers(gm.get("history", at="side@", find="far")) == [7]
    assert "at=gone" not in gm.get("branches").text
    assert "side" not in served.page("Ana").get("history", at=7).text.partition("<main")[2].replace(
        "aside", ""
    )


def test_an_address_that_names_nothing_gives_a_page_of_the_present(served):
    gm = served.page("GM")
    paths = ["history?at=scene:99", "history?step=-1", "about?subject=x", "world?part=x"]
    paths += ["branches?first=main&second=mian", "branches?first=99", "world?day=1e99"]
    for path in paths:
        head = served.terminal.do("note -- Later.").head
        assert attributes("data-head", gm.get(path).text) == [head], path
    assert "Did you mean main?" in gm.get(paths[4]).text


def test_a_whole_session_is_moved_and_struck_from_the_list_of_sessions(serve, visit):
    served = serve(
        "".join(f"session start {it}\nnote -- {it}.\n" for it in ("One", "Two", "Three"))
    )
    gm = visit(served.link("GM"))
    gm.goto(gm.url + "history?view=sessions")
    sessions = gm.locator(".outline a")
    tap(gm.get_by_role("listitem", name="Session 1"), "Move…")
    tap(gm.get_by_role("listitem", name="Session 2"), "Move after this")
    tap(gm, "Apply")
    expect(sessions).to_have_text(["Session 3: Three", "Session 2: One", "Session 1: Two"])
    tap(gm.get_by_role("listitem", name="Session 2"), "Strike")
    tap(gm, "Apply")
    expect(sessions).to_have_text(["Session 2: Three", "Session 1: Two"])
    tap(gm, "Undo")
    expect(sessions).to_have_count(3)


def test_striking_the_entry_in_view_leaves_a_live_page_whose_undo_works(serve, visit):
    served = serve(f"{STAGE}wound mara 2\nnote -- Later.")
    gm = visit(served.link("GM"))
    gm.goto(gm.url + "history?at=7")
    type_line(gm, "strike 7")
    tap(gm, "Apply")
    expect(gm.get_by_text("There is no “7” on main now")).to_be_visible()
    tap(gm, "Undo")
    expect(gm.get_by_text("After #7")).to_be_visible()
    assert served.terminal.get("mara.wounds") == 2


def test_a_preview_keeps_choices_through_slow_answers_and_other_peoples_play(serve, visit):
    served = serve(CONFLICTS)
    gm = visit(served.link("GM"))
    type_line(gm, "strike 4")
    choices, held = gm.get_by_label("Drop it"), []
    expect(choices).to_have_count(2)
    gm.route("**/enter", lambda route: held.append(route))
    choices.nth(0).check()
    choices.nth(1).check()
    while len(held) < 2:
        gm.wait_for_timeout(20)
    for route in reversed(held):  # the older answer comes last
        with gm.expect_response("**/enter"):
            route.continue_()
    gm.unroute("**/enter")
    served.terminal.do("wound izzo 1")
    expect(gm.get_by_text("Play went on")).to_be_visible()
    expect(gm.locator(".settle input:checked")).to_have_count(2)
    tap(gm, "Apply")
    expect(gm.get_by_role("dialog")).to_be_hidden()
    assert [served.terminal.get(it) for it in ("table.clock.alarm", "izzo.wounds")] == [None, 1]


def test_drop_it_holds_after_faces_were_typed(serve, visit):
    served = serve(
        "rules add genesys\ncharacter add Pax\nset pax brawn=2\ncheck pax athletics difficulty=1"
    )
    gm = visit(served.link("GM"))
    type_line(gm, "amend 3 to set pax brawn=3")
    gm.get_by_label("Or the faces rolled").fill("ability:1")
    gm.get_by_label("Drop it").check()
    expect(gm.get_by_label("Or the faces rolled")).to_have_value("")
    with gm.expect_request(lambda it: "confirmed" in (it.post_data or "")) as sent:
        tap(gm, "Apply")
    assert json.loads(sent.value.post_data)["settle"] == {"4": "drop"}
    expect(gm.get_by_role("dialog")).to_be_hidden()
    assert not served.terminal.find("athletics")


def test_a_comparison_comes_into_view_with_the_keyboard(serve, visit):
    served = serve(STAGE + "".join(f"branch b{n}\n" for n in range(15)) + "wound mara 1")
    gm = visit(served.link("GM"))
    gm.goto(gm.url + "branches")
    gm.get_by_role("group", name="main").get_by_role("button", name="Compare").press("Enter")
    expect(gm.get_by_role("row", name="Mara wounds")).to_be_in_viewport()
    expect(gm.get_by_role("region", name="Compare")).to_be_focused()


def test_the_audit_follows_play_even_in_a_long_campaign(served, visit, monkeypatch):
    gm = visit(served.link("GM"))
    gm.goto(gm.url + "audit")
    monkeypatch.setattr(points, "_LONG", 6)
    expect(gm.locator(".copyable")).to_have_text(served.terminal.seal())
    served.terminal.do("set mara wit=2")
    expect(gm.locator(".copyable")).to_have_text(served.terminal.seal())
    expect(gm.locator("#outdated")).to_have_count(1)
    served.terminal.do("set mara wit=1")
    expect(gm.locator(".copyable")).to_have_text(served.terminal.seal())
    expect(gm.locator("#outdated")).to_be_hidden()
