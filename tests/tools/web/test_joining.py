"""What a browser is told without a link, and pages that follow a change of links."""

from playwright.sync_api import expect

from tests.tools.web.test_browser import PHONE


def test_only_a_link_that_is_gone_is_called_revoked(served):
    ana = served.page("Ana")
    for path in ("/", "/?token=", ana.base):
        answer = served.client.get(path)
        assert answer.status_code == 401 and "revoked" not in answer.text
        assert "Open the link from the GM in this browser" in answer.text
    served.campaign.links.revoke(dict(served.campaign.invite())["Ana"])
    assert "revoked" in ana.get().text


def test_the_bare_address_leads_back_to_a_players_table_and_never_to_the_gms(served):
    client = served.client
    client.get("/", params={"token": served.token("GM")})
    assert client.get("/").status_code == 401
    base = client.get("/", params={"token": served.token("Ana")}).headers["location"]
    answer = client.get("/", follow_redirects=True)
    assert (answer.status_code, answer.url.path) == (200, base)


def test_share_and_a_phone_follow_a_link_that_is_given_to_a_new_name(served, visit):
    link = dict(served.campaign.invite())["Ana"]
    gm, phone = visit(served.link("GM")), visit(served.link("Ana"), **PHONE)
    gm.goto(gm.url + "share")
    served.terminal.do("set mara player=Anna")
    expect(phone.locator(".me")).to_have_text("Watching")
    expect(phone.locator("#bar")).to_have_count(0)
    expect(gm.get_by_text("no character")).to_be_visible()
    assert served.page("GM").post("links", link=link.id, seat="player:anna").is_success
    expect(gm.get_by_text("no character")).to_have_count(0)
    expect(phone.locator(".me")).to_have_text("Anna")
    expect(phone.locator("#bar")).to_have_count(1)
    served.terminal.do("note to=Anna -- Psst.")
    expect(phone.locator("#live")).to_contain_text("Psst.")
