"""Mermaid and TimelineJS themselves read and draw our files, in Chromium."""

import json
import re
from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.exports.mermaid import LIMIT
from campaign_ledger.tools.exports.text import utf16_length
from tests.conftest import Table, missing
from tests.tools.exports.conftest import AWKWARD, quoted, text_of

PACKAGES = Path(__file__).parent / "parsers" / "node_modules"

DRAW = """async (text) => {
    const { svg } = await mermaid.render("drawing", text);
    document.body.innerHTML = svg;
    const words = (node) => node.children.length ? [...node.children].map(words).join(" ") : node.textContent;
    return [...document.querySelectorAll("text")].map((node) => words(node).replace(/\\s+/g, " ").trim());
}"""
COMMITS = """async (text) => {
    await mermaid.parse(text);
    const commits = (await mermaid.mermaidAPI.getDiagramFromText(text)).db.getCommitsArray();
    return commits.map((it) => [it.branch, it.id.trim(), it.parents[0]?.trim() ?? null]);
}"""
SLIDES = """(data) => new Promise((done) => {
    const timeline = new TL.Timeline("here", data, { font: null, script_path: "./" });
    const text = (slide, part) => slide.querySelector(part)?.textContent.trim();
    timeline.on("loaded", () => done({
        errors: timeline.config.getErrors(),
        slides: [...document.querySelectorAll(".tl-slide")].slice(1).map(
            (it) => [".tl-headline-date", ".tl-headline", ".tl-text-content"].map((part) => text(it, part))
        ),
    }));
})"""


def loading(script):
    if not (PACKAGES / script).exists():
        missing("The parsers are not installed. To get them: make parsers")
    return f'<meta charset="utf-8"><script src="{(PACKAGES / script).as_uri()}"></script>'.encode()


@pytest.fixture(scope="module")
def mermaid(chromium, tmp_path_factory):
    """One page for all the tests, since Mermaid is slow to load."""
    path = tmp_path_factory.mktemp("mermaid") / "page.html"
    path.write_bytes(loading("mermaid/dist/mermaid.min.js"))
    page = chromium.new_page(offline=True)
    page.goto(path.as_uri())
    return page


@pytest.fixture
def slides(visit):
    def read(table):
        script = loading("@knight-lab/timelinejs/dist/js/timeline.js")
        page = visit(script + b'<div id="here" style="height:600px"></div>')
        found = page.evaluate(SLIDES, json.loads(text_of(table, "timelinejs")))
        assert found["errors"] == []
        return found["slides"]

    return read


def long_campaign(table, sessions):
    story = "note -- " + "The tide turns; a bell: 龍🐉. " * 4
    table.play(f"session start\nscene start\n{story}\nscene start\n{story}\n{story}\n" * sessions)


def test_mermaid_draws_awkward_text_as_typed(awkward, mermaid):
    awkward.do("note secret -- Hush.")
    drawn = mermaid.evaluate(DRAW, text_of(awkward, "mermaid"))
    for number, text in enumerate(AWKWARD, 1):
        assert drawn.count(text) >= 2  # the date and the story
        assert any(each.startswith(f"Scene {number} · {text[:30]}") for each in drawn)
    assert "GM's copy, holds secrets · Campaign" in drawn


def test_a_date_that_starts_with_one_of_mermaids_words_is_still_a_period(table, mermaid):
    dates = ["Title Day", "section nine", "Timeline B"]
    for date in dates:
        table.play(f"date {quoted(date)}\nsession start")
    table.do("calendar use gregorian")
    drawn = mermaid.evaluate(DRAW, text_of(table, "mermaid"))
    assert {*dates, "Campaign"} <= set(drawn)


def test_mermaid_takes_an_empty_campaign_and_a_very_long_one(table, mermaid):
    assert mermaid.evaluate(DRAW, text_of(table, "mermaid")) == ["Campaign"]
    assert "start" in mermaid.evaluate(DRAW, text_of(table, "mermaid-branches"))
    table.play('calendar use gregorian\ndate 9 May 40\noccasion add Flood "2 May 12"')
    long_campaign(table, 160)
    text = text_of(table, "mermaid")
    assert LIMIT * 0.9 < utf16_length(text) <= LIMIT
    drawn = [int(it) for it in re.findall(r"Session ([0-9]+) :", text)]
    assert f"without the first {drawn[0] - 1} sessions" in text and drawn[-1] == 160
    assert mermaid.evaluate("(text) => mermaid.parse(text)", text)["diagramType"] == "timeline"


def test_the_branch_graph_forks_where_the_campaign_did(table, mermaid):
    table.play("branch early\nnote -- a\nswitch main\nscene start A\nnote -- b\nnote -- c")
    table.play("branch one at=3\nnote -- d\nbranch two at=2\nbranch three\nnote -- e")
    table.play("switch main\nbranch wound-back\nrewind 3\nswitch one\npick main")
    assert mermaid.evaluate(COMMITS, text_of(table, "mermaid-branches")) == [
        ["main", "start", None],
        ["main", "2. Scene 1 · A", "start"],
        ["main", "entry 3", "2. Scene 1 · A"],
        ["main", "entry 4", "entry 3"],
        ["wound-back", "no entry yet", "entry 3"],
        ["one", "entry 4", "entry 3"],
        ["three", "entry 6", "2. Scene 1 · A"],
        ["two", "no entry yet", "2. Scene 1 · A"],
        ["early", "entry 1", "start"],
    ]


def test_the_branch_graph_takes_awkward_names(awkward, mermaid):
    names = ["commit", "cherry-pick", "7up", "zoë's", 'a"b #1; <i>x=1', "%%x", "a\\b", "龍"]
    for name in names:
        awkward.play(f"branch {quoted(name)} at=scene:2\nnote -- x")
    drawn = mermaid.evaluate(DRAW, text_of(awkward, "mermaid-branches"))
    assert set(drawn) >= set(names)
    assert "37. Session 7 · =SUM(A1)" in drawn
    awkward.do("publish commit")
    theirs = mermaid.evaluate(DRAW, text_of(awkward.players, "mermaid-branches"))
    assert {"commit", "entry 55"} <= set(theirs) and "main" not in theirs


def test_the_branch_graph_keeps_a_title_and_a_published_name_that_look_like_html(mermaid):
    with Ledger.create(title="<Vex> & co") as ledger:
        table = Table(ledger)
        table.play('note -- a\nbranch "a>b"\npublish "a>b"')
        drawn = mermaid.evaluate(DRAW, text_of(table.players, "mermaid-branches"))
    assert drawn == ["a›b", "entry 1", "‹Vex› & co"]


def test_timelinejs_shows_the_scenes_in_order(evening, slides):
    assert [slide[:2] for slide in slides(evening)] == [
        ["Session 1 · 14 Harvest 1492", "Scene 1: The docks"],
        ["Session 1 · 14 Harvest 1492", "Scene 2: The roof"],
        ["Session 2 · 14 Harvest 1492", "Scene 2: The roof (continued)"],
        ["Session 2 · 14 Harvest 1492", "Intermission"],
    ]


def test_timelinejs_and_mermaid_take_the_storys_dates(table, slides, mermaid):
    table.play("calendar use gregorian\ndate 9 May 40\nsession start\nscene start Now")
    table.play('scene start Then\ndate 2 May 40\nnote -- x\noccasion add Rome "21 April -753"')
    assert [slide[1] for slide in slides(table)] == ["Rome", "Scene 2: Then", "Scene 1: Now"]
    assert "2 May 40" in mermaid.evaluate(DRAW, text_of(table, "mermaid"))


def test_timelinejs_shows_awkward_text_as_typed(awkward, slides):
    assert [slide for slide in slides(awkward) if "(continued)" not in slide[1]] == [
        [f"Session {number} · {text}", f"Scene {number}: {text}", f"{text}: {text}"]
        for number, text in enumerate(AWKWARD, 1)
    ]


def test_timelinejs_takes_an_empty_campaign_and_a_long_one(table, slides):
    assert [slide[1] for slide in slides(table)] == ["No scene yet"]
    long_campaign(table, 16)
    assert [slide[1] for slide in slides(table)] == [f"Session {n}" for n in range(1, 17)]
