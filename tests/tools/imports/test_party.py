import csv
import io
from datetime import date
from pathlib import Path

import pytest
from inline_snapshot import snapshot
from openpyxl import Workbook

from campaign_ledger.tools.imports.workbooks import workbook_grids
from tests.tools.imports.conftest import FILES

CLEAN = (FILES / "party.csv").read_text("utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, data = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def numbers(change):
    return [[change(c) if c.lstrip("-").isdigit() else c for c in row] for row in ROWS]


HEADINGS = ["Character Name", "PLAYER", " Brawn ", "Agility", "Wound Threshold", "Ranged (Light)"]
SWAPPED = [[row[1], row[0], *row[2:]] for row in ROWS]
AS_SAVED = {
    "semicolons": saved(numbers(lambda cell: f"{cell},00"), delimiter=";"),
    "tabs": saved(ROWS, delimiter="\t").encode("utf-16"),
    "sep-line": "sep=;\n" + saved(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
    "title": saved([["The party, spring"], ["Name"], [], *ROWS[:2], [""] * 8, *ROWS[2:]]),
    "margin": saved([["", *row, ""] for row in ROWS]),
    "headings": saved([[*HEADINGS, "Meter.Coin", "Notes"], *ROWS[1:]]),
    "repeated-headings": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "total": saved([*ROWS, ["Total", "", "7"]]),
    "exponents": saved(numbers(lambda cell: f"{int(cell):.3E}")),
    "guarded": saved(numbers(lambda cell: f'="{cell}"')),
    "sideways": saved(zip(*ROWS, strict=True)),
    "sideways-name-second": saved([["", *row] for row in zip(*SWAPPED, strict=True)]),
    "sideways-xlsx": workbook(Party=[["Title"], *zip(*numbers(float), strict=True)]),
    "xlsx": workbook(Cover=[["Our game"]], Party=[["Title"], [], *numbers(float)]),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(folder, way):
    folder.take("party.csv")
    clean = folder.values(), folder.stories()
    assert (clean[0]["zoe-marsh.wounds.max"], clean[0]["o'dell.meter.coin"]) == (14, -4)
    assert (clean[0]["rook.player"], clean[1][0]) == ("José", "Owes the guild, and knows it.")
    folder.run("undo")
    folder.take("other.csv", AS_SAVED[way])
    assert (folder.values(), folder.stories()) == clean


@pytest.mark.parametrize(
    ("game", "text", "wanted"),
    [
        ("progeny", "Vigor,Life Lines,favor.Ash\n2/5,3,1", {"vigor.max": 5, "favor.ash": 1}),
        ("rest", "Brawn,Max Health,injury.Burn\n2,9,1", {"health": 9, "injury.burn": 1}),
        ("director", 'Size,Social Energy\n"1,5",4', {"size": "1.5", "social-energy": 4}),
        ("genesys", "Wounds,Knowledge: Lore\n3 / 12,2", {"wounds": 3, "lore": 2}),
    ],
)
def test_the_columns_of_any_game_tell_which_it_is(folder, game, text, wanted):
    ((_, message),) = folder.remarks("a.csv", "Name," + text.replace("\n", "\nIvo,"))
    values = folder.values()
    assert (values["ivo.rules"], "so it is enabled" in message) == (game, True)
    assert {key: values[f"ivo.{key}"] for key in wanted} == wanted


def test_with_no_game_numbers_are_meters(folder):
    assert folder.remarks("a.csv", "Name,HP,Max Luck,Armor Class\nIvo,7/12,3,15") == []
    assert {k: v for k, v in folder.values().items() if ".meter." in k} == snapshot(
        {
            "ivo.meter.armor-class": 15,
            "ivo.meter.hp": 7,
            "ivo.meter.hp.max": 12,
            "ivo.meter.luck": 3,
            "ivo.meter.luck.max": 3,
        }
    )


def test_a_row_may_name_its_game_and_be_a_secret_npc(folder):
    folder.take("a.csv", "name,game,npc,secret,brawn\nIvo,Rest,,,3\nVex,genesys,x,TRUE,4")
    values = folder.values()
    assert (values["ivo.rules"], values["vex.brawn"], values["vex.npc"]) == ("rest", 4, True)
    assert "vex.name" not in folder.values(players=True)


def test_a_column_that_is_no_field_is_kept_and_reported(folder):
    text = "name,Brawm,True name\nIvo,3,The Drowned King"
    assert folder.remarks("a.csv --rules genesys", text) == snapshot(
        [
            (
                0,
                'The column "Brawm" is no field, so it is kept as a meter. Did you mean brawn or brawl?',
            ),
            (
                0,
                'The column "True name" is no field, so it is kept in a secret note on each character.',
            ),
        ]
    )
    assert folder.values()["ivo.meter.brawm"] == 3
    assert folder.stories() == ["True name: The Drowned King"]
    assert folder.stories(players=True) == []


def test_a_sheet_imported_again_adds_new_rows_and_overwrites_nobody(folder):
    folder.take("party.csv")
    folder.run("wound rook 2")
    text = CLEAN.replace("Rook,José,2", "Rook,José,5") + "Ivo,Kim,4,1,9,0,0,\n"
    ((line, message),) = folder.remarks("party.csv", text)
    assert (line, "Rook is in the campaign already" in message) == (3, True)
    values = folder.values()
    assert (values["rook.brawn"], values["rook.wounds"], values["ivo.brawn"]) == (2, 2, 4)


@pytest.mark.parametrize("heading", ["Coin", "meter.coin"])
def test_thousands_are_read_in_a_column_of_whole_numbers(folder, heading):
    remarks = folder.remarks("a.csv", f'name,{heading}\nIvo,"1,200"\nVex,35\nKit,"-2,000,000"')
    assert remarks == [
        (0, f'The column "{heading}" holds whole numbers, so 1,200 is read as 1200.')
    ]
    values = folder.values()
    assert [values[f"{it}.meter.coin"] for it in ("ivo", "vex", "kit")] == [1200, 35, -2_000_000]


@pytest.mark.parametrize("other", ["1,820", "2,5", "tall"])
def test_a_comma_that_may_be_a_decimal_point_is_not_taken_for_thousands(folder, other):
    folder.take("a.csv", f"name;Height\nIvo;1,750\nVex;{other}")
    assert folder.stories() == ["Height: 1,750", f"Height: {other}"]


def test_a_name_that_is_wrapped_in_its_cell_is_one_name(folder):
    folder.take("a.csv", 'name,coin\n"Captain Ada \nMarsh",3')
    assert folder.values()["captain-ada-marsh.name"] == "Captain Ada Marsh"


def test_every_bad_row_is_named(folder):
    text = 'name,brawn\nIvo,strong\nVex,2\nKit,"1,200"'
    assert folder.failure("a.csv --rules genesys", text) == snapshot("""\
a.csv:2: Ivo: brawn: "strong" is not a whole number.
a.csv:4: Kit: brawn: "1,200" is not a whole number.
2 errors; nothing was imported.
""")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n", "is empty"),
        ("who,brawn\nIvo,2", 'no column headed "name"'),
        ("name,brawn", "no characters below"),
        ("name,brawn,Brawn\nIvo,2,3", "mean the same"),
        ("name,wounds,max wounds\nIvo,2/9,8", "Two columns give wounds.max"),
        ("name,brawn\nIvo,2\nivo,3", "a.csv:3: ivo is on line 2 too"),
        ("name,notes\nIvo,tall, thin", "a.csv:2: This row has more cells"),
        ('name,notes\nIvo,"tall\nVex,thin\n', "a.csv:2: A quote is opened"),
        ("name,secret\nIvo,perhaps", "neither yes nor no"),
        (workbook(A=[["name", "wounds"], ["Ivo", date(2026, 3, 10)]]), "has become a date"),
        (workbook(A=[["name", "brawn"], ["Ivo", "=1+1"]]), "formula with no value"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "xlsx",
)
def test_a_sheet_that_could_be_misread_is_refused(folder, text, cause):
    assert cause in folder.failure("a.csv --rules genesys", text)


def test_thresholds_under_bare_headings_are_refused(folder):
    text = "Name,Player,Brawn,Wounds,Strain\nRook,Sam,3,14,12"
    assert folder.failure("a.csv", text) == snapshot("""\
a.csv:2: Rook: With wounds at 14, they would start at or over a threshold that the sheet does not give (the game's default, 13). The column "Wounds" is read as wounds suffered so far. If it is the threshold, head it "Wound Threshold". To give both, write them as in 2/12. With strain at 12, they would start at or over a threshold that the sheet does not give (the game's default, 12). The column "Strain" is read as strain suffered so far. If it is the threshold, head it "Strain Threshold". To give both, write them as in 2/12.
1 error; nothing was imported.
""")
    folder.take("a.csv", text.replace("Wounds,Strain", "Wound Threshold,Strain Threshold"))
    paths = ("wounds", "wounds.max", "strain", "strain.max")
    assert [folder.values()[f"rook.{path}"] for path in paths] == [0, 14, 0, 12]


@pytest.mark.parametrize(
    ("game", "text", "column"),
    [
        ("genesys", "Strain\nIvo,12", "Strain Threshold"),
        ("genesys", "Wounds\nIvo,40", "Wound Threshold"),
        ("genesys", "Wounds,Max Wounds\nVex,1,9\nIvo,12,", "Wound Threshold"),
        ("progeny", "Wounds\nIvo,40", "Wound Threshold"),
    ],
)
def test_harm_that_reaches_a_threshold_nobody_gave_is_refused(folder, game, text, column):
    assert f'head it "{column}"' in folder.failure(f"a.csv --rules {game}", f"Name,{text}")


@pytest.mark.parametrize("game", ["genesys", "progeny"])
def test_harm_with_no_threshold_is_reported_once(folder, game):
    ((_, message),) = folder.remarks(f"a.csv --rules {game}", "Name,Wounds\nIvo,1\nVex,0")
    assert 'read as wounds suffered so far. If it is the threshold, head it "Wound T' in message
    assert folder.values()["ivo.wounds"] == 1


@pytest.mark.parametrize(
    ("game", "text", "field", "wanted"),
    [
        ("genesys", "Wounds\nIvo,15/14", "wounds", (15, 14)),
        ("genesys", "Strain,Strain Threshold\nIvo,12,12", "strain", (12, 12)),
        ("progeny", "Wounds,Life Lines\nIvo,1,2", "wounds", (1, 4)),
        ("progeny", "Vigor\nIvo,4", "vigor", (4, 4)),
        ("rest", "Health\nIvo,9", "health", (9, 9)),
        ("director", "Morale\nIvo,7", "morale", (7, 7)),
    ],
)
def test_a_given_threshold_or_a_full_pool_needs_no_remark(folder, game, text, field, wanted):
    assert folder.remarks(f"a.csv --rules {game}", f"Name,{text}") == []
    assert (folder.values()[f"ivo.{field}"], folder.values()[f"ivo.{field}.max"]) == wanted


def test_a_sideways_sheet_is_turned_and_reported(folder):
    text = "Name,Rook,Vex\nBrawn,3,2\nAgility,2,4\nWounds,1/12,0/14\nLore,1"
    assert folder.remarks("a.csv", text)[0] == snapshot(
        (1, "The fields run down the side, so each column is read as a character.")
    )
    values = folder.values()
    assert [value for path, value in values.items() if path.endswith(".name")] == ["Rook", "Vex"]
    assert (values["rook.lore"], values["vex.agility"], values["vex.wounds.max"]) == (1, 4, 14)
    assert folder.take("a.csv")["entries"] == 0


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Name,Rook,Vex\nHP,3,2\nLevel,1,1\nGrit,2,2", ["Rook", "Vex"]),
        ("Name,Rook,Charm\nBrawn,3,2\nAgility,2,4", ["Charm", "Rook"]),
        ("Name,Rook\nBrawn,3", ["Rook"]),
        ("Name,Brawn\nCharm,3\nWit,2", ["Charm", "Wit"]),
        ("Name,Grit\nCharm,3\nRook,2", ["Charm", "Rook"]),
    ],
)
def test_the_fields_tell_which_way_round_a_sheet_is(folder, text, names):
    folder.take("a.csv", text)
    assert [value for path, value in folder.values().items() if path.endswith(".name")] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Rook,Vex\nBrawn,3,2\nAgility,2,4\nWounds,12,14", "Vex: With wounds at 14"),
        ("Name,Rook,rook\nBrawn,3,2", "Rook heads two columns"),
        ("Rook,Vex,Name\n3,2,Brawn\n2,4,Agility", "Make that column the first"),
        (",Rook,Vex\nBrawn,3,2", "run across the top"),
    ],
)
def test_a_sideways_sheet_is_refused_with_its_cause(folder, text, cause):
    assert cause in folder.failure("a.csv", text)


def test_secrecy_asked_too_late_is_reported(folder):
    folder.take("a.csv", "Name,Secret\nIvo,")
    for words, text in (("a.csv --secret", None), ("a.csv", "Name,Secret\nIvo,x")):
        assert "Ivo is already in the open" in folder.remarks(words, text)[0][1]


def test_genesys_defence_and_talents_as_sheets_head_them(folder):
    headings = "Name,Defense,Ranged Defense,Talents,Career Skills\n"
    folder.take("p.csv --rules genesys", headings + "Rook,1,2,Swift; Grit 2,Melee; Cool")
    values = folder.values()
    assert (values["rook.defence.melee"], values["rook.defence.ranged"]) == (1, 2)
    assert values["rook.talents"] == ["Swift", "Grit 2"]
    assert values["rook.career-skills"] == ["melee", "cool"]
    assert "defence.melee and defence.ranged" in folder.failure("q.csv", "Name,Defence\nWren,1/0")


def test_a_column_that_a_newer_field_cannot_take_does_not_stop_the_import(campaign):
    Path("party.csv").write_text("Name,Brawn,Career Skills\nRook,3,Basket weaving\nAsh,2,Melee\n")
    campaign("init it --rules genesys")
    answer = campaign("import party.csv")
    assert (answer.status, 'no skill "basket-weaving"' in answer.out + answer.err) == (0, True)
    assert campaign("get rook.brawn").out == "3\n"
    assert campaign("get ash.career-skills").out == "melee\n"
    assert "Career Skills: Basket weaving" in campaign("log").out


@pytest.mark.parametrize(
    "heading", ["Party Member Name", "Character's name", "Char. Name", "HERO", "Name (PC)"]
)
def test_the_column_of_names_has_many_headings(folder, heading):
    folder.take("a.csv", f"The party\n{heading},Dex Score\nAda,16")
    assert folder.values()["ada.meter.dex-score"] == 16


def test_a_loose_heading_yields_to_a_plain_one_and_may_say_npc(folder):
    folder.take("a.csv", "Hero,Name\n2,Ada")
    folder.take("b.csv", "NPC Name,HP\nQuill,4")
    assert (folder.values()["ada.meter.hero"], folder.values()["quill.npc"]) == (2, True)


def test_money_has_thousands_even_with_no_small_number_beside_it(folder):
    folder.take("a.csv", 'Name,Gold\nAda,"2,500"')
    assert folder.values()["ada.meter.gold"] == 2500


def test_a_line_break_in_a_cell_is_read_as_excel_stores_it():
    (grid,) = workbook_grids("party.xlsx", workbook(Party=[["Rope_x000D_\nLamp_x000D_"]]))[1:]
    assert grid.rows == [(1, ["Rope\nLamp"])]
