import pytest

from campaign_ledger.ledger import BadInput

OUTCOMES = ("crit-fail", "fail", "success", "crit")

# Who plays it and how, its cost, and the value of each path at each of the four outcomes.
CUTSCENES = {
    "heal": ("mara", "", 2, {"wounds": "5 4 3 1"}),
    "repair": ("mara", "", 2, {"gear.mantle.soak": "0 1 2 4"}),
    "weapon": (
        "mara",
        "name=Bow handling=support range=far talent=Volley",
        4,
        {
            "gear.bow.broken": "none yes no no",
            "gear.bow.handling": "none support support support",
            "talents": "Old Old Old Old,Volley",
        },
    ),
    "armor": (
        "mara",
        "name=Plate type=heavy coverage=full",
        4,
        {"gear.plate.broken": "none yes no no", "life-lines": "3 3 3 4"},
    ),
    "handling": (
        "izzo",
        "weapon=sabre handling=dynamic",
        4,
        {
            "gear.sabre.handling": "balanced" + " balanced,dynamic" * 3,
            "gear.sabre.broken": "no yes no no",
            "owed": "0 0 0 1",
        },
    ),
    "bond": ("izzo", "god=apollo", 4, {"favor.apollo": "1 2 3 5", "owed": "0 0 0 1"}),
}


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize("cutscene", CUTSCENES)
def test_every_cutscene_at_every_outcome(intermission, cutscene, outcome):
    who, options, cost, paths = CUTSCENES[cutscene]
    intermission.play(f"""
        armor add mara Mantle type=aetherial coverage=full soak=5
        set mara gear.mantle.soak=0 talents=Old
        capacity {who} wit -2
        cutscene {who} {cutscene} {outcome} {options}
        expect {who}.segments {12 - cost}
        expect table.tokens {int(outcome == "crit-fail")}
        expect table.spotlight none
        expect {who}.wit {1 if who == "izzo" else 2}
        expect {who}.cycle.talents 0
    """)
    for path, values in paths.items():
        intermission.play(f"expect {who}.{path} {values.split()[OUTCOMES.index(outcome)]}")


@pytest.mark.parametrize(
    ("outcome", "result"),
    list(zip(OUTCOMES, ["Jailed", "Seen", "A door", "A tunnel"], strict=True)),
)
def test_a_custom_cutscene_tells_its_result(intermission, outcome, result):
    intermission.do(
        'define cutscene Scout cost=3 crit-fail=Jailed fail=Seen success="A door" crit="A tunnel"'
    )
    assert f"): {result}." in str(intermission.do(f"cutscene izzo scout {outcome}"))
    intermission.play(f"""
        expect izzo.segments 9
        expect table.tokens {int(outcome == "crit-fail")}
    """)


def test_healing_without_wounds_is_allowed_with_a_warning(intermission):
    assert intermission.do("cutscene izzo heal crit").warnings == ("Izzo had no wounds to heal.",)
    intermission.play("expect izzo.segments 10")


def test_a_reward_stops_at_the_limit(intermission):
    intermission.do("set mara life-lines=6")
    receipt = intermission.do("cutscene mara armor crit name=Plate type=heavy coverage=full")
    assert receipt.warnings == ("Life lines stop at 6.",)
    intermission.play("expect mara.life-lines 6")


def test_failed_aetherial_armor_starts_one_soak_short(intermission):
    intermission.play("""
        cutscene mara armor fail name=Veil type=aetherial coverage=full soak=3
        expect mara.gear.veil.soak 2
        cutscene mara repair crit
        expect mara.gear.veil.soak 3
        expect mara.gear.veil.broken no
    """)


@pytest.fixture
def battered(intermission):
    intermission.play("""
        armor add izzo Veil type=aetherial coverage=full soak=3
        item add izzo Lantern
        break izzo sabre
        break izzo veil
        break izzo veil
    """)
    return intermission


def test_repairs_that_suffice_mend_everything(battered):
    battered.play("""
        cutscene izzo repair crit
        expect izzo.gear.sabre.broken no
        expect izzo.gear.veil.soak 3
    """)


def test_repairs_that_fall_short_ask_which(battered):
    refusal = battered.refusal("cutscene izzo repair success")
    assert "Sabre and Veil (2 repairs)" in str(refusal)
    battered.play("""
        refused cutscene izzo repair fail items=sabre,veil
        refused cutscene izzo repair success items=lantern
        refused cutscene izzo repair success items=sabre,sabre
        cutscene izzo repair success items=sabre,veil
        expect izzo.gear.sabre.broken no
        expect izzo.gear.veil.soak 2
    """)


@pytest.mark.parametrize("items", ["veil,veil", "veil"])
def test_a_repair_repeats_on_aetherial_armor(battered, items):
    battered.play(f"""
        cutscene izzo repair success items={items}
        expect izzo.gear.veil.soak 3
        expect izzo.gear.sabre.broken yes
    """)


def test_a_handling_that_shares_no_action_only_warns(intermission):
    receipt = intermission.do("cutscene izzo handling success weapon=sabre handling=chaos")
    assert "Dynamic or Support would fit." in receipt.warnings[0]
    intermission.play("""
        expect izzo.gear.sabre.handling balanced,chaos
        refused cutscene izzo handling success weapon=sabre handling=chaos
        item add izzo Lantern
        refused cutscene izzo handling success weapon=lantern handling=chaos
    """)
    assert not intermission.do("cutscene izzo handling fail weapon=sabre handling=dynamic").warnings


def test_a_boon_counts_the_favor_just_gained(intermission):
    intermission.play("""
        refused cutscene izzo bond crit god=apollo talent=Sunfire favor=6
        cutscene izzo bond crit god=apollo talent=Sunfire favor=5
        expect izzo.talents Sunfire
    """)


def test_an_unnamed_talent_is_owed_until_claimed(intermission):
    intermission.play("""
        refused claim izzo Riposte
        cutscene izzo handling crit weapon=sabre handling=dynamic
        cutscene izzo bond crit god=apollo
        intermission end
    """)
    assert intermission.reminders() == [
        "Izzo is owed a talent of Dynamic handling and a boon from Apollo. "
        "To name it: claim izzo TALENT"
    ]
    intermission.play("""
        refused claim izzo Sunfire favor=6
        refused claim izzo Sunfire god=hera
    """)
    assert "a boon from Apollo" in str(intermission.do("claim izzo Sunfire god=apollo favor=5"))
    intermission.play("""
        refused claim izzo Sunfire
        claim izzo Riposte
        expect izzo.talents Sunfire,Riposte
        expect izzo.owed 0
        expect izzo.cycle.talents 0
    """)


def test_a_talent_owed_on_paper_takes_the_kind_and_the_prerequisite_that_are_typed(intermission):
    intermission.play("""
        set izzo owed=1
        cutscene izzo bond crit god=apollo
        claim izzo Sunfire god=apollo favor=5
    """)
    assert intermission.reminders()[0].startswith("Izzo is owed a talent.")
    assert intermission.refusal("claim izzo Plume god=hera favor=1").rule == "progeny.boon-favor"
    with pytest.raises(BadInput, match="goes with god="):
        intermission.do("claim izzo Plume favor=1")
    assert "a boon from Hera" in str(intermission.do("claim izzo Plume god=hera"))
