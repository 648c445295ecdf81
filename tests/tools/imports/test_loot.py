import pytest
from inline_snapshot import snapshot

from tests.tools.imports.test_party import saved, workbook

ROWS = [["Spear", "1", "Ada"], ["Arrow", "2,500", "Bo"], ["Rope", "2", ""]]
HELD = {"ada.gear.spear": 1, "bo.gear.arrow": 2500, "party-stash.gear.rope": 2}
HEADINGS = ["Item", "Qty", "Carried by"]
CLEAN = saved([HEADINGS, *ROWS])


def held(folder, players=False):
    values = folder.values(players)
    items = [path.removesuffix(".equipped") for path in values if path.endswith(".equipped")]
    return {item: values.get(f"{item}.count", 1) for item in items}


AS_SAVED = {
    "clean": CLEAN,
    "name": saved([["name", "quantity", "belongs to"], *ROWS]),
    "question": saved([["ITEM NAME", "#", "Who has it?"], *ROWS], delimiter=";"),
    "by-character": saved([["Character", "Amount", "Loot"], *(row[::-1] for row in ROWS)]),
    "title": saved([["Loot", "spring"], [], HEADINGS, *ROWS, ["Total", "2503"], HEADINGS]),
    "numbered": saved([["#", *HEADINGS], *([n, *row] for n, row in enumerate(ROWS))]),
    "typed": "Item\tCount\tOwner\nSpear\t\tAda\nArrow\t2 500\tBo\nRope\tx2\tParty".encode("utf-16"),
    "stacked": "Item,Qty,Holder\nSpear,1,Ada\nArrow,2000,Bo\nRope,1,-\narrow,500,bo\nRope,1,",
    "spent": CLEAN + "Gem,1,sold\nTorch,0,Ada\n",
    "xlsx": workbook(
        Cover=[["Our game"]], Bag=[HEADINGS, ROWS[0], ["Arrow", 2500.0, "Bo"], ROWS[2]]
    ),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_loot_sheet_puts_items_on_characters_and_a_stash_once(folder, way):
    assert folder.take("a.csv", AS_SAVED[way])["files"][0]["format"] == "loot"
    assert held(folder) == held(folder, players=True) == HELD
    assert folder.take("renamed.csv", AS_SAVED[way])["entries"] == 0


def test_things_with_owners_are_no_characters(folder):
    folder.write(
        "a.csv", "name,damage,belongs to,Curse\nspear,d6,Ada,Bites\nsling,d4,Bag of holding"
    )
    assert folder.run("import a.csv").out == snapshot("""\
a.csv: 2 items.
a.csv:2: Ada is new, and is added as a character with no sheet.
a.csv:3: Bag of holding is new, and is added as a stash.
a.csv: The columns that import does not know are kept in secret notes.
Players will see 2 items, Ada and Bag of holding.
Imported 6 entries into a new campaign, it.campaign. To read it: log
""")
    assert held(folder) == {"ada.gear.spear": 1, "bag-of-holding.gear.sling": 1}
    assert folder.stories(players=True) == ["damage: d6", "damage: d4"]
    assert "spear\nCurse: Bites" in folder.stories()


@pytest.mark.parametrize(
    "text", ["Name,Owner,HP\nIvo,Sam,3", "Name,Weapon\nIvo,Axe", "Name,Player,Item\nIvo,Sam,Axe"]
)
def test_a_party_with_a_column_of_things_is_still_a_party(folder, text):
    assert folder.take("a.csv", text)["files"][0]["summary"] == "1 character"


def test_a_holder_is_found_by_a_word_or_a_player_whichever_file_comes_first(folder):
    folder.take("a.csv party.csv", "Item,Held by\nAxe,Zoë\nMap,jose")
    assert held(folder) == {"rook.gear.map": 1, "zoe-marsh.gear.axe": 1}
    assert "Axe" in folder.run("sheet zoe").out


def test_a_workbook_gives_its_party_and_its_loot_but_not_the_gms_treasure(folder):
    book = workbook(
        Loot=[HEADINGS, ROWS[0], ["Gem", "-1", "Ada"]],
        Party=[["Name", "HP"], ["Ada", 3]],
        Dungeon=[["Item", "Room"], ["Crown", 4]],
    )
    assert [line for line, _ in folder.remarks("a.xlsx", book)] == [0, 3]
    assert (held(folder), folder.values()["ada.meter.hp"]) == ({"ada.gear.spear": 1}, 3)


def test_a_changed_sheet_adds_its_new_rows_and_doubles_nothing(folder):
    folder.take("a.csv", CLEAN)
    changed = "Item,Qty,Carried by\nSpear,1,Bo\nArrow,40,Bo\nRope,2,\nRope,1,Ada"
    assert [line for line, _ in folder.remarks("a.csv", changed)] == [2, 3, 0]
    assert held(folder) == HELD | {"ada.gear.rope": 1}
    assert folder.take("a.csv")["entries"] == 0


def test_another_sheet_may_bring_more_of_the_same(folder):
    folder.take("a.csv", CLEAN)
    folder.take("b.csv", "Item,Qty,Carried by\nSpear,1,Ada\nGem,1,Ada")
    assert held(folder)["ada.gear.spear"] == 2


@pytest.mark.parametrize(("option", "tick"), [("--secret", ""), ("", "x")])
def test_secret_loot_waits_in_a_secret_stash(folder, option, tick):
    report = folder.take(f"a.csv {option}", f"Item,Owner,Secret\nCrown,Ada,{tick}")
    assert report["visibility"] == "Players will see none of it."
    assert held(folder) == {"secret-stash.gear.crown": 1}
    assert folder.stories() == ["Crown\nHeld by: Ada"]


def test_an_open_stash_never_takes_secret_loot_whatever_it_is_called(folder):
    folder.take("a.csv", "Item,Stored in\nRope,Secret stash")
    folder.take("b.csv --secret", "Item,Qty\nCrown,1")
    assert held(folder, players=True) == {"secret-stash.gear.rope": 1}
    assert held(folder)["secret-stash-2.gear.crown"] == 1


def test_a_part_of_a_name_never_means_a_secret_holder(folder):
    folder.take("p.csv", "Name,Secret\nMarta Reed,\nMarta Vale,x")
    folder.take("a.csv", "Item,Owner\nRope,Marta")
    assert held(folder, players=True) == {"marta-reed.gear.rope": 1}


def test_a_measure_is_one_item_and_a_spreadsheets_error_is_refused(folder):
    assert "is no count" in folder.remarks("a.csv", "Item,Qty\nRope,50 ft")[0][1]
    assert (held(folder), folder.stories()) == ({"party-stash.gear.rope": 1}, ["Amount: 50 ft"])
    assert "not a whole number" in folder.failure("b.csv", "Item,Qty\nGem,#DIV/0!")


def test_every_row_that_could_be_misread_is_named(folder):
    folder.take("p.csv", "Name\nMarta Reed\nMarta Vale\nTullius")
    rows = "A,1.200,\nB,-2,\nC,1,Marta\nD,1,Tulius\nE,1,Ada & Bo\nF,50 ft,\nG,1,Ada,more"
    assert folder.failure("a.csv", f"Item,Qty,Owner\n{rows}") == snapshot("""\
a.csv:2: "1.200" is not a whole number.
a.csv:3: The quantity is -2. List what is held now, not what was spent.
a.csv:4: C: "Marta" could be Marta Reed or Marta Vale.
a.csv:5: D: There is nobody called "Tulius". Did you mean Tullius? If not, add them first with character add or stash add.
a.csv:6: E: "Ada & Bo" seems to be several holders. Give each a row.
a.csv:8: This row has more cells than there are headings. Head every column, and put quotes round text that holds the separator.
6 errors; nothing was imported.
""")


def test_rules_mean_a_party_only_for_a_sheet_that_comes_alone(folder):
    folder.take("a.csv party.csv --rules genesys", "Name,Owner\nSpear,Rook")
    folder.take("b.csv --rules none", "Name,Owner\nIvo,Sam")
    assert (held(folder), folder.values()["ivo.name"]) == ({"rook.gear.spear": 1}, "Ivo")


def test_coins_are_money_under_the_name_that_their_holder_has_for_it(folder):
    folder.take("p.csv", "Name,Gold\nAda,35")
    rows = 'gp,250,Ada\n120 sp,,\nCoins,"1,200 cp",\nGold ring,2,Ada\nSilver,3 bars,Ada'
    remarks = folder.remarks("a.csv", f"Item,Qty,Owner\n{rows}")
    assert (2, "Ada had 35 gold already, and now has 285.") in remarks
    assert {path: it for path, it in folder.values(players=True).items() if ".meter." in path} == {
        "ada.meter.gold": 285,
        "party-stash.meter.sp": 120,
        "party-stash.meter.cp": 1200,
    }
    assert held(folder) == {"ada.gear.gold-ring": 2, "ada.gear.silver": 1}
    assert folder.take("a.csv")["entries"] == 0


def test_secret_coins_wait_in_the_secret_stash(folder):
    report = folder.take("a.csv --secret", "Item,Qty,Owner\nGold,900,Ada")
    assert report["visibility"] == "Players will see none of it."
    assert folder.values()["secret-stash.meter.gold"] == 900


def test_a_count_in_an_items_name_is_its_quantity(folder):
    folder.take("a.csv", "Item,Owner\nPotion x3,Ada\n2x Torch,Ada\nOil (x4),Ada\n10 x 10 rug,Ada")
    counts = {"potion": 3, "torch": 2, "oil": 4, "10-x-10-rug": 1}
    assert held(folder) == {f"ada.gear.{name}": count for name, count in counts.items()}


def test_a_remark_in_the_holders_cell_makes_no_character(folder):
    folder.take("a.csv", "Item,Owner\nWand,Ada (attuned)\nCloak,Sold to Quill\nOar,Lost Hope")
    assert held(folder) == {"ada.gear.wand": 1, "lost-hope.gear.oar": 1}
    assert folder.stories() == ["Wand\nHeld by: Ada (attuned)"]


@pytest.mark.parametrize(
    ("lines", "is_told"),
    [
        (["import a.md", "import party.csv", "import a.csv"], False),
        (["import a.md a.csv"], False),
        (["import a.md", "note -- They play on.", "import a.csv"], True),
        (["import a.md", "session start", "import a.csv"], True),
    ],
)
def test_loot_is_in_the_recap_of_a_session_in_play_but_not_of_an_old_one(folder, lines, is_told):
    folder.write("a.md", "They climb.")
    folder.write("a.csv", CLEAN)
    assert [folder.run(line).status for line in lines] == [0] * len(lines)
    assert ("Rope" in folder.run("export recap --as players").out) == is_told


def test_a_vaults_sheets_of_foes_and_of_treasure_that_nobody_holds_are_secret(folder):
    folder.write("v/Session 1.md", "They climb.")
    folder.write("v/Monsters/bosses.csv", "Name,HP\nLich,135")
    folder.write("v/Characters/party.csv", "Name,HP\nAda,9")
    folder.write("v/hoard.csv", "Item,Qty\nCrown,1")
    report = folder.take("v")
    assert report["visibility"] == "Players will see 1 session, 1 note and Ada."
    assert [it["message"] for it in report["remarks"]] == [
        'It is secret, because it is in the folder "Monsters".',
        "It is secret, because it names no holders.",
    ]
    assert "character add Lich npc secret" in folder.run("export play").out
    assert folder.take("v")["entries"] == 0
