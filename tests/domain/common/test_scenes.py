def test_starting_one_thing_ends_the_open_one_and_says_so(table):
    table.play("session start\nscene start\nencounter start")
    assert table.do("scene start Roof").entry.text == (
        "The encounter ends. Scene 1 ends. Scene 2 begins: Roof."
    )
    assert table.do("session start").entry.text == "Session 1 ends. Session 2 begins."
    table.play("session end\nexpect table.phase scene\nscene end\nexpect table.phase between")
    rules = [table.refusal(f"{what} end").rule for what in ("session", "scene", "encounter")]
    assert rules == ["core.no-session", "core.no-scene", "core.no-encounter"]
