from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import validate
from openapi_spec_validator import validate as validate_document

from campaign_ledger.domain.core.errors import StorageError
from campaign_ledger.ledger.history.history import History
from tests.tools.web.conftest import MARKER, SECRETS


def test_state_is_paths_to_values_now_or_at_a_point(served):
    receipt = served.do("GM", "wound mara 2").json()
    assert (receipt["recorded"], receipt["entry"]["number"]) == (True, 7)
    assert served.get("GM", "state").json() == served.terminal.values()
    assert served.get("Watch", "state").json()["mara.wounds"] == 2
    assert served.get("GM", "state", at=6).json()["mara.wounds"] == 0


@pytest.mark.parametrize(("name", "numbers"), [("GM", [7, 8, 9, 11]), ("Ana", [11])])
def test_pages_of_entries_give_each_once(served, name, numbers):
    served.plant_secrets()
    served.terminal.do("wound mara 1")
    found, after = [], 0
    while after is not None:
        page = served.get(name, "entries", after=after, limit=2).json()
        found += [entry["number"] for entry in page["entries"]]
        after = page["next"]
    assert found == [1, 2, 3, 4, 5, 6, *numbers]


def test_a_follower_can_tell_that_its_last_entry_has_gone(served):
    served.terminal.run("note secret -- A door.\nwound mara 1\nundo")
    for name, after in [("GM", 8), ("Ana", 8), ("Ana", 7), ("Ana", 99)]:
        answer = served.get(name, "entries", after=after)
        assert (answer.status_code, answer.json()["error"]["rule"]) == (409, "history.no-entry")


def test_each_kind_of_error_has_its_status(served):
    seal = served.terminal.seal()
    for name, line, status, kind in [
        ("GM", "cutscene mara heal success", 409, "refused"),
        ("GM", "wond mara 1", 422, "bad-input"),
        ("GM", "", 422, "bad-input"),
        ("GM", "rules load pyproject.toml", 422, "bad-input"),
        ("x" * 32, "wound mara 1", 401, "no-token"),
        ("Watch", "note -- Hello.", 403, "forbidden"),
        ("Watch", "roll d6", 403, "forbidden"),
        ("Ana", "wound izzo 1", 403, "forbidden"),
        ("Ana", 'wound mara 1 waive="please"', 403, "forbidden"),
        ("Ana", "set mara vigor=9", 403, "forbidden"),
        ("Ana", "strike 4", 403, "forbidden"),
        ("Ana", "branch mine", 403, "forbidden"),
        ("Ana", "undo", 403, "forbidden"),
    ]:
        answer = served.do(name, line)
        assert (answer.status_code, answer.json()["error"]["kind"]) == (status, kind), line
    assert served.terminal.seal() == seal


def test_a_request_that_cannot_be_read_is_bad_input(served):
    headers = served.bearer("GM")
    for body in [
        b"",
        b"[]",
        b'{"line": 3}',
        b'{"line": "note -- \xff"}',
        b'{"line": "note -- \\ud800"}',
        b'{"line": "undo", "requestid": "a"}',
        b'{"line": "undo", "request_id": ""}',
    ]:
        answer = served.client.post("/api/commands", content=body, headers=headers)
        assert answer.status_code == 422, body
    for query in ({"limit": 0}, {"limit": "many"}, {"after": "nowhere"}, {"page": 2}):
        assert served.get("GM", "entries", **query).status_code == 422


def test_a_repeated_request_counts_once_and_only_for_its_own_token(served):
    headers, body = served.bearer("Ana"), {"line": "wound mara 1", "request_id": "1"}
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(
            lambda _: served.client.post("/api/commands", json=body, headers=headers), range(6)
        )
    assert sorted(answer.json()["repeated"] for answer in answers) == [False] + [True] * 5
    assert not served.do("Bo", "wound izzo 1", request_id="1").json()["repeated"]
    assert served.terminal.get("mara.wounds") == served.terminal.get("izzo.wounds") == 1


@pytest.mark.parametrize("name", ["GM", "Ana"])
def test_an_undo_is_refused_once_the_head_that_it_saw_has_moved(served, name):
    first = served.do(name, "wound mara 1").json()["head"]
    second = served.do(name, "wound mara 2").json()["head"]
    assert served.do(name, "undo", seen=first).json()["error"]["rule"] == "history.stale"
    assert served.do(name, "undo", seen=second).json()["head"] == first
    assert served.terminal.get("mara.wounds") == 1


def test_a_dry_run_records_nothing_and_names_the_head_that_stands(served):
    head = served.get("GM", "entries").json()["head"]
    assert served.do("GM", "wound mara 1", dry_run=True).json()["head"] == head
    assert served.terminal.get("mara.wounds") == 0


def test_the_stream_tells_of_entries_from_the_table_and_from_the_terminal(served):
    with served.events("Watch") as heads:
        assert next(heads)["latest"] == 6
        receipt = served.do("Ana", "wound mara 1").json()
        assert next(heads) == {"head": receipt["head"], "latest": 7}
        served.terminal.do("clock tick alarm")
        assert next(heads)["latest"] == 8


def test_no_secret_moves_the_players_stream_head_or_page(served):
    page = served.page("Ana")
    before = page.get().text, page.get("history").text, served.get("Ana", "entries").json()
    with served.events("Ana") as players, served.events("GM") as gm:
        next(players), next(gm)
        for line in SECRETS:
            served.terminal.do(line)
            next(gm)
        after = page.get().text, page.get("history").text, served.get("Ana", "entries").json()
        assert after == before
        served.terminal.do("wound mara 1")
        assert next(players)["latest"] == 11


def test_nothing_that_a_player_can_ask_for_holds_a_secret(served):
    served.plant_secrets()
    served.terminal.do(f"note -- The {MARKER}, by mistake.")
    served.terminal.do(f"amend 11 reason={MARKER} to note -- Nothing.")
    gm, ana = served.page("GM"), served.page("Ana")

    def answers(page):
        yield from (page.get(it) for it in ("", "history", "branches", "audit", "commands"))
        for at in (*range(13), "z", "z@", "z@10"):
            yield from (page.get("entry", at=at), page.get("history", at=at))
        for step in range(12):
            yield page.get("history", step=step)
        yield page.get("history", find="pay")
        yield page.get("why", path="z.vigor")
        yield page.get("commands", who="z")
        yield page.get("export", format="markdown", view="gm")
        yield page.post("form", verb="core.clock-tick")
        yield page.post("form", verb="progeny.wound", values={"who": "z"})
        for line in ("wound z", "why z", "history ", "sheet z", "log at=z", "show z"):
            yield page.post("complete", line=line)
        for line in ("log", "status", "branches", "operations", "show 11", "wound zan-zibar 1"):
            yield page.enter(line=line)

    assert sum(MARKER in answer.text for answer in answers(gm)) > 30
    for answer in (*answers(ana), ana.get("share"), ana.get("export", format="markdown")):
        assert answer.status_code < 500
        assert MARKER not in answer.text.lower(), answer.url
    assert MARKER not in gm.get("export", format="markdown").text


def test_ending_a_session_keeps_a_backup(served, tmp_path):
    served.do("GM", "session end")
    assert len(list((tmp_path / "harbour.campaign-backups").iterdir())) == 1


def test_storage_trouble_is_named_in_the_terminal_and_not_to_visitors(served, monkeypatch):
    def full(*_, **__):
        raise StorageError("/home/gm/harbour.campaign cannot grow: the disk is full.")

    monkeypatch.setattr(served.campaign.ledger.history.journal, "commit", full)
    answer = served.do("Ana", "wound mara 1")
    assert answer.status_code == 503
    assert "/home" not in answer.text
    assert "the disk is full" in served.reported[0]
    assert served.get("Ana", "state").json()["mara.wounds"] == 0


def test_the_openapi_document_is_valid_and_true_of_the_answers(served):
    document = served.client.get("/api/openapi.json").json()
    validate_document(document)
    served.do("GM", "wound mara 1")
    answers = [served.get("GM", "state"), served.get("GM", "entries")]
    lines = ("roll mara 2d6", "strike 2", "strike 7", "undo", "token spend", "wond")
    answers += [served.do("GM", line) for line in lines]
    assert {answer.status_code for answer in answers} == {200, 409, 422}
    for answer in answers:
        route = document["paths"][answer.url.path][answer.request.method.lower()]
        content = route["responses"][str(answer.status_code)]["content"]["application/json"]
        validate(answer.json(), content["schema"] | {"components": document["components"]})


def test_the_openapi_document_has_the_errors_that_any_route_can_give(served, monkeypatch):
    paths = served.client.get("/api/openapi.json").json()["paths"]
    token = served.bearer("Ana")

    def unreadable():
        raise StorageError("The disk is gone.")

    monkeypatch.setattr(served.campaign, "seats", unreadable)
    for path, methods in paths.items():
        for method, route in methods.items():
            for status, headers in ((400, {"Host": "table.invalid"}), (401, {}), (503, token)):
                assert served.client.request(method, path, headers=headers).status_code == status
                assert str(status) in route["responses"]


@pytest.mark.parametrize(("seen", "status"), [(False, 200), (True, 409)])
def test_a_tap_during_a_correction_refuses_it_only_if_it_says_what_it_saw(
    served, monkeypatch, seen, status
):
    head, commit = served.do("GM", "wound mara 2").json()["head"], History._commit

    def after_a_tap(history, turn):
        monkeypatch.setattr(History, "_commit", commit)
        assert served.do("Ana", "wound mara 1").status_code == 200
        commit(history, turn)

    monkeypatch.setattr(History, "_commit", after_a_tap)
    assert served.do("GM", "strike 7", seen=head if seen else None).status_code == status
    assert served.terminal.get("mara.wounds") == (3 if seen else 1)
