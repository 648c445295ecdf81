def test_starting_one_thing_ends_the_open_one_and_says_so(table):
    table.play("session start\nscene start\nencounter start")
    assert table.do("scene start Roof").entry.text == (
        "The encounter ends. Scene 1 ends. Scene 2 begins: Roof."
    )
    assert table.do("session start").entry.text == "Session 1 ends. Session 2 begins."
    table.play("session end\nexpect table.phase scene\nscene end\nexpect table.phase between")
    rules = [table.refusal(f"{what} end").rule for what in ("session", "scene", "encounter")]
    assert rules == ["core.no-session", "core.no-scene", "core.no-encounter"]


def test_a_location_takes_the_name_of_its_place(party):
    assert "Location: Saltmarket." in party.do("scene start location=salt").summary
    assert "Location: a boat." in party.do('scene start location="a boat"').summary


def test_a_location_does_not_spell_out_a_secret_place(party):
    party.play('place add "Cave of Vex" secret\nplan add Raid location=cave')
    receipt = party.do("scene start plan=raid")
    assert "Cave of Vex is still a secret" in receipt.warnings[0]
    assert "Vex" not in "".join(party.players.log())
