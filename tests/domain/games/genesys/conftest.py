import pytest

PARTY = """
rules add genesys
character add Rook brawn=3 willpower=3 wounds.max=14 strain.max=13 arcana=1 discipline=1
character add Wren agility=3 intellect=3 wounds.max=12 strain.max=12 medicine=2 ranged=1
character add Guard npc wounds.max=12 strain.max=10 soak=3
weapon add wren Bow skill=ranged damage=6
"""


@pytest.fixture
def table(table):
    table.play(PARTY)
    return table
