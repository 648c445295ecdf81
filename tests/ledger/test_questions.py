import pytest

from campaign_ledger.ledger import BadInput

STORY = """
character add Mara player=Ana
character add "Harbourmaster Quill" npc veiled
place add Saltmarket
place add "Customs House" in=saltmarket -- Stone, and cold.
stash add Purse
calendar use gregorian
date 1924-03-01
session start
scene start "The quay" location="customs house"
describe quill job=Harbourmaster -- Tall.
item add mara "Brass key" -- It opens the lower door.
note -- Quill asks after the key.
thread add "Some day"
thread add "Bring Elsa home" about=quill due=+20
thread add "Pay the ferryman" due=+2
earn mara,purse Coin 10
meter add mara Stress 2 max=9
mark first
session start
scene start "The tower"
give mara quill key
note quill -- He was seen with a quillon dagger.
note secret -- Quill sold the brass key.
pay mara coin 4 to=quill
thread close pay kept
rename quill "Captain Vane"
"""


@pytest.fixture
def gm(table):
    table.play(STORY)
    return table.ledger


@pytest.fixture
def players(gm, table):
    return table.players.ledger


def test_about_gathers_facts_threads_notes_and_mentions(gm, players):
    found = players.about("vane")
    assert (found.sheet.description, found.former_names) == ("Tall.", ("Harbourmaster Quill",))
    assert [(it.label, it.text) for it in found.sheet.lines] == [("Job", "Harbourmaster")]
    assert [it.name for it in found.threads] == ["Bring Elsa home"]
    assert [it.story for it in found.notes] == ["He was seen with a quillon dagger."]
    assert [it.story for it in found.stories] == ["Quill asks after the key."]
    assert (found.first_seen.session, found.last_seen.session) == (0, 2)
    assert gm.about("vane").stories[-1].secret


def test_about_a_place_has_its_surroundings_and_scenes(gm):
    found = gm.about("customs")
    assert (found.inside, gm.about("salt").places) == (("Saltmarket",), ("Customs House",))
    assert [it.place() for it in found.scenes] == ["session 1, scene 1: The quay, 1 March 1924"]


def test_threads_come_soonest_first(gm):
    assert [it.name for it in gm.threads()] == ["Bring Elsa home", "Some day"]
    assert [it.days_left for it in gm.threads(at="first")] == [2, 20, None]
    assert [it.status for it in gm.threads(all=True)] == ["open", "open", "kept"]


def test_where_follows_an_item_as_far_as_each_may_see(gm, players):
    assert [it.name for it in gm.where("key").holders] == ["Captain Vane"]
    assert [it.name for it in gm.where("key", at="first").holders] == ["Mara"]
    assert players.where("key").holders == ()
    assert [it.text for it in players.where("key").trail] == [
        "Mara gains Brass key.",
        "Brass key passes from Mara to Harbourmaster Quill.",
    ]
    with pytest.raises(BadInput, match="Did you mean Brass key"):
        gm.where("bras kee")


def test_balance_totals_what_each_may_see(gm, players):
    assert [(it.meter, it.total, it.party) for it in gm.balance()] == [("Coin", 20, 16)]
    assert [it.total for it in players.balance()] == [16]
    assert gm.balance("stress")[0].total == 2


def test_find_takes_words_in_any_order_and_puts_the_best_first(gm, players):
    assert [it.story for it in gm.find("KEY sold")] == ["Quill sold the brass key."]
    assert "sold" not in repr(players.find("key sold"))
    assert [it.story for it in players.find("lower open")] == ["It opens the lower door."]
    assert players.find("quill", at="session:2")[0].story == "Quill asks after the key."
    assert players.find("arbour") == []


def test_find_works_in_a_script_without_spaces(table):
    table.do("note -- 港の鍵を見つけた")
    assert len(table.ledger.find("鍵")) == 1


def test_the_calendar_has_today_what_is_coming_and_the_past(gm):
    gm.do('occasion add Flood "1 May 1900"')
    found = gm.calendar()
    assert (found.date, found.weekday) == ("1 March 1924", "Saturday")
    assert [it.name for it in (*found.coming, *found.past)] == ["Bring Elsa home", "Flood"]
