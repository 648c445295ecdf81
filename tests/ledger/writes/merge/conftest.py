import re
from contextlib import ExitStack
from itertools import count

import pytest

from campaign_ledger.ledger import Ledger
from tests.conftest import Table, seeded_roller

START = """
rules add progeny
character add Mara player=Ana vigor=3 meter.hp=10
character add Tull player=Ben vigor=3 meter.hp=10
character add Shade secret npc meter.hp=10
session start
meter change mara hp -1 -- One.
meter change tull hp -1 -- Two.
note -- Three.
"""


class Laptop(Table):
    """One copy of a campaign, with its own GM and its own dice."""

    def __init__(self, location, by, stack):
        self.location, self._stack = location, stack
        ledger = stack.enter_context(Ledger.open(location, by=by))
        ledger.roller, ledger.backups = seeded_roller(by), False
        super().__init__(ledger)

    def copy(self, location, by):
        self.ledger.save_as(location)
        return Laptop(location, by, self._stack)

    def merge(self, other, conflicts="", **options):
        return self.ledger.merge(other.location, conflicts=conflicts, **options)

    def entries(self):
        with self.ledger.reading() as reader:
            return list(reader.entries())

    def stories(self):
        return " ".join(filter(None, (entry.command.story for entry in self.entries())))

    def findings(self, kind):
        with self.ledger.reading() as reader:
            audit = self.ledger.audit(reader)
        assert audit.ok
        return [it for it in audit.findings if it.kind == kind]

    def table(self):
        """All that the GM and the players can read, but for the entries' numbers."""
        log = [re.sub("#[0-9]+", "#", line) for line in self.players.log()]
        return self.values(), self.players.values(), self.stories(), log


@pytest.fixture
def laptops(tmp_path):
    """`laptops(script, *names)` gives a copy of one campaign for each GM."""
    files = count()
    with ExitStack() as stack:

        def start(script=START, *names):
            first, *others = names or ("Ida", "Joe")
            folder = tmp_path / str(next(files))
            folder.mkdir()
            with Ledger.create(folder / f"{first}.campaign", title="Harbour") as ledger:
                ledger.run(script)
            one = Laptop(folder / f"{first}.campaign", first, stack)
            return one, *(one.copy(folder / f"{name}.campaign", name) for name in others)

        yield start


@pytest.fixture
def pair(laptops):
    return laptops()
