def test_a_clock_stops_at_its_ends(table):
    table.play("clock add Tide 4\nrefused clock add tide 6\nrefused clock add Other 0")
    full = table.do("clock tick tide 9")
    assert (table.get("table.clock.tide"), full.entry.highlight) == (4, True)
    assert full.warnings == ("Tide stops at 4.",)
    table.play("clock tick tide -9\nexpect table.clock.tide 0")
    table.play("clock remove tide\nexpect table.clock.tide none\nclock add Tide 2")


def test_a_later_word_finds_a_clock_that_no_name_starts_with(table):
    table.play(
        'clock add "The dead wake" 6\nclock tick dead\nclock add Deadline 4\nclock tick dead'
    )
    assert table.get("table.clock.the-dead-wake") == table.get("table.clock.deadline") == 1
