from pathlib import Path

import pytest

PLAY = """
character add Zoë meter.coin=3
note secret -- The tide\u2028is a lie.
branch side
meter change zoe coin +2
meter change zoe coin +1
undo
"""


@pytest.fixture
def source(campaign, folder):
    def run(line, stdin=""):
        return campaign(f"-c source.campaign {line}", stdin)

    run("init")
    assert run("run -", PLAY).status == run("export jsonl -o all.jsonl").status == 0
    return run


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\r\n")]
)
def test_a_journal_comes_back_whole(folder, source, encoding, end):
    text = folder.read("all.jsonl").replace("\n", end)
    assert folder.take("copy.txt", text.encode(encoding))["entries"] == 4
    for line in ("seal", "operations", "branches", "log", "--as players log", "redo"):
        assert folder.run(line).out == source(line).out
    assert folder.values()["zoe.meter.coin"] == 6


def test_a_campaign_that_holds_it_gains_nothing(folder, source):
    assert not folder.take("all.jsonl --dry-run")["recorded"]
    assert not Path("it.campaign").exists()
    folder.take("all.jsonl")
    folder.run("note -- Later.")
    seal = folder.run("seal").out
    assert folder.take("all.jsonl")["entries"] == 0
    assert folder.run("seal").out == seal


def test_it_never_goes_into_another_campaign(folder, source):
    assert "import it alone" in folder.failure("all.jsonl party.csv")
    folder.run("init")
    assert "campaign -c NEW.campaign import all.jsonl" in folder.failure("all.jsonl")


def test_the_players_view_is_no_backup(folder, source):
    source("--as players export jsonl -o seen.jsonl")
    assert "players' view, which is no backup" in folder.failure("seen.jsonl")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: rows[:-1], "cut short"),
        (lambda rows: [*rows, rows[-1]], "added to"),
        (lambda rows: rows[1:], "does not start with the header"),
        (lambda rows: [*rows[:-1], rows[-1][:40]], "bad.jsonl:8: Row 7 was edited"),
        (lambda rows: [row.replace("lie", "fib") for row in rows], "bad.jsonl:4: Row 3 was edited"),
        (lambda rows: [*rows[:2], rows[3], rows[2], *rows[4:]], "Row 2 does not follow"),
        (lambda rows: [rows[0].replace('"seal":"', '"seal":"0'), *rows[1:]], "the seal"),
        (lambda rows: [rows[0].replace('"format":1', '"format":2'), *rows[1:]], "upgrade"),
    ],
)
def test_a_damaged_journal_makes_no_campaign(folder, source, damage, cause):
    rows = folder.read("all.jsonl").removesuffix("\n").split("\n")
    assert cause in folder.failure("bad.jsonl", "\n".join(damage(rows)))
