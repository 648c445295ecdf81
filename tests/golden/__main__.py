"""Write a new golden campaign from the stages: python -m tests.golden NAME"""

import json
import sys
from tempfile import TemporaryDirectory
from unittest.mock import patch

from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.permissions import player_access
from tests.conftest import seeded_roller
from tests.golden.test_golden import HERE, readings
from tests.random_play import GAMES, STAGES

HISTORY = """
switch main
character add "Zoë O'Brien" player=Ana meter.hp=10
meter change zoe hp -4 -- “Ouch,” she says.
-- 二行目
mark blow
roll zoe 3d6
meter change zoe hp +9
undo 2
redo 2
amend blow reason="It was less" to meter change zoe hp -2
insert blow then item add zoe Rope
note -- A slip.
mark slip
strike slip -- Typed by mistake.
branch side at=blow
clock add Tide 4 veiled
switch main
pick side
clock tick tide
rewind blow
undo
session start
mark evening
note -- Too early.
note -- Late.
move last after=evening
amend last with secret
strike evening whole
session start date=unknown
note format=markdown -- It was **late**.
pin last
note secret format=markdown -- The *truth*.
mark truth
omit truth
reveal truth
publish side
publish main
"""

path = HERE / f"{sys.argv[1]}.campaign"
# Frequent checkpoints put a stale cache in the file too, as every old campaign has.
with patch("campaign_ledger.ledger.history.history.EVERY", 100), Ledger.create(path) as ledger:
    ledger.roller, ledger.folder = seeded_roller(), STAGES
    ledger.backups = False
    for game in GAMES:
        ledger.branch(f"{game}-stage", at=0)
        ledger.run((STAGES / f"{game}.play").read_text("utf-8"))
    ledger.run(HISTORY)
    with TemporaryDirectory() as folder:
        ledger.save_as(laptop := f"{folder}/laptop.campaign")
        with Ledger.open(laptop, by="Ben") as other:
            other.run("clock add Storm 4\nclock tick storm")
        ledger.merge(laptop)
        ledger.run("undo\nclock add Fog 4")
        with Ledger.open(laptop, by="Ben") as other:
            other.run("item add zoe Lamp\nunequip zoe lamp")
        ledger.merge(laptop)
    ledger.batch("party.csv", lambda batch: [batch.enter(f"character add {n}") for n in "XY"])
    ledger.acting(player_access(ledger.last_seen().state(), "Ana")).do("roll zoe 1d20")
    ledger.run("note -- Undone, and waiting to be redone.\nundo")
    expected = json.dumps(readings(ledger), indent=1, ensure_ascii=False)
path.with_suffix(".json").write_text(expected + "\n", "utf-8")
