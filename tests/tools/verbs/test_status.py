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
