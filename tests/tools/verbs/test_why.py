import json

from inline_snapshot import snapshot


def test_why_explains_a_derived_value_through_a_rename(out):
    out("character rename tull Sergeant")
    assert out("why sergeant.wounds.max") == snapshot("""\
sergeant.wounds.max is 6
#3  Tull joins the story.
    none -> 4
    WHEN by GM
#9  Tull has a breakthrough. Tull gains 1 life line.
    He gets up.
    4 -> 6
    session 1, scene 1 (The docks), WHEN by GM
""")


def test_why_explains_a_value_that_is_gone(out):
    out("clock remove alarm")
    causes = json.loads(out("why table.clock.alarm --json"))["causes"]
    assert [(it["before"], it["after"]) for it in causes] == [(None, 0), (0, 1), (1, None)]
