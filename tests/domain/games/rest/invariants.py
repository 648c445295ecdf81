"""What holds for the Rest game after any accepted commands."""

from campaign_ledger.domain.core.names import slug


def check(state):
    for character in state.subjects.values():
        if character.game != "rest":
            continue
        sheet = character.sheet
        assert sheet.brawn >= 0
        assert 0 <= sheet.health.value <= sheet.health.max
        assert sheet.rested_in is None or sheet.rested_in <= state.story.scene
        assert all(injury.severity > 0 for injury in sheet.injuries.values())
        for project in sheet.projects.values():
            assert project.scenes > 0
            assert 0 <= project.progress <= project.scenes
        for things in (sheet.injuries, sheet.projects, sheet.abilities):
            assert all(key == slug(thing.name) for key, thing in things.items())
