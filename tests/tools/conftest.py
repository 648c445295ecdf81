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
    """The GM's hands on the working folder's campaign, as from another terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAMPAIGN", raising=False)
    monkeypatch.setattr(
        "campaign_ledger.tools.shell.typed_lines.user_state_path",
        lambda name, appauthor: tmp_path / "state",
    )
    with Ledger.create("harbour.campaign") as ledger:
        ledger.run(CAST)
        yield ledger
