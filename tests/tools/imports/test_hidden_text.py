"""What a journal hides stays secret, and the first release's imports are still recognised."""

import pytest

from campaign_ledger.ledger import Ledger

ROLL = "`iv-move:Strike|iron|1|2|0|3|4`"
HIDING = {
    "callout": "> [!spoiler]\n> Traitor.",
    "callout with metadata": "> [!spoiler|wide]- Twist\n> Traitor.",
    "callout in capitals": "> [!SPOILER]+ Traitor",
    "callout for the gm": "> [!gm-only]\n> Traitor.",
    "callout in a list": "- An item\n    > [!spoiler]- Twist\n    > Traitor.",
    "callout after a bullet": "- > [!spoiler]\n  > Traitor.",
    "callout in a numbered list": "1. One\n   - Two\n     > [!spoiler]\n     > Traitor.",
    "callout in a callout": "> [!note]\n> > [!spoiler]\n> > Traitor.",
    "callout around a callout": "> [!spoiler]\n> > [!note]\n> > A.\n>\n> Traitor.",
    "callout without its quote": "[!spoiler] Twist\nTraitor.",
    "line without its quote": "> [!spoiler]\nTraitor.",
    "list right below a callout": "> [!spoiler]\n- Traitor.",
    "fence in a callout": "> [!spoiler]\n> ```\n> Traitor.\n> ```",
    "fence called secret": "```ad-secret\nTraitor.\n```",
    "comment": "He nods. %%Traitor.%% He leaves.",
    "comment over paragraphs": "%%\nA.\n\n# B\n\n- Traitor.\n%%",
    "comment around a fence": "%%\n```\nTraitor.\n```\n%%",
    "comment between stray backticks": "It`s late. %%Traitor.%%\nIt`s dark.",
    "html comment": "<!--\nA.\n\nTraitor.\n-->",
    "link comment": "[//]: # (Traitor.)",
    "section": "## GM notes\n\n### Who\n\nTraitor.\n\n## On",
    "section with a tag": "## The cellar #secret\n\nTraitor.\n\n## On",
    "paragraph": "**DM note:** he smiles.\nTraitor.",
    "line with a tag": "- Traitor. #gm-only\n- Open.",
    "callout with a title for the gm": "> [!note]- GM only\n> Traitor.",
    "fence with a title for the gm": "```ad-note\ntitle: DM notes\nTraitor.\n```",
    "bold line": "**GM notes**\n\nA.\n\n**Vex**\n\nTraitor.\n\n### On",
    "bold line with a colon": "**Secrets:**\n\n- Traitor.\n\n## On",
    "line with a colon": "GM notes:\n\n- Traitor.\n\n## On",
    "underlined line": "Secrets\n-------\nTraitor.\n\n## On",
    "list below an item": "- Secrets\n    - A.\n    - Traitor.\n- Open.",
    "section behind the screen": "## Behind the GM's screen\n\nTraitor.\n\n## On",
    "section of the unknown": "## What the players don’t know\n\nTraitor.\n\n## On",
    "aside in brackets": "They pay him. (GM note: Traitor.)",
    "inline field": "They pay him. [secret:: Traitor]",
    "query": '```dataview\nLIST FROM "Traitor"\n```',
    "chat spoiler": "He is the ||Traitor||.",
    "folded block": "<details><summary>Twist</summary>\n\nTraitor.\n\n</details>",
    "navigation": "<< [[One|Previous]] | Next: [[Traitor]]",
    "span in a callout": f"- A\n    > [!spoiler]\n    > {ROLL.replace('Strike', 'Traitor')}",
}


def told(folder, players):
    return "\n".join(folder.stories(players))


@pytest.mark.parametrize("way", HIDING)
def test_hidden_text_is_secret_and_the_text_around_it_is_open(folder, way):
    folder.take("a.md", f"Before.\n\n{HIDING[way]}\n\nAfter.\n")
    assert "Traitor" in told(folder, players=False)
    seen = told(folder, players=True)
    assert "Traitor" not in seen
    assert "Before." in seen
    assert "After." in seen


@pytest.mark.parametrize(
    "text",
    [
        "%% A.\n\nTraitor.",
        "<!-- A.\n\nTraitor.",
        "50%% off.\n\n%%\nTraitor.\n%%",
        "```\nNever closed.\n\n> [!spoiler]\n> Traitor.",
    ],
)
def test_text_is_secret_when_it_is_unclear_where_hiding_ends(folder, text):
    folder.take("a.md", f"Before.\n\n{text}\n")
    assert "Traitor" in told(folder, players=False)
    assert "Traitor" not in told(folder, players=True)
    assert "Before." in told(folder, players=True)


@pytest.mark.parametrize(
    "text",
    [
        "> [!note|wide] Title\n> Plain.",
        "|A|B|C|\n|-|-|-|\n||Plain.||",
        "Next, [[Ada]] speaks. Plain.",
        "> [!secretary]\n> Plain.",
        "Type `%%` for a comment. Plain.",
        "```text\n%% > [!spoiler]\n```\n\nPlain.",
        "- > [!spoiler]\n  > A.\n- Plain.",
    ],
)
def test_text_that_only_looks_hidden_is_open(folder, text):
    folder.take("a.md", f"{text}\n")
    assert "Plain." in told(folder, players=True)


OLD_JOURNAL = f"""# At the ferry

She pays {ROLL} and boards. %%He lies.%%

> [!spoiler|wide]- Twist
> The ferryman is her brother.
    [!note] An indented marker.

* A list item
    > [!spoiler]- Twist
    > He has the key.
2) Another
"""
# What the first release stored for that journal.
OLD_DIGESTS = [
    "4c31cd18b46a6453",
    "91eee6c45d44f6c8",
    "31db2e0cac9ee138",
    "8270712fd1c88ede",
    "1c47b786ad77d903",
    "08e78cff55781fc5",
    "ef43f36fa847461e",
    "897bd4742f9ecc0f",
    "2d5eafcebf1d88ef",
    "4cc49f908936b2c1",
    "42d75143de7e437b",
    "97c29b329086bc4b",
]


def digests():
    with Ledger.open("it.campaign") as ledger, ledger.reading() as reader:
        return list(reader.state().sources[0].digests)


def test_a_journal_has_the_digests_that_the_first_release_gave_it(folder):
    folder.take("a.md", OLD_JOURNAL)
    assert digests() == OLD_DIGESTS
    assert folder.take("a.md")["entries"] == 0


def test_a_journal_that_grows_after_a_list_adds_only_its_growth(folder):
    folder.take("a.md", OLD_JOURNAL)
    before = folder.stories()
    folder.take("a.md", f"{OLD_JOURNAL}\nThey land.\n")
    assert folder.stories() == [*before, "They land."]


def test_a_link_shows_its_words_and_not_where_it_leads(folder):
    folder.take("a.md", "[[Traitor|He]] greets [her](People/Traitor.md) at [[Dock#Traitor]].")
    assert folder.stories() == ["He greets her at Dock."]


def test_a_bold_line_for_a_session_ends_the_secret_under_a_bold_line(folder):
    folder.take("a.md", "**Session 1**\n\nA.\n\n**Prep**\n\nTraitor.\n\n**Session 2**\n\nB.")
    assert folder.stories(players=True) == ["A.", "B."]


def test_a_callout_or_a_bold_line_that_only_tells_of_a_secret_is_open(folder):
    folder.take("a.md", "> [!note] The secret door\n> A.\n\n**Secrets of the deep**\n\nB.")
    folder.take("b.md", "**GM: Alex**\n\nGM:\nC.\n\nNext.\n\n- GM\n    - Alex")
    assert told(folder, players=True) == told(folder, players=False)
