"""Timelines that follow the story's own dates, threads and subjects."""

import json

import pytest

from tests.tools.exports.conftest import AWKWARD, TESTS, export, quoted, text_of, unzipped
from tests.tools.exports.test_html import PHONE, SHOWN, chosen, fits

VOYAGE = """
calendar use gregorian
date 1 March 1924
character add Mara meter.coin=5 meter.age=31
place add Saltmarket
place add Docks in=saltmarket
occasion add Flood "4 May 1881"
occasion add Fair "6 March 1900" yearly
session start
scene start Arrival location=docks
thread add Debt about=mara due=+2
thread add Letter about=docks due=+19
thread add Xyzzy secret
note docks -- They smell of tar.
date +9
scene start "At sea"
earn mara coin 3
thread close debt broken
"""
PLACES = """(selector) => {
    const track = document.getElementById("playhead").getBoundingClientRect();
    return [...document.querySelectorAll(selector)].map((it) => {
        const box = it.getBoundingClientRect();
        return [box.left, box.right].map((x) => (x - track.left) / track.width);
    });
}"""


@pytest.fixture
def voyage(table):
    table.play(VOYAGE)
    return table.players


def days(page, selector):
    """Where each element starts and ends, in whole days of the 20 that are in view."""
    return [[int(20 * x + 0.01) for x in ends] for ends in page.evaluate(PLACES, selector)]


def test_by_date_each_thing_stands_on_its_day(voyage, visit):
    page = visit(export(voyage, "html"))
    page.select_option("#along", "date")
    assert page.locator(".dates span").all_inner_texts() == ["March 1924"]
    assert page.inner_text(".past > :last-child").split() == ["4", "May", "1881", "Flood"]
    captions = page.locator(".promise .caption").all_inner_texts()
    assert captions == ["Debt broken", "Letter due 20 March 1924"]
    assert days(page, ".bar") == [[0, 9], [0, 20]]
    assert days(page, ".due") == [[2, 2], [19, 19]]
    assert days(page, ".occasion") == [[5, 5]]
    track = page.locator(".lane .track").first
    track.click(position={"x": track.bounding_box()["width"] * 0.4, "y": 10})
    assert chosen(page) == "#14"


def test_a_flashback_and_a_date_outside_the_calendar_do_not_break_the_axis(table, visit):
    table.play(f"date Springtime\nnote -- Once.\n{VOYAGE}date 1 May 1500\nnote -- Long ago.")
    page = visit(export(table, "html"), **PHONE)
    page.select_option("#along", "date")
    assert page.locator(".dates span").first.inner_text() == "1500" and fits(page)
    assert "NaN" not in page.inner_html("#chart")


def test_without_a_calendar_it_runs_only_by_session(evening, visit):
    page = visit(export(evening, "html"))
    assert not page.is_visible("#along")
    assert page.locator(".dates span").all_inner_texts() == ["14 Harvest 1492"]


def test_a_place_keeps_its_scenes_and_its_threads(voyage, visit):
    page = visit(export(voyage, "html"))
    page.select_option("#subject", label="Docks")
    assert page.locator(".lane .label").all_inner_texts() == ["Docks"]
    assert [it.split()[0] for it in page.locator(".promise .caption").all_inner_texts()] == [
        "Letter"
    ]
    assert page.locator(SHOWN).all_inner_texts() == ["5", "9", "10", "11", "13", "14"]
    assert page.input_value("#who") == page.input_value("#subject")


def test_any_number_can_be_charted_even_one_that_never_moves(voyage, visit):
    page = visit(export(voyage, "html"))
    assert page.locator(".plot .label b").all_text_contents() == ["coin"]
    page.select_option("#number", "age")
    assert page.inner_text("#picked .legend") == "Mara 31"


def test_the_names_of_threads_and_occasions_stay_text(table, visit):
    table.play("calendar use gregorian\ndate 1 March 1924")
    for text in AWKWARD:
        table.do(f"thread add {quoted(text)}")
        table.do(f"occasion add {quoted(text + ' then')} -400")
        table.do(f"occasion add {quoted(text + ' soon')} +3")
    page = visit(export(table, "html"), **PHONE)
    page.select_option("#along", "date")
    page.click("#more-threads")
    assert page.locator(".promise .caption").all_text_contents() == [f"{it} open" for it in AWKWARD]
    assert page.locator("img").count() == 0 and fits(page)


def starts(table):
    slides = json.loads(text_of(table, "timelinejs"))["events"]
    return [(it["text"]["headline"], *[*it["start_date"].values()][:3]) for it in slides]


def test_timelinejs_places_slides_by_the_storys_dates(voyage):
    assert starts(voyage) == [
        ("Flood", 1881, 5, 4),
        ("Scene 1: Arrival", 1924, 3, 1),
        ("Scene 2: At sea", 1924, 3, 10),
    ]


def test_a_day_of_another_calendar_stands_at_the_same_share_of_its_year(table):
    table.play((TESTS.parent / "domain/games/demo.play").read_text("utf-8"))
    found = starts(table.players)
    assert found[0] == ("The Great Flood", 371, 8, 11)  # day 220 of 360
    assert found[-1] == ("Scene 5: The sea wall", 412, 1, 9)


def test_mermaid_names_its_periods_by_the_storys_dates(voyage):
    periods = [it.split(" : ")[:2] for it in text_of(voyage, "mermaid").splitlines() if " : " in it]
    assert periods[1:] == [
        ["    1 March 1924", "Scene 1 · Arrival"],
        ["    10 March 1924", "Scene 2 · At sea"],
    ]


def test_a_subjects_note_links_to_all_that_concerns_it(voyage):
    notes = unzipped(export(voyage, "obsidian"))
    assert notes["Places/Docks.md"].partition("# Docks\n")[2] == (
        "\n## In\n\n- [[../Places/Saltmarket|Saltmarket]]\n"
        "\n## Threads\n\n- [[../Threads/Letter|Letter]]\n"
        "\n## Sessions\n\n- [[../Sessions/Preparation|Preparation]], 1 entry\n"
        "- [[../Sessions/Session 1|Session 1]], 2 entries\n"
        "  - Scene 1: Arrival\n  - They smell of tar.\n"
    )
    assert "## Places in it\n\n- [[../Places/Docks|Docks]]" in notes["Places/Saltmarket.md"]
