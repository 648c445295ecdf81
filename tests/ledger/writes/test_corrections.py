import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.common.meters import ChangeMeter, MeterChanged
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Refusal
from campaign_ledger.ledger.permissions import Access
from campaign_ledger.ledger.queries.show import show
from campaign_ledger.ledger.writes.corrections import Conflicts

DOWNTIME = """
    rules add progeny
    character add Tull vigor=3 wit=3 zeal=3
    character add Oke vigor=5 wit=2 zeal=2
    weapon add tull Sabre handling=balanced range=close
    intermission start 3
    cutscene tull handling fail weapon=sabre handling=dynamic
    cutscene tull repair success
    cutscene oke armor success name=Plate type=heavy coverage=full
    cutscene oke heal crit-fail
    scene start
"""


def never(sides):
    raise AssertionError("a preview rolled a die")


def test_a_preview_tells_every_conflict_and_the_present(table):
    table.play(DOWNTIME)
    seal = table.ledger.seal()
    assert str(table.do("amend 5 to intermission start 2", dry_run=True)) == snapshot("""\
If #5 were amended:
  was  An intermission begins: 3 lines (6 segments), a few days.
       Tull, Oke: segments 0 -> 6
  now  An intermission begins: 2 lines (4 segments), up to a day.
       Tull, Oke: segments 0 -> 4
Changed:
  #6  Tull reworks a weapon in a cutscene (failure). Tull's Sabre gains Dynamic handling. Tull's Sabre is Broken.
      was  segments 6 -> 2
      now  segments 4 -> 0
  #8  Oke seeks armor in a cutscene (success). Oke gains Plate.
      was  segments 6 -> 2
      now  segments 4 -> 0
Against the rules now:
  #7  Tull repairs equipment in a cutscene (success). Tull's Sabre is repaired.
      Tull has no segments left; Repair Equipment costs 2.
  #9  Oke heals in a cutscene (critical failure). The DM gains an Interruption Token.
      Oke has no segments left; Heal Wounds costs 2.
1 later entry stays the same.
Without those, the present would differ:
  Tull: Sabre broken no -> yes
  tokens 1 -> 0\
""")
    assert table.ledger.seal() == seal


def test_conflicts_are_settled_one_by_one(table):
    table.play(DOWNTIME)
    with pytest.raises(Conflicts) as caught:
        table.do("amend 5 to intermission start 2", settle={7: "waive"})
    assert [each.number for each in caught.value.preview.conflicts] == [9]
    table.do("amend 5 to intermission start 2", settle={7: "waive", 9: "drop"})
    assert (table.get("tull.gear.sabre.broken"), table.get("table.tokens")) == (False, 0)
    with table.ledger.reading() as reader:
        assert "waive=" in show(reader, "7").command


def test_the_impossible_cannot_be_waived(table):
    table.play(DOWNTIME)
    refusal = table.refusal("strike 4 conflicts=waive")
    assert [(each.number, each.waivable) for each in refusal.preview.conflicts] == [(6, False)]


def test_a_command_that_breaks_a_rule_itself_is_just_refused(table):
    table.play(DOWNTIME)
    assert (
        table.refusal("amend 5 conflicts=drop to intermission start 9").rule == "progeny.clock-size"
    )


def test_numbers_hold_the_original_stays_readable_and_one_undo_reverses_it(table):
    table.play(DOWNTIME)
    before = table.values()
    table.do('amend 5 to intermission start 2 conflicts=drop reason="It was one day"')
    with table.ledger.reading() as reader:
        assert [entry.number for entry in reader.entries()] == [1, 2, 3, 4, 5, 6, 8, 10]
        shown = show(reader, "5")
        assert [shown.command, shown.other_versions[0].command] == [
            "intermission start 2",
            "intermission start 3",
        ]
        assert not show(reader, "7").standing
    table.do("undo")
    assert table.values() == before


def test_amending_a_name_keeps_the_entries_that_used_it(table):
    table.play("character add Mra meter.hp=5\nmeter change mra hp -1")
    table.do("amend 1 to character add Mara meter.hp=5")
    assert table.get("mara.meter.hp") == 4


def test_recorded_dice_are_used_again_unless_new_ones_are_typed(table):
    table.do("roll 2d6 dice=d6:2,d6:5")
    table.ledger.roller = never
    assert table.do("amend 1 to roll 2d6+1").preview.new.text == "The table rolls 2d6+1: 8 (2, 5)."
    assert table.do("amend 1 to roll 2d6 faces=6,6").preview.new.text.endswith("12 (6, 6).")


def test_a_new_die_is_a_conflict_and_no_preview_rolls_it(table):
    table.do("roll 2d6 faces=2,5")
    table.ledger.roller = never
    assert table.refusal("amend 1 to roll 3d6").preview.conflicts[0].needs == ("d6",)
    assert table.do("amend 1 conflicts=roll to roll 3d6", dry_run=True).preview.new is None
    assert table.do("amend 1 to roll 3d6", settle={1: "d6:1"}).preview.new.text.endswith(
        "(2, 5, 1)."
    )
    table.ledger.roller = lambda sides: 4
    assert table.do("amend 1 conflicts=roll to roll 4d6").preview.new.text.endswith("(2, 5, 1, 4).")


def test_a_dry_run_of_a_roll_shows_no_face(table):
    table.ledger.roller = never
    receipt = table.do("roll 2d6", dry_run=True)
    assert (receipt.recorded, receipt.summary) == (False, "It would roll 2 × d6.")


def test_a_correction_stores_what_changed_and_not_the_tail(table):
    table.play("note -- first\n" + "note -- more\nnote -- oops\nundo\n" * 1000)
    table.do("amend 1 to note -- First.")
    *_, last = table.ledger.history.journal.stored()
    assert len(last.state) < 500
    with table.ledger.reading() as reader:
        assert [entry.command.story for entry in reader.entries()] == ["First."] + ["more"] * 1000


def test_corrections_nest(table):
    table.play("note -- 0\nnote -- tail\n" + "amend 1 to note -- again\n" * 60)
    with table.ledger.reading() as reader:
        assert [entry.command.story for entry in reader.entries()] == ["again", "tail"]


def test_a_reveal_follows_an_amended_note(table):
    table.play("note secret -- old\nreveal 1\namend 1 to note secret -- new")
    with table.players.ledger.reading() as reader:
        assert [entry.events[0].text for entry in reader.entries()] == ["new"]


def test_pick_leaves_out_what_was_struck_here_unless_it_is_named(table):
    table.play("character add Mara meter.hp=9\nmeter change mara hp -1\nbranch side")
    table.play("meter change mara hp -2\nmeter change mara hp -4\nswitch main\nstrike 2")
    table.do("pick side entries=4")
    assert table.get("mara.meter.hp") == 5
    table.do("pick side")
    assert table.get("mara.meter.hp") == 3
    assert not table.do("pick side").recorded
    table.do("pick side entries=2")
    assert table.get("mara.meter.hp") == 2


def test_a_point_on_another_branch_is_not_corrected_from_here(table):
    table.play("note -- a\nbranch side\nnote -- b\nswitch main")
    with pytest.raises(BadInput, match="switch to it first"):
        table.do("strike side@2")


def test_drift_is_listed_apart_and_fails_the_audit(table, monkeypatch):
    table.play("note -- a\ncharacter add Mara meter.hp=9\nmeter change mara hp -1")

    def fixed(self, turn):
        yield MeterChanged(self.who, self.meter, -2, 7)

    monkeypatch.setattr(ChangeMeter, "decide", fixed)
    assert table.get("mara.meter.hp") == 8  # a rule fix changes no replay
    preview = table.do("strike 1", dry_run=True).preview
    assert [(each.number, each.result) for each in preview.effects] == [(3, "drifted")]
    with table.ledger.reading() as reader:
        report = table.ledger.audit(reader)
    assert not report.ok
    assert [(it.kind, it.detail) for it in report.findings] == [
        ("drift", "Today's rules give: Mara loses 2 hp. hp 9 -> 7")
    ]


def test_a_later_releases_rule_numbers_do_not_reach_back(table, monkeypatch):
    table.play("note -- a\nrules add progeny")
    newer = SHIPPED_GAMES["progeny"].game.default_rules | {"intermission.max-lines": 9}
    monkeypatch.setattr(SHIPPED_GAMES["progeny"].game, "default_rules", newer)
    assert table.do("strike 1").preview.effects == ()
    with table.ledger.reading() as reader:
        assert table.ledger.audit(reader).ok
    assert table.refusal("intermission start 7").rule == "progeny.clock-size"


@pytest.mark.parametrize(
    ("script", "numbers"),
    [
        ("pick alt\nstrike 2\nundo 2", [1, 2, 3]),
        ("branch third at=alt\nstrike 2\nswitch main", [1, 2, 3]),
        ("strike 1\nswitch alt\nstrike 1\nundo\nswitch main", [2, 3]),
        ("strike 1\nnote -- d\nbranch child", [4, 2, 3]),
    ],
)
def test_only_strikes_behind_this_head_keep_an_entry_from_a_pick(table, script, numbers):
    table.play(f"note -- a\nbranch alt\nnote -- b\nnote -- c\nswitch main\n{script}\npick alt")
    with table.ledger.reading() as reader:
        assert [entry.number for entry in reader.entries()] == numbers


def test_a_pick_says_what_it_leaves(table):
    table.play("note -- a\nnote -- b\nbranch alt\namend 2 to note -- B\nswitch main\nstrike 1")
    assert table.do("pick alt").warnings == (
        "Left out, as struck here: #1. entries= can name them.",
        "Amended on one side, and not picked: #2. Use amend.",
    )


@pytest.mark.parametrize(
    ("script", "correction", "exposed"),
    [
        ("", "amend 1 to character add Vex", [1, 2]),
        ("", "amend 1 to character add Vexa secret", []),
        ("", "amend 3 to clock add Doom 4", [3, 4]),
        ("", "amend 2 to note -- fixed", [2]),
        ("branch prep\nnote vex -- Soon.\nswitch main\nreveal vex", "pick prep", [5]),
    ],
)
def test_a_preview_lists_what_would_stop_being_secret(table, script, correction, exposed):
    table.play("character add Vex secret\nnote vex -- He did it.\nclock add Doom 4 veiled")
    table.play(f"clock tick doom\n{script}")
    receipt = table.do(correction, dry_run=True)
    assert [told.number for told in receipt.preview.exposed] == exposed
    assert ("No longer secret" in str(receipt)) == bool(exposed)
    assert len(table.play(correction).warnings) >= len(exposed)


def test_a_preview_says_when_no_value_changes(table):
    table.play("note secret -- He did it.")
    preview = str(table.do("amend 1 to note -- He did it.", dry_run=True))
    assert "No longer secret" in preview
    assert "The present values would be the same." in preview


def test_a_script_says_what_its_corrections_dropped(table):
    table.play(DOWNTIME)
    assert table.play("amend 5 conflicts=drop to intermission start 2").warnings[0] == (
        "script:1: #7: Tull has no segments left; Repair Equipment costs 2. It is dropped."
    )


def test_a_waiver_that_settles_a_conflict_is_the_correctors(table):
    table.play(DOWNTIME)
    table.ledger.acting(Access("Gina")).do("amend 5 conflicts=waive to intermission start 2")
    table.ledger.acting(Access()).do("amend 5 to intermission start 1 conflicts=waive")
    with table.ledger.reading() as reader:
        waivers = {
            it.number: it.by for it in table.ledger.audit(reader).findings if it.kind == "waiver"
        }
    assert waivers == {6: "GM", 7: "Gina", 8: "GM", 9: "Gina"}


def test_a_set_follows_its_item_through_an_amended_name(table):
    table.play(DOWNTIME + "set tull gear.sa.broken=yes gear.sab.equipped=no")
    table.do("amend 4 to weapon add tull Cutlass handling=balanced range=close")
    assert table.get("tull.gear.cutlass.broken") is True
    with table.ledger.reading() as reader:
        assert (
            show(reader, "last").command
            == "set Tull gear.cutlass.broken=yes gear.cutlass.equipped=no"
        )
    assert table.refusal("strike 4").preview.conflicts[-1].number == 11


def test_whole_things_that_come_and_go_are_told_in_words(table):
    table.play("note -- a\ncharacter add Mara\nitem add mara Rope\nclock add Tide 4")
    table.play("character add Vex secret\nmark before\nitem remove mara rope\nclock remove tide")
    table.play("reveal vex\ncharacter add Oke")
    assert str(table.do("rewind before")) == snapshot("""\
Rewound to #5, setting aside 4 entries.
     Mara has Rope.
     Vex is now a secret.
     Oke is no longer in the story.
     The clock Tide is on the table, at 0 of 4.\
""")


def test_a_correction_is_refused_if_the_branch_has_moved_since_its_preview(table):
    table.do("note -- a")
    seen = table.do("strike 1", dry_run=True).head
    table.ledger.acting(Access("Ana")).do("note -- b")
    with pytest.raises(Refusal) as caught:
        table.do("strike 1", seen=seen)
    assert caught.value.rule == "history.stale"


def test_no_die_is_rolled_while_another_conflict_is_unsettled(table):
    table.play("character add Mara\nroll mara 1d6 faces=2")
    table.ledger.roller = never
    refusal = table.refusal("amend 1 conflicts=roll to roll 1d6")
    assert [each.number for each in refusal.preview.conflicts] == [2]


def test_a_mark_on_a_dropped_entry_means_the_one_before(table):
    table.play("character add Mara\nnote -- stays\nnote mara -- goes\nmark here\nnote -- later")
    table.do("strike 1 conflicts=drop")
    with table.ledger.reading() as reader:
        assert reader.number("here") == 2


def test_dice_typed_in_an_amendment_replace_those_of_their_kind(table):
    table.do("roll d6+d8 dice=d6:2,d8:5")
    assert table.do("amend 1 to roll d6+d8 dice=d6:6").preview.new.text.endswith("11 (6, 5).")


def test_a_die_is_not_reused_for_another_purpose(table):
    table.play("rules add genesys\ncharacter add Rook wounds.max=9 strain.max=9\nroll d100 faces=1")
    assert table.refusal("amend 3 to crit rook").preview.conflicts[0].needs == ("d100",)
