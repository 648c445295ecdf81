from inline_snapshot import snapshot


def test_diff_gives_the_values_and_each_sides_own_entries(out):
    out("cutscene mara heal success")
    assert out("diff main what-if") == snapshot("""\
From main to what-if:
  Mara: wounds 2 -> 3
Only main has 1 entry:
  #12  Mara heals in a cutscene (success).
       wounds 4 -> 2    segments 6 -> 4
Only what-if has 1 entry:
  #11  Mara heals in a cutscene (failure).
       wounds 4 -> 3    segments 6 -> 4
""")
