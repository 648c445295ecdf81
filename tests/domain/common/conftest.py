import pytest

PARTY = """
character add Mara player=Ana
character add Tull player=Ben
character add "Harbourmaster Quill" npc veiled meter.hp=9
place add Saltmarket -- A port town on stilts.
stash add Purse
"""


@pytest.fixture
def party(table):
    table.play(PARTY)
    return table
