"""The chain, seals and the audit, on files that someone has been at."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.journal.rows import RowMapper
from campaign_ledger.ledger.storage import create_store


@pytest.fixture
def seal(campaign):
    campaign("init it")
    campaign("run -", "\n".join(f"note -- row{row}" for row in range(2, 7)))
    return campaign("seal").out.strip()


def tamper(*statements):
    with closing(sqlite3.connect("it.campaign")) as database, database:
        for statement in statements:
            database.execute(statement)


def edit(row):
    return (
        "UPDATE journal SET state = CAST(replace(CAST(state AS TEXT), 'row', 'wor') AS BLOB) "
        f"WHERE originator_version = {row}"
    )


def move(old, new):
    return f"UPDATE journal SET originator_version = {new} WHERE originator_version = {old}"


REMOVE_3 = "DELETE FROM journal WHERE originator_version = 3"


@pytest.mark.parametrize(
    ("statements", "row", "problem"),
    [
        ([edit(3)], 3, "was edited"),
        ([edit(6)], 6, "was edited"),
        ([REMOVE_3], 3, "is missing"),
        ([REMOVE_3, move(4, 3), move(5, 4), move(6, 5)], 3, "does not follow"),
        ([move(3, 9), move(4, 3), move(9, 4)], 3, "does not follow"),
    ],
)
def test_verify_names_the_first_bad_row(campaign, seal, statements, row, problem):
    tamper(*statements)
    before = Path("it.campaign").read_bytes()
    for verb in ("verify", "audit"):
        answer = campaign(verb)
        assert answer.status == 1
        assert answer.out.startswith(f"Row {row} {problem}")
    assert campaign("note -- more").status == 3
    assert Path("it.campaign").read_bytes() == before


def test_a_journal_extends_an_earlier_seal(campaign, seal):
    campaign("note -- later")
    assert campaign(f"verify --seal {seal} --json").json["sealed_row"] == 6
    assert campaign(f"verify --seal {seal[:16].upper()}").status == 0
    assert campaign("verify --seal abc").status == 2


def test_only_a_seal_catches_a_cut_tail(campaign, seal):
    tamper("DELETE FROM journal WHERE originator_version = 6")
    assert (campaign("verify").status, campaign(f"verify --seal {seal}").status) == (0, 1)


def test_only_a_seal_catches_a_rebuilt_chain(campaign, seal):
    with Ledger.open("it.campaign") as ledger:
        operations = [row.operation for row in ledger.history.journal.rows()]
    rows, previous = [], ""
    for number, operation in enumerate(operations, 1):
        row = RowMapper("it", SHIPPED_GAMES).new_row(
            number, replace(operation, by="Forger", previous=previous, check="")
        )
        rows.append(row.data)
        previous = row.hash
    create_store("forged.campaign", rows)
    assert campaign("-c forged.campaign verify").status == 0
    assert campaign(f"-c forged.campaign verify --seal {seal}").status == 1


def test_the_audit_lists_what_rests_on_someones_word_and_still_passes(campaign):
    campaign("init it --rules progeny")
    campaign("character add Mara vigor=1 wit=1 zeal=1")
    for line in (
        "--by Ana intermission start 7 waive=winter",
        "--by Ben set mara wounds=2",
        "--by Cas roll 1d6 faces=6",
        "--by Dee roll 1d20",
        "undo",
        "--by Eli amend 4 reason=misread to set mara wounds=1 --yes",
    ):
        assert campaign(line).status == 0
    answer = campaign("audit --json")
    assert answer.status == 0
    assert [(it["kind"], it["number"], it["by"]) for it in answer.json["findings"]] == [
        ("waiver", 3, "Ana"),
        ("set", 4, "Eli"),
        ("typed-dice", 5, "Cas"),
        ("abandoned-roll", 6, "Dee"),
        ("correction", 4, "Eli"),
    ]
