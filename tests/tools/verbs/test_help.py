from campaign_ledger.domain.notation.usages import usage_of
from tests.catalog import GRAMMAR


def test_every_verb_has_help_with_an_example(campaign):
    for verb in GRAMMAR.verbs:
        assert (
            f"Example: campaign {verb.example}\n" in campaign(f"{usage_of(verb).name} --help").out
        )


def test_help_says_what_verbs_do_and_what_a_sheet_takes(campaign):
    lines = [" ".join(line.split()) for line in campaign("--help").out.splitlines()]
    assert "redo Bring back what was just undone" in lines
    assert "strike Take entries out, and decide everything after them again" in lines
    assert "get Print the bare value at a path" in lines
    assert {it["group"] for it in campaign("help history --json").json} == {"History"}
    assert len(campaign("help rest --json").json) > 5
    assert "social-energy" in campaign("help character add").out
