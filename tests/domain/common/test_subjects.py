import pytest

from campaign_ledger.ledger import Forbidden
from campaign_ledger.projections.sheets import status


@pytest.mark.parametrize("kind", ["place", "faction", "stash", "thread"])
def test_every_kind_is_described_and_holds_things(party, kind):
    party.play(f"""
        {kind} add Thing -- The first words.
        describe thing colour=Red
        earn thing Coin 3
        item add thing Key
        note thing -- Seen at dusk.
        rename thing Other
    """)
    found = {path: value for path, value in party.values().items() if path.startswith("other.")}
    assert found.pop("other.status", "open") == "open"
    assert found == {
        "other.name": "Other",
        "other.kind": kind,
        "other.retired": False,
        "other.description": "The first words.",
        "other.fact.colour": "Red",
        "other.meter.coin": 3,
        "other.gear.key.count": 1,
        "other.gear.key.equipped": True,
    }
    assert "Other" not in [sheet.name for sheet in status(party.state, "").characters]


def test_names_are_unique_among_all_kinds(party):
    assert "already a place called Saltmarket" in str(party.refusal("character add saltmarket"))
    assert "already a character called Mara" in str(party.refusal("rename purse Mara"))


def test_only_a_character_has_a_sheet_or_a_turn(party):
    assert party.mistake("initiative mara,purse") == "Purse is a stash, and this needs a character."
    assert "has no sheet" in party.mistake("set purse vigor=2")
    assert "has no player" in party.mistake("set purse player=Ana")


def test_a_later_word_finds_a_name_unless_another_name_starts_with_it(party):
    assert party.get("quill.name") == "Harbourmaster Quill"
    party.do("character add Quillon")
    assert party.get("quill.name") == "Quillon"


def test_a_typo_gets_the_nearest_name(party):
    assert "Did you mean Saltmarket?" in party.mistake("describe saltmraket size=big")


def test_a_secret_fact_lies_over_a_cover_story_until_it_is_revealed(party):
    party.play("describe quill job=Clerk -- Tall.\ndescribe quill job=Spy secret -- A liar.")
    paths = ("quill.fact.job", "quill.description")
    assert [party.get(path) for path in paths] == ["Spy", "A liar."]
    assert [party.players.get(path) for path in paths] == ["Clerk", "Tall."]
    assert party.get("quill.cover.job") == "Clerk"
    party.do("reveal last")
    assert [party.players.get(path) for path in paths] == ["Spy", "A liar."]
    assert party.get("quill.cover.job") is None


def test_revealing_an_old_secret_does_not_tell_the_one_that_replaced_it(party):
    party.play("describe quill job=Spy secret\nmark old\ndescribe quill job=Dragon secret")
    assert "a later entry replaced it" in str(party.refusal("reveal old"))


def test_none_removes_a_fact(party):
    party.play("describe mara home=Hills\ndescribe mara home=none")
    assert party.get("mara.fact.home") is None
    assert 'no open fact "home"' in str(party.refusal("describe mara home=none"))


def test_a_revealed_subject_brings_its_lore_links_and_clocks(party):
    party.play("""
        calendar use gregorian
        place add Cove secret in=saltmarket -- Hidden by the tide.
        describe cove owner=Smugglers
        describe cove trap=Pit secret
        earn cove Coin 9
        thread add Debt about=cove,mara due=1924-03-01
        clock add Tide 4 for=cove
    """)
    assert party.players.get("debt.about") == ["Mara"]
    party.do("reveal cove")
    mine, theirs = party.values(), party.players.values()
    hidden = {path for path in mine if path not in theirs and not path.startswith("harbour")}
    assert hidden == {"cove.fact.trap"}
    assert sorted(theirs["debt.about"]) == ["Cove", "Mara"]
    assert party.players.ledger.about("cove").clocks == ("Tide",)


def test_a_thread_closes_once_and_reopens(party):
    party.play("thread add Debt\nthread close debt")
    assert party.get("debt.status") == "done"
    assert "thread reopen debt" in str(party.refusal("thread close debt broken"))
    party.do("thread reopen debt")
    assert party.get("debt.status") == "open"


def test_what_players_may_write_about_the_world(party):
    party.play("clock add Study 4 for=mara\nclock add Alarm 4")
    ana = party.player("Ana")
    ana.play("describe quill mood=Sour\nnote saltmarket -- Wet.\nthread add Debt\nclock tick study")
    for line in (
        "clock tick alarm",
        "describe quill a=b secret",
        "place add X",
        "thread close debt",
    ):
        assert isinstance(ana.refusal(line), Forbidden)
    assert isinstance(party.player("Ben").refusal("clock tick study"), Forbidden)


def test_a_plan_is_secret_and_starts_its_scene(party):
    party.play("offstage quill\nplan add Bribe goal=Pay location=Saltmarket cast=quill -- He lies.")
    assert (party.ledger.plans()[0].cast, party.players.ledger.plans()) == (
        ("Harbourmaster Quill",),
        (),
    )
    assert "He lies." in party.do("scene start plan=bribe").summary
    assert party.players.log()[-1] == (
        "Scene 1 begins: Bribe. Location: Saltmarket. Goal: Pay. Harbourmaster Quill is on stage."
    )
    assert party.ledger.plans() == ()


@pytest.mark.parametrize(
    ("setup", "line", "path", "value"),
    [
        ("", "character add veiled", "veiled.name", "veiled"),
        ("", "character add offstage", "offstage.onstage", True),
        ("", "meter add mara secret 3", "mara.meter.secret", 3),
        ("character add Veiled secret", "reveal veiled", "veiled.secret", None),
        ("character add Addison", "initiative add", "table.turn", "Addison"),
        ("character add Everyone", "earn everyone Coin 1", "mara.meter.coin", None),
        ("meter add mara C+ 1", "set mara meter.c+=5", "mara.meter.c+", 5),
    ],
)
def test_a_new_word_yields_to_a_name(party, setup, line, path, value):
    party.play(f"{setup}\n{line}")
    assert party.get(path) == value
