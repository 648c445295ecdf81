import pytest


@pytest.fixture
def stalked(scene):
    scene.do("character add Canary npc secret vigor=3 talents=Ambush")
    return scene


def test_players_see_a_secret_characters_spotlight_with_the_dm(stalked):
    stalked.play("""
        spotlight izzo
        act canary clash success
        expect table.spotlight canary
        expect table.spotlight dm as=players
        reveal canary
        expect table.spotlight canary as=players
    """)


def test_a_secret_characters_critical_failure_gives_a_token_that_all_can_see(stalked):
    stalked.play("""
        act canary clash crit-fail
        expect table.tokens 1 as=players
        expect table.spotlight dm
        expect table.spotlight dm as=players
        scene end
        expect table.spotlight none as=players
    """)


def test_a_revealed_character_arrives_whole_and_plays_on(stalked):
    stalked.play("""
        weapon add canary Garrote handling=chaos range=close
        break canary garrote
        breakthrough canary capacity vigor action=clash
        wound canary 2
        intermission start 1
        expect canary.vigor none as=players
        reveal canary
        expect canary.vigor 4 as=players
        expect canary.clash 1 as=players
        expect canary.talents Ambush as=players
        expect canary.gear.garrote.broken yes as=players
        wound canary 1
        expect canary.wounds 3 as=players
    """)


def test_a_player_sees_the_segments_that_their_secret_character_leaves(party):
    party.play("""
        set mara player=Ana
        character add Canary player=Ana secret
        intermission start 2
        cutscene canary heal fail
        expect mara.segments 2 as=players
        expect canary.segments none as=players
        scene start
        expect mara.segments 0 as=players
    """)


def test_a_players_refusal_does_not_name_who_has_the_spotlight_in_secret(stalked):
    stalked.do("spotlight canary")
    assert "the DM has it" in str(stalked.players.refusal("breakthrough izzo life-line"))
    assert "Canary has it" in str(stalked.refusal("breakthrough izzo life-line"))
