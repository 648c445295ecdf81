def overlooked(table):
    start = "Longest without the spotlight: "
    return "".join(it.removeprefix(start) for it in table.reminders() if it.startswith(start))


def test_status_names_whoever_has_waited_longest(scene):
    scene.play("character add Oke\ncharacter add Guard npc\nspotlight guard")
    for line, expected in [
        ("spotlight dm", ""),
        ("act izzo clash fail", "Mara and Oke (not yet had it)."),
        ("spotlight oke", "Mara (not yet had it)."),
        ("spotlight mara", "Izzo."),
        ("scene start", "Izzo (since scene 1)."),
        ("act izzo clash success", "Oke (since scene 1)."),
        ("offstage oke", "Mara (since scene 1)."),
        ("undo", "Oke (since scene 1)."),
        ("character retire oke", "Mara (since scene 1)."),
        ("intermission start 1", ""),
    ]:
        scene.do(line)
        assert overlooked(scene) == overlooked(scene.players) == expected, line


def test_a_lone_character_is_not_waiting(scene):
    scene.play("offstage mara\nact izzo clash fail")
    assert overlooked(scene) == ""


def test_players_are_not_told_of_a_secret_character(scene):
    scene.play("character add Vex secret\nspotlight izzo\nspotlight mara")
    assert (overlooked(scene), overlooked(scene.players)) == ("Vex (not yet had it).", "Izzo.")
