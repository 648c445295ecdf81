import json
from itertools import takewhile

import pytest

from tests.tools.exports.conftest import export, text_of, unzipped

PAST = """
calendar use gregorian
date 1 March 1924
session start
scene start Docks
occasion add Wreck "2 June 1901"
occasion add Flood "4 May 1881" -- The old town went under.
occasion add Murder "9 May 1890" secret
occasion add Fair "3 March 1900" yearly
occasion add Wedding +2
occasion add Comet +90
date +5
"""
NAMES = ("Flood", "Murder", "Wreck", "Fair", "Wedding", "Comet")


def between(text, start, end):
    return text.partition(start)[2].partition(end)[0]


def backstory(table, name):
    """The part of an export that stands before the first scene."""
    if name == "obsidian":
        return "".join(
            between(it, "## Backstory", "\n## ") for it in unzipped(export(table, name)).values()
        )
    text = text_of(table, name)
    if name == "timelinejs":
        slides = sorted(
            json.loads(text)["events"], key=lambda it: [*map(int, it["start_date"].values())]
        )
        return str(list(takewhile(lambda it: "Docks" not in str(it), slides)))
    ends = {"markdown": "\n## ", "html": "</section>", "mermaid": "section"}
    return between(text, "Backstory", ends[name])


@pytest.mark.parametrize("name", ["markdown", "html", "mermaid", "timelinejs", "obsidian"])
def test_backstory_is_the_past_occasions_oldest_first_and_keeps_its_secrets(table, name):
    table.play(PAST)
    for reader, names in ((table, NAMES[:3]), (table.players, ("Flood", "Wreck"))):
        text = backstory(reader, name)
        assert tuple(sorted((it for it in NAMES if it in text), key=text.index)) == names
        assert "4 May 1881" in text
        assert name == "mermaid" or "The old town went under" in text


@pytest.mark.parametrize("name", ["markdown", "mermaid", "timelinejs"])
def test_a_campaign_with_no_past_has_no_backstory(evening, name):
    assert "Backstory" not in text_of(evening, name)
