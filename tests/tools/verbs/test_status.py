from inline_snapshot import snapshot


def test_status(out):
    assert out("status") == snapshot("""\
Harbour
Session 1: Low tide · Intermission

              Vigor   Wit   Zeal   Wounds   Segments
─────────────────────────────────────────────────────
 Mara (Ana)   2/2     4/4   3/3    4/6      6
 Tull         3/3     3/3   3/3    0/6      6

 Interruption Tokens   0
 Intermission          6 segments

Clocks
 Alarm   ●○○○   1/4   veiled

Reminders
 - Segments unspent: Mara 6, Tull 6.
 - Swap gear and play cutscenes as far as the story puts them within reach.
""")


def test_what_only_a_few_have_shares_a_column(campaign):
    campaign("init fight --rules genesys")
    lines = ["Rook defence=1", "Wren", "Vex npc adversary=2", "Thugs npc kind=minion count=3"]
    campaign("run -", "\n".join(f"character add {each}" for each in lines))
    rows = [" ".join(row.split()) for row in campaign("status").out.splitlines()]
    assert "Wounds Strain Soak Also" in rows
    assert "Rook 0/12 0/12 2 Melee defence 1, Ranged defence 1" in rows
    assert "Thugs (NPC) 0/36 2 Standing 3/3" in rows
