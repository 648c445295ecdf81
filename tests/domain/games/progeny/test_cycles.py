from campaign_ledger.domain.games.progeny.reports import Cycle, cycles


def test_a_campaign_without_progeny_has_no_cycles(table):
    table.do("character add Nim")
    assert cycles(table.state) == []


def test_only_active_player_characters_are_listed(party):
    party.play("character add Guard npc\ncharacter retire mara")
    assert [cycle.name for cycle in cycles(party.state)] == ["Izzo"]


def test_what_may_be_claimed_honours_the_limits(scene):
    scene.play("""
        set izzo life-lines=6 zeal.min=2 expertise=maneuver owed=1
        breakthrough izzo capacity wit
        set mara cycle.talents=2
    """)
    choices = ("a new talent", "Capacity Floor (Vigor or Wit)", "Expertise (Wit or Zeal)")
    assert cycles(scene.state) == [
        Cycle("Izzo", 1, 0, 2, 1, 1, True, choices, ("a talent",)),
        Cycle("Mara", 1, 2, 2, 0, 1, False, ("a capacity increase",), ()),
    ]
    scene.do("scene start")
    assert not cycles(scene.state)[0].claimed_this_scene
