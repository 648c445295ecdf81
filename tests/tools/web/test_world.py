"""The world's questions, whispers and forms, as each link has them."""

import msgspec
import pytest

from tests.tools.web.conftest import MARKER, STAGE
from tests.tools.web.test_forms import Form
from tests.tools.web.test_pages import attributes, offered

WORLD = f"""{STAGE}calendar use gregorian
date 1 March 1924
occasion add Fair "4 March 1924"
stash add Purse
character add Quill npc veiled rules=none meter.coin=4321
item add quill "Brass key" -- It opens the {MARKER} door.
describe quill job=Clerk
describe quill job={MARKER} secret
thread add Debt about=quill due=+10
thread add {MARKER}-plot about=quill due=+1 secret
plan add {MARKER}-ambush
earn purse coin 30
give quill mara key
note quill to=Ana -- A nightjar calls.
"""
QUESTIONS = {
    "about": {"subject": "quill"},
    "threads": {},
    "where": {"item": "key"},
    "balance": {"meter": "coin"},
    "find": {"words": "quill"},
    "calendar": {},
    "plans": {},
}


@pytest.fixture
def world(serve):
    return serve(WORLD)


def test_the_gms_answers_are_those_of_the_python_api(world):
    for question, query in QUESTIONS.items():
        answer = world.get("GM", question, **query)
        expected = getattr(world.terminal, question)(*query.values())
        assert answer.content == msgspec.json.encode(expected), question
        assert MARKER in answer.text or "4321" in answer.text, question


@pytest.mark.parametrize("name", ["Ana", "Bo", "Watch"])
def test_players_get_every_answer_with_no_secret_and_only_their_own_whispers(world, name):
    answers = {it: world.get(name, it, **query) for it, query in QUESTIONS.items()}
    asked = [
        world.page(name).get("ask", line=" ".join([it, *q.values()])) for it, q in QUESTIONS.items()
    ]
    for answer in (*answers.values(), *asked):
        assert answer.is_success
        assert not [word for word in (MARKER, "4321", "4,321") if word in answer.text]
    for question in ("about", "find"):
        assert ("nightjar" in answers[question].text) == (name == "Ana")
    assert "Clerk" in answers["about"].text
    assert [it["name"] for it in answers["threads"].json()] == ["Debt"]
    assert [it["name"] for it in answers["calendar"].json()["coming"]] == ["Fair", "Debt"]
    assert [it["name"] for it in answers["where"].json()["holders"]] == ["Mara"]
    assert (answers["balance"].json()[0]["total"], answers["plans"].json()) == (30, [])


def test_a_question_takes_a_point_and_needs_a_token_and_a_name_that_the_link_knows(world):
    assert world.get("Ana", "threads", at=6).json() == []
    assert world.get("Ana", "about").status_code == 422
    hidden, absent = (world.get("Ana", "about", subject=it) for it in (MARKER, "xanadu"))
    assert (hidden.status_code, hidden.text.replace(MARKER, "xanadu")) == (422, absent.text)
    for question, query in QUESTIONS.items():
        assert world.get("x" * 32, question, **query).status_code == 401


@pytest.mark.parametrize(
    ("author", "line"),
    [("GM", "note to=Ana -- Psst."), ("GM", "roll d6 to=Ana"), ("Ana", "note secret -- Psst.")],
)
def test_a_whisper_wakes_and_reaches_only_its_player(served, author, line):
    def seen(name):
        return served.page(name).get().text, served.get(name, "entries").json()

    before = seen("Bo"), seen("Watch")
    with served.events("Ana") as ana, served.events("Bo") as bo, served.events("Watch") as watch:
        assert [next(it)["latest"] for it in (ana, bo, watch)] == [6, 6, 6]
        assert served.do(author, line).is_success
        assert next(ana)["latest"] == 7
        assert "Only Ana and the GM" in seen("Ana")[0]
        assert (seen("Bo"), seen("Watch")) == before
        served.terminal.do("wound mara 1")
        assert [next(it)["latest"] for it in (ana, bo, watch)] == [8, 8, 8]


@pytest.mark.parametrize(
    ("values", "hidden"),
    [
        ({"npc": "yes"}, "veiled"),
        ({"npc": "yes", "veiled": "no"}, ""),
        ({"npc": "yes", "secret": "yes"}, "secret"),
        ({}, ""),
    ],
)
def test_a_new_npc_is_veiled_unless_the_gm_says_otherwise(served, values, hidden):
    form = Form(served.page("GM"), "core.character-add", name="Guard", **values)
    assert ("yes, as for any new NPC" in form.text) == (hidden == "veiled")
    assert form.enter().is_success
    with served.terminal.reading() as reader:
        guard = reader.state().subjects.named("Guard")
    assert (guard.veiled, guard.secret) == (hidden == "veiled", hidden == "secret")
    assert ("guard.wounds" in served.get("Ana", "state").json()) == (not hidden)


@pytest.mark.parametrize(
    ("verb", "given", "key", "value"),
    [
        ("progeny.act", {"who": "Mara", "action": "Clash"}, "outcome", "success"),
        ("core.give", {"from": "Mara"}, "to", "Izzo"),
    ],
)
def test_a_form_does_not_guess_an_outcome_or_a_receiver(world, verb, given, key, value):
    form = Form(world.page("GM"), verb, **given)
    assert f"Fill in: {key.title()}." in form.enter().text
    assert form.enter(**{key: value}).is_success


@pytest.mark.parametrize("dated", ["", "date 1 March 1924"])
def test_forms_with_a_date_are_legal_in_a_calendar(serve, dated):
    forms = set(offered(serve(f"calendar use gregorian\n{dated}").page("GM")))
    assert {"core.date", "core.occasion-add"} <= forms
    assert "core.calendar-load" not in forms


def test_a_list_offers_the_party_first(world):
    form = Form(world.page("Ana"), "core.split")
    names = ["everyone", "Mara", "Izzo", "Purse", "Quill", "Debt", "Fair"]
    assert attributes("data-append", form.text) == names
    assert form.enter(**{"from": "Purse", "meter": "coin", "to": "everyone"}).is_success
    assert world.terminal.get("izzo.meter.coin") == 15


def test_a_player_is_offered_only_the_game_of_their_characters(served):
    served.terminal.run("rules add genesys\ncharacter add Rook player=Cy rules=genesys")
    wounds = [
        [it for it in offered(served.page(name)) if it.endswith(".wound")] for name in ("Ana", "Cy")
    ]
    assert wounds == [["progeny.wound"], ["genesys.wound"]]
