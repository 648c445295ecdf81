def test_capacities_return_and_wounds_stay(scene):
    scene.play("""
        character add Guard npc vigor=1 vigor.max=3
        capacity izzo vigor -3
        intermission start 2
        expect table.phase intermission
        expect izzo.vigor 4
        expect guard.vigor 3
        expect mara.wounds 5
        expect mara.segments 4
        expect guard.segments 0
    """)
    assert scene.refusal("cutscene guard heal fail").rule == "progeny.npc-cutscene"


def test_the_clock_has_one_to_six_lines(party):
    party.play("""
        refused intermission start 0
        refused intermission start 0 waive="No time at all"
        refused intermission start 7
        refused intermission end
        intermission start 7 waive="A whole winter"
        expect izzo.segments 14
    """)


def test_unspent_segments_lapse_with_a_warning(intermission):
    intermission.do("cutscene mara heal fail")
    assert intermission.reminders() == ["Segments unspent: Izzo 12, Mara 10."]
    warnings = intermission.do("intermission end").warnings
    assert warnings == ("Unspent segments lapse: Izzo 12, Mara 10.",)
    intermission.play("expect mara.segments 0\nexpect table.phase between")
    assert intermission.reminders() == []


def test_a_new_intermission_replaces_the_open_one(intermission):
    assert "The intermission ends." in str(intermission.do("intermission start 1"))
    intermission.play("expect izzo.segments 2")


def test_a_players_characters_share_one_allotment(party):
    party.play("""
        set izzo player=Ana
        set mara player=ana
        character add Oke
        intermission start 2
        cutscene mara heal success
        expect izzo.segments 2
        expect oke.segments 4
        refused cutscene izzo bond success god=apollo
    """)
    assert party.reminders() == ["Segments unspent: Izzo and Mara 2, Oke 4."]


def test_a_latecomer_has_what_their_player_has_left(intermission):
    intermission.play("""
        set mara player=Ana
        cutscene mara heal success
        character retire mara
        character add Oke player=Ana
        expect oke.segments 10
        character add Tull
        expect tull.segments 12
        set tull player=Ana
        expect tull.segments 10
        set tull npc=yes
        expect tull.segments 0
        cutscene oke repair fail
        set mara retired=no
        expect mara.segments 8
    """)


def test_a_retired_characters_segments_lapse_with_the_rest(intermission):
    intermission.play("character retire mara\nintermission end\nexpect mara.segments 0")


def test_a_refusal_lists_what_can_be_afforded(party):
    party.do("intermission start 1")
    assert str(party.refusal("cutscene mara bond success god=Hera")).startswith(
        "Mara has 2 segments left; Deepen Divine Bond costs 4. Mara can afford: heal, repair."
    )


def test_a_waived_cutscene_spends_only_what_there_is(party):
    party.play("""
        cutscene mara heal fail waive="On the road"
        expect mara.wounds 4
        intermission start 1
        cutscene mara bond success god=Hera waive="A holy day"
        expect mara.segments 0
        expect mara.favor.hera 2
    """)


def test_until_the_first_cutscene_the_table_is_reminded_to_keep_to_the_story(intermission):
    assert "within reach" in intermission.reminders()[-1]
    intermission.do("cutscene mara heal fail")
    assert intermission.reminders() == ["Segments unspent: Izzo 12, Mara 10."]
