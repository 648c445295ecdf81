"""Merging two copies that have both gone on."""

import pytest
from inline_snapshot import snapshot

from campaign_ledger.ledger import BadInput, Refusal
from campaign_ledger.ledger.queries.show import show
from campaign_ledger.ledger.writes.corrections import Conflicts
from campaign_ledger.projections.preview_text import preview_lines
from tests.ledger.writes.merge.conftest import START

EVENING = """
character add {0} copies=2 meter.hp=5
clock add {1} 6
item add {0}-2 Rope
set {0}-2 gear.rope.count=3
note secret -- {1} is a trap.
mark {1}-secret
roll {0}-1 1d20 to=Ana
clock tick {1} 2
reveal {1}-secret
"""


def conflicts_of(ours, theirs, how=""):
    seal = ours.ledger.seal()
    with pytest.raises(Conflicts) as caught:
        ours.merge(theirs, how)
    assert ours.ledger.seal() == seal
    return caught.value.preview.conflicts


def both_ways(ida, joe, how=""):
    """Merge there and back, which must leave one table and nothing more to merge."""
    ida.merge(joe, how)
    table = ida.table()
    joe.merge(ida)
    assert joe.table() == table
    assert not ida.merge(joe).recorded
    assert not joe.merge(ida).recorded
    assert ida.findings("drift") == joe.findings("drift") == []
    return ida.stories()


def test_their_entries_follow_ours_and_every_reference_keeps_its_meaning(laptops):
    ida, joe, alone = laptops(START, "Ida", "Joe", "Kay")
    ida.play(EVENING.format("Crab", "Tide"))
    joe.play(EVENING.format("Gull", "Storm"))
    theirs, seal, file = joe.entries()[8:], ida.ledger.seal(), joe.location.read_bytes()
    receipt = ida.merge(joe)
    assert (receipt.kind, receipt.recorded) == ("merge", True)
    assert receipt.warnings == snapshot(
        ("The other copy's #9 is #17 here, and so on to its #16, which is #24.",)
    )
    merged = ida.entries()[16:]
    assert [entry.number for entry in merged] == list(range(17, 25))
    kept = [(it.by, it.time, it.command.story, it.dice, it.secret) for it in (*theirs, *merged)]
    assert kept[:8] == kept[8:]
    alone.play(EVENING.format("Crab", "Tide") + EVENING.format("Gull", "Storm"))
    assert (ida.values(), ida.players.values()) == (alone.values(), alone.players.values())
    assert "Storm is a trap." in ida.players.log()[-1]
    assert ida.ledger.get("gull-2.gear.rope.count", at="storm-secret") == 3
    assert ida.ledger.verify(seal).ok
    assert joe.location.read_bytes() == file
    both_ways(ida, joe)


def test_one_undo_takes_it_back_and_it_can_be_merged_again(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.play("note -- Joe.\nstrike 6\namend 7 -- Second.")
    before = ida.table()
    ida.merge(joe)
    merged = ida.table(), ida.entries()
    assert ida.do("undo").summary == "Undid the merge of Joe.campaign"
    assert ida.table() == before
    ida.do("redo")
    assert not ida.merge(joe).recorded
    ida.do("undo")
    ida.merge(joe)
    assert (ida.table(), ida.entries()) == merged


def test_a_merge_that_was_undone_takes_nothing_from_the_other_copy(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.do("note -- Joe.")
    ida.merge(joe)
    ida.do("undo")
    assert both_ways(joe, ida) == "One. Two. Three. Joe. Ida."


@pytest.mark.parametrize("first", ["ida", "joe"])
@pytest.mark.parametrize("late", [False, True])
def test_nor_does_one_that_was_undone_after_they_had_merged_back(pair, first, late):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.play("note -- Joe.\namend 6 -- Uno.\nstrike 7")
    ida.merge(joe)
    if late:
        ida.do("note -- Late.")
    joe.merge(ida)
    ida.do("undo 2" if late else "undo")
    ida.do("note -- Again.")
    both_ways(*((ida, joe) if first == "ida" else (joe, ida)))
    assert sorted(ida.stories().split()) == ["Again.", "Ida.", "Joe.", "Three.", "Uno."]
    ida.do(f"strike {next(it.number for it in ida.entries() if it.command.story == 'Joe.')}")
    both_ways(joe, ida)
    assert "Joe." not in joe.stories()


def test_later_merges_add_only_what_is_new(pair):
    ida, joe = pair
    ida.do("clock add Tide 4 -- I1")
    joe.do("clock add Storm 4 -- J1")
    ida.merge(joe)
    ida.do("clock tick storm -- I2")
    joe.do("clock tick storm 2 -- J2")
    assert len(ida.merge(joe).preview.picked) == 1
    joe.do("note -- J3")
    assert both_ways(joe, ida) == "One. Two. Three. I1 J1 I2 J2 J3"
    assert (ida.get("table.clock.tide"), ida.get("table.clock.storm")) == (0, 3)


@pytest.mark.parametrize(
    ("there", "stories"),
    [
        ("undo", "One. Two. Ida."),
        ("rewind 6\nnote -- Joe.", "One. Ida. Joe."),
        ("strike 6", "Two. Three. Ida."),
        ("amend 6 with amount=-3 -- First.", "First. Two. Three. Ida."),
        ("insert 6 then note -- Joe.", "One. Joe. Two. Three. Ida."),
        ("move 8 after=5", "Three. One. Two. Ida."),
        ("strike session:1 whole", "Ida."),
        ("branch other at=6\nnote -- Joe.\npublish other", "One. Ida. Joe."),
    ],
)
def test_their_corrections_of_the_shared_past_are_made_here(pair, there, stories):
    ida, joe = pair
    ida.do("meter change mara hp -2 -- Ida.")
    joe.play(there)
    assert both_ways(ida, joe) == stories


def test_each_side_may_correct_what_it_got_from_the_other(pair):
    ida, joe = pair
    ida.play("note -- I1\nnote -- I2")
    joe.play("note -- J1\nnote -- J2\namend 6 -- Uno.")
    both_ways(ida, joe)
    ida.play("amend 11 -- J1b\nstrike 9")
    joe.play("undo 2\nredo 2\namend 6 -- One.\nmove 10 after=8")
    assert both_ways(ida, joe) == "One. Two. Three. J2 I2 J1b"


def test_an_undo_of_a_correction_that_was_merged_follows_it(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.do("strike 6")
    ida.merge(joe)
    joe.do("undo")
    assert both_ways(ida, joe) == "One. Two. Three. Ida."


def test_the_same_correction_on_both_sides_is_no_conflict(pair):
    for laptop in pair:
        laptop.play("amend 6 -- First.\nstrike 7\nmove 8 after=5")
    assert not pair[0].merge(pair[1]).recorded


@pytest.mark.parametrize(
    ("here", "there", "ours", "theirs"),
    [
        ("amend 6 -- I.", "amend 6 -- J.", "I. Two. Three.", "J. Two. Three."),
        ("strike 6", "amend 6 -- J.", "Two. Three.", "J. Two. Three."),
        ("amend 8 -- I.", "undo", "One. Two. I.", "One. Two."),
        ("move 6 after=7", "move 6 after=8", "Two. One. Three.", "Two. Three. One."),
    ],
)
def test_one_entry_corrected_differently_is_a_conflict(laptops, here, there, ours, theirs):
    for how, stories in (("ours", ours), ("drop", ours), ("theirs", theirs)):
        ida, joe = laptops()
        ida.do(here)
        joe.do(there)
        assert [it.result for it in conflicts_of(ida, joe, "waive")] == ["disputed"]
        assert both_ways(ida, joe, how) == stories


def test_a_preview_quotes_both_versions(pair):
    ida, joe = pair
    ida.play("amend 6 with amount=-2\ncharacter add Nim")
    joe.play("amend 6 with amount=-3\namend 7 with amount=-5\nundo 2\nredo 2\nstrike 8")
    joe.play("character add Nim\nwound mara 1\nbranch what-if\nnote -- Perhaps.")
    assert str(ida.merge(joe, dry_run=True)) == snapshot("""\
If Joe.campaign were merged in:
Taken out:
  #8  A note.
      Three.
Brought over:
  #11  Mara takes 1 wound.
       wounds 0 -> 1
Changed:
  #7  was  Tull loses 1 hp.
           Two.
           hp 10 -> 9
      now  Tull loses 5 hp.  [amended by Joe]
           Two.
           hp 10 -> 5
Corrected differently in the two copies:
  #6  Mara loses 2 hp.
      Each copy corrected it in its own way.
      ours: meter change Mara hp -2 -- One.
      theirs: meter change Mara hp -3 -- One.
Against the rules now:
  #10  Nim joins the story.
       There is already a character called Nim. Choose another name, or rename that one.
1 entry stays the same.
Without those, the present would differ:
  Mara: wounds 0 -> 1
  Tull: hp 9 -> 5
Note: The other copy's #9 is #10 here, and so on to its #10, which is #11.
Note: Left behind in Joe.campaign: its work on what-if. To bring a branch, pick it into main there, and merge again.\
""")
    with pytest.raises(Conflicts) as caught:
        ida.merge(joe)
    assert str(caught.value) == snapshot("""\
Nothing was changed: 2 entries would not stand.
  #6: Each copy corrected it in its own way.
  #10: There is already a character called Nim. Choose another name, or rename that one.
To settle the conflicts, add conflicts=ours, conflicts=theirs or conflicts=drop. Give one of each kind, as in conflicts=theirs,drop.\
""")
    assert ida.merge(joe, "theirs,drop").summary == snapshot(
        "Merged 1 new entry from Joe.campaign (1 dropped, 2 changed here, 1 taken out here). To take it back: undo"
    )


@pytest.mark.parametrize(
    "line",
    [
        "character add Nim",
        "place add Quay",
        "clock add Tide 4",
        "item add mara Rope",
        "meter add mara Coin 3",
        "plan add Ambush",
        "rules add rest",
    ],
)
def test_the_same_name_added_on_both_sides_is_a_conflict(pair, line):
    ida, joe = pair
    ida.do(line)
    joe.do(line)
    assert [it.number for it in conflicts_of(ida, joe)] == [10]
    both_ways(ida, joe, "drop")
    assert ida.do("note -- Next.").entry.number == 11


def test_one_name_defined_differently_is_a_conflict(pair):
    ida, joe = pair
    ida.play("define action Study capacity=Wit\ndefine action Pray capacity=Zeal")
    joe.play(
        "define action study capacity=Zeal\ndefine action Pray capacity=Zeal\ndefine action Sing"
    )
    assert [(it.number, it.waivable) for it in conflicts_of(ida, joe)] == [(11, True)]
    both_ways(ida, joe, "waive")
    assert ida.state.rules == joe.state.rules


def test_their_namesake_is_never_taken_for_ours(pair):
    ida, joe = pair
    ida.do("character add Nim meter.hp=5")
    joe.play("character add Nim meter.hp=9\nmeter change nim hp -1")
    assert len(conflicts_of(ida, joe)) == 2
    ida.do('character rename nim "Old Nim"')
    both_ways(ida, joe)
    assert (ida.get("old-nim.meter.hp"), ida.get("nim.meter.hp")) == (5, 8)


@pytest.mark.parametrize("reveals", [0, 1])
def test_a_secret_becomes_public_only_on_the_gms_word(laptops, reveals):
    """One side reveals a character before what the other side has them do in secret."""
    ida, joe = both = laptops()
    both[reveals].do("insert 8 then reveal shade")
    if reveals:
        ida.do("meter change shade hp -1 -- Poisoned.")
        joe.do("move last after=7")
    else:
        joe.do("meter change shade hp -1 -- Poisoned.")
    [conflict] = conflicts_of(ida, joe)
    assert "secret" in conflict.problem
    ida.merge(joe, "drop")
    assert "Poisoned" not in str(ida.players.log())
    ida.do("undo")
    assert [told.story for told in ida.merge(joe, "waive").preview.exposed] == ["Poisoned."]
    both_ways(ida, joe)


@pytest.mark.parametrize("reveals", [0, 1])
@pytest.mark.parametrize(
    ("reveal", "change"),
    [("reveal 9", "amend 9 -- Poisoned."), ("reveal shade", "item add shade Poisoned")],
)
def test_a_reveal_tells_no_more_than_it_did_without_the_gms_word(laptops, reveals, reveal, change):
    ida, joe = both = laptops(START + "note secret -- Ill.")
    both[reveals].do(reveal)
    both[1 - reveals].do(change)
    [conflict] = conflicts_of(ida, joe)
    assert (conflict.result, conflict.waivable, conflict.drifted) == ("refused", True, False)
    ida.merge(joe, "drop")
    assert "poisoned" not in str([ida.players.log(), ida.players.values()]).lower()
    ida.do("undo")
    ida.merge(joe, "waive")
    assert "poisoned" in str([ida.players.log(), ida.players.values()]).lower()
    both_ways(ida, joe)


def test_a_secret_part_is_guarded_though_another_part_stays_secret(laptops):
    ida, joe = laptops(
        "rules add genesys\ncharacter add Rook\n"
        "character add Thug veiled\ncharacter add Vex npc secret"
    )
    ida.do("reveal vex")
    joe.do("initiative roll rook,thug,vex result=1s,1a,3s")
    [conflict] = conflicts_of(ida, joe)
    assert "secret" in conflict.problem


def test_a_stack_that_both_began_is_one_stack_in_this_merge_and_the_next(pair):
    ida, joe = pair
    ida.do("item add mara Arrow count=3")
    joe.play("item add mara Arrow count=5\nuse mara arrow\ngive mara tull arrow count=2")
    ida.merge(joe)
    joe.play("use tull arrow\nuse mara arrow")
    both_ways(ida, joe)
    assert (joe.get("mara.gear.arrow.count"), joe.get("tull.gear.arrow.count")) == (4, 1)
    assert ida.findings("drift") == joe.findings("drift") == []


def test_their_item_is_never_taken_for_our_namesake(pair):
    ida, joe = pair
    ida.do("item add mara Rope -- Silk.")
    joe.play("item add mara Rope -- Hemp.\nitem remove mara rope")
    assert len(conflicts_of(ida, joe)) == 2
    ida.merge(joe, "drop")
    assert ida.get("mara.gear.rope.equipped")


def test_an_entry_that_differs_only_unseen_says_so(pair):
    ida, joe = pair
    ida.play("encounter start\nencounter end")
    joe.do("encounter start")
    assert preview_lines(ida.merge(joe).preview)[3].text == snapshot(
        "It reads the same, and changes the same values."
    )


def test_a_secret_that_they_made_public_is_listed_and_is_no_conflict(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.do("amend 4 with secret=no")
    assert [told.number for told in ida.merge(joe).preview.exposed] == [4]


def test_dice_that_were_never_rolled_are_asked_for(laptops):
    ida, joe = laptops("rules add genesys\ncharacter add Rook")
    ida.do("armor add rook Mail soak=1 clangy=1")
    joe.do("check rook stealth difficulty=1 dice=ability:2,ability:2,difficulty:1")
    assert [it.needs for it in conflicts_of(ida, joe)] == [("setback",)]
    both_ways(ida, joe, "roll")
    assert ida.entries()[-1].dice == joe.entries()[-1].dice


def test_other_branches_and_marks_that_are_taken_are_named(pair):
    ida, joe = pair
    ida.play("note -- Ida.\nmark here")
    joe.play("note -- Joe.\nmark here\nmark there\nbranch what-if\nnote -- Perhaps.")
    assert ida.merge(joe).warnings[1:] == snapshot(
        (
            "Left behind in Joe.campaign: its work on what-if. To bring a branch, pick it into main there, and merge again.",
            "Left behind: its mark here, on #10. That name is taken here.",
        )
    )
    assert ida.ledger.last_seen().marks == {"here": 9, "there": 10}
    joe.play("switch main\npick what-if")
    ida.merge(joe)
    assert ida.stories().endswith("Ida. Joe. Perhaps.")


def test_a_mark_on_an_entry_that_they_undid_does_not_come_along(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.play("note -- Joe.\nmark kept\nnote -- Perhaps.\nmark gone\nundo")
    ida.merge(joe)
    assert ida.ledger.last_seen().marks == {"kept": 10}


def test_it_goes_into_the_published_branch_alone(pair):
    ida, joe = pair
    ida.do("branch side")
    joe.do("note -- Joe.")
    with pytest.raises(BadInput, match="First: switch main"):
        ida.merge(joe)


def test_the_audit_names_who_merged_and_who_typed(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.play('set mara wit=1\nintermission start 7 waive="Winter"')
    joe.player("Ana").do("roll mara 1d6 faces=6")
    ida.do(f'merge "{joe.location}" -- Back from the coast.')
    assert [(it.by, it.text, it.detail) for it in ida.findings("correction")] == snapshot(
        [("Ida", "Merged 3 new entries from Joe.campaign. On main.", "Back from the coast.")]
    )
    authors = [ida.findings(kind)[0].by for kind in ("set", "waiver", "typed-dice")]
    assert authors == ["Joe", "Joe", "Ana"]
    with ida.ledger.reading() as reader:
        details = show(reader, "last")
    assert (details.entry.by, details.corrected.operation) == ("Ana", "merge")
    assert ida.player("Ana").refusal("undo").rule == "core.forbidden"
    assert "coast" not in str(ida.players.log())


def test_what_is_applied_is_what_was_previewed(pair):
    ida, joe = pair
    joe.do("note -- Joe.")
    ida.merge(joe, dry_run=True)
    joe.do("note -- More.")
    with pytest.raises(Refusal, match="has changed since the preview"):
        ida.merge(joe)
    assert ida.merge(joe).recorded


def test_a_repeated_request_counts_once(pair):
    ida, joe = pair
    ida.do("note -- Ida.")
    joe.do("note -- Joe.")
    first = ida.do(f'merge "{joe.location}"', request_id="once")
    joe.location.unlink()
    again = ida.do(f'merge "{joe.location}"', request_id="once")
    assert (again.repeated, again.summary) == (True, first.summary)


def test_copies_that_merge_each_other_at_once_end_in_one_order(pair, tmp_path):
    ida, joe = pair
    for turn in range(4):
        if turn < 2:
            ida.do(f"note -- I{turn}")
            joe.do(f"note -- J{turn}")
        sent = [
            it.copy(tmp_path / f"{name}{turn}.campaign", name)
            for it, name in zip(pair, "ij", strict=True)
        ]
        ida.merge(sent[1])
        joe.merge(sent[0])
    assert ida.table() == joe.table()
    assert sorted(ida.stories().split()[3:]) == ["I0", "I1", "J0", "J1"]


def test_what_came_through_a_third_copy_is_not_doubled(laptops):
    ida, joe, kay = laptops(START, "Ida", "Joe", "Kay")
    ida.do("note -- I")
    joe.play("clock add Storm 4 -- J1\nnote -- J2\nnote -- J3")
    kay.do("note -- K")
    ida.merge(joe)
    kay.merge(ida)
    kay.play("clock tick storm\namend 13 -- J3b")
    joe.do("strike 10")
    assert both_ways(joe, kay) == "One. Two. Three. K I J1 J3b"
    assert both_ways(ida, kay) == "One. Two. Three. K I J1 J3b"
    assert ida.get("table.clock.storm") == 1
