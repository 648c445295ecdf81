"""Random play on two or three copies."""

import os
import random

import pytest

from campaign_ledger.domain.core.dice import Dice
from campaign_ledger.domain.core.verbs import game_of, subjects_in
from campaign_ledger.domain.engine import decide
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES, registry_of
from campaign_ledger.ledger import LedgerError
from campaign_ledger.ledger.queries.entry_notation import command_line
from campaign_ledger.projections.changes import changes
from campaign_ledger.projections.players import public
from tests.random_play import random_line

SEEDS = range(int(os.environ.get("MERGES", "2")))
SHEETS = {
    "progeny": "vigor=3 wit=3 zeal=3",
    "genesys": "brawn=3 wounds.max=12 strain.max=12",
    "rest": "brawn=6 health=16",
    "director": "energy=40 social-energy=20 morale=20",
}
OWN = {"Ida": ["Ash", "Birch", "Cedar", "Damson"], "Joe": ["Wren", "Lark", "Tern", "Plover"]}


def start(game):
    lines = [f"rules add {game}", "session start", "scene start"]
    for word, *_ in OWN.values():
        for name in (f"{word}ford player={word}ley", f"{word}ton secret npc", f"{word}by veiled"):
            lines.append(f"character add {name} {SHEETS[game]} meter.{word}=20")
    return "\n".join(lines)


def verbs_of(game):
    return [it for it in SHIPPED_GAMES.commands if game_of(it) in ("core", game)]


def play_apart(laptop, gm, chance, game):
    """Legal lines that name only this GM's subjects, and change no value that is not theirs."""
    words = OWN[gm]

    def own(text):
        return any(word.lower() in text.lower() for word in words)

    for _ in range(250):
        with laptop.ledger.reading() as reader:
            scope, recall = reader.scope(), reader.recall(reader.head)
        line = random_line(chance, scope, chance.choice(verbs_of(game)), words)
        before, dice = scope.state, Dice(laptop.ledger.roller)
        try:
            command = command_grammar(registry_of(before)).parse(tokenize(line), scope).verb
            after = decide(before, command, dice, reader.last_number + 1, recall).state
        except LedgerError:
            continue
        names = [before.subjects[who].name for who in subjects_in(command)]
        names += [it.path for it in changes(before, after)]
        names += [it.name for it in (*after.clocks.values(), *after.plans.values())]
        names += [seat] if isinstance(seat := getattr(command, "to", 0), str) and seat else []
        shared = ("story", "turns", "tables", "rules", "calendar")
        if all(map(own, names)) and all(getattr(after, it) == getattr(before, it) for it in shared):
            faces = ",".join(f"{roll.die}:{roll.face}" for roll in dice.used if not roll.typed)
            typed, _, story = line.partition(" -- ")
            laptop.do(f"{typed} dice={faces} -- {story}")


def hidden_parts(entry):
    seen = public(entry)
    return seen and (seen.command.story, [type(event) for event in seen.events])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", SHEETS)
def test_play_on_separate_characters_merges_to_playing_both_in_turn(laptops, game, seed):
    ida, joe = laptops(start(game))
    chance, shared = random.Random(seed), len(ida.entries())
    play_apart(ida, "Ida", chance, game)
    play_apart(joe, "Joe", chance, game)
    in_turn = ida.copy(ida.location.with_stem("in-turn"), "Joe")
    with joe.ledger.reading() as reader:
        steps = list(reader.steps(start=shared))
    assert len(steps) > 10
    numbers = {}
    for step in steps:  # as a person would type them in, by their names
        verb, _, rest = (line := command_line(step, dice=True)).partition(" ")
        if verb in ("reveal", "pin", "omit") and (point := rest.split()[0]).isdigit():
            line = line.replace(point, str(numbers.get(int(point), point)), 1)
        numbers[step.entry.number] = in_turn.do(line).entry.number
    apart = [*ida.entries(), *joe.entries()[shared:]]
    assert ida.merge(joe).preview.exposed == ()
    assert (ida.table(), ida.log()) == (in_turn.table(), in_turn.log())
    assert list(map(hidden_parts, ida.entries())) == list(map(hidden_parts, apart))
    joe.merge(ida)
    assert (joe.values(), joe.players.values()) == (ida.values(), ida.players.values())
    assert ida.findings("drift") == joe.findings("drift") == []


def do_anything(laptop, chance, game, story):
    numbers = [entry.number for entry in laptop.entries()] or [0]
    one, other = (chance.choice(numbers[-12:]) for _ in range(2))
    with laptop.ledger.reading() as reader:
        line = random_line(chance, reader.scope(), chance.choice(verbs_of(game)))
    line = f"{line.partition(' -- ')[0]} -- {story}"
    corrections = [
        "undo",
        "undo 2",
        "redo",
        f"strike {one} conflicts=drop",
        f"move {one} after={other} conflicts=drop",
        f"amend {one} conflicts=drop -- {story}",
        f"insert {one} conflicts=drop then {line}",
    ]
    try:
        laptop.do(chance.choice(corrections) if chance.random() < 0.25 else line)
    except LedgerError:
        return


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("names", [("Ida", "Joe"), ("Ida", "Joe", "Kay")], ids=len)
@pytest.mark.parametrize("game", ["progeny", "genesys"])
def test_any_play_and_any_merges_double_nothing_and_end_in_one_table(laptops, game, names, seed):
    copies, chance = laptops(start(game), *names), random.Random(seed)
    for turn in range(10):
        for laptop, name in zip(copies, names, strict=True):
            for step in range(chance.choice([0, 6, 12])):
                do_anything(laptop, chance, game, f"{name}-{turn}-{step}")
        ours, theirs = chance.sample(copies, 2)
        known = {"", *(entry.command.story for entry in ours.entries())}
        ours.merge(theirs, f"drop,{chance.choice(['ours', 'theirs'])}")
        assert not ours.merge(theirs).recorded
        stories = ours.stories().split()
        assert len(stories) == len(set(stories))
        hidden = {it.command.story for it in theirs.entries() if it.secret} - known
        assert not [it for it in ours.entries() if it.command.story in hidden and not it.secret]
        if chance.random() < 0.5:
            theirs.merge(ours)
            assert (theirs.stories(), theirs.values()) == (ours.stories(), ours.values())
    for laptop in copies:
        assert laptop.findings("drift") == []
