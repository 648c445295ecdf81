"""Starting from paper: `character add` and `set`."""

import pytest

from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.projections import sheets


def test_a_paper_sheet_is_copied_in_one_line(party):
    fields = {
        "vigor": 3,
        "vigor.min": 1,
        "vigor.max": 5,
        "clash": 2,
        "expertise": "clash",
        "life-lines": 5,
        "wounds": 7,
        "talents": "Glint,Riposte",
        "owed": 1,
        "favor.night-mother": 2,
        "cycle.number": 4,
        "cycle.talents": 1,
        "cycle.capacity": 1,
    }
    party.do("character add Oke " + " ".join(f"{key}={value}" for key, value in fields.items()))
    party.play("\n".join(f"expect oke.{key} {value}" for key, value in fields.items()))
    party.play("""
        expect oke.clash.luck 5
        claim oke Sunfire god=apollo
        expect oke.owed 0
        set oke talents=none expertise=none
        expect oke.clash.luck none
    """)


def test_a_new_capacity_starts_full_and_an_old_one_keeps_its_ends(party):
    party.play("""
        character add Oke wit.max=3 wounds.max=8
        expect oke.wit 3
        expect oke.life-lines 4
        set oke wit=1 zeal=2
        expect oke.wit.max 3
        expect oke.zeal.max 2
        set oke wit.min=2 zeal.max=1
        expect oke.wit 2
        expect oke.zeal 1
    """)


@pytest.mark.parametrize(
    "fields",
    [
        "vigor=3",
        "vigor.min=3",
        "vigor=-1",
        "clash=-1",
        "wounds=7",
        "life-lines=2",
        "life-lines=7",
        "wounds.max=7",
        "segments=2",
        "cycle.number=0",
        "cycle.talents=3",
        "favor.hera=-1",
        "owed=999999",
        "expertise=clash,craft,assert,seduce",
    ],
)
def test_a_number_outside_the_limits_is_refused(party, fields):
    party.play(f"refused set mara {fields}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set izzo vigour=3", "Did you mean vigor"),
        ("set izzo wit=lots", "wit: .* not a whole number"),
        ("set izzo maneuver.luck=4", "expertise=maneuver"),
        ("set izzo gear.sabre.weight=4", "gear.sabre.range"),
        ("set izzo gear.sabre.handling=heavy", "Balanced"),
        ("set mara gear.sabre.broken=yes", "no item"),
        ("breakthrough izzo talent Glint", "domain="),
        ("breakthrough izzo talent Glint domain=glass favor=2", "god="),
    ],
)
def test_a_wrong_word_is_explained(scene, line, message):
    with pytest.raises(BadInput, match=message):
        scene.do(line)


def test_gear_is_set_by_its_paths(party):
    party.play("""
        set izzo gear.sabre.handling=chaos,support gear.sabre.broken=yes
        expect izzo.gear.sabre.handling chaos,support
        expect izzo.gear.sabre.broken yes
        expect izzo.gear.sabre.range close
        armor add izzo Mail type=heavy coverage=full soak=3
        set izzo gear.mail.soak=2
        expect izzo.gear.mail.broken no
        refused set izzo gear.mail.soak=1 gear.mail.soak.max=2
        set izzo gear.mail.type=aetherial gear.mail.broken=yes
        expect izzo.gear.mail.soak 1
        set izzo gear.mail.broken=no
        expect izzo.gear.mail.soak 2
    """)


def test_segments_are_set_for_the_player(intermission):
    intermission.play("""
        set izzo player=Ana
        set mara player=Ana segments=3
        expect izzo.segments 3
        refused set mara segments=13
    """)


def test_an_npcs_sheet_leaves_out_what_is_empty(intermission):
    number = intermission.do("character add Guard npc vigor=3 clash=2 favor.Ares=0").entry.number
    labels = [line.label for line in sheets.sheet(intermission.state, number).lines]
    assert labels == ["Vigor", "Wounds", "Life lines", "Clash"]
