import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot
from markdown_it import MarkdownIt

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.queries.reader import Reader
from campaign_ledger.tools.exports.recap import discord
from campaign_ledger.tools.exports.recap.chat_text import plain
from campaign_ledger.tools.exports.recap.sentences import Clause
from campaign_ledger.tools.exports.text import utf16_length
from tests.conftest import Table
from tests.domain.game_files.conftest import loading
from tests.tools.exports.conftest import AWKWARD, TESTS, quoted, text_of

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
GAMES = TESTS.parent / "domain/games"


def recap(table, **filters):
    text = text_of(table, "recap", **filters)
    assert text.endswith(f"Seal: `{table.ledger.seal()}`\n")
    return text.rpartition("\nSeal")[0]


def played(table, path, **filters):
    table.play(path.read_text("utf-8"))
    return recap(table.players, **filters)


def test_the_demo(table):
    assert played(table, GAMES / "demo.play", session="2") == snapshot("""\
## Campaign · Session 2: Gannet Head
*Played on 2026-03-14. In the story: 5 Thaw 412.*

### The keeper's stair
*Place: Gannet Head. Goal: Reach the lamp.*

- Tull fails badly at Clash. *The sabre meets the iron rail.* Tull's Sabre breaks.
- Mara takes 3 wounds. *A boathook comes out of the dark.*
- Tull succeeds at Overwhelm. *He takes the door off, and the man behind it.* Tull has a breakthrough and gains 1 life line. *He gets up. Nobody expected that, least of all Tull.*

### The lamp room
*Goal: Light it.*

- The Lampwright is revealed. *She has been polishing the lens the whole time.*
- Mara excels at Cultivate. *Mara asks who stopped paying her.*
- Izzo has a breakthrough and learns Sunfire. *There is no oil, so he asks for something better.*
- “Light the lamp” is kept.
- Mara gains Brass key. *The Lampwright says that it opens the customs house.*

### Intermission

- Mara rests. *The Lampwright knows where the keeper hid his brandy.*
- Tull sees to repairs, mends Sabre, reworks a weapon and gives Sabre Dynamic handling.
- Izzo seeks a weapon with great success, gains Prism knife and learns Split Light.

### What changed

- **Met:** The Lampwright
- **Gained:** Brass key (Mara); Prism knife (Izzo)
- **Grew:** Tull (5 life lines); Izzo (Sunfire, Split Light)
- **Threads closed:** Light the lamp (kept)

### Where we left off

**Scene:** The lamp room. **Date:** 5 Thaw 412.

- **Open:** Find the Petrel's cargo (due 13 Thaw 412, in 8 days)
- **Nearly full:** Spring tide, at 4 of 6
- **Mara:** 1 wound
""")


def test_an_evening_of_fifth(table):
    assert played(table, TESTS / "evenings/fifth.play") == snapshot("""\
## Campaign · Session 1: The mill under the hill
*Played on 2026-04-04. In the story: 3 October 1492 to 4 October 1492.*

The missing flour led us to the old mill, and under it. Thorn nearly died, and Odo's son is still somewhere below.

### The reeve's kitchen
*Place: Ashby. Goal: Learn where the flour goes.*

- Reeve Odo: *Floury to the elbows, and frightened.*
- Mirel succeeds at insight. *Odo knows more than he says: his own son drives the cart.*
- A new thread: Bring Odo's son home. *He has not been seen since market day.*
- Party gains 25 Gold. *Half now, and half later.*

1 day passes. It is 4 October 1492.

### The old mill
*Place: Crow Hill. Goal: Get in unseen.*

- Thorn fails at stealth. *He finds the only bucket on the hill.*

**The grinding floor.** A fight with Bugbear and Goblin ×4, over 3 rounds. Goblin 1 dies. Mirel casts Burning hands. *The flour in the air does the rest.* Goblin 2 dies. So do Goblin 3 and Goblin 4. Bugbear hits Thorn. Thorn takes 11 damage and is dying. Pip lands a critical hit on Bugbear. Bugbear takes 13 damage and dies. *From the hoist, with the whole rope behind him.* In all, Thorn loses 28 HP. Mirel loses 6 HP.

- Thorn regains 7 HP and is back up.
- Mirel gains Iron key. *It opens the lower door.*
- Thorn takes a short rest.

### The lower door
*Place: Under Crow Hill. Goal: Find Odo's son.*

Cart tracks run down into the dark. Someone below is singing a harvest song.

### What changed

- **Met:** Reeve Odo; Goblin ×4; Bugbear
- **Gained:** 85 Gold (Party); Healing potion ×2 (Pip); Iron key (Mirel)
- **Given:** Iron key, from Mirel to Pip
- **Spent:** Healing potion (Pip)
- **Grew:** Thorn, Mirel and Pip (level 4)
- **Threads opened:** Bring Odo's son home

### Where we left off

**Place:** Under Crow Hill (The lower door). **Date:** 4 October 1492.

- **Open:** Bring Odo's son home (due 8 October 1492, in 4 days)
- **Nearly full:** Tunnel floods, at 4 of 6
- **Thorn:** HP 22 of 28
- **Mirel:** HP 11 of 17, Exhausted
""")


def test_an_evening_of_forged(table):
    assert played(table, TESTS / "evenings/forged.play") == snapshot("""\
## Campaign · Session 1: The tariff ledger
*Played on 2026-04-11.*

We got the ledger, and the whole of Charterhall heard us do it.

### The offer
*Place: The Leaky Bucket. Goal: Find work.*

- Mother Narrow: *A fence who never sits down.*
- Arlyn rolls sway and succeeds. *She talks the fee up by half.*

### The counting house
*Place: Charterhall. Goal: Get the ledger out.*

- Wick rolls tinker: a critical success. *The lock opens as if it had been waiting for her.* Wick rolls finesse, and it goes badly. *The ledger is chained to a bell.*
- Cross rolls skirmish and succeeds, at a cost. *He meets the night porter on the stairs.* Cross suffers level 2 harm: Broken fingers. Cross resists with prowess. Cross suffers a trauma, and is out of the action.
- Arlyn rolls attune and succeeds, at a cost. *A ghost shows them the coal chute, for a promise.*
- A new thread: Carry the ghost's letter. *To a sister in Six Towers, who may be dead too.*

Along the way, Cross takes 2 stress. Arlyn takes 5 stress. Wick takes 2 stress.

### Downtime
*Place: The lair.*

- “Steal the tariff ledger” is done.
- The crew takes 4 heat. The crew earns 2 rep.
- Arlyn indulges a vice. So does Wick.
- Crew pays 1 Coin. *The physicker asks no questions.*
- Cross recovers.

### What changed

- **Met:** Mother Narrow
- **Gained:** Tariff ledger (Wick); 6 Coin (Crew)
- **Given:** Tariff ledger, from Wick to Mother Narrow
- **Spent:** 1 Coin (Crew)
- **Grew:** Wick (tinker 3)
- **Threads opened:** Steal the tariff ledger; Carry the ghost's letter
- **Threads closed:** Steal the tariff ledger (done)

### Where we left off

**Place:** The lair (Downtime).

- **Open:** Carry the ghost's letter
- **Nearly full:** Watch is called, at 3 of 4
- **Cross:** Broken fingers, 1 trauma
- **Wick:** 1 stress
- **The table:** heat 4, rep 2
""")


def test_an_evening_of_genesys_against_veiled_foes(table):
    assert played(table, TESTS / "evenings/genesys.play") == snapshot("""\
## Campaign · Session 1: Rent day
*Played on 2026-04-18.*

The miller is free, and the baron is short of one bailiff.

### The empty mill
*Place: Harrow Ford. Goal: Find the miller.*

- Wren succeeds at Perception, with a Triumph. *Four pairs of boots, and one pair dragged.*

Along the way, Rook takes 1 strain.

### The toll tower
*Place: Harrow Ford. Goal: Free the miller.*

**A fight** with Vex and Guards, over 2 rounds. Vex suffers a critical injury. Guards lose 1 of their number (twice). Wren suffers a critical injury (Hamstrung). A light Destiny Point is spent. *The portcullis chain is within Rook's reach.* Rook hits Vex. Vex can no longer act. *The last guard drops his sling and runs.* In all, Rook takes 4 wounds. Wren takes 8 wounds.

- Rook gains Bailiff's seal. *It opens any gate in the barony, until Vex is missed.* Rook trains Melee to rank 3.
- Wren learns Grit 1 and Quick Draw.

### What changed

- **Met:** Vex (The baron's bailiff, who collects more than rent); Guards
- **Gained:** Bailiff's seal and 20 xp (Rook); 20 xp (Wren)
- **Spent:** Stimpack and 10 xp (Wren); 15 xp (Rook)
- **Grew:** Rook (Melee 3); Wren (Grit 1, Quick Draw)

### Where we left off

**Place:** Harrow Ford (The toll tower).

- **Rook:** 3 wounds
- **Wren:** 3 wounds, Hamstrung
""")


@pytest.mark.parametrize("path", sorted(GAMES.glob("*/demo.play")), ids=lambda it: it.parent.name)
def test_each_story_of_an_evening_is_told_with_no_arithmetic(table, path):
    text = played(table, path)
    lines = (it for it in path.read_text("utf-8").splitlines() if not it.startswith("define"))
    assert all(plain(it.partition(" -- ")[2]) in text for it in lines)
    assert not re.search("Pool |->|→|segment|soak| DC |Severity|advantage|spotlight", text)


def test_a_session_that_has_only_begun_is_not_the_one_to_recap(evening):
    evening.play("session start\npin 8")
    assert "Session 2: High water" in recap(evening)


def test_what_follows_the_end_is_in_no_recap_unless_it_is_pinned(evening):
    evening.play("session end -- Bells.\nnote -- Prep.\nitem add mara Map\nthread add Later")
    assert not re.search("Prep|Map|Later", recap(evening))
    evening.play("note -- A letter comes.\npin last\nsession start\nnote -- Next.")
    assert not re.search("Prep|Map|letter", recap(evening))
    assert "### Afterwards\n\nA letter comes." in recap(evening, session="2")


def test_a_secret_after_the_end_needs_no_warning(evening):
    evening.play("session end\nnote secret -- Prep.")
    assert "GM's copy" not in recap(evening)


def test_a_recap_of_what_players_cannot_name_has_the_warning(evening):
    evening.play("character add Spy secret\nnote spy -- Hides.")
    assert recap(evening, character="spy").startswith("> **GM's copy")


def test_a_players_own_whispers_stay_out_of_the_recap_that_they_export(evening):
    evening.do("note to=Ada -- Psst.")
    ada = evening.player("Ada")
    assert "Psst." in ada.log()[-1] and "Psst." in recap(evening) and "Psst." not in recap(ada)


def test_the_gms_copy_marks_what_is_secret_and_nothing_else(evening):
    evening.play("""
        scene start
        character add Spy npc secret rules=none
        give izzo spy lantern
        clock add Doom 4 veiled
        clock tick doom 3
        clock add Tide 2
        clock add Plot 2 secret
        clock tick tide 2
        clock tick plot 2
    """)
    lines = recap(evening).splitlines()
    assert [it.removesuffix(" **(secret)**") for it in lines if "(secret)" in it] == [
        "- The clock Plot is full.",
        "- **Met:** Spy",
        "- **Given:** Lantern, from Izzo to Spy",
        "- **Nearly full:** Doom, at 3 of 4",
    ]


def test_a_full_clock_is_not_nearly_full(evening):
    assert "Nearly full" not in recap(evening)
    evening.do("clock tick alarm -1")
    assert "**Nearly full:** Alarm, at 3 of 4" in recap(evening)


def test_a_long_session_is_cut_to_its_fuller_stories_and_keeps_what_is_notable(evening):
    evening.play("scene start\n" + "note -- The fog lifts at last.\nroll d6 -- Yes.\n" * 40)
    text = recap(evening)
    assert text.count("The fog lifts") == 20 and "Yes." not in text
    assert "Slack Line" in text and "has 60 more moments" in text


def test_a_long_fight_stays_a_few_sentences(table):
    table.play("rules add fifth\ncharacter add Thorn hp=500\ncharacter add Rat npc hp=1 copies=6")
    table.play("session start\nencounter start\n" + "attack rat-1 thorn 2 faces=19\n" * 50)
    table.play("".join(f"attack thorn rat-{n} 3 faces=19\n" for n in range(1, 7)))
    assert recap(table).split("\n\n")[1] == snapshot(
        "**A fight** with Rat ×6. Rat 1 dies. So do Rat 2, Rat 3, Rat 4 and Rat 5. Thorn hits Rat 6. Rat 6 takes 3 damage and dies. In all, Thorn loses 100 HP."
    )


def test_an_encounter_in_which_nobody_is_hurt_keeps_all_its_stories(evening):
    evening.play(
        "scene start\nencounter start Parley\n"
        + "roll mara d1 -- Words.\nroll izzo d1 -- Words.\n" * 4
    )
    text = recap(evening)
    assert "**Parley.**\n- Mara rolls 1. *Words.*" in text and text.count("Words.") == 8


def test_harm_that_is_set_by_hand_is_only_summed(evening):
    evening.play("scene start\nencounter start\nset izzo wounds=4")
    assert "\n**A fight.** In all, Izzo takes 3 wounds.\n" in recap(evening)


def test_a_recap_of_one_character_has_only_their_sheet(evening):
    text = recap(evening, character="izzo")
    assert "Lantern (Izzo)" in text and "**Izzo:** 1 wound" in text and "Mara" not in text


def test_a_recap_does_not_read_the_sessions_before_it(evening, monkeypatch):
    starts, steps = [], Reader.steps

    def watched(reader, end=None, start=0):
        starts.append(start)
        return steps(reader, end, start)

    monkeypatch.setattr(Reader, "steps", watched)
    assert recap(evening) and recap(evening.players)
    assert min(starts) == 12


def test_a_game_file_with_no_word_on_recaps_has_its_pools_and_tracks_summed(table):
    table.do(
        loading('[sheet]\nluck = { type = "pool" }\ndread = { type = "track", max = 6 }\nwit = 0')
    )
    table.play("character add Mara luck=5\nsession start\nset mara luck-=1 dread=2 wit=1")
    table.do("set mara luck-=1")
    assert "Along the way, Mara loses 2 luck and takes 2 dread." in recap(table)


def test_a_value_that_is_as_it_starts_is_no_trouble(table):
    game = """
[sheet]
rank = 1
whole = true
kit = { type = "list", start = "['rope']" }
grit = { type = "pool" }
double = { is = "rank * 2" }
[recap]
harm = []
troubles = ["rank", "rank", "whole", "kit", "grit", "double"]
"""
    table.play(f"{loading(game)}\ncharacter add Fresh grit=9\ncharacter add Worn grit=9")
    table.play("session start\nset worn rank=2 kit=rope,mud grit=4")
    assert "**Fresh:**" not in recap(table)
    assert "- **Worn:** 2 rank, rope, mud, 4 grit, 4 double\n" in recap(table)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('harm = ["luk"]', 'recap.harm: There is no number in [sheet] called "luk". Did you mean'),
        ('moves = ["go.far"]', 'recap.moves: There is no move or outcome called "go.far".'),
        ('tell.go = "{who} {speed}"', 'recap.tell.go: "speed" is not a word of the move'),
    ],
)
def test_a_mistake_in_a_game_files_recap(table, line, message):
    assert message in table.mistake(loading(f"[sheet]\nluck = 1\n[moves.go]\n[recap]\n{line}"))


def test_a_recap_sentence_cannot_use_a_typed_outcome(table):
    move = '[moves.go]\nusage = "go WHO OUTCOME"\noutcomes = [{ name = "far" }]\n'
    line = loading(move + '[recap]\ntell.go = "{who} goes {outcome}"')
    assert '"outcome" is not a word' in table.mistake(line)


class TestPins:
    @pytest.fixture
    def chosen(self, evening):
        evening.play("scene start\nact mara craft fail\nmark roll\nitem add mara Sock -- Wet.")
        assert self.tells(evening) == (False, True)
        evening.play("omit last\npin roll")
        return evening

    @staticmethod
    def tells(table):
        text = recap(table.players, session="2")
        return "fails at Craft" in text, "Sock" in text

    def test_the_latest_choice_holds_until_it_is_undone(self, chosen):
        assert self.tells(chosen) == (True, False)
        chosen.play("session start\nnote -- Later.\nomit roll")
        assert self.tells(chosen) == (False, False)
        chosen.do("undo")
        assert self.tells(chosen) == (True, False)

    @pytest.mark.parametrize(
        "lines",
        [
            "insert 13 then note -- Early.\nstrike 14",
            "amend roll to act izzo craft fail",
            "branch other at=18\nnote -- Elsewhere.\npick main\npublish other",
        ],
    )
    def test_they_follow_their_entries(self, chosen, lines):
        chosen.play(lines)
        assert self.tells(chosen) == (True, False)
        with chosen.ledger.reading() as reader:
            assert chosen.ledger.audit(reader).ok

    def test_a_merge_gives_them_their_entries_new_numbers(self, evening, tmp_path):
        evening.ledger.save_as(path := tmp_path / "other.campaign")
        with Ledger.open(path, by="Ben") as other:
            other.run("act mara craft fail\npin last\nitem add mara Sock -- Wet.\nomit last")
            other.run("note -- Gone.\npin last\nstrike 23")
        evening.play("note -- Ours.\nnote -- Ours too.\nnote -- And this.")
        evening.ledger.merge(path)
        assert self.tells(evening) == (True, False) and "And this." in recap(evening)

    @pytest.mark.parametrize("view", ["gm", "players"])
    def test_a_play_script_carries_them(self, chosen, view):
        chosen.play("strike 9\nnote format=markdown -- **Bold**")
        with Ledger.create() as ledger:
            ledger.run(text_of(chosen if view == "gm" else chosen.players, "play"))
            assert self.tells(Table(ledger)) == (True, False)
            assert "\n**Bold**\n" in recap(Table(ledger))

    def test_jsonl_carries_them(self, chosen, campaign, tmp_path):
        (tmp_path / "it.jsonl").write_text(text_of(chosen, "jsonl"), "utf-8", newline="")
        assert campaign("-c copy.campaign import it.jsonl").status == 0
        assert campaign("export recap").out == text_of(chosen, "recap")

    def test_bookkeeping_can_be_pinned_and_a_secret_stays_the_gms(self, evening):
        evening.play("set mara wit=3\npin last\nplan add Ambush -- Xyzzy\npin last")
        assert "Xyzzy* **(secret)**" in recap(evening)
        assert "set by hand" in (text := recap(evening.players)) and "Ambush" not in text


def test_users_text_stays_text(awkward):
    page = render(recap(awkward, session="1-9"))
    assert set(re.findall(r"<(\w+)", page)) <= {"h2", "h3", "p", "em", "strong", "ul", "li"}
    shown = html.unescape(re.sub("<.*?>", "", page))
    assert all(f"{it}: {it}" in shown for it in AWKWARD)


@pytest.mark.parametrize(
    "text", ["@everyone", "x@here", "<@123>", "<@&1>", "@*every*one", "&#64;here"]
)
def test_nobody_is_pinged(table, text):
    name = quoted(text)
    table.play(f"session start {name}\nscene start {name} goal={name} location={name}\ndate {name}")
    table.play(f"character add {name}\nitem add {name} {name} -- {text}\nencounter start {name}")
    table.play(f"thread add {quoted(text + '2')}\nnote format=markdown -- {text}")
    table.do(f"session end -- {text}")
    assert not re.search("@(?!\N{ZERO WIDTH SPACE})", recap(table))


def test_for_discord_it_is_split_at_the_ends_of_paragraphs(campaign):
    campaign("init it")
    scenes = "".join(f"scene start S{n}\nnote -- {'🐉 dragon ' * 70}end.\n" for n in range(6))
    campaign("run -", f"session start\n{scenes}")
    messages = campaign("export recap --discord --json").json["messages"]
    assert len(messages) == 3 and all(utf16_length(it) <= 2000 for it in messages)
    assert "\n\n".join(messages) + "\n" == campaign("export recap").out
    assert all(it.startswith("#") for it in messages)
    assert "\n===== message 2 of 3 =====\n### S2" in campaign("export recap --discord").out
    assert campaign("export html --discord").status == 2
    campaign("note secret -- A trap.")
    messages = campaign("export recap --discord --json").json["messages"]
    assert all(it.startswith("> **GM's copy") for it in messages)


def test_a_message_has_room_for_its_warning():
    messages = discord.messages(["word " * 900], "> A warning.")
    assert all(it.startswith("> A warning.\n") and len(it) <= discord.LIMIT for it in messages)
    assert "".join(messages).count("word") == 900


@given(
    st.lists(
        st.sampled_from(["word ", "End. ", "🐉", "*", "\\", "@here", "- ", "x" * 90]),
        min_size=1,
        max_size=6,
    )
)
def test_a_paragraph_too_long_for_one_message_loses_nothing(words):
    story = "".join(words) * (4500 // len("".join(words)))
    messages = discord.messages([f"*{plain(story)}*"])
    assert all(utf16_length(it) <= discord.LIMIT for it in messages)
    assert not any(re.search("@(?!\N{ZERO WIDTH SPACE})", it) for it in messages)
    shown = html.unescape(re.sub("<.*?>", "", "".join(map(render, messages))))
    assert re.sub(r"[\s\u200b]", "", shown) == story.replace(" ", "")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("https://example.org/map?a=1 is *it*", r"https://example.org/map?a=1 is \*it\*"),
        ("https://example.org/old_map", r"https\://example.org/old\_map"),
        ("https://example.org/@ada", "https\\://example.org/@\N{ZERO WIDTH SPACE}ada"),
    ],
)
def test_an_address_never_becomes_a_link_to_another_place(typed, written):
    assert plain(typed) == written


class TestAFullTable:
    @pytest.fixture
    def party(self, table):
        table.play("rules add fifth\nstash add Purse\nearn purse gold 30\nitem add purse Rope")
        table.play("character add Mara hp=9 slots.1=2\ncharacter add Oda hp=9 slots.1=2")
        table.play("character add Rat npc veiled hp=5 copies=30\nsession start\nscene start Mill")
        return table

    def test_a_spell_is_told_with_what_it_did(self, party):
        party.play("encounter start\ndamage mara 9\ncast oda 1 Cure\nheal mara 2")
        party.play("cast mara 1 Flames\nsave rat-1 dex\ndamage rat-1 6")
        assert recap(party.players).split("\n\n")[2] == snapshot(
            "**A fight** with Rat 1. Mara takes 9 damage and is dying. Oda casts Cure. Mara is back up. Mara casts Flames. Rat 1 dies. In all, Mara loses 9 HP."
        )

    def test_nobody_is_dying_and_back_up(self, party):
        party.play("encounter start\ndamage mara 9\ndeath-save mara faces=20")
        assert recap(party.players).split("\n\n")[2] == snapshot(
            "**A fight.** Mara takes 9 damage and is dying. Mara rolls a 20 on a death save and is back up. In all, Mara loses 9 HP."
        )

    def test_a_players_fall_is_never_lost_among_many(self, party):
        party.play("encounter start\ndamage mara 9")
        party.play("".join(f"damage rat-{n} 6\n" for n in range(1, 31)) + "damage oda 9")
        assert "Mara is dying" in recap(party.players).replace("takes 9 damage and ", "")

    def test_equal_shares_are_told_once(self, party):
        party.play("split purse gold to=everyone\ngive purse oda rope")
        gifts = "15 gold each, from Purse to Mara and Oda; Rope, from Purse to Oda\n"
        assert gifts in recap(party.players)

    def test_who_joined_and_who_left(self, party):
        party.play("character add Nyx\nretire mara\nretire oda\nset oda retired=no\nretire rat-1")
        assert "- **Joined:** Nyx\n- **Left:** Mara\n" in recap(party.players)

    def test_a_scene_left_open_is_not_named_for_a_nights_rest(self, party):
        party.play("session start\nlong-rest mara\nscene start Road")
        assert "Mill" not in (text := recap(party.players)) and "long rest" in text
        assert "**Scene:** Road." in text
        party.play("session start\nnote -- Wolves.\nscene start Inn")
        assert "### Road (continued)" in recap(party.players)

    def test_a_reveal_says_what_is_learnt(self, party):
        party.play("faction add Hand secret -- They want the bell.\nreveal hand")
        party.play("describe oda job=Spy secret\nreveal last")
        text = recap(party.players)
        assert "Hand. *They want the bell.*" in text
        assert "The truth about Oda comes out (job: Spy)." in text


def test_a_veiled_group_of_minions_falls(table):
    table.play("rules add genesys\ncharacter add Rook\nsession start\nencounter start")
    table.play("character add Guards npc veiled kind=minion count=4 wounds.max=5")
    table.play("wound guards 6\nwound guards 10\nwound guards 5")
    assert recap(table.players).split("\n\n")[1] == snapshot(
        "**A fight** with Guards. Guards lose 1 of their number, then 2. Harm comes to Guards. Guards lose the last of their number and can no longer act."
    )


def test_a_group_of_minions_is_plural_and_a_lone_one_is_not(table):
    table.play("rules add genesys\ncharacter add Rook\nsession start")
    table.play("character add Thugs npc kind=minion count=4 wounds.max=5")
    table.play("character add Silas npc kind=minion wounds.max=5")
    table.play("attack thugs unarmed rook result=1f -- a\nwound thugs 6 -- b\nwound silas 1 -- c")
    assert recap(table.players).split("\n\n")[1] == snapshot("""\
- Thugs miss Rook with an unarmed attack. *a* Thugs suffer 6 wounds and lose 1 of their number. *b*
- Silas suffers 1 wound. *c*\
""")


@pytest.mark.parametrize(
    ("one", "many"),
    [("is up", "are up"), ("dies", "die"), ("carries it", "carry it"), ("loses 1", "lose 1"),
     ("misses", "miss"), ("can act", "can act"), ("lose 1", "lose 1")],
)  # fmt: skip
def test_a_verb_in_the_plural(one, many):
    assert Clause(f"Rats {one}.", "Rats").in_plural().text == f"Rats {many}."


class TestNoHeadingIsEmpty:
    @pytest.fixture
    def party(self, table):
        table.play("rules add genesys\ncharacter add Rook\nsession start date=2026-03-14")
        return table

    def test_a_scene_with_only_bare_checks_tells_a_few(self, party):
        party.play("scene start Gate\n" + "check rook cool difficulty=1 result=1s\n" * 9)
        assert "### Gate\n\n- Rook succeeds at Cool.\n" in recap(party)

    def test_a_scene_with_no_deed_is_named_only_for_its_place_or_goal(self, party):
        party.play("scene start Gate\nscene start Hall goal=Hide\nscene start Yard\nnote -- Rain.")
        assert re.findall("### (.*)", recap(party))[:2] == ["Hall", "Yard"]

    def test_what_came_before_the_first_scene_has_one_title(self, party):
        assert recap(party, scene="0") == snapshot("""\
## Campaign · Session 1
*Played on 2026-03-14.*

There is no story to tell.
""")


def test_only_the_fullest_of_many_clocks_are_listed(table):
    for number in range(8):
        table.play(f"clock add Bell{number} 6\nclock tick bell{number} {5 if number == 7 else 4}")
    text = recap(table)
    assert re.findall(r"Nearly full:\*\* Bell(.)", text) == list("70123")
    assert "- And 3 other nearly full clocks.\n" in text
