"""Play in a folder that is a small disk of its own, with less and less room. Prints what it met."""

import os
import shutil
import sys
from pathlib import Path

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.maintenance.copy import copy
from campaign_ledger.ledger.maintenance.verify import verify

STEP = "meter change mara count 1 -- " + "So it went. " * 200


def play(path, room, met):
    """Leave `room` bytes free, and give how many steps were acknowledged."""
    filler, steps = path.with_name("filler"), 0
    filler.write_bytes(bytes(shutil.disk_usage(path.parent).free - room))
    try:
        with Ledger.open(path) as ledger:
            try:
                copy(ledger.history.store, path.with_name("copy"), SHIPPED_GAMES)
            except StorageError as error:
                met.add(f"no copy: {'full' in str(error)}")
            for warning in ledger.run("session start\nsession end").warnings:
                met.add(f"no backup: {'full' in warning or 'space' in warning}")
            while True:
                steps += ledger.run(f"{STEP}\n{STEP}").operations
    except StorageError as error:
        met.add(f"no entry: {'full' in str(error)}")
    filler.unlink()
    return steps


def main(folder):
    met = set()
    for room in range(0, 400_000, 12_288):
        path = folder / str(room) / "game.campaign"
        path.parent.mkdir()
        with Ledger.create(path) as ledger:
            ledger.run("character add Mara\nmeter add mara Count 0" + f"\n{STEP}" * 10)
        steps = play(path, room, met)
        with Ledger.open(path) as ledger:
            assert ledger.get("mara.meter.count") == 10 + steps
            ledger.do(STEP)
        for top, _, names in os.walk(path.parent):
            for name in names:  # whatever was left is a whole campaign
                with Ledger.open(Path(top, name)) as ledger:
                    assert verify(ledger.history.store).ok
                    assert ledger.get("mara.meter.count") >= 10
        shutil.rmtree(path.parent)
    print(sorted(met))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
