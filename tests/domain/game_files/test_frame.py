"""What players learn of a veiled or secret character from a game file's moves."""

import re

import msgspec
import pytest

from campaign_ledger.domain.core.game import Unseen

GAME = """
[sheet]
guard = {}
hp = { start = 50 }
foe = { type = "text" }

[moves.hit]
usage = "hit WHO TARGET"
players = true
let.theirs = "target.guard"
refuse = [{ when = "theirs > 9000", say = "Their guard is {theirs}." }]
roll = "d6 + guard"
tell = "{who} hits {target}"
outcomes = [{ name = "through", when = "total > theirs" }, { name = "stopped" }]
set = { target.foe = "who" }
steps = [{ tell = "That was against {theirs}, with {total}." }]

[moves.sneak]
usage = "sneak WHO TARGET"
roll = "d6 - target.guard"

[moves.recall]
tell = "{who} recalls {last.theirs} and {meter.plot}."

[moves.say]
usage = "say WHO N"
tell = "{who} counts {n}."

[moves.size]
usage = "size WHO TARGET"
run = ["say {who} {target.guard}", "roll {who} d6+{target.guard}"]

[moves.think]
run = ["say {who} {7000 + 771}", "roll {who} d6+{7000 + 771}"]

[moves.zap]
usage = "zap WHO TARGET DICE"
players = true
args.dice.type = "rolled"
"""


@pytest.fixture
def table(game):
    table = game(GAME)
    table.play(
        "character add Ogre npc veiled guard=7771\ncharacter add Canary npc secret guard=7771"
    )
    table.do("meter add mara Plot 7771 secret")
    return table


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        (
            "hit mara ogre faces=3",
            "Mara hits Ogre: d6 gives 3, stopped. That was against ?, with 3.",
        ),
        ("hit ogre mara faces=3", "Ogre hits Mara: through. That was against 0, with ?."),
        ("sneak mara ogre faces=3", "Mara uses sneak on Ogre."),
        ("hit canary mara", "Mara's sheet changes."),
        ("hit mara ogre\nrecall mara", "Mara recalls ? and 0."),
        ("hit mara canary\nrecall mara", "Mara recalls 0 and 0."),
        ("size mara ogre", "Mara uses size on Ogre. Mara counts ?."),
        ("note -- x\nthink mara secret", "A note. -- x"),
        ("hit mara tull secret\nrecall mara", "Mara recalls 0 and 0."),
        ("hit mara tull secret", "Tull's sheet changes."),
    ],
)
def test_players_see_the_deed_and_no_number(table, line, seen):
    table.play(line)
    assert table.players.log()[-1] == seen
    with table.players.ledger.reading() as reader:
        everything = msgspec.json.encode(list(reader.entries())).decode()
    assert not re.search(r"\b777[0-9]\b|Canary", everything)
    assert "777" not in str(table.players.values())


def test_a_refusal_tells_a_player_nothing_from_behind_the_veil(table):
    table.do("set ogre guard=9999")
    assert "9999" in str(table.refusal("hit mara ogre"))
    assert isinstance(table.player("Ana").refusal("hit mara ogre"), Unseen)


def test_typed_dice_name_only_the_characters_own_numbers(table):
    for name in ("target.guard", "meter.plot"):
        assert "has no number" in table.player("Ana").mistake(f"zap mara ogre d4+{name}")


def test_a_player_cannot_try_out_faces_on_a_veiled_character(table):
    ana = table.player("Ana")
    table.do("set ogre guard=3")
    tried = {str(ana.do(f"hit mara ogre faces={face}", dry_run=True)) for face in (1, 6)}
    assert len(tried) == 1
    assert "through" in str(ana.do("hit mara tull faces=6", dry_run=True))
