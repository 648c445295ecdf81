from campaign_ledger.domain.games.genesys import RULESET


def test_each_player_and_the_gm_roll_once_a_session(table):
    table.play("""
        set rook player=Ana
        character add Hound player=ana
        session start
        destiny roll hound light=2
        refused destiny roll rook dark=1
        refused destiny roll guard dark=1
        refused destiny roll wren light=3
        refused destiny roll wren light=1 dark=1
    """)
    assert table.reminders() == ["Yet to roll for destiny: Wren and the GM."]
    table.play("""
        destiny roll dice=force:7,force:8
        expect table.destiny.light 3
        expect table.destiny.dark 2
        refused destiny roll gm dark=1
        refused destiny roll
    """)
    assert table.reminders() == []
    table.play("""
        session start
        expect table.destiny.light 3
        destiny roll dm dark=1
        expect table.destiny.light 0
        expect table.destiny.dark 1
    """)


def test_by_the_base_rule_the_gm_does_not_roll(table):
    table.play("rules set genesys.destiny.gm-rolls no\nsession start\nrefused destiny roll gm")
    assert table.reminders() == ["Yet to roll for destiny: Rook and Wren."]


def test_a_flip_keeps_the_total_and_an_empty_side_cannot_flip(table):
    table.play("""
        session start
        destiny set light=1 dark=1
        destiny flip light
        expect table.destiny.dark 2
        refused destiny flip light
        refused destiny flip light waive="Just once"
        destiny flip dark
        expect table.destiny.light 1
        refused destiny set light=-1
    """)
    assert table.reminders() == []


def test_characters_of_other_games_share_the_pool_and_the_deck(table):
    table.play("""
        rules add rest
        character add Tam rules=rest
        session start
        destiny roll tam light=2
        sooth draw tam card=1
        expect table.destiny.light 1
        refused check tam cool difficulty=1
    """)


def test_a_card_is_secret_until_it_is_first_drawn(table):
    table.play("""
        define card 3 Lantern -- Something hidden comes to light.
        define card 7 Canary -- The canary sings.
        destiny set light=2 dark=0
        expect table.sooth.3 Lantern
        expect table.sooth.3 none as=players
    """)
    assert "Something hidden comes to light." in str(table.do("sooth draw wren card=3"))
    table.play("""
        sooth draw rook card=3
        expect table.sooth.known 1 as=players
        expect table.sooth.3.meaning "Something hidden comes to light." as=players
        expect table.destiny.dark 2
        refused sooth draw wren card=7
    """)
    assert "canary" not in str(table.players.values()).lower()


def test_the_table_panel_names_only_cards_already_drawn(table):
    table.play("""
        define card 3 Lantern -- Something hidden comes to light.
        define card 7 Canary -- The canary sings.
        destiny set light=1 dark=0
        sooth draw wren card=3
    """)
    assert [stat.text for stat in RULESET.table_stats(table.state)] == ["0", "1", "3 Lantern"]


def test_a_table_may_keep_only_meanings_secret(table):
    table.play("""
        rules set genesys.sooth.secret-names no
        define card 7 Well -- The canary sings.
        expect table.sooth.7 Well as=players
        expect table.sooth.7.meaning none as=players
        expect table.sooth.7.meaning "The canary sings."
    """)


def test_a_card_drawn_before_it_is_defined_is_owed(table):
    table.play("destiny set light=1 dark=0\nsooth draw wren dice=sooth:5")
    assert table.reminders() == [
        "Sooth card 5 was drawn, and the GM has yet to write it: define card 5 NAME -- MEANING"
    ]
    table.play("define card 5 Well -- It is near.\nexpect table.sooth.5 Well as=players")
    assert table.reminders() == []


def test_the_limits_of_the_deck(table):
    table.play("""
        destiny set light=3 dark=0
        refused define card 10 Extra -- One too many.
        refused sooth draw wren card=0
        refused sooth draw guard card=1
        rules set genesys.sooth.enabled no
        refused sooth draw wren card=1
    """)


def test_a_roll_says_so_when_it_replaces_a_pool_entered_this_session(table):
    table.play("destiny set light=1\nsession start")
    assert not table.do("destiny roll rook dark=1").warnings
    table.play("session start\ndestiny set light=3 dark=1")
    assert "replaces the pool" in table.do("destiny roll rook light=1").warnings[0]
    assert not table.do("destiny roll wren dark=2").warnings
    table.play("expect table.destiny.light 1\nexpect table.destiny.dark 2")
