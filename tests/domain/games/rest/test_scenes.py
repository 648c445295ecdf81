import pytest

from campaign_ledger.domain.core.errors import BadInput


@pytest.fixture(autouse=True)
def party(table):
    table.play("""
        rules add rest
        character add Juno brawn=5 health=14
        ability add juno "Sixth sense" when=scene-start
        mark sense
        ability add juno "Second wind" when=scene-end
        project add juno Raft scenes=2
    """)


def test_abilities_trigger_at_their_moment_and_are_resolved_once(table):
    table.play("""
        refused resolve juno sixth
        scene start
        expect juno.pending "Sixth sense"
        refused resolve juno second
        resolve juno sixth
        expect juno.pending none
        refused resolve juno sixth
        scene end
        expect juno.pending "Second wind"
    """)


def test_pending_abilities_wait_without_stacking_and_resolve_in_any_order(table):
    table.play("scene start\nscene start\nscene start")
    assert table.reminders() == ["Juno has Sixth sense and Second wind to resolve."]
    table.play("resolve juno second\nresolve juno sixth")
    assert table.reminders() == []


@pytest.mark.parametrize("line", ["encounter start", "scene end", "scene start"])
def test_moving_on_warns_once_of_a_pending_ability(table, line):
    assert not table.do("scene start").warnings
    assert sum("Juno's Sixth sense" in warning for warning in table.do(line).warnings) == 1


def test_a_scene_end_ability_is_warned_of_only_when_the_next_scene_starts(table):
    table.play("scene start\nresolve juno sixth")
    assert not table.do("scene end").warnings
    (warning,) = table.do("scene start").warnings
    assert "Juno's Second wind" in warning


def test_a_project_advances_at_each_start_until_it_is_done(table):
    assert "Juno's Raft advances to 1 of 2." in str(table.do("scene start"))
    assert table.get("juno.project.raft.done") is False
    assert "Juno finishes Raft." in str(table.do("scene start"))
    assert "Raft" not in str(table.do("scene start"))
    assert (table.get("juno.project.raft"), table.get("juno.project.raft.done")) == (2, True)


@pytest.mark.parametrize(("step", "progress"), [(0, 0), (5, 2)])
def test_a_table_sets_the_step_and_a_project_stops_at_its_end(table, step, progress):
    table.play(f"rules set rest.project-step {step}\nscene start")
    assert table.get("juno.project.raft") == progress


def test_a_name_is_free_again_once_its_project_is_done_or_removed(table):
    table.play("""
        refused project add juno raft scenes=1
        refused project add juno Oar scenes=0
        refused ability add juno "sixth sense" when=scene-end
        scene start
        scene start
        project add juno Raft scenes=3
        expect juno.project.raft 0
        project remove juno raft
        expect juno.project.raft none
        ability remove juno sixth
        expect juno.pending "Second wind"
    """)


def test_nothing_triggers_or_advances_for_a_retired_character(table):
    table.play("""
        character retire juno
        scene start
        expect juno.pending none
        expect juno.project.raft 0
    """)


def test_a_table_reminder_stands_until_the_story_moves_on(table):
    table.play("""
        character retire juno
        define reminder "Mark 1.5 days, then eat" when=scene-start
        define reminder "Award experience" when=scene-end
    """)
    assert table.reminders() == []
    assert "Remember: Mark 1.5 days, then eat." in str(table.do("scene start"))
    assert table.reminders() == ["Mark 1.5 days, then eat."]
    table.do("encounter start")
    assert table.reminders() == []
    table.do("scene end")
    assert table.reminders() == ["Award experience."]


def test_reminders_are_rules_that_can_be_set_and_dropped(table):
    table.do("rules set rest.reminders.rations.when scene-start")
    assert "Remember: rations." in str(table.do("scene start"))
    table.do("define reminder Rations when=never")
    assert "Remember" not in str(table.do("scene start"))
    with pytest.raises(BadInput, match="Did you mean Rations"):
        table.do("define reminder Ratoins when=never")


def test_striking_an_ability_conflicts_with_resolving_it(table):
    table.play("""
        scene start
        resolve juno sixth
        refused strike sense
        strike sense conflicts=drop
        expect juno.ability.sixth-sense none
    """)


def test_an_inserted_project_advances_through_the_scenes_since(table):
    table.play("""
        scene start
        scene start
        insert sense then project add juno Sail scenes=5
        expect juno.project.sail 2
    """)


def test_a_secret_character_plays_unseen_and_is_revealed_whole(table):
    table.play("""
        character add Mole secret brawn=2 health=3 health.max=9 injury.limp=4
        ability add mole Lurk when=scene-start
        project add mole Tunnel scenes=3
        scene start
        rest mole,juno
        expect mole.health none as=players
        expect juno.project.raft 1 as=players
        expect table.scene 1 as=players
        reveal mole
        expect mole.health 5 as=players
        expect mole.injury.limp 4 as=players
        expect mole.pending Lurk as=players
        refused rest mole
        scene start
        expect mole.project.tunnel 2 as=players
    """)
    assert table.players.get("mole.ability.lurk") == "scene-start"
