import pytest


@pytest.fixture
def party(table):
    table.play("""
        rules add progeny
        character add Izzo vigor=4 wit=3 zeal=2 maneuver=1 favor.apollo=1
        character add Mara vigor=2 wit=4 zeal=3 wounds=5
        weapon add izzo Sabre handling=balanced range=close
    """)
    return table


@pytest.fixture
def scene(party):
    party.do("scene start")
    return party


@pytest.fixture
def intermission(party):
    party.do("intermission start 6")
    return party
