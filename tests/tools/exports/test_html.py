import json
import sys

import pytest

from campaign_ledger.projections import sheets
from campaign_ledger.projections.sheets import sheet
from tests.tools.exports.conftest import AWKWARD, TESTS, export

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SHOWN = "#chronicle li:visible a"

SCRUB = """(index) => {
    slider.value = index;
    slider.dispatchEvent(new Event("input"));
    for (let fold; (fold = document.querySelector("#sheets details:not([open], [hidden]) > summary")); ) fold.click();
    return Object.fromEntries([...document.querySelectorAll(".sheet")].map((card) => {
        const rows = card.querySelector("details") ?? card;
        const stats = [...rows.querySelectorAll(".stat")].map((it) => [it.firstChild.textContent, it.lastChild.textContent]);
        return [card.firstChild.firstChild.data, stats];
    }));
}"""


@pytest.fixture
def page(evening, visit):
    return visit(export(evening, "html"))


def chosen(page):
    return page.inner_text("#now b")


def search(page, words):
    page.fill("#search", words)
    page.wait_for_selector("#found:not(:empty)")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("stage", sorted(TESTS.glob("stages/*.play")), ids=lambda path: path.name)
def test_the_scrubber_shows_every_sheet_as_it_was_at_every_entry(table, visit, stage):
    table.play(stage.read_text(encoding="utf-8"))
    page = visit(export(table, "html"))
    with table.ledger.reading() as reader:
        states = [step.after for step in reader.steps()]
    scrub_all = f"(count) => JSON.stringify([...Array(count).keys()].map({SCRUB}))"
    for state, shown in zip(states, json.loads(page.evaluate(scrub_all, len(states))), strict=True):
        sheets = [sheet(state, who) for who in state.subjects]
        assert shown == {
            it.name: [[x.label, f"{x.text}. {x.story}" if x.story else x.text] for x in it.lines]
            for it in sheets
        }


def test_the_timeline_has_sessions_scenes_lanes_and_plots(page):
    assert page.locator(".sessions span").last.inner_text() == "Session 2: High water"
    assert "Scene 1: The docks" in page.locator(".scenes span").all_inner_texts()
    assert page.locator(".lane .label").all_inner_texts() == ["Mara", "Izzo", "The table"]
    assert page.locator(".plot .label b").all_text_contents()[:2] == ["wounds", "segments"]


def test_choosing_an_entry_moves_clocks_and_plots(page):
    wounds = page.locator(".plot .legend").first
    assert page.inner_text(".clock small") == "4 of 4"
    page.click("#e9")
    assert (chosen(page), page.inner_text(".clock small")) == ("#9", "0 of 4")
    assert wounds.locator("span").all_inner_texts() == ["Mara 2", "Izzo 0"]
    assert page.locator(".stat.changed span").all_inner_texts() == ["Wounds"]
    page.keyboard.press("ArrowLeft")
    assert wounds.locator("span").all_inner_texts() == ["Mara 0", "Izzo 0"]
    page.locator(".lane .track").first.click(position={"x": 3, "y": 10})
    assert chosen(page) == "#1"


def test_zooming_to_a_session(page):
    page.select_option("#zoom", label="Session 1: Low tide")
    assert page.locator(".sessions span").all_inner_texts() == ["Session 1: Low tide"]
    assert chosen(page) == "#4"
    page.click("#e15")
    assert page.locator(".sessions span").all_inner_texts() == ["Session 2: High water"]


def test_search_and_its_filters(page):
    search(page, "RÔPE tow")
    assert page.locator(SHOWN).all_inner_texts() == ["8"]
    page.fill("#search", "")
    page.select_option("#who", label="Mara")
    page.check("#only-highlights")
    page.wait_for_selector("#e15:visible")
    page.wait_for_selector("#e9", state="hidden")
    assert page.locator(SHOWN).all_inner_texts() == ["15"]
    page.click("#now")  # the chosen entry is not among them, so the search gives way
    assert page.locator(SHOWN).count() == 18


def test_the_branch_tree_is_the_gms(evening, visit):
    evening.play("branch what-if at=9\nnote -- x\nswitch main")
    page = visit(export(evening, "html"))
    assert page.locator("#branches li b").all_inner_texts() == ["main", "what-if"]
    assert "leaves main after #9" in page.inner_text("#branches")
    assert visit(export(evening.players, "html")).locator("#branches, .warning").count() == 0


def test_a_filtered_page_starts_from_the_sheets_as_they_were(evening, visit):
    page = visit(export(evening, "html", session="2", character="mara"))
    sheets = page.evaluate(SCRUB, 0)
    assert list(sheets) == ["Mara"] and dict(sheets["Mara"])["Wounds"].startswith("2/")


def test_a_users_text_stays_text(awkward, visit):
    awkward.do("note -- " + "w" * 300)
    page = visit(export(awkward, "html"), **PHONE)
    assert page.locator("blockquote").all_text_contents()[:-1] == list(AWKWARD)
    assert page.locator(".sheet .stat span").all_text_contents() == list(AWKWARD)
    assert page.locator("img").count() == 0 and fits(page)


def test_a_phone_keeps_the_sheets_in_a_drawer(evening, visit):
    page = visit(export(evening, "html"), **PHONE)
    assert fits(page) and not page.is_visible("#sheets")
    page.tap("#e9")
    page.tap("#drawer")
    assert page.inner_text("#sheets h2") == "After #9" and page.is_visible("#sheets")


@pytest.mark.parametrize("short", [400, 4])
def test_the_chronicle_reads_without_scripts(evening, visit, monkeypatch, short):
    monkeypatch.setattr(
        sys.modules["campaign_ledger.tools.exports.html.chronicle"], "_ALL_OPEN", short
    )
    page = visit(export(evening, "html"), java_script_enabled=False)
    for _ in range(page.locator(".session:not([open])").count()):
        page.click(".session:not([open]) summary")
    assert page.locator(SHOWN).count() == 18 and not page.is_visible("#scrubber")


def test_an_empty_campaign(table, visit):
    assert visit(export(table, "html")).inner_text("#found") == "Nothing has happened yet."


def test_ten_thousand_entries(table, visit):
    table.play("character add Mara\nmeter add mara Wounds 0")
    scene = "scene start\n" + "meter change mara wounds +1\nmeter change mara wounds -1\n" * 25

    def fill(batch):
        half = ("session start\n" + scene * 4) * 25
        for line in f"{half}note -- A needle.\n{half}".splitlines():
            batch.enter(line)

    table.ledger.batch("years of play", fill)
    page = visit(export(table, "html"))
    # Playwright's own selectors would take longer to walk this page than the page takes to work.
    count = "(selector) => document.querySelectorAll(selector).length"
    assert page.evaluate(count, "#chronicle li") < 300  # the rest are made when they are needed
    assert page.evaluate(count, ".session[open]") == 1
    page.evaluate("document.querySelector('.session summary').click()")
    page.wait_for_function("() => document.getElementById('e1')")
    page.keyboard.press("/")
    page.keyboard.insert_text("needle")
    page.wait_for_function("() => document.getElementById('found').textContent.startsWith('1 of')")
    assert page.evaluate(count, "#chronicle li:not([hidden])") == 1
    assert page.evaluate(count, "#chronicle li") > 10_000
    page.goto(page.url + "#e2000")
    page.wait_for_function("""() => {
        const box = document.querySelector("#e2000[aria-current]")?.getBoundingClientRect();
        return box?.top > 0 && box.bottom < innerHeight;
    }""")


def test_printing_unfolds_every_session_and_drops_the_controls(page):
    page.click("summary:has-text('Low tide')")
    page.evaluate("""addEventListener("beforeprint", () => {
        window.shut = document.querySelectorAll(".session:not([open])").length })""")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("shut") == 0
    assert page.locator(".session:not([open])").count() == 1
    page.emulate_media(media="print")
    assert page.is_visible("#chart") and not page.is_visible("#scrubber")


def test_a_long_list_of_loot_is_not_named_again_for_each_new_item(table, monkeypatch):
    table.play("\n".join(["stash add Bag", *(f"item add bag Gem{n}" for n in range(40))]))
    named = []
    monkeypatch.setattr(sheets, "path_of", lambda key, _: named.append(key))
    assert b"Gem39" in export(table, "html")
    assert len(named) <= 40
