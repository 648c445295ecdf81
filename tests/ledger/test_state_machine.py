"""Random play against a model that copies everything and knows nothing of rows or caches."""

import os
import random
import sqlite3
import tempfile
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace

from campaign_ledger.domain.common.pins import ChooseForRecap
from campaign_ledger.domain.common.reveals import Reveal
from campaign_ledger.domain.core.commands import EarlierEntry
from campaign_ledger.domain.core.dice import Dice, NeedsDice
from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.core.state import State
from campaign_ledger.domain.engine import decide
from campaign_ledger.domain.entries import evolve
from campaign_ledger.domain.game_files.events import GameLoaded
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, Refusal
from campaign_ledger.ledger.maintenance.verify import verify
from campaign_ledger.ledger.permissions import ANY_PLAYER
from campaign_ledger.projections.narration import narrate
from campaign_ledger.projections.sheets import status
from campaign_ledger.projections.values import all_values
from tests.conftest import seeded_roller
from tests.random_play import random_line

SET_UP = """
rules add progeny
rules add genesys
rules add rest
rules add director
character add Mara player=Ana vigor=2 wit=4 zeal=3 wounds=1 meter.coin=3
character add Tull player=Ana vigor=3 wit=3 zeal=3
character add Rook rules=genesys brawn=3 wounds.max=14 strain.max=13 medicine=2
character add Juno rules=rest brawn=6 health=12 health.max=16
character add Kael rules=director energy=40 social-energy=20 morale=20
character add Shade npc secret rules=genesys wounds.max=9 strain.max=9
weapon add tull Sabre handling=balanced range=close
weapon add rook Bow skill=ranged damage=6
session start
scene start
"""
RUNS = int(os.environ.get("FUZZ", "200")) // 25  # `make faults` raises it
seeds = st.integers(0, 2**32).map(random.Random)
played = set()  # the kinds of thing that the runs really did


class Played(NamedTuple):
    number: int
    command: object
    dice: tuple
    given: tuple  # the faces that the command does not itself hold
    events: tuple
    state: State


def state_of(line):
    return line[-1].state if line else SHIPPED_GAMES.empty_state()


def extended(line, number, command, recorded=(), roller=None, events=()):
    def recall(wanted):
        found = [each for each in line if each.number == wanted]
        return EarlierEntry(found[0].command.story, found[0].events) if found else None

    made = decide(state_of(line), command, Dice(roller, recorded), number, recall, events)
    again = Dice(recorded=made.dice)
    decide(state_of(line), command, again, number, recall, events)
    return [*line, Played(number, command, made.dice, tuple(again.reused), made.events, made.state)]


def open_events(events):
    """A secret event may mask the others, as a veiled target hides its dice in a pool."""
    found = [event for event in events if not event.secret]
    for secret in (event for event in events if event.secret):
        found = list(filter(None, map(secret.mask, found)))
    return found


def with_those_that_stand(line, later):
    for each in later:
        try:
            line = extended(line, each.number, each.command, each.dice, events=each.events)
        except (Refusal, BadInput):
            played.add("conflict")
    return line


def parsed(text, line, whole=()):
    """In a correction, `last` is still the end of the `whole` line."""

    def point(word):
        if word == "last" and line:
            return (whole or line)[-1].number
        if word.isdigit() and any(each.number == int(word) for each in line):
            return int(word)
        raise BadInput(word)

    state = state_of(line)
    return command_grammar(state.games).parse(tokenize(text), Scope(state, point)).verb


class Branch:
    def __init__(self, line):
        self.line, self.past, self.future = line, [], []

    def move(self, line):
        self.past.append(self.line)
        self.line, self.future = line, []


class Campaign(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "it.campaign")
        self.ledger = Ledger.create(self.path)
        self.branches = {"main": Branch([])}
        self.working = self.published = "main"
        self.last_number = 0
        self.stored = []

    def teardown(self):
        try:
            verdict = verify(self.ledger.history.store)
            assert (verdict.ok, verdict.ignored_checkpoints) == (True, 0), verdict
            played.update(["checkpoint"] * verdict.checkpoints)
        finally:
            self.ledger.close()
            self.folder.cleanup()

    @property
    def branch(self):
        return self.branches[self.working]

    def enter(self, text, seed=0):
        """Both take the line, or both turn it down."""
        self.ledger.roller, line = seeded_roller(seed), self.branch.line
        try:
            line = extended(line, self.last_number + 1, parsed(text, line), (), seeded_roller(seed))
        except (Refusal, BadInput) as error:
            with pytest.raises(type(error) if isinstance(error, Refusal) else BadInput):
                self.ledger.do(text)
            return
        assert self.ledger.do(text).entry.number == self.last_number + 1
        self.last_number += 1
        self.branch.move(line)
        played.add(type(line[-1].command).__struct_config__.tag.partition(".")[0])

    @initialize(chance=seeds)
    def set_up(self, chance):
        for text in SET_UP.strip().splitlines():
            self.enter(text)
        assert len(self.branch.line) == len(SET_UP.strip().splitlines())
        self.play(chance)

    @rule(chance=seeds)
    def play(self, chance):
        for _ in range(20):
            scope = Scope(state_of(self.branch.line))
            self.enter(random_line(chance, scope), chance.random())

    def step(self, verb, steps, one_step):
        trial = Branch(self.branch.line)
        trial.past, trial.future = list(self.branch.past), list(self.branch.future)
        if all(one_step(trial) for _ in range(steps)):
            self.ledger.do(f"{verb} {steps}")
            self.branches[self.working] = trial
            played.add(verb)
        else:
            with pytest.raises(Refusal):
                self.ledger.do(f"{verb} {steps}")

    @rule(steps=st.integers(1, 3))
    def undo(self, steps):
        def back(it):
            if not (it.past or it.line):
                return False
            own = bool(it.past)
            it.future.append((it.line, own))
            it.line = it.past.pop() if own else it.line[:-1]
            return True

        self.step("undo", steps, back)

    @rule(steps=st.integers(1, 2))
    def redo(self, steps):
        def forward(it):
            if not it.future:
                return False
            line, own = it.future.pop()
            it.past += [it.line] * own
            it.line = line
            return True

        self.step("redo", steps, forward)

    def cut_point(self, chance):
        """How many entries to keep: mostly a late point, so that there is still a table."""
        line = self.branch.line
        kept = max(chance.randint(0, len(line)) for _ in range(3))
        return kept, line[kept - 1].number if kept else 0

    @rule(chance=seeds)
    def rewind(self, chance):
        kept, number = self.cut_point(chance)
        self.ledger.do(f"rewind {number}")
        if kept < len(self.branch.line):
            self.branch.move(self.branch.line[:kept])

    @rule(chance=seeds)
    def fork(self, chance):
        kept, number = self.cut_point(chance)
        name = f"b{len(self.branches)}"
        self.ledger.branch(name, at=number)
        self.branches[name] = Branch(self.branch.line[:kept])
        self.working = name

    @rule(chance=seeds, publish=st.booleans())
    def switch(self, chance, publish):
        self.working = chance.choice(list(self.branches))
        self.ledger.switch(self.working)
        if publish:
            self.ledger.do(f"publish {self.working}")
            self.published = self.working

    @rule(chance=seeds, verb=st.sampled_from(["amend", "insert", "strike"]))
    def correct(self, chance, verb):
        kept, number = self.cut_point(chance)
        line = self.branch.line
        if not kept:
            return
        base, old = line[: kept - (verb != "insert")], line[kept - 1]
        text = f"strike {number} conflicts=drop"
        if verb != "strike":
            if not (found := self.legal_edit(chance, base, old if verb == "amend" else None)):
                return
            edit, base = found
            text = f"{verb} {number} conflicts=drop {'to' if verb == 'amend' else 'then'} {edit}"
        self.ledger.do(text)
        self.last_number += verb == "insert"
        self.branch.move(with_those_that_stand(base, line[kept:]))
        played.add(verb)
        self.check_as_if_typed_afresh()

    def legal_edit(self, chance, base, old):
        for _ in range(10):
            same_verb = type(old.command) if old and chance.random() < 0.7 else None
            edit = random_line(chance, Scope(state_of(base)), same_verb)
            number, dice = (old.number, old.dice) if old else (self.last_number + 1, ())
            try:
                return edit, extended(base, number, parsed(edit, base, self.branch.line), dice)
            except (NeedsDice, Refusal, BadInput):
                continue
        return None

    @rule(chance=seeds)
    def pick(self, chance):
        source, line = chance.choice(list(self.branches)), self.branch.line
        here = {each.number for each in line}
        new = [each for each in self.branches[source].line if each.number not in here]
        if not (new := [each for each in new if chance.random() < 0.8]):
            return
        entries = ",".join(str(each.number) for each in new)
        self.ledger.do(f"pick {source} entries={entries} conflicts=drop")
        if len(picked := with_those_that_stand(line, new)) > len(line):
            self.branch.move(picked)
            played.add("pick")
            self.check_as_if_typed_afresh()

    def check_as_if_typed_afresh(self):
        fresh, before, numbers = Ledger.create(), SHIPPED_GAMES.empty_state(), {}
        for each in self.branch.line:
            command = each.command
            if isinstance(command, Reveal) and command.what[0] == "entry":
                command = replace(command, what=("entry", numbers[command.what[1]]))
            if isinstance(command, ChooseForRecap):  # it changes no value
                continue
            if isinstance(each.events[0], GameLoaded) and each.state == before:
                continue  # it stands, though a correction has loaded the same file earlier
            faces = tuple((roll.die, roll.face) for roll in each.given)
            text = command_grammar(before.games).format(command, Scope(before), faces)
            numbers[each.number], before = fresh.do(text).entry.number, each.state
        assert fresh.values() == self.ledger.values()

    @rule()
    def reopen(self):
        self.ledger.close()
        self.ledger = Ledger.open(self.path)

    @rule(chance=seeds)
    def look_back(self, chance):
        kept, number = self.cut_point(chance)
        assert self.ledger.values(at=number) == all_values(state_of(self.branch.line[:kept]))

    @invariant()
    def agrees_with_the_model(self):
        with self.ledger.reading() as reader:
            assert reader.state() == state_of(self.branch.line)
            assert [(it.number, it.events) for it in reader.entries()] == [
                (it.number, it.events) for it in self.branch.line
            ]

    @invariant()
    def players_have_the_public_events_of_the_published_branch(self):
        line = self.branches[self.published].line
        public = [event for each in line for event in open_events(each.events)]
        with self.ledger.acting(ANY_PLAYER).reading() as reader:
            assert reader.state() == evolve(SHIPPED_GAMES.empty_state(), public)
            shown = repr([status(reader.state(), ""), *map(narrate, reader.latest(12))])
        secret = [each for each in state_of(line).subjects.values() if each.secret]
        assert not any(each.name == "Shade" and each.name in shown for each in secret)

    @invariant()
    def the_rules_hold(self):
        for game in SHIPPED_GAMES:
            import_module(f"tests.domain.games.{game}.invariants").check(state_of(self.branch.line))

    @invariant()
    def no_stored_row_ever_changes(self):
        with closing(sqlite3.connect(self.path)) as database:
            rows = database.execute("SELECT * FROM journal ORDER BY originator_version").fetchall()
        assert rows[: len(self.stored)] == self.stored
        self.stored = rows


def test_random_play_agrees_with_the_model(monkeypatch):
    monkeypatch.setattr("campaign_ledger.ledger.history.history.EVERY", 7)
    # Shrinking gains little on seeds, and takes minutes.
    effort = settings(max_examples=RUNS, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Campaign, settings=effort)


def test_one_long_evening_does_everything_that_the_machine_can(monkeypatch):
    monkeypatch.setattr("campaign_ledger.ledger.history.history.EVERY", 7)
    played.clear()
    chance, it = random.Random(0), Campaign()
    it.set_up(chance)
    for verb in ("amend", "insert", "strike") * 3:
        it.fork(chance)
        it.play(chance)
        it.undo(3)
        it.reopen()
        it.redo(2)
        it.correct(chance, verb)
        it.switch(chance, publish=True)
        it.pick(chance)
        it.agrees_with_the_model()
        it.players_have_the_public_events_of_the_published_branch()
    it.teardown()
    wanted = {"core", *SHIPPED_GAMES, "undo", "redo", "amend", "insert", "strike", "pick"}
    assert played >= wanted | {"conflict", "checkpoint"}
