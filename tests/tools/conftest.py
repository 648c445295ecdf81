import re

import pytest

from campaign_ledger.ledger import Ledger

CAST = """
rules add progeny
character add "Mara Voss" player=Ana vigor=3
character add "O'Brien" player=Sam vigor=3
character add Zyzzyva npc secret
scene start Docks
"""


@pytest.fixture
def gm(tmp_path, monkeypatch):
    """The working folder's campaign, open for the GM as if in another terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAMPAIGN", raising=False)
    monkeypatch.setattr(
        "campaign_ledger.tools.shell.typed_lines.user_state_path",
        lambda name, appauthor: tmp_path / "state",
    )
    with Ledger.create("harbour.campaign") as ledger:
        ledger.run(CAST)
        yield ledger


PROGENY_EVENING = """
character add Mara player=Ana vigor=2 wit=4 zeal=3 wounds=1
character add Tull vigor=3 wit=3 zeal=3 life-lines=2
session start "Low tide"
scene start "The docks"
clock add Alarm 4 veiled
clock tick alarm
wound mara 3 -- A boathook.
breakthrough tull life-line -- He gets up.
intermission start 3
branch what-if
cutscene mara heal fail
switch main
"""


@pytest.fixture
def out(campaign):
    """`out(line)` gives all that a line prints, on a campaign with two branches."""
    campaign("init harbour --rules progeny")
    assert campaign("run -", PROGENY_EVENING).status == 0

    def out(line, status=0):
        answer = campaign(line)
        assert answer.status == status, answer.err
        return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "WHEN", answer.out + answer.err)

    return out


MIXED_EVENING = """
character add Mara vigor=2 wit=4 zeal=3
character add Tull vigor=3 wit=3 zeal=3
character add Rook rules=genesys
scene start "The docks"
wound mara 3 -- A boathook.
clock add Alarm 4
check rook stealth difficulty=1 dice=ability:2,ability:2,difficulty:1
roll d6 secret -- Who is watching?
intermission start 3
cutscene tull heal success
cutscene tull heal success
"""


@pytest.fixture
def evening(campaign, monkeypatch):
    """The `campaign` command on a campaign of two games, where it may ask questions."""
    campaign("init harbour --rules progeny,genesys")
    assert campaign("run -", MIXED_EVENING).status == 0
    monkeypatch.setattr("campaign_ledger.tools.verbs.context.Context.can_ask", True)
    return campaign
