from inline_snapshot import snapshot


def test_replay_gives_every_change_of_each_entry(out):
    assert out("replay --from 8 --to 9") == snapshot("""\
#8  Mara takes 3 wounds.
    A boathook.
    Mara: wounds 1 -> 4
#9  Tull has a breakthrough. Tull gains 1 life line.
    He gets up.
    Tull: wounds max 4 -> 6    life lines 2 -> 3    cycle talents 0 -> 1
""")
