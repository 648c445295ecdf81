from inline_snapshot import snapshot


def test_branches_draws_the_tree(out):
    out("cutscene mara heal success")
    assert out("branches") == snapshot("""\
 Branch       Forked after   Latest
─────────────────────────────────────────────────────────────────────
 main                        #12      you are here, players see this
 └─ what-if   #10            #11
""")
