"""Every reader refuses a file that is past a limit, and says which."""

import io
import json
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from campaign_ledger.domain.core import limits
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.files.text import long_line
from campaign_ledger.ledger.writes.scripts import numbered_lines

GUARD = {"name": "Guard", "type": "Rival", "characteristics": {"Brawn": 3}}
DEEP = "nested too deeply: 50 levels at most"


def workbook(more_rows):
    """A sheet with one character, and then these rows of XML."""
    book, plain, result = Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["name", "coin"])
    book.active.append(["Ada", 3])
    book.save(plain)
    with ZipFile(plain) as source, ZipFile(result, "w") as target:
        for name in source.namelist():
            end = b"</sheetData>"
            target.writestr(name, source.read(name).replace(end, more_rows.encode() + end))
    return result.getvalue()


def lines(pattern, count, start=0):
    return "".join(pattern.format(n=n) for n in range(start, start + count))


RULE_FILES = {
    "deep key": ("a." * 1200 + "b = 1", DEEP),
    "deep table": ("[" + "a." * 1200 + "b]", DEEP),
    "deep list": ("a = " + "[" * 5000 + "]" * 5000, DEEP),
    "long number": ("genesys.a = " + "9" * 5000, "numbers stop at 999,999,999"),
    "long hex number": ("genesys.a = 0x" + "f" * 5000, "numbers stop at 999,999,999"),
    "long key": ("a" * 40_000 + " = 1", "2,000 characters at most"),
    "many settings": (lines("k{n} = 1\n", 1001), "too many rules: 1,000 at most"),
    "large": ("#" * 1_000_001, "1 MB at most"),
}


@pytest.mark.parametrize("case", RULE_FILES)
def test_a_rule_file_past_a_limit_is_refused(folder, case):
    text, cause = RULE_FILES[case]
    folder.write("a.toml", text)
    folder.run("init")
    answer = folder.run("rules load a.toml")
    assert answer.status == 2
    assert cause in answer.err
    assert len(answer.err) < 300


IMPORTS = {
    "rows.csv": (lambda: "name\n" + lines("A{n}\n", 10_000), "too many rows: 10,000"),
    "columns.csv": (lambda: "name" + ",a" * 1000, "too many columns: 1,000"),
    "cells.csv": (lambda: ("name" + "," * 999 + "\n") * 501, "too many cells: 500,000"),
    "line.csv": (lambda: "name\n" + "a" * 200_001, "200,000 characters at most"),
    "gap.csv": (lambda: "name\n" + "\n" * 1_048_575 + "Ada", "too many lines: 1,048,576"),
    "spaces.csv": (lambda: "name,a\n" + ("\xa0," * 999 + "\n") * 501 + "Ada,1", "too many cells"),
    "large.csv": (lambda: "a" * 25_000_001, "25 MB at most"),
    "far.xlsx": (
        lambda: workbook('<row r="999999999"><c r="A999999999"><v>1</v></c></row>'),
        "row 999,999,999",
    ),
    "wide.xlsx": (
        lambda: workbook(lines('<row r="{n}"><c r="XFD{n}"><v></v></c></row>', 40, start=3)),
        "too many cells: 500,000",
    ),
    "elements.xlsx": (lambda: workbook("<row/>" * 500_000), "500,000 XML elements"),
    "deep.json": (lambda: "[" * 51 + "]" * 51, DEEP),
    "number.json": (lambda: "[" + "9" * 5000 + "]", "a number that is too large"),
    "records.json": (lambda: json.dumps([{}] * 10_001), "too many records: 10,000"),
    "gear.json": (lambda: json.dumps(GUARD | {"gear": ["Rope"] * 1001}), "1,000 members"),
    "large.json": (lambda: " " * 10_000_001, "10 MB at most"),
    "quotes.md": (lambda: ">" * 51 + " Deep.", DEEP),
    "lists.md": (lambda: "- " * 26 + "Deep.", DEEP),
    "nodes.md": (lambda: "```mechanics\n" + "a {\n" * 60 + "}\n" * 60 + "```", DEEP),
    "block.md": (lambda: "```mechanics\n" + "a" * 100_001 + "\n```", "100,000 characters"),
    "lines.md": (lambda: "a\n" * 100_001, "too many lines: 100,000"),
    "meters.md": (lambda: lines("`iv-meter:M{n}|5|4`\n", 1001), "clocks: 1,000 at most"),
    "large.md": (lambda: "a" * 5_000_001, "5 MB at most"),
}


@pytest.mark.parametrize("name", IMPORTS)
def test_an_import_past_a_limit_is_refused(folder, name):
    content, cause = IMPORTS[name]
    folder.write(name, content())
    answer = folder.run(f"import {name}")
    assert answer.status == 2
    assert cause in answer.err


@pytest.mark.parametrize(
    ("limit", "most", "words", "cause"),
    [
        ("FILES", 2, "vault", "too many files and folders"),
        ("FILES", 2, "vault/*.md", "too many files and folders"),
        ("IMPORT_BYTES", 10, "vault", "This import is too large"),
        ("UNZIPPED_BYTES", 1000, "a.xlsx", "Once it is unzipped"),
        ("BACKUP_LINE", 100, "a.jsonl", "a line that is too long"),
    ],
)
def test_the_limits_that_are_costly_to_reach_hold_when_lowered(
    folder, monkeypatch, limit, most, words, cause
):
    for number in range(3):
        folder.write(f"vault/{number}.md", "She rests.")
    folder.write("a.xlsx", workbook(""))
    folder.run("init")
    folder.run("export jsonl -o a.jsonl")
    monkeypatch.setattr(limits, limit, most)
    assert cause in folder.failure(words)


def test_a_long_block_is_refused_before_any_block_is_parsed(folder, monkeypatch):
    monkeypatch.setattr("campaign_ledger.tools.imports.iron_vault.blocks.parse", pytest.fail)
    text = '```mechanics\nadd 1 "Luck"\n```\n' + IMPORTS["block.md"][0]()
    assert "a.md:4: This block is too long" in folder.failure("a.md", text)


@pytest.mark.parametrize("end", ["", "\n", "\r\n", "\nb"])
@pytest.mark.parametrize("before", range(8))
def test_the_first_long_line_is_found_wherever_it_starts(monkeypatch, before, end):
    monkeypatch.setattr(limits, "LINE", 5)
    assert long_line("ab\n" * before + "a" * 5 + end) == 0
    assert long_line("ab\n" * before + "a" * 6 + end) == before + 1


def test_a_story_of_too_many_lines_is_refused_without_reading_them_all(folder):
    script = "note -- Short.\nnote -- Long.\n" + "-- Again.\n" * 100_000
    assert len(list(numbered_lines(script))[-1][1]) < limits.LINE + 100
    folder.write("a.play", script)
    folder.run("init")
    answer = folder.run("run a.play")
    assert (answer.status, folder.stories()) == (2, [])
    assert "a.play:2: That line is too long" in answer.err


def test_a_journal_at_the_limit_of_nesting_is_read_whole(folder):
    folder.take("a.md", ">" * 50 + " Deep.")
    assert folder.stories() == ["Deep."]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_empty_rows_after_a_sheet_do_not_count(folder, name):
    if name == "a.csv":
        content = "name,coin\nAda,3\n" + ",\n" * 100_000
    else:
        content = workbook(lines('<row r="{n}"><c r="B{n}" s="0"/></row>', 100_000, start=3))
    assert folder.take(name, content)["files"][0]["summary"] == "1 character"
    assert folder.values()["ada.meter.coin"] == 3


def test_a_party_sheet_of_2000_rows_is_read_whole(folder):
    folder.write("a.csv", "name,coin\n" + lines("Hero {n},{n}\n", 2000))
    assert folder.run("import a.csv").status == 0
    values = folder.values()
    assert [values[f"hero-{n}.meter.coin"] for n in range(2000)] == list(range(2000))


def test_the_index_of_names_follows_renames_and_retirement():
    with Ledger.create() as ledger:
        ledger.run(
            "character add Ada\ncharacter rename ada Bo\ncharacter add Cy\ncharacter retire cy"
        )
        with ledger.reading() as reader:
            cast = reader.state().subjects
    assert cast.named("Ada") is None
    assert (cast.named("BO").name, cast.named("cy").retired) == ("Bo", True)
