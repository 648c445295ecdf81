import pytest


@pytest.mark.parametrize(
    ("patient", "wounds", "dice"),
    [("rook", 7, 1), ("rook", 8, 2), ("rook", 14, 2), ("rook", 15, 3), ("wren", 6, 3)],
)
def test_wounds_set_the_difficulty_of_medicine(table, patient, wounds, dice):
    table.play(f"set {patient} wounds={wounds}\nmedicine wren {patient} result=1s")
    assert table.get("table.check.pool") == "yyg" + "p" * dice


@pytest.mark.parametrize(
    ("options", "wounds", "strain"),
    [
        ("result=2s", 4, 6),
        ("result=2s+3a", 4, 3),
        ("result=2s+3a spend=2", 3, 5),
        ("result=2s+3a spend=3", 3, 5),
        ("result=1f+5a spend=4", 4, 6),
        ("result=6s+2a spend=2", 0, 4),
    ],
)
def test_what_medicine_heals(table, options, wounds, strain):
    table.play(f"set rook wounds=6 strain=6\nmedicine wren rook {options}")
    assert (table.get("rook.wounds"), table.get("rook.strain")) == (wounds, strain)


def test_advantages_that_are_not_there_cannot_be_spent(table):
    table.do("wound rook 6")
    assert table.refusal("medicine wren rook spend=4 result=1s+3a").rule == "genesys.medicine-spend"
    table.do('medicine wren rook spend=4 result=1s+3a waive="A stimpack adds one"')
    assert table.get("rook.wounds") == 3


def test_a_roll_by_the_ledger_spends_what_it_can_and_is_never_refused(table):
    table.play("""
        wound rook 6
        medicine wren rook spend=6 dice=proficiency:10,proficiency:6,ability:1,difficulty:1
        expect rook.wounds 5
    """)


def test_advantages_can_be_spent_after_the_roll_is_seen(table):
    table.do("wound rook 6")
    receipt = table.do(
        "medicine wren rook dice=proficiency:10,proficiency:7,ability:1,difficulty:1"
    )
    assert "spend wren heal 2" in receipt.warnings[0]
    table.play("""
        mark treated
        amend treated to medicine wren rook spend=2
        expect rook.wounds 4
    """)


def test_the_base_rules_of_medicine(table):
    table.play("""
        wound rook 6
        rules set genesys.medicine.on-failure no
        refused medicine wren rook spend=2 result=2a
        rules set genesys.medicine.advantages-heal no
        refused medicine wren rook spend=2 result=1s+2a
        medicine wren rook result=1s+2a
        expect rook.wounds 5
    """)


@pytest.mark.parametrize("later", ["encounter start", "scene start", "sleep rook"])
def test_a_patient_is_treated_once_an_encounter(table, later):
    table.play(f"""
        encounter start
        medicine wren rook result=1f
        medicine wren guard result=1f
        refused medicine guard rook result=1s
        encounter end
        refused medicine wren rook result=1s
        {later}
        medicine wren rook result=1s
    """)


@pytest.mark.parametrize("later", ["scene start", "session start"])
def test_the_reminder_to_recover_lapses_when_the_story_moves_on(table, later):
    table.play(f"strain rook +3\nencounter start\nencounter end\n{later}")
    assert not any("recover" in reminder for reminder in table.reminders())
    table.play("recover rook result=1s\nexpect rook.strain 2")


def test_strain_is_recovered_once_after_each_encounter(table):
    table.play("""
        strain rook +12
        refused recover rook result=1s
        encounter start
        refused recover rook result=1s
        encounter end
    """)
    assert table.reminders() == ["May still recover strain after the encounter: Rook."]
    table.play("""
        refused recover rook skill=charm result=1s
        recover rook result=2s+1tr
        expect table.check.pool ygg
        expect rook.strain 7
        refused recover rook result=1s
    """)
    assert table.reminders() == []
    table.play("""
        encounter start
        encounter end
        rules set genesys.recovery.triumph-bonus no
        recover rook result=2s+1tr
        expect rook.strain 4
    """)


def test_healing_the_dead_says_that_they_stay_dead(table):
    table.play("wound rook 9\ncrit rook roll=100 bonus=51")
    for line in ("heal rook 1", "sleep rook", "medicine wren rook result=1s"):
        assert "Rook is dead" in table.do(line).warnings[0]
    assert table.get("rook.dead") is True
