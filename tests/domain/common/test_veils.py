import pytest

from campaign_ledger.ledger import Forbidden, LedgerError

FIGHT = """
rules add genesys
character add Wren player=Ana agility=3
weapon add wren Bow skill=ranged damage=6
character add Ogre npc veiled brawn=5 soak=7 wounds.max=31 melee=3
weapon add ogre Maul skill=melee damage=+4
describe ogre size=Huge -- Grey and slow.
condition add ogre Angry brawn+=1
"""


@pytest.fixture
def fight(table):
    table.play(FIGHT)
    return table


def test_players_see_a_name_a_description_facts_and_conditions(fight):
    found = {k: v for k, v in fight.players.values().items() if k.startswith("ogre.")}
    assert found == {
        "ogre.name": "Ogre",
        "ogre.npc": True,
        "ogre.veiled": True,
        "ogre.onstage": True,
        "ogre.retired": False,
        "ogre.conditions": ["Angry"],
        "ogre.description": "Grey and slow.",
        "ogre.fact.size": "Huge",
    }


def test_players_see_deeds_without_soak_pool_or_gear(fight):
    fight.do("attack ogre maul wren difficulty=2 result=1f+1a -- It roars.")
    assert fight.players.log()[-1] == (
        "Ogre misses Wren. Ogre fails the Melee check: 1 failure and 1 advantage. -- It roars."
    )
    assert fight.players.get("table.check.pool") is None


def test_a_player_attacks_a_veiled_target(fight):
    receipt = fight.player("Ana").do("attack wren bow ogre difficulty=1 result=3s")
    assert fight.get("ogre.wounds") == 2
    assert receipt.summary.startswith("Wren hits Ogre. Wren passes")
    assert "Ogre takes a hit of 9 damage." in receipt.summary
    assert "soak" not in repr(receipt) and "ogre.wounds" not in repr(receipt)


def test_the_story_of_an_entry_that_players_cannot_see_stays_hidden(fight):
    seen = fight.players.log()
    fight.play("item add ogre Key -- In its boot.\nset ogre wounds=3 -- An old scar.")
    assert fight.players.log() == seen


def test_the_waiver_of_an_entry_that_players_cannot_see_stays_hidden(fight):
    seen = fight.players.log()
    assert "waives" in str(fight.do('buy ogre talent Rage tier=1 waive="It drank the potion"'))
    assert fight.players.log() == seen


def test_reveal_shows_the_rest_but_no_secret_meter(fight):
    fight.play("meter add ogre Rage 2\nmeter add ogre Doom 1 secret\nreveal ogre")
    mine = fight.values()
    assert mine.pop("ogre.meter.doom") == 1
    assert fight.players.values() == mine


def test_only_a_secret_npc_can_be_revealed_as_veiled(fight):
    assert fight.mistake("reveal ogre veiled") == "Only a secret NPC can be revealed as veiled."
    assert "Only an NPC" in fight.mistake("character add Bo player=Ben veiled")


@pytest.mark.parametrize("line", ["note to=Ana -- Psst.", "roll d20 to=mara faces=7 -- Psst."])
def test_a_whisper_reaches_one_player(party, line):
    party.do(line)
    assert party.player("Ana").log()[-1].endswith("Only Ana and the GM see this. -- Psst.")
    assert party.player("Ben").log() == party.players.log() == party.player("Ana").log()[:-1]
    party.do("reveal last")
    assert party.player("Ben").log()[-1].endswith("Psst.")
    assert "Only Ana" not in party.players.log()[-1]


def test_a_players_secret_is_for_them_and_the_gm(party):
    ana, ben = party.player("Ana"), party.player("Ben")
    ben.do("note -- Mine.")
    ana.do("note secret -- I took it.")
    assert ["I took it." in each.log()[-1] for each in (party, ana, ben)] == [True, True, False]
    assert isinstance(ana.refusal("note to=Ben -- Psst."), Forbidden)
    assert isinstance(party.players.refusal("note secret -- Whose?"), Forbidden)
    ben.do("undo")
    assert party.log()[-2:] == ana.log()[-2:]
    assert "Mine." not in "".join(party.log())


def test_amending_a_whisper_to_another_player_is_a_warning(party):
    party.do("note to=Ana -- Psst.")
    assert party.do("amend last to note to=Ben -- Psst.", dry_run=True).preview.exposed


def answer_to(user, line, **how):
    try:
        return str(user.do(line, **how))
    except LedgerError as error:
        return str(error)


ARMOUR = """
rules add fifth
character add Thorn player=Ana hp=9 meter.coin=20
character add Ogre veiled hp=30 ac=13 meter.coin=0 meter.coin.max=4
"""


@pytest.mark.parametrize(
    "line",
    [
        "attack thorn ogre 1d6 faces={}",
        "attack thorn ogre 1d6 dice=d20:{},d6:3",
        "pay thorn coin {} to=ogre",
    ],
)
def test_a_players_dry_runs_do_not_find_a_veiled_number(table, line):
    table.play(ARMOUR)
    ana = table.player("Ana")
    assert answer_to(ana, line.format(2), dry_run=True) == answer_to(
        ana, line.format(19), dry_run=True
    )


def test_a_players_dry_run_still_gives_the_refusals_that_they_can_foresee(table):
    table.play(ARMOUR)
    assert "cannot pay 21" in answer_to(
        table.player("Ana"), "pay thorn coin 21 to=ogre", dry_run=True
    )


def test_a_players_miss_is_recorded_though_its_damage_die_is_not_needed(table):
    table.play(ARMOUR)
    receipt = table.player("Ana").do("attack thorn ogre 1d6 dice=d20:2,d6:3")
    assert receipt.recorded and receipt.summary.endswith("miss.")


@pytest.mark.parametrize("face", [2, 19])
@pytest.mark.parametrize(("die", "most"), [("d6", 6), ("df", 3)])
def test_a_wrong_damage_die_is_refused_on_a_miss_as_on_a_hit(table, face, die, most):
    table.play(ARMOUR)
    line = f"attack thorn ogre 1{die} dice=d20:{face},{die}:{most + 1}"
    refusal = table.player("Ana").refusal(line)
    assert str(refusal) == f"The {die} die has faces 1 to {most}, not {most + 1}."


def test_a_players_dry_run_does_not_try_a_critical_on_a_veiled_target(fight):
    fight.do("weapon add wren Axe skill=melee damage=9 crit=1")
    ana = fight.player("Ana")
    ana.do("attack wren axe ogre result=1s+1a")
    assert "Ogre" not in answer_to(ana, "spend wren crit roll=99", dry_run=True)
    assert "Ogre" in answer_to(ana, "spend wren crit roll=99")
