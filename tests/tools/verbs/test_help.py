import re
import textwrap

from campaign_ledger.domain.notation.usages import usage_of
from tests.catalog import GRAMMAR


def test_every_verb_has_help_with_an_example(campaign):
    for verb in GRAMMAR.verbs:
        assert (
            f"Example: campaign {verb.example}\n" in campaign(f"{usage_of(verb).name} --help").out
        )


def test_help_says_what_verbs_do_and_what_a_sheet_takes(campaign):
    lines = [" ".join(line.split()) for line in campaign("help all").out.splitlines()]
    assert "redo Bring back what was just undone" in lines
    assert "strike Take entries out, and decide everything after them again" in lines
    assert "get Print the bare value at a path" in lines
    assert {it["group"] for it in campaign("help history --json").json} == {"History"}
    assert len(campaign("help rest --json").json) > 5
    assert "social-energy" in campaign("help character add").out


def test_the_overview_fits_a_screen_or_two(campaign):
    lines = campaign("--help").out.splitlines()
    assert sum(len(textwrap.wrap(line, 100)) or 1 for line in lines) <= 55


def test_the_overview_names_every_verb_under_a_topic_that_explains_it(campaign):
    listing = campaign("--help").out.partition("Verbs, by topic")[2].partition("Options")[0]
    topics = dict(re.findall(r"^ (\S+) +(.*)", re.sub(r" *\n  +", " ", listing), re.M))
    assert "any" not in topics, "Give the new verb a topic in tools/verbs/help.py"
    explained = set()
    for topic, words in topics.items():
        found = campaign(f"help {topic} --json").json
        explained |= {it["usage"] for it in found}
        assert {it["name"].split()[0] for it in found} >= {
            w.split()[0] for w in words.strip().split(", ")
        }
    assert explained == {it["usage"] for it in campaign("help --json").json}
    assert set(GRAMMAR.by_word) <= set(re.findall(r"[\w-]+", " ".join(topics.values())))


def test_a_program_gets_every_verb_and_can_ask_for_any_group(campaign):
    every = campaign("help --json").json
    assert {it["usage"] for it in every} >= {usage_of(verb).synopsis for verb in GRAMMAR.verbs}
    assert campaign("help all --json").json == every
    for group in {it["group"] for it in every}:
        found = campaign(["help", group.split()[0], "--json"]).json
        assert found == [it for it in every if it["group"] == group]


def test_a_misspelt_topic_gets_a_suggestion(campaign):
    assert "Did you mean fights" in campaign("help fight").err
    assert "Did you mean cutscene" in campaign("help cutsene").err
