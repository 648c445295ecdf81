import pytest


def test_an_amended_outcome_takes_its_consequences_with_it(intermission):
    intermission.play("""
        cutscene mara armor crit name=Plate type=heavy coverage=full
        mark smith
        break mara plate
        wound mara 3
        expect mara.wounds 8
        amend smith to cutscene mara armor success name=Plate type=heavy coverage=full
        expect mara.wounds 6
        expect mara.gear.plate.broken yes
    """)


def test_striking_a_breakthrough_reopens_the_cycle(scene):
    scene.play("""
        set izzo cycle.talents=1
        breakthrough izzo life-line
        mark second
        scene start
        breakthrough izzo capacity wit
        expect izzo.cycle.number 2
        strike second
        expect izzo.cycle.number 1
        expect izzo.cycle.capacity 1
    """)


def test_a_later_set_keeps_an_amended_value_that_it_did_not_name(party):
    party.play("""
        character add Oke vigor=3 clash=1
        mark oke
        set oke vigor=2 craft=1
        amend oke to character add Oke vigor=5 clash=2
        expect oke.vigor 2
        expect oke.vigor.max 5
        expect oke.clash 2
    """)


@pytest.mark.parametrize(
    ("made", "used"),
    [
        ("define cutscene Nap cost=2 fail=a success=b crit=c", "cutscene izzo nap success"),
        ("define capacity Faith", "capacity izzo faith +1"),
        ("define capacity Faith", "set izzo faith=1"),
        ("define capacity Faith", "define action Pray capacity=faith"),
        ("define action Study", "act izzo study success"),
        ("define action Study", "cutscene mara heal fail action=study"),
        ("define handling Sly actions=seduce", "weapon add mara Pin handling=sly range=close"),
        ("define handling Sly actions=seduce", "cutscene izzo handling fail weapon=s handling=sly"),
        ("item add izzo Lantern", "break izzo lantern"),
        ("item add izzo Lantern", "cutscene izzo repair fail items=lantern waive=Polish"),
        ("cutscene izzo bond crit god=apollo", "claim izzo Sunfire"),
        ("token gain", "token spend"),
    ],
)
def test_striking_what_a_later_entry_uses_is_a_conflict(intermission, made, used):
    intermission.play(f"""
        {made}
        mark made
        {used}
        refused strike made
        strike made conflicts=drop
        expect izzo.segments 12
    """)
