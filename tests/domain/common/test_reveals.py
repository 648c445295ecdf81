import pytest

from campaign_ledger.ledger import BadInput


def test_a_reveal_brings_the_secret_as_it_now_stands(table):
    table.play("""
        character add Lurker secret meter.fear=2
        item add lurker Knife
        meter change lurker fear +1
        note lurker secret -- On the stair.
        refused reveal 4
        refused reveal 3
        expect lurker.meter.fear none as=players
        reveal 1
        refused reveal lurker
        reveal 4
        refused reveal 4
    """)
    assert table.players.values() == table.values()
    assert table.players.get("lurker.meter.fear", at=5) == 3


def test_a_prefix_never_reveals_the_wrong_secret(table):
    table.play(
        "character add Marrow secret\nclock add Doom 4 secret\nnote secret -- x\nmark doorway"
    )
    with pytest.raises(BadInput, match="could be clock:doom or @doorway"):
        table.do("reveal doo")
    with pytest.raises(BadInput):
        table.do("reveal l")
    assert table.do("reveal ma").entry.text == "Marrow is revealed."
    assert table.do("reveal @doorway").entry.text == "Revealed from #3: x."
