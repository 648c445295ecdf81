"""Every route that the server has, held to the same promises: rights, secrets and escaping."""

import html
import json
import re
from itertools import product

import pytest
from msgspec.structs import fields

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.web import app, links
from campaign_ledger.tools.web.api import API_ROUTES
from tests.conftest import seeded_roller
from tests.tools.web.conftest import MARKER, serving
from tests.tools.web.full_world import GM_PAGES, MARKUP, PARTS, SHARED_PAGES, SUBJECTS, WORLD
from tests.tools.web.test_pages import attributes

OPEN_TO_ALL = {"/api/openapi.json", "/static"}
GM_ONLY = {"audit", "backup", "branches", "cast", "links", "setup", "upload"}
# By the name of a field. A new route's required field must have values here.
VALUES = {
    "at": ["", "20", "26", "zanzi@", "zanzi"],
    "find": ["quill", "zanzi"],
    "words": ["quill", "zanzi"],
    "subject": [*SUBJECTS, "zanzi"],
    "who": ["Mara", "quill", "zanzi"],
    "part": PARTS,
    "view": ["sessions", "gm"],
    "format": list(FORMATS),
    "path": ["quill.fact.job", "quill.meter.coin", "zanzi.name"],
    "line": ["about quill", "plans", "sheet zanzi", "reveal "],
    "item": ["key"],
    "verb": ["core.note", "core.describe", "core.thread-add", "core.pay", "core.roll"],
    "request_id": ["unknown"],
    "seen": [""],
    "link": ["none"],
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """No test here changes it."""
    folder = tmp_path_factory.mktemp("routes")
    with Ledger.create(folder / "harbour.campaign") as ledger:
        ledger.roller, ledger.backups = seeded_roller(), False
        ledger.run(WORLD)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(links, "user_state_path", lambda *_, **__: folder / "state")
        with serving(folder / "harbour.campaign") as served:
            seal = served.terminal.seal()
            yield served
            assert served.terminal.seal() == seal


def queries(work):
    """Each value of each field, with each choice of the required ones."""
    own = [it for shape in list(work.__annotations__.values())[1:-1] for it in fields(shape)]
    required = [it.name for it in own if it.required]
    bases = [dict(zip(required, it, strict=True)) for it in product(*map(VALUES.get, required))]
    yield from bases
    for name in (it.name for it in own if it.name in VALUES and not it.required):
        yield from (bases[0] | {name: value} for value in VALUES[name])


def answers(served, name):
    """All that a link can get from the pages' routes, whole and as a part of a page."""
    page, pane = served.page(name), served.page(name)
    pane.headers["X-Fragment"] = "yes"
    for route, work, method in app.PAGES:
        for query in queries(work):
            if method == "POST":
                yield route, page.post(route, **query)
            else:
                yield route, page.get(route, **query)
                yield from [(route, pane.get(route, **query))] if route == "about" else ()


def test_no_route_answers_without_its_link(world):
    base, other = world.page("GM").base, world.page("Ana").headers
    routes = app.application(world.campaign, print).routes
    assert len(routes) > len(app.PAGES)
    for route in (it for it in routes if it.path not in OPEN_TO_ALL):
        path = route.path.replace("/at/{link}/", base)
        answer = world.client.request(min(route.methods), path, headers=other)
        assert answer.status_code == 401, path


@pytest.mark.parametrize("name", ["Ana", "Watch"])
def test_no_route_gives_a_player_a_secret_or_a_right_of_the_gms(world, name):
    found = list(answers(world, name))
    found.append(("upload", world.page(name).post("upload")))
    for call in (it for it in API_ROUTES if it.method == "GET"):
        found += [(call.path, world.get(name, call.path[5:], **it)) for it in queries(call.work)]
    for route, answer in found:
        assert answer.status_code < 500, answer.url
        assert not re.search(f"(?i){MARKER}|\\b4,?321\\b", answer.text), answer.url
        assert answer.status_code == 403 or route not in GM_ONLY, answer.url
    assert {route for route, _ in found} >= GM_ONLY


def test_users_text_stays_text_on_every_route_and_the_gm_sees_the_secrets(world):
    escaped, secret = set(), set()
    for route, answer in answers(world, "GM"):
        assert answer.status_code < 500, answer.url
        if answer.headers.get("content-type", "").startswith("text/html"):
            assert MARKUP[:4] not in answer.text, answer.url
            escaped |= {route} if "&lt;i&gt;" in answer.text else set()
            secret |= {route} if MARKER in answer.text else set()
    assert escaped >= {"", "world", "about", "history", "branches", "entry", "share", "setup"}
    assert "recap" in escaped - secret
    assert secret >= {"", "world", "about", "history", "branches", "entry", "why"}


@pytest.mark.parametrize("name", ["GM", "Ana", "Watch"])
def test_no_page_offers_a_button_or_a_link_that_is_refused(world, name):
    page = world.page(name)
    paths = [*SHARED_PAGES[1:], *(GM_PAGES if name == "GM" else ())]
    paths += [f"entry?at={number}" for number in range(1, 50)]
    text = re.sub(r"<button[^>]* disabled>", "", "".join(page.get(it).text for it in paths))
    lines = set(attributes("data-line", text))
    assert bool(lines) == (name == "GM")
    for line in lines:
        answer = world.do(name, line, dry_run=True)
        assert (answer.is_success and answer.json()["kind"] != "none") or answer.json().get(
            "preview"
        ), line
    forms = set(zip(attributes("data-form", text), attributes("data-values", text), strict=True))
    assert bool(forms) == (name != "Watch")
    for verb, values in forms:
        form = page.post("form", verb=verb, values=json.loads(values))
        assert form.is_success and "not available" not in form.text, (verb, values)
    addresses = re.findall(
        r'(?:href|data-go|data-open)="((?:about|world|history|ask|why)\b[^"#]*)', text
    )
    for address in sorted(set(addresses))[::3]:
        assert page.get(html.unescape(address)).is_success, address


def test_pages_are_compressed_and_the_stream_is_not(world):
    gm = world.page("GM")
    for answer in (gm.get(), gm.get("world"), world.client.get("/static/live.js")):
        assert answer.headers["content-encoding"] == "gzip"
    with world.client.stream("GET", gm.base + "events", headers=gm.headers) as stream:
        assert "content-encoding" not in stream.headers
        assert next(stream.iter_lines()) == "retry: 1000"
