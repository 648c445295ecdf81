"""`campaign merge` on the command line."""

import pytest


@pytest.fixture
def apart(campaign, monkeypatch):
    """Both copies amended #2, and only the other's amendment cannot stand here."""
    campaign("init it")
    campaign("run -", "character add Mara meter.hp=9 meter.coin=3\nmeter change mara hp -1")
    campaign("copy it.campaign other")
    monkeypatch.setenv("CAMPAIGN", "it.campaign")
    campaign("run -", "amend 2 with amount=-2\ninsert 1 then meter remove mara coin")
    assert not campaign("-c other run -", "amend 2 with meter=coin\nnote secret -- Theirs.").status
    return campaign


def test_without_a_terminal_it_only_previews(apart):
    seal = apart("seal").out
    assert apart("merge other --dry-run").status == 0
    assert "conflicts=ours or conflicts=theirs" in apart("merge other --yes").err
    assert "add --yes" in apart("merge other conflicts=ours").err
    assert "not both" in apart("merge other conflicts=ours,theirs").err
    assert apart("seal").out == seal
    receipt = apart("merge other conflicts=ours --yes --json").json
    assert (receipt["kind"], receipt["preview"]["effects"][0]["settled"]) == ("merge", "ours")


def test_a_terminal_asks_for_the_side_and_then_for_the_rule(apart, monkeypatch):
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    answer = apart("merge other", "t\nd\ny\n")
    assert "#2: [o]urs, [t]heirs, [c]ancel" in answer.out
    assert "#2: [d]rop it, [c]ancel" in answer.out
    assert (answer.status, apart("get mara.meter.hp").out) == (0, "9\n")


def test_players_cannot_merge_and_learn_nothing_of_a_merge(apart):
    answer = apart("--as players merge other --dry-run")
    assert (answer.status, answer.out, "Only the GM" in answer.err) == (1, "", True)
    assert apart("merge other conflicts=ours --yes -- Theirs too.").status == 0
    for line in ("log", "operations", "audit", "export jsonl", "show 2"):
        seen = apart(f"--as players {line}").out
        assert seen and "Theirs" not in seen and "other" not in seen
