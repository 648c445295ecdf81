from inline_snapshot import snapshot


def test_clocks_for_the_gm_and_for_players(out):
    assert out("clocks") + out("clocks --as players") == snapshot("""\
 Alarm   ●○○○   1/4   veiled
 Alarm   ◌◌◌◌   ?/4   veiled
""")
