import json

import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.games.genesys.rules import CHARACTERISTICS


def record(folder, **changes):
    return json.dumps([json.loads(folder.read("adversaries.json"))[1] | changes])


def test_adversaries_become_genesys_npcs(folder):
    assert folder.remarks("adversaries.json") == snapshot(
        [
            (
                0,
                "Kept as text, for the table to apply: some qualities (Stun Setting) and the effects of talents.",
            ),
            (
                0,
                "Weapons given only by name are plain items: Broken bottle. Their numbers are in weapons.json, from the stoogoff/sw-adversaries repository on GitHub. Undo this import, then import that file together with the adversaries.",
            ),
        ]
    )
    values = folder.values()
    wanted = {
        "dock-tough.kind": "minion",
        "dock-tough.npc": True,
        "dock-tough.soak": 4,
        "dock-tough.wounds": 0,
        "dock-tough.wounds.max": 6,
        "dock-tough.gear.cosh.damage": 5,
        "mere-corvin.strain.max": 18,
        "mere-corvin.underworld": 3,
        "mere-corvin.ranged-light": 2,
        "mere-corvin.gear.sleeve-pistol.damage": 5,
    }
    assert {path: values[path] for path in wanted} == wanted
    assert "4 (Willpower): yyyyg" in folder.run("sheet mere").out
    assert folder.stories() == snapshot(
        [
            """\
Gear: Oilskin coat (+1 Soak)
Weapons: Cosh (skill Melee; plus-damage 2), Broken bottle\
""",
            """\
Description: She holds the harbour's debts.
Talents: Adversary 2, Creditor (Adds [boost] against a debtor.)
Weapons: Sleeve pistol (skill Ranged: Light; damage 5; critical 4; qualities Stun Setting)\
""",
        ]
    )


def test_damage_added_to_brawn_wins_over_a_total_as_on_the_site(folder):
    weapon = {"name": "Cane", "skill": "Melee", "damage": 9, "plus-damage": 1}
    folder.take("b.json", record(folder, weapons=[weapon]))
    assert folder.values()["mere-corvin.gear.cane.damage"] == 3


def test_they_get_a_genesys_sheet_beside_another_game(folder):
    folder.run("init --rules progeny")
    folder.take("adversaries.json")
    assert folder.values()["dock-tough.rules"] == "genesys"


def test_they_can_be_chosen_by_name_in_two_goes(folder):
    folder.take("adversaries.json --only mere")
    assert "dock-tough.name" not in folder.values()
    folder.run("character rename mere Widow")
    assert folder.take("adversaries.json")["files"][0]["summary"] == "1 adversary"
    names = [value for path, value in folder.values().items() if path.endswith(".name")]
    assert names == ["Dock Tough", "Widow"]
    assert "Did you mean Dock Tough" in folder.failure("adversaries.json --only 'Dock Tuff'")


def test_secret_ones_leave_no_trace_for_players(folder):
    folder.take("adversaries.json --secret")
    assert [path for path in folder.values(players=True) if not path.startswith("table.")] == []
    assert folder.stories(players=True) == []


def test_a_namesake_with_other_numbers_is_numbered(folder):
    folder.take("adversaries.json")
    (_, message), _ = folder.remarks("b.json", record(folder, type="Rival"))
    assert "called Mère Corvin 2" in message
    assert folder.values()["mere-corvin-2.kind"] == "rival"


def test_slips_in_a_record_are_reported_and_kept(folder):
    skills = {"Vigilence": 2, "Juggling": 1, "Cool": "lots"}
    gear = ["Rope", "rope", {"name": "Key", "opens": "the vault"}, None, "..."]
    text = record(folder, skills=skills, gear=gear, derived={"soak": None, "wounds": 9.0})
    assert [message for _, message in folder.remarks("b.json", text)] == snapshot(
        [
            "Mère Corvin: The sheet has the game's default for soak and strain.max.",
            'Mère Corvin: The skill "Vigilence" is read as Vigilance.',
            'Mère Corvin: There is no skill "Juggling", so it is kept in their note.',
            'Mère Corvin: Cool cannot be "lots", so it is kept in their note.',
            "Kept as text, for the table to apply: some qualities (Stun Setting) and the effects of talents.",
        ]
    )
    values, (note,) = folder.values(), folder.stories()
    assert (values["mere-corvin.vigilance"], values["mere-corvin.wounds.max"]) == (2, 9)
    assert values["mere-corvin.gear.rope-2.equipped"]
    assert all(kept in note for kept in ("Juggling: 1", "Cool: lots", "opens the vault"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("[]", "no adversaries"),
        ('[\n{"name": "A"},]', "b.json:2: This is not valid JSON"),
        ("[{“name”: 1}]", "straight double quotes"),
        ('{"version": 2}', "is JSON of a kind not read"),
        ("[" * 100_000, "nested too deeply: 50 levels at most"),
    ],
    ids=lambda value: value[:20],
)
def test_other_json_is_refused_with_its_cause(folder, text, cause):
    assert cause in folder.failure("b.json", text)


def test_secret_cannot_hide_one_who_is_in_the_open_and_says_so(folder):
    folder.take("adversaries.json --only mere")
    assert folder.run("import adversaries.json --only mere --secret").out == snapshot("""\
adversaries.json: nothing new.
adversaries.json: Mère Corvin is already in the open, and stays so. To hide them, first undo the import that added them, then import again with --secret.
There is nothing new, so nothing was recorded.
""")
    folder.run("undo")
    folder.take("adversaries.json --only mere --secret")
    assert "mere-corvin.name" not in folder.values(players=True)
    assert folder.remarks("adversaries.json --only mere --secret") == []
    assert "reveal mere-corvin" in folder.remarks("adversaries.json --only mere")[0][1]


def test_secret_speaks_of_one_who_was_numbered_or_renamed(folder):
    folder.take("adversaries.json --secret")
    folder.take("b.json", record(folder, type="Rival"))
    assert "Mère Corvin 2 is already in the open" in folder.remarks("b.json --secret")[0][1]
    folder.run("character rename dock Lout")
    assert "renamed" in folder.remarks("adversaries.json --only dock --secret")[0][1]


WEAPONS = [
    {"name": "Broken Bottle", "skill": "Melee", "plus-damage": 1, "critical": 4},
    {"name": "Net gun", "skill": "Ranged: Light", "damage": 2, "range": "Short"},
]
WATCHMAN = {
    "name": "Watchman",
    "type": "Rival.",
    "characteristics": dict.fromkeys(map(str.title, CHARACTERISTICS), 2),
    "derived": {"soak": 3, "wounds": 10, "strain": 14, "defence": [2, 1]},
    "skills": {"Negotiate": 2},
    "talents": ["Adversary 1", "Parry 2"],
    "weapons": [
        {"name": "Pike", "skill": "Melee", "damage": 5, "qualities": ["Pierce 2", "Defensive 1"]}
    ],
    "gear": "Jack (+1 Soak, patched), Whistle, 1,000 crowns",
}


def test_an_adversary_fights_by_its_own_numbers(folder):
    folder.take("w.json", json.dumps([WATCHMAN]))
    script = """
        expect watchman.strain.max 14
        expect watchman.negotiation 2
        expect watchman.talents "Parry 2"
        character add Rook brawn=3
        attack rook unarmed watchman result=1s
        expect table.check.pool gggrpkk
        attack watchman pike rook result=1s
        expect rook.wounds 5
    """
    folder.write("fight.play", script)
    assert folder.run("run fight.play").err == ""
    sheet = folder.run("sheet watchman").out
    assert all(it in sheet for it in ("Jack (+1 Soak, patched) ", "Whistle ", "1,000 crowns "))


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("weapons.json", "site/adversaries.json"),
        ("site/weapons.json", "site/adversaries.json"),
        ("arms.json", "site/adversaries.json arms.json"),
    ],
)
def test_a_weapon_given_by_name_is_looked_up(folder, place, words):
    folder.write("site/adversaries.json", folder.read("adversaries.json"))
    folder.write(place, json.dumps(WEAPONS))
    assert "only by name" not in str(folder.remarks(words))
    assert folder.values()["dock-tough.gear.broken-bottle.damage"] == 4


def test_a_list_of_weapons_alone_is_refused(folder):
    assert "together with the adversaries" in folder.failure("weapons.json", json.dumps(WEAPONS))


def test_a_broken_list_of_weapons_nearby_is_reported_and_stops_nothing(folder):
    folder.write("weapons.json", "[{")
    assert "not valid JSON" in str(folder.remarks("adversaries.json"))


def test_three_lines_put_a_group_of_four_in_the_turn_order(folder):
    folder.take("adversaries.json --offstage --secret")
    assert folder.run("character add Toughs like=dock count=4 veiled").status == 0
    assert folder.run("initiative roll").status == 0
    values = folder.values()
    assert (values["toughs.brawl"], values["table.initiative"]) == (3, ["NPC"])


def test_veiled_ones_show_players_only_their_names(folder):
    folder.take("adversaries.json --veiled")
    seen = folder.values(players=True)
    assert seen["dock-tough.name"] == "Dock Tough"
    assert not [path for path in seen if path.endswith(("soak", "adversary", "damage"))]
    assert folder.stories(players=True) == []
    assert "only for adversaries" in folder.failure("adversaries.json party.csv --veiled")
