import os
import stat

import pytest

from campaign_ledger.ledger import BadInput, Ledger
from campaign_ledger.ledger.maintenance.backup import KEPT
from tests.ledger.conftest import STEP, count, files, sound, sql, started

EVENING = f"session start\n{STEP}\nsession end"


@pytest.fixture
def folder(path):
    return path.with_name("game.campaign-backups")


def counts(folder):
    found = []
    for path in sorted(folder.glob("0*.campaign")):
        with Ledger.open(path) as backup:
            sound(backup)
            found.append(count(backup))
    return found


def test_the_latest_sessions_are_kept_and_nothing_else_is_removed(path, folder):
    folder.mkdir()
    for name in ("mine.campaign", ".old.draft", ".in-use.draft"):
        (folder / name).touch()
    os.utime(folder / ".old.draft", (0, 0))
    with Ledger.open(path) as ledger:
        for _ in range(KEPT + 2):
            assert ledger.run(EVENING).warnings == ()
    assert counts(folder) == [6, 7, 8, 9, 10]
    assert [name for name in files(folder) if name[0] != "0"] == [".in-use.draft", "mine.campaign"]


def test_each_way_of_ending_a_session_keeps_one(campaign, path, folder):
    campaign("session start")
    assert campaign("session end").status == 0
    assert campaign("run -", f"{EVENING}\n{EVENING}").status == 0
    with Ledger.open(path) as ledger:
        ledger.do("session start")
        ledger.acting(ledger.access).do("session end", request_id="r")
        ledger.do("session end", request_id="r")
    assert counts(folder) == [3, 5, 5]
    assert campaign("status").status == 0  # the folder still has one campaign


def test_none_is_kept_when_no_session_ends(path, folder):
    with Ledger.open(path) as ledger:
        ledger.run(EVENING, dry_run=True)
        with pytest.raises(BadInput):
            ledger.run(f"{EVENING}\nnonsense")
        ledger.do("session start")
        ledger.do("session end", dry_run=True)
        ledger.backups = False
        ledger.acting(ledger.access).do("session end")
    assert not folder.exists()


def test_the_demo_keeps_none(campaign, tmp_path):
    assert campaign("demo").status == 0
    assert files(tmp_path) == ["demo.campaign"]


def test_a_bare_backup_name_leaves_the_folder_one_campaign(campaign, path):
    assert "finale.backup" in campaign("backup finale").out
    assert campaign("seal").out == campaign("-c finale.backup seal").out != ""


def test_a_failed_backup_is_a_warning(campaign, folder):
    folder.write_text("in the way")
    campaign("session start")
    answer = campaign("session end")
    assert (answer.status, "backup in game.campaign-backups failed" in answer.out) == (0, True)
    assert "failed" in campaign("run - --json", EVENING).json["warnings"][0]
    assert campaign("get mara.meter.count").out == "4\n"


def test_hidden_damage_never_drives_out_a_sound_backup(path, folder):
    with Ledger.open(path) as ledger:
        for _ in range(KEPT):
            ledger.run(EVENING)
        sql(path, "UPDATE journal SET state = x'00' WHERE originator_version = 4")
        (warning,) = ledger.run(EVENING).warnings
    assert "row 4 was edited" in warning
    assert counts(folder) == [4, 5, 6, 7, 8]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_backup_is_as_private_as_its_campaign(campaign, path, folder):
    path.chmod(0o600)
    campaign("run -", EVENING)
    campaign("backup kept.backup")
    made = [path.with_name("kept.backup"), *folder.iterdir()]
    assert [stat.S_IMODE(each.stat().st_mode) for each in made] == [0o600] * 2


def test_backup_never_overwrites_and_is_the_gms_alone(campaign, path):
    started(path.with_name("other.backup")).close()
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    for line, status in [
        ("backup other.backup", 2),
        ("backup game.campaign", 2),
        ("copy other.backup game", 2),
        ("backup ./", 2),
        ("backup nowhere/x", 3),
        ("backup x --dry-run", 2),
        ("backup x --as players", 1),
        ("copy game.campaign x --as players", 1),
        ("salvage x --as players", 1),
    ]:
        assert campaign(line).status == status, line
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before
