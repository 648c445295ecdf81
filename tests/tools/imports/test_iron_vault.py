import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.imports import importer
from campaign_ledger.tools.imports.context import ImportOptions
from campaign_ledger.tools.imports.files import File
from tests.tools.imports.conftest import FILES


def block(*lines):
    return "\n".join(["```iron-vault-mechanics", *lines, "```", ""])


def test_a_journal_reads_as_a_session(folder):
    assert folder.remarks("journal.md") == []
    assert folder.run("log --all").out == snapshot("""\
#1  Session 1 begins: The salt road.
#2  What follows is imported from journal.md.  [secret]
#3  Scene 1 begins: Leaving Harrow.
#4  A note.
    Inès shoulders her pack and swears to Cross the flats before dark.
#5  A clock is set: Cross the flats, 40 segments.
    A progress track, in ticks.
#6  Inès joins the story.
#7  Inès rolls d6+3: 5 (2).
    Face Danger (Wits): 5 against 6 and 4, a weak hit. Adds 1 (A good map).
#8  Inès's Momentum stands at 7.
    momentum 7
#9  Inès loses 5 Momentum.
    Burns momentum on Face Danger: 7 against 6 and 4, a strong hit.
    momentum 7 -> 2
#10  The clock Cross the flats advances to 16 of 40.
     After Face Danger (a strong hit). Progress (dangerous): 4 of 10 boxes.
     Cross the flats 0 -> 16
#11  Scene 1 ends. Scene 2 begins: The causeway.
#12  A clock is set: High tide, 6 segments.
#13  A note.
     The water turns.
#14  Inès rolls d6+2: 3 (1).
     Strike (Iron): 3 against 9 and 9, a miss with a match.
#15  Inès's Health stands at 5.
     health 5
#16  Inès loses 2 Health.
     After Strike (a miss with a match).
     health 5 -> 3
#17  The clock High tide advances to 2 of 6.
     After Strike (a miss with a match).
     High tide 0 -> 2
#18  The table rolls d100: 41.
     Oracle, Weather: Fog
#19  The clock Cross the flats advances to 24 of 40.
     After Strike (a miss with a match). Progress (dangerous): 6 of 10 boxes.
     Cross the flats 16 -> 24
#20  A note.  [secret]
     For later
     The ferryman is her brother.
#21  A note.
     She reaches the far bank.
#22  Inès gains 1 Momentum.
     momentum 2 -> 3
""")


@pytest.mark.parametrize(
    ("span", "nodes", "told"),
    [
        (
            "move:Strike|iron|6|3|2|10|9",
            'move "Strike" { roll "iron" 6 3 2 10 9; }',
            "Strike (iron): 10 against 10 and 9, a weak hit.",
        ),
        (
            "action-roll:|3|2||4|4",
            "roll vs2=4 vs1=4 stat=2 action=3",
            "Action roll: 5 against 4 and 4, a strong hit with a match.",
        ),
        (
            "progress:Fulfill|Vow|7|7|9",
            'move id="move:a/fulfill" { progress-roll "Vow" 7 7 9; }',
            "Fulfill (Vow): 7 against 7 and 9, a miss.",
        ),
        (
            "move:Clash|edge|1|1|0|5|6||burn=8:2|move:a/clash",
            'move "Clash" { roll "edge" 1 1 0 5 6; burn 8 2; }',
            "Burns momentum on Clash: 8 against 5 and 6, a strong hit.",
        ),
        (
            "action-roll:wits|1|2|0|9|2` `iv-reroll:vs1|9|1|wits|2|0|1|2|1",
            'roll "wits" 1 2 0 9 2\nreroll vs1=1',
            "Action roll (wits), rerolled: 3 against 1 and 2, a strong hit.",
        ),
        (
            "oracle:Cargo|67|Bones|cursed=7",
            'oracle "[Wrecks \\/ Cargo](oracle:x)" 67 "Bones" cursed=7',
            "Oracle, Cargo: Bones (cursed die 7)",
        ),
        (
            "track-advance:Vow|Vow.md|9|11|extreme|1",
            'progress "Vow" from-boxes=2 from-ticks=1 rank="Extreme"',
            "Progress (extreme): 2 of 10 boxes and 3 ticks.",
        ),
        (
            "track-create:Vow|Vow.md` `iv-track-complete:Vow|Vow.md",
            'track "Vow" status="added"\ntrack "Vow" status="completed"',
            "The track is completed.",
        ),
        (
            "move:Strike|iron|1|2|0|4|7` `iv-reroll:action|1|6|iron|2|0|4|7|1",
            'move "Strike" { roll "iron" 1 2 0 4 7; reroll action=6; }',
            "Strike (iron), rerolled: 8 against 4 and 7, a strong hit.",
        ),
        (
            "move:Strike|iron|1|2|0|4|7` `iv-reroll:vs2|7|2|iron|2|0|4|7|1",
            'move "Strike" { roll "iron" 1 2 0 4 7; reroll vs2=2; }',
            "Strike (iron), rerolled: 3 against 4 and 2, a weak hit.",
        ),
        (
            "move:Dash|edge|5|2|0|3|6` `iv-reroll:action|5|0|edge|2|0|3|6|5",
            'move "Dash" { roll "edge" 5 2 0 3 6; reroll action="0"; }',
            "Dash (edge), action die cancelled: 2 against 3 and 6, a miss.",
        ),
        (
            "track-advance:bonds|Nia.md|39|42|epic|3",
            'progress "[[Nia.md|bonds]]" from=39 rank="epic" steps=3',
            "Progress: 42 ticks in all, so the track has started again.",
        ),
        ("initiative:Position||in control", 'position to="in control"', "Position: in control."),
        ("noroll:Take a Break", 'move "Take a Break"', "Move: Take a Break."),
        ("dice:3d6|12", 'dice-expr expr="3d6" result=12', "Rolled 3d6: 12."),
    ],
)
def test_both_notations_say_the_same(folder, span, nodes, told):
    assert len(folder.remarks("a.md --who Ash", f"`iv-{span}`")) == 0
    stories, values = folder.stories(), folder.values()
    assert stories[-1] == told
    folder.run("undo")
    folder.take("a.md --who Ash", block(nodes))
    assert (folder.stories(), folder.values()) == (stories, values)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("`iv-dice:2d6{4+1} + 9|14`", "rolls 2d6+9: 14 (4, 1)"),
        (
            block('dice-expr "2d6 - 1d4" 3 { rolls 4 1 dice="2d6"; rolls 2 dice="1d4"; }'),
            "rolls 2d6-1d4: 3 (4, 1, 2)",
        ),
        ("`iv-oracle:Ship|214|Tin Heron|x:y`", "rolls d300: 214.\n    Oracle, Ship: Tin Heron"),
        (block('oracle "Ship" 1000 "Tin Heron"'), "rolls d1000: 1000."),
    ],
)
def test_a_roll_keeps_its_faces(folder, text, told):
    assert folder.remarks("a.md", text) == []
    assert told in folder.run("log").out


def test_legacy_tracks_share_a_note_and_differ_by_name_and_character(folder):
    def mark(track, who, start, end):
        return f"`iv-track-advance:{track}|Vault/Characters/{who}.md|{start}|{end}|epic|1`\n"

    assert (
        folder.remarks("a.md", mark("quests", "Nia", 0, 4) + mark("discoveries", "Nia", 0, 1)) == []
    )
    later = mark("quests", "Bo", 0, 2) + mark("quests", "Nia", 4, 5) + mark("quests", "Bo", 2, 3)
    assert len(folder.remarks("b.md", later)) == 1
    clocks = {k: v for k, v in folder.values().items() if ".clock." in k and k.count(".") == 2}
    assert clocks == {
        "table.clock.quests": 5,
        "table.clock.discoveries": 1,
        "table.clock.quests-(bo)": 3,
    }


def test_a_break_is_reported_at_its_line_and_the_journal_goes_on(folder):
    text = "`iv-burn:5|2`\n\n> Quoted\n> `iv-burn:5|2`\n" + block(
        'clock "Storm" from=0 to=1 out-of=4',
        'meter "momentum" 2 3',
        "// a comment",
        'move "Heal" {',
        '  meter "Momentum" from=6 to=7',
        "}",
        'clock "Storm" from=2 to=3 out-of=4',
    )
    assert folder.remarks("a.md --who Ash", text) == [
        (4, "Ash's Momentum starts at 5 here, but last stood at 2."),
        (10, "Ash's Momentum starts at 6 here, but last stood at 3."),
        (12, "Storm starts at 2 here, but last stood at 1."),
    ]
    assert (folder.values()["ash.meter.momentum"], folder.values()["table.clock.storm"]) == (7, 3)
    assert "a.md, line 4" in folder.run("why ash.meter.momentum").out


@pytest.mark.parametrize(
    ("text", "line", "cause", "kept"),
    [
        ("`iv-meter:Health|five|3`", 1, "not a whole number", "iv-meter:Health|five|3"),
        ("`iv-meter:Health|5`", 1, "lacks some", "iv-meter:Health|5"),
        ("`iv-omen:Crows`", 1, "not a known", "iv-omen:Crows"),
        ("`iv-meter:Health|5|3", 1, "no closing backtick", "`iv-meter:Health|5|3"),
        ("`iv-oracle:Omen|0|Crows`", 1, "faces 1 to 100", "iv-oracle:Omen|0|Crows"),
        ("`iv-reroll:x|1|6|iron|2|0|4|7|1`", 1, "vs1 or vs2", "iv-reroll:x|1|6|iron|2|0|4|7|1"),
        ("```\n`iv-burn:5|2`", 2, "inside the code block", "`iv-burn:5|2`"),
        (block("burn 5 2", "meter Health"), 3, "not valid KDL", "burn 5 2\nmeter Health"),
        (block("reroll action=1"), 2, "No roll comes before", "reroll action=1"),
        (block('omen "Crows"'), 2, "not a known", "omen Crows"),
    ],
)
def test_what_cannot_be_read_is_kept_and_reported(folder, text, line, cause, kept):
    ((at, message),) = folder.remarks("a.md", text)
    assert (at, cause in message, folder.stories()) == (line, True, [kept])


def test_what_obsidian_hides_stays_from_players(folder):
    text = (
        "---\ndate: 2026-03-14\nvillain: HIDDEN\n---\nOpen %%HIDDEN%% text.\n\n"
        "> [!Spoiler]- HIDDEN\n> ## HIDDEN\n> `iv-move:HIDDEN|iron|1|2|0|3|4`\n"
        "> `iv-track-create:HIDDEN|x/HIDDEN.md`\n> > HIDDEN\n>\n> HIDDEN\n\n"
        "`iv-meter:Health|5|4` `iv-burn:5|2`\n%%\n\nHIDDEN\n\n%%\nThe end."
    )
    folder.take("a.md --who Ash", text)
    assert folder.stories(players=True) == ["Open text.", "Burns momentum.", "The end."]
    seen = folder.run("--as players log --all").out
    assert "HIDDEN" not in seen
    assert "Session 1 begins on 2026-03-14" in seen
    assert folder.run("log --all").out.count("HIDDEN") == 9


def test_a_journal_that_has_grown_adds_only_its_growth(folder):
    folder.take("journal.md")
    before = folder.stories()
    more = folder.read("journal.md").rstrip() + " `iv-meter:Health|3|4`\n\nShe sleeps.\n"
    assert folder.remarks("journal.md", more) == []
    assert folder.stories() == [*before, "She sleeps."]
    assert (folder.values()["ines.meter.health"], folder.values()["table.session"]) == (4, 1)


def test_a_block_that_has_grown_adds_only_its_new_nodes(folder):
    folder.take("a.md --who Ash", block('move "Heal" {', 'meter "Health" 1 2', "}"))
    folder.take("b.md", "Another day.")
    grown = block('move "Heal" {', 'meter "Health" 1 2', 'meter "Health" 2 4', "}")
    assert folder.remarks("a.md --who Ash", grown) == []
    assert folder.values()["ash.meter.health"] == 4
    assert "a, continued" in folder.run("log").out


def test_an_edit_is_reported_and_what_is_new_still_comes_in(folder):
    text = folder.read("journal.md")
    folder.take("journal.md", text + "\nNext: [[Two]]\n")
    before = folder.stories()
    edited = text.replace("her pack", "her bag") + "\nShe sleeps.\n\nNext: [[Two]]\n"
    ((_, message),) = folder.remarks("journal.md", edited)
    assert "edited since its import" in message
    assert folder.stories() == [*before, "She sleeps."]
    assert folder.take("journal.md")["entries"] == 0


def test_journals_that_share_a_template_or_a_name_are_each_taken_whole(folder):
    folder.take("a/1.md", "We begin.")
    folder.take("a/2.md", "We begin.\nRain.")
    ((_, message),) = folder.remarks("b/1.md", "Elsewhere.")
    assert "Another journal of this name" in message
    assert folder.stories() == ["We begin.", "We begin.\nRain.", "Elsewhere."]


def test_inline_moves_go_to_the_likeliest_character(folder):
    harm = "`iv-meter:Supply|5|4`"
    assert "are Ironsworn's" in folder.remarks("a.md", harm)[0][1]
    folder.run("character rename ironsworn Ash")
    assert "are Ash's" in folder.remarks("b.md", "`iv-meter:Supply|4|3`")[0][1]
    text = f"Bo swears. `iv-track-create:Vow|Campaign Bo Reed/Progress/Vow.md` {harm}"
    assert "are Bo Reed's" in folder.remarks("c.md", text)[0][1]
    assert "are Inès's" in folder.remarks("d.md journal.md", f"Later. {harm}")[0][1]


def test_assets_are_items(folder):
    added = 'asset "Hound" "added"', 'asset "Sword" "added"', 'asset "Hound" "removed"'
    folder.take("a.md --who Ash", block(*added))
    assert [path for path in folder.values() if path.endswith(".equipped")] == [
        "ash.gear.sword.equipped"
    ]


def test_long_prose_is_kept_whole(folder):
    folder.take("a.md", "x" * 250_000)
    assert "".join(folder.stories()) == "x" * 250_000


JOURNAL = (FILES / "journal.md").read_text("utf-8")
SLIPS = st.tuples(
    st.integers(0, len(JOURNAL)),
    st.integers(0, 12),
    st.sampled_from([*'|`\n"{-0\x1b', "", "99999999999", "%%", "<!--", "-->", "\n# "]),
)


@settings(max_examples=150)
@given(st.lists(SLIPS, min_size=1, max_size=4))
def test_a_journal_imports_once_however_it_was_mistyped(tmp_path, slips):
    text = JOURNAL
    for place, lost, typed in slips:
        text = text[:place] + typed + text[place + lost :]
    (tmp_path / "a.md").write_text(text, "utf-8")
    reading = importer.read([File(tmp_path / "a.md", "iron-vault")], ImportOptions(), SHIPPED_GAMES)
    with Ledger.create() as ledger:
        assert reading.into(ledger, dry_run=False).entries > 2
        assert reading.into(ledger, dry_run=False).entries == 0


def test_an_actor_named_only_in_a_spoiler_stays_from_players(folder):
    text = (
        "> [!spoiler]\n> ```iron-vault-mechanics\n"
        '> actor name="HIDDEN" {\n> move "Strike" {\n> roll "iron" 1 2 0 3 4\n> }\n'
        '> meter "health" from=5 to=4\n> asset name="Knife" status="added"\n> }\n> ```\n\n'
        "`iv-move:Strike|iron|1|2|0|3|4`\n"
    )
    folder.take("a.md", text)
    assert "HIDDEN" not in folder.run("--as players log --all").out
    assert "Ironsworn rolls" in folder.run("--as players log --all").out
    assert "HIDDEN loses 1 Health" in folder.run("log --all").out
    folder.run("undo")
    folder.take("a.md --who hid")
    assert "HIDDEN rolls" in folder.run("--as players log --all").out


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("Hello <!-- HIDDEN --> there", "Hello there"),
        ("Hello<!--HIDDEN-->.", "Hello."),
        ("Hello <!-- HIDDEN\n\n# HIDDEN\n`iv-oracle:HIDDEN|4|x`\n--> there", "Hello there"),
        ("<!--\nHIDDEN\n-->\nHello", "Hello"),
        ("A <!-- 5%% ` HIDDEN --> b %% --> <!-- HIDDEN %% c", "A b c"),
        ("One. %%HIDDEN%% Two.", "One. Two."),
        ("One\n%%HIDDEN%%two", "One\ntwo"),
        ("|A|B|\n|-|-|\n|a %%HIDDEN%%|b|\n|c|d|", "|A|B|\n|-|-|\n|a |b|\n|c|d|"),
        ("A `<!--` b ``%% ` `` c --> d %%HIDDEN%%", "A <!-- b %% ` c --> d"),
        ("A ` tick <!-- HIDDEN -->", "A ` tick"),
        ("```\n<!-- shown -->\n```\n<!-- HIDDEN -->", "<!-- shown -->"),
    ],
)
def test_a_comment_is_a_secret_note_and_leaves_its_text_whole(folder, text, seen):
    assert folder.remarks("a.md", text) == []
    assert folder.stories(players=True) == [seen]
    assert "".join(folder.stories()).count("HIDDEN") == text.count("HIDDEN")


def test_a_comment_leaves_a_heading_whole(folder):
    folder.take("a.md", "# The %%HIDDEN%% road\n## At *the* <!-- HIDDEN --> ford\nand on")
    assert folder.run("--as players log --all").out == snapshot("""\
#1  Session 1 begins: The road.
#4  Scene 1 begins: At the ford.
#6  A note.
    and on
""")


def test_a_comment_that_never_ends_is_reported(folder):
    ((line, message),) = folder.remarks("a.md", "Open.\n\n<!-- HIDDEN\n\nHIDDEN")
    assert (line, "never closed" in message) == (3, True)
    assert folder.stories(players=True) == ["Open."]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("She greets @ Kira, her friend.", ["She greets Kira, her friend.", "@"]),
        ("She greets her (@) friend.", ["She greets her friend.", "@"]),
        ("She greets her @ @ friend.", ["She greets her friend.", "@", "@"]),
        ("She greets her @\nfriend.", ["She greets her\nfriend.", "@"]),
        ("She greets her\n@ friend.", ["She greets her\nfriend.", "@"]),
        ('"Go!" @ she says.', ['"Go!" she says.', "@"]),
        ("She pulls @ @. It gives.", ["She pulls.", "@", "@", "It gives."]),
        ("She pulls. @ It gives.", ["She pulls.", "@", "It gives."]),
        ("she pulls. @ it gives.", ["she pulls.", "@", "it gives."]),
        ("She pulls. @. It gives.", ["She pulls.", "@", "It gives."]),
        ("She pulls: @ It gives.", ["She pulls:", "@", "It gives."]),
        ("She pulls @\n\nand rests.", ["She pulls", "@", "and rests."]),
        ("- @\n- **@**\n- @ It gives.", ["@", "@", "@", "- It gives."]),
        ("`iv-entity-create:NPC|Kira|k.md` waves.", ["New NPC: Kira.", "Kira waves."]),
        (
            "| Who | Roll |\n|---|---|\n| Ash. | @ |\n| `iv-entity-create:NPC\\|Bo` | @ Good |",
            ["| Who | Roll |\n|---|---|\n| Ash. | |\n| Bo | Good |", "@", "New NPC: Bo.", "@"],
        ),
    ],
)
def test_a_span_cuts_no_sentence_or_table(folder, text, told):
    assert folder.remarks("a.md", text.replace("@", "`iv-dice:3d6|12`")) == []
    assert folder.stories() == [each.replace("@", "Rolled 3d6: 12.") for each in told]


def test_a_sentence_that_grows_past_a_span_loses_nothing(folder):
    folder.take("a.md", "She greets `iv-dice:3d6|12`")
    assert folder.remarks("a.md", "She greets `iv-dice:3d6|12` Kira.") == []
    assert folder.stories() == ["She greets", "Rolled 3d6: 12.", "Kira."]


def test_a_meter_first_named_in_hidden_text_stays_from_players(folder):
    text = "> [!spoiler]\n> `iv-meter:Doom|0|1` `iv-meter:Doom|1|2`\n\nOpen."
    assert folder.remarks("a.md --who Ash", text) == snapshot(
        [
            (
                2,
                "Ash's Doom is first named in hidden text, so its changes there are only secret notes.",
            )
        ]
    )
    assert "Doom" not in folder.run("--as players log --all").out
    assert folder.stories()[:2] == ["Doom goes from 0 to 1.", "Doom goes from 1 to 2."]
    assert folder.remarks("b.md --who Ash", "`iv-meter:Doom|2|3`") == []
    assert folder.values(players=True)["ash.meter.doom"] == 3


def test_a_change_that_is_not_as_hidden_as_its_text_is_reported(folder):
    text = (
        "`iv-meter:Health|5|4` `iv-track-create:Vow` %%`iv-track-create:Plot`%%\n"
        "<!-- `iv-meter:Health|4|3` `iv-track-complete:Vow` -->\n`iv-track-advance:Plot||0|4`"
    )
    assert folder.remarks("a.md --who Ash", text) == snapshot(
        [
            (2, "Ash's Health is in the open, so players see its hidden changes."),
            (2, "Vow is in the open, so players see its hidden changes."),
            (3, "Plot is secret, so players see none of it until reveal."),
        ]
    )


def test_hidden_text_does_not_name_the_hero(folder):
    text = "%%Bo `iv-track-create:Vow|Campaign Bo Reed/Progress/Vow.md`%% `iv-meter:Supply|5|4`"
    folder.take("a.md", text)
    assert "Bo" not in folder.run("--as players log --all").out


def test_a_track_has_its_title_and_is_found_by_its_note(folder):
    assert folder.remarks("a.md", "`iv-track-create:Avenge Kira|Tracks/vow-1.md`") == []
    text = block('progress "[[Tracks/vow-1.md|Forgive Kira]]" from=0 rank="epic"')
    assert folder.remarks("b.md", text) == [
        (2, "Avenge Kira is titled Forgive Kira here, but keeps its name.")
    ]
    clocks = {k: v for k, v in folder.values().items() if ".clock." in k and k.count(".") == 2}
    assert clocks == {"table.clock.avenge-kira": 1}
    assert "vow-1" not in folder.run("--as players log --all").out
    assert folder.take("a.md b.md")["entries"] == 0


def test_tracks_of_one_title_and_two_notes_stay_apart(folder):
    text = "`iv-track-create:Flee|a.md` `iv-track-create:Flee|b.md`"
    ((_, message),) = folder.remarks("a.md", text + " `iv-track-advance:Flee|b.md|0|8`")
    assert message == "Another clock is called Flee, so this one is Flee (b)."
    assert (folder.values()["table.clock.flee"], folder.values()["table.clock.flee-(b)"]) == (0, 8)
