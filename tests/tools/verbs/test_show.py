from inline_snapshot import snapshot


def test_show_gives_an_entry_in_full(out):
    assert out("show 8") == snapshot("""\
#8  Mara takes 3 wounds.
    A boathook.
    Mara: wounds 1 -> 4

 Entered   WHEN by GM
 During    session 1, scene 1
 Command   wound Mara 3 -- A boathook.
 Events    Mara takes 3 wounds.
""")
