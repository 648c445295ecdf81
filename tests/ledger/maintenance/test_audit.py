"""The audit and `show` name who really did each thing."""

import pytest
from msgspec.structs import replace

from campaign_ledger.ledger import Ledger


@pytest.fixture
def play(campaign):
    campaign("init it --rules progeny")
    campaign("character add Mara player=Ana vigor=3")

    def play(*lines):
        for line in lines:
            answer = campaign(line)
            assert answer.status == 0, answer.err

    return play


ANA = "--as players --by Ana"


def findings(campaign, kind, flags=""):
    found = campaign(f"{flags} audit --json").json["findings"]
    return [it for it in found if it["kind"] == kind]


def typed_dice(campaign, flags=""):
    return [(it["by"], it["detail"]) for it in findings(campaign, "typed-dice", flags)]


def ends(campaign, kind):
    found = findings(campaign, kind)
    return [(it["by"], it["undone"] and (it["undone"]["how"], it["undone"]["by"])) for it in found]


@pytest.mark.parametrize("view", ["", "--as players"])
def test_amending_only_the_story_leaves_the_dice_with_the_player(campaign, play, view):
    play(f"{ANA} roll mara 2d6 faces=3,4")
    play("--by Rook amend 3 reason=typo --yes to roll mara 2d6 faces=3,4 -- The door.")
    assert typed_dice(campaign, view) == [("Ana", "d6:3, d6:4 (typed)")]
    entry = campaign(f"{view} show 3 --json").json["entry"]
    assert (entry["by"], entry["amended_by"]) == ("Ana", "Rook")
    assert "[amended by Rook]" in campaign(f"{view} log").out


def test_show_says_who_amended_when_and_why(campaign, play):
    play(f"{ANA} wound mara 1", "--by Rook amend 3 reason=misheard --yes to wound mara 2")
    lines = [" ".join(line.split()) for line in campaign("show 3").out.splitlines()]
    assert [it for it in lines if it.startswith("Entered 20") and it.endswith("by Ana")]
    assert [it for it in lines if it.startswith("Amended 20") and it.endswith("Rook: misheard")]
    assert "misheard" not in campaign("--as players show 3 --json").out


def test_a_die_that_the_gm_types_into_a_players_roll_is_the_gms(campaign, play):
    play(f"{ANA} roll mara 2d6 faces=3,3", "amend 3 --yes to roll mara 3d6 faces=3,3,3")
    assert typed_dice(campaign) == [("Ana", "d6:3, d6:3 (typed)"), ("GM", "d6:3 (typed)")]


def test_a_die_that_the_gm_types_to_settle_a_conflict_is_the_gms(campaign, tmp_path):
    with Ledger.create(tmp_path / "it.campaign", rules=["genesys"]) as gm:
        gm.do("character add Rook player=Ana brawn=1")
        campaign(f"{ANA} check rook athletics difficulty=0 dice=ability:4")
        gm.values()
        gm.do("amend 2 to character add Rook player=Ana brawn=2", settle={3: "ability:2"})
    assert [by for by, _ in typed_dice(campaign)] == ["Ana", "GM"]


def test_a_set_and_a_waiver_stay_with_their_author_until_they_are_changed(campaign, play):
    play("--by Ben set mara wounds=2", "--by Ben intermission start 7 waive=winter")
    play("amend 3 --yes to set mara wounds=2 -- Why.")
    play("amend 4 --yes to intermission start 8 waive=winter")
    assert [ends(campaign, kind) for kind in ("set", "waiver")] == [[("Ben", None)]] * 2
    play("amend 3 --yes to set mara wounds=1", "amend 4 --yes to intermission start 8 waive=long")
    assert [ends(campaign, kind) for kind in ("set", "waiver")] == [[("GM", None)]] * 2


def test_a_correction_is_marked_while_it_is_undone(campaign, play):
    play("wound mara 1", "amend 3 --yes to wound mara 2", "--by Rook undo")
    assert ends(campaign, "correction") == [("GM", ("undone", "Rook"))]
    assert "by Rook" in campaign("audit").out
    play("redo")
    assert ends(campaign, "correction") == [("GM", None)]


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (["--by Rook undo"], ("undone", "Rook")),
        ([f"{ANA} undo"], ("undone", "Ana")),
        (["note secret -- x", f"{ANA} undo"], ("undone", "Ana")),
        (["--by Rook undo", "redo", "--by Ben undo"], ("undone", "Ben")),
        (["--by Rook rewind 2"], ("rewound", "Rook")),
        (["--by Rook strike 3 --yes"], ("struck", "Rook")),
        (["--by Rook strike 2 conflicts=drop --yes"], ("dropped", "Rook")),
        (["--by Rook amend 3 --yes to wound mara 1"], ("replaced", "Rook")),
        (["branch side at=2"], None),
    ],
)
def test_an_abandoned_roll_names_who_took_it_back(campaign, play, lines, end):
    play(f"{ANA} roll mara 1d20", *lines)
    assert ends(campaign, "abandoned-roll") == [("Ana", end)]


def test_an_amendment_as_the_first_release_stored_it_is_attributed_too(campaign, play, monkeypatch):
    def under_the_amenders_name(entry, **changes):
        return replace(entry, **changes | {"by": "GM", "amended_by": ""})

    play(f"{ANA} roll mara 1d6 faces=3")
    monkeypatch.setattr("campaign_ledger.ledger.writes.rebuild.replace", under_the_amenders_name)
    play("amend 3 --yes to roll mara 1d6 faces=3 -- The door.")
    entry = campaign("show 3 --json").json["entry"]
    assert (entry["by"], entry["amended_by"]) == ("Ana", "GM")
    assert typed_dice(campaign) == [("Ana", "d6:3 (typed)")]
