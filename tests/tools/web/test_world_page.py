"""The World page, a subject's own page, and names as links."""

import html
import re

import pytest
from playwright.sync_api import expect

from campaign_ledger.tools.web.subject_links import linked
from tests.tools.web.conftest import STAGE
from tests.tools.web.test_browser import PHONE, tap
from tests.tools.web.test_pages import attributes

WORLD = f"""{STAGE}calendar use gregorian
date 27 February 1924
character add "Harbourmaster Quill" npc veiled offstage
place add Saltmarket -- Harbourmaster Quill rules it.
thread add Debt about=quill due=+2
occasion add Fair "4 March 1900" yearly
plan add Ambush goal="Hold the bridge" cast=quill -- They come at dusk.
"""


def names(page):
    return re.findall(r'<b><a class="subject"[^>]*>(.*?)</a>', page.text)


def heading(page):
    return re.search(r"<h2>([^<]*)", page.text.partition("about-heading")[2])[1].strip()


@pytest.mark.parametrize(
    ("text", "known", "links"),
    [
        ("Al meets Alder's cat.", ["Al", "Alder"], ["Al", "Alder"]),
        ("Raider 1 hits Raider 12.", ["Raider", "Raider 1"], ["Raider 1", "Raider"]),
        ("A.B (x) and AxB", ["A.B (x)"], ["A.B (x)"]),
        ("龍王が来た", ["龍王"], ["龍王"]),
        ("<b>amp & lt</b>", ["amp", "<b>", "Absent"], ["amp"]),
    ],
)
def test_whole_names_become_links_and_the_text_stays_as_it_was(text, known, links):
    drawn = str(linked(text, known))
    assert re.findall(">([^<]*)</a>", drawn) == links
    assert html.unescape(re.sub("<[^>]*>", "", drawn)) == text


def test_a_link_in_an_old_entry_leads_to_whoever_had_the_name_then(serve):
    served = serve(f"{STAGE}character add Guard npc\nnote guard -- Asleep.\nrename guard Vex")
    ana = served.page("Ana")
    [link] = [it for it in attributes("href", ana.get("entry", at=8).text) if "about" in it]
    assert heading(ana.get("about", subject="Guard")) == "Vex"
    served.terminal.do("character add Guard npc")
    assert [heading(ana.get(it)) for it in (link, "about?subject=Guard")] == ["Vex", "Guard"]


def test_a_large_world_is_no_heavier_and_none_of_it_is_out_of_reach(served):
    def add(numbers):
        lines = [f"place add Inn{n:04} -- Warm." for n in numbers]
        served.terminal.batch("inns", lambda batch: list(map(batch.enter, lines)))

    gm = served.page("GM")
    add(range(100))
    before = [len(gm.get(it).text) for it in ("world", "world?part=places")]
    add(range(100, 1001))
    after = [len(gm.get(it).text) for it in ("world", "world?part=places")]
    assert after == pytest.approx(before, rel=0.02)
    assert "All 1,001" in gm.get("world").text
    assert names(gm.get("world", part="places", page=2))[0] == "Inn0050"
    assert names(gm.get("world", part="places", page=99)) == ["Inn1000"]
    assert names(gm.get("world", find="WARM inn0777")) == ["Inn0777"]


def test_what_is_over_leaves_the_first_page_and_can_be_brought_back(serve):
    served = serve(f"{WORLD}retire quill\nthread close debt kept")
    gm = served.page("GM")
    assert not {"Debt", "Harbourmaster Quill"} & set(names(gm.get("world")))
    assert names(gm.get("world", part="people")) == ["Izzo", "Mara", "Harbourmaster Quill"]
    for name, label in (("quill", "Bring back"), ("debt", "Reopen")):
        button = re.search(f"<button[^>]*>{label}<", gm.get("about", subject=name).text)[0]
        assert gm.enter(line=attributes("data-line", button)[0]).is_success
    assert {"Debt", "Harbourmaster Quill"} <= set(names(gm.get("world")))


def test_a_long_list_of_notes_says_how_many_there_are_and_has_them_all(serve):
    ana = serve(STAGE + "".join(f"note mara -- Note {n}.\n" for n in range(60))).page("Ana")
    first = ana.get("about", subject="mara").text
    assert "All 60" in first and "Note 59." in first and "Note 51." not in first
    assert "Note 0." in ana.get("about", subject="mara", list="Notes", page=2).text


def test_a_subject_at_an_earlier_point_is_as_it_was_and_has_no_buttons(serve):
    gm = serve(f"{STAGE}describe mara job=Diver\ndescribe mara job=Captain").page("GM")
    then = gm.get("about", subject="mara", at=7).text
    assert "Diver" in then and "Captain" not in then and "data-form" not in then


def test_the_month_has_its_days_under_their_weekdays_and_leads_to_the_next(serve):
    ana = serve(WORLD).page("Ana")

    def weeks(text):
        rows = re.findall("<tr>(.*?)</tr>", text.partition("<tbody>")[2], re.S)
        return [
            [" ".join(re.sub("<[^>]*>", " ", it).split()) for it in row.split("</td>")[:-1]]
            for row in rows
        ]

    february = ana.get("world", part="calendar").text
    assert weeks(february)[0] == ["", "", "", "", "1", "2", "3"]
    assert weeks(february)[-1] == ["25", "26", "27", "28", "29 Debt", "", ""]
    march = ana.get(attributes("data-go", february)[2]).text
    assert "March 1924" in march and weeks(march)[1][:2] == ["3", "4 Fair"]


def test_a_player_reads_and_adds_to_the_world_while_the_gm_starts_a_plan(serve, visit):
    served = serve(WORLD)
    gm, ana = visit(served.link("GM")), visit(served.link("Ana"), **PHONE)
    ana.goto(ana.url + "world")
    expect(ana.get_by_text("Plans")).to_have_count(0)
    with ana.expect_navigation():
        ana.get_by_role("region", name="Places").get_by_role("link", name="Quill").click()
    ana.get_by_text("Add or change a fact").click()
    ana.get_by_label("What").fill("Favourite drink")
    ana.get_by_label("Is", exact=True).fill('“Black” tea -- no "milk"')
    tap(ana, "Save")
    expect(ana.locator(".known")).to_contain_text('Favourite drink“Black” tea -- no "milk"')
    served.terminal.do("rename quill Vex")
    expect(ana.get_by_role("heading", name="Vex")).to_be_visible()

    gm.goto(gm.url + "world")
    tap(gm.get_by_role("listitem", name="Ambush"), "Start")
    expect(gm.get_by_text("No scene is prepared.")).to_be_visible()
    assert served.terminal.get("vex.onstage") is True
    gm.get_by_role("region", name="Threads").get_by_role("link", name="Debt").click()
    gm.get_by_text("Change the date").click()
    gm.get_by_label("New date").fill("5 March")
    gm.keyboard.press("Enter")
    expect(gm.locator(".known")).to_contain_text("5 March 1924")
