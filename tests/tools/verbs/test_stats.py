from inline_snapshot import snapshot


def test_stats_has_a_table_for_each_heading(out):
    out("cutscene mara heal success")
    assert out("stats") == snapshot("""\
Outcomes
        success   share
────────────────────────
 Mara   1         100%

Segments spent
        Heal Wounds   share
────────────────────────────
 Mara   2             100%

""")
