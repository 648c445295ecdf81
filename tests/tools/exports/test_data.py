import csv
import io
import json
import re
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

from tests.tools.exports.conftest import export


def rows_of(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def test_csv_has_a_row_for_each_event(evening):
    rows = rows_of(export(evening, "csv"))
    with evening.ledger.reading() as reader:
        numbers = [str(entry.number) for entry in reader.entries() for _ in entry.events]
    assert [row["entry"] for row in rows] == numbers
    wound = next(row for row in rows if row["entry"] == "9")
    assert (wound["session"], wound["scene"], wound["characters"]) == ("1", "1", "Mara")
    assert (wound["text"], wound["changes"]) == ("Mara takes 2 wounds.", "Mara wounds 0 -> 2")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_csv_keeps_a_formula_as_text(table, text):
    table.play(f'character add "{text}"\nnote -- {text}\n-- and, "then"')
    rows = rows_of(export(table, "csv"))
    assert rows[0]["characters"] == "'" + text and rows[0]["text"].startswith("'" + text)
    assert rows[-1]["story"] == f'\'{text}\nand, "then"'


def test_csv_keeps_its_columns_where_a_semicolon_or_a_tab_also_parts_them(evening):
    evening.play("set mara wit=3 zeal=1\nnote -- Rain;=1+1\tand wind")
    unquoted = re.sub('"[^"]*"', "", export(evening, "csv").decode())
    assert not re.search("[;\t]", unquoted)


def test_a_warning_leaves_the_csv_rectangular(evening):
    evening.do("roll d6 secret")
    rows = rows_of(export(evening, "csv"))
    assert all(None not in row and None not in row.values() for row in rows)
    assert [row["secret"] for row in rows[-2:]] == ["no", "yes"]
    assert rows[-1]["dice"].startswith("d6:")


def test_jsonl_is_the_stored_bytes(evening):
    evening.play("note secret -- Two\n-- lines\u2028 é\nundo\nbranch other\nstrike 10")
    header, *rows, end = export(evening, "jsonl").split(b"\n")
    assert end == b""
    assert rows == [row.state for row in evening.ledger.history.journal.stored()]
    seal = sha256(rows[-1]).hexdigest()
    wanted = {"campaign-ledger": "journal", "format": 1, "rows": len(rows), "seal": seal}
    assert json.loads(header).items() >= wanted.items()


def test_the_players_jsonl_is_their_log_and_no_backup(campaign):
    campaign("init a.campaign")
    campaign("run -", "note -- One.\nnote secret -- Two.\nnote -- Three.")
    header, *entries = map(json.loads, campaign("export jsonl --as players").out.splitlines())
    assert header["campaign-ledger"] == "players-view" and "no backup" in header["warning"]
    assert entries == campaign("log --as players --json").json
    assert header["entries"] == len(entries) == 2


def test_a_damaged_journal_never_passes_for_a_backup(campaign, tmp_path):
    campaign("init a.campaign")
    campaign("run -", "note -- Gulls.\n" * 2500)  # enough for opening to start at a checkpoint
    with closing(sqlite3.connect("a.campaign")) as database, database:
        database.execute("DELETE FROM journal WHERE originator_version = 5")
    answer = campaign("export jsonl -o backup.jsonl")
    assert answer.status == 3 and "row 5" in answer.err
    assert [each.name for each in tmp_path.iterdir()] == ["a.campaign"]
