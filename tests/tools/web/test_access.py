import os
import shutil

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.web.middleware import BODY_BYTES
from tests.tools.web.conftest import STAGE, serving


def test_without_a_token_nothing_is_served_about_the_campaign(served):
    gm, watch = served.page("GM"), served.page("Watch")
    pages = ("", "history", "share", "events", "export?format=csv", "why?path=mara.wounds")
    paths = ["/", "/?token=é", "/api/state", "/api/entries", "/api/events"]
    answers = [served.client.get(path) for path in paths + [gm.base + it for it in pages]]
    answers.append(served.client.get(gm.base, headers=watch.headers))
    answers.append(served.client.get("/api/state", headers=gm.headers))
    for answer in answers:
        assert answer.status_code == 401, answer.url
        assert "Harbour" not in answer.text and "Mara" not in answer.text


def test_only_the_gm_sees_or_changes_links(served):
    ana, bo = served.page("Ana"), dict(served.campaign.invite())["Bo"]
    assert bo.token in served.page("GM").get("share").text
    assert "token=" not in ana.get("share").text
    assert ana.post("links", link=bo.id).status_code == 403


def test_the_watch_link_has_no_button_and_enters_nothing(served):
    watch = served.page("Watch")
    assert "data-line" not in watch.get().text
    assert watch.enter(line="note -- Hello.").status_code == 403
    assert watch.enter(form={"verb": "core.roll", "values": {"formula": "d6"}}).status_code == 403


def test_foreign_hosts_and_cross_site_posts_are_turned_away(served):
    gm, seal = served.page("GM"), served.terminal.seal()
    for host in ("evil.example", "127.0.0.1.evil.example", "[", "192.0.2.1"):
        assert served.client.get(gm.base, headers=gm.headers | {"Host": host}).status_code == 400
    assert served.client.get(gm.base, headers=gm.headers | {"Host": "localhost:1"}).is_success
    order = {"line": "wound mara 1", "request_id": "1", "seen": ""}
    for header in (
        {"Origin": "https://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        answer = served.client.post(gm.base + "enter", json=order, headers=gm.headers | header)
        assert answer.status_code == 403
    assert served.terminal.seal() == seal


def test_behind_a_proxy_the_public_address_is_given_and_answered_to(serve):
    served = serve(url="https://Table.example/")
    assert served.link("GM").startswith("https://table.example/?token=")
    proxied = {"Host": "table.example", "Origin": "https://table.example"}
    joined = served.client.get("/", params={"token": served.token("GM")}, headers=proxied)
    assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(joined.headers["set-cookie"].split("; "))
    headers = proxied | served.bearer("GM")
    assert served.client.post("/api/commands", json={"line": "undo"}, headers=headers).is_success


def test_an_oversized_body_is_refused_with_or_without_its_length(served):
    body = b" " * BODY_BYTES + b'{"line": "wound mara 1"}'
    for content in (body, iter([body])):
        answer = served.client.post("/api/commands", content=content, headers=served.bearer("GM"))
        assert answer.status_code == 413


def test_a_revoked_link_stops_at_once_and_another_takes_its_place(served):
    old = dict(served.campaign.invite())["Ana"]
    with served.events("Ana") as heads:
        next(heads)
        served.page("GM").post("links", link=old.id)
        assert list(heads) == []
    assert served.get(old.token, "state").status_code == 401
    assert served.do("Ana", "wound mara 1").is_success


def test_links_survive_a_restart_and_are_in_no_copy_of_the_campaign(tmp_path):
    path, copy = tmp_path / "a.campaign", tmp_path / "b.campaign"
    with Ledger.create(path) as ledger:
        ledger.run(STAGE)
    with serving(path) as served:
        tokens = [link.token for _, link in served.campaign.invite()]
        served.do("Ana", "wound mara 1", request_id=tokens[2])
        gm = served.page("GM")
        exports = [gm.get("export", format=name, view="gm") for name in FORMATS]
        assert all(each.is_success for each in exports)
        files = list(served.campaign.links.folder.iterdir())
    kept = path.read_bytes() + b"".join(each.content for each in exports)
    assert not any(token.encode() in kept for token in tokens)
    assert os.name == "nt" or {file.stat().st_mode & 0o777 for file in files} == {0o600}
    shutil.copyfile(path, copy)
    with serving(path) as again, serving(copy) as other:
        assert [link.token for _, link in again.campaign.invite()] == tokens
        assert other.get(tokens[0], "state").status_code == 401


@pytest.mark.parametrize("player", ["player=Cy", ""])
def test_a_link_stays_with_its_player_through_renames_undo_and_branches(served, player):
    served.terminal.do(f"character add Nim {player}")
    token = served.token("Cy" if player else "Nim")
    served.terminal.undo()
    assert served.do(token, "note -- Anyone there?").status_code == 403
    served.terminal.run("redo\ncharacter rename nim Vex\nbranch other\npublish other")
    served.terminal.do("character add Nim")
    assert served.do(token, "wound vex 1").is_success
    assert served.do(token, "wound nim 1").status_code == 403


def test_a_link_follows_a_character_to_a_new_player_only_on_the_gms_word(served):
    ana = dict(served.campaign.invite())["Ana"]
    served.terminal.do("set mara player=Anna")
    assert served.do(ana.token, "wound mara 1").status_code == 403
    gm = served.page("GM")
    assert "no character" in gm.get("share").text
    assert gm.post("links", link=ana.id, seat="gm").status_code == 422
    assert gm.post("links", link=ana.id, seat="player:anna").is_success
    assert served.do(ana.token, "wound mara 1").json()["entry"]["by"] == "Anna"


def test_a_restored_backup_gives_no_link_a_new_character_with_the_same_number(tmp_path):
    path, backup = tmp_path / "a.campaign", tmp_path / "backup"
    Ledger.create(path).close()
    shutil.copyfile(path, backup)
    with serving(path) as served:
        served.terminal.do("character add Nim")
        gm, nim = served.token("GM"), served.token("Nim")
    shutil.copyfile(backup, path)
    with serving(path) as served:
        served.do(gm, "character add Vex")
        assert served.terminal.get("vex.name") == "Vex"
        assert served.do(nim, "roll vex d6").status_code == 401
