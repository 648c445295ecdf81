"""A marker word is planted in every kind of secret, and must reach no player by any route."""

import io
import random
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from campaign_ledger.domain.common.notes import NoteWritten, WriteNote
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Forbidden, Ledger, LedgerError
from campaign_ledger.ledger.permissions import ANY_PLAYER
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.verbs.base import Query
from tests.catalog import TOOLS
from tests.conftest import seeded_roller
from tests.random_play import random_line

MARKER = "canaryq"
NEAR_MISSES = ["canary", "canarq", "can"]
SET_UP = """
rules add progeny
rules add genesys
rules add rest
rules add director
rules add fifth
rules add forged
character add Thorn rules=fifth hp=90
character add Mara player=Ana vigor=2 wit=4 zeal=3
character add Rook rules=genesys player=Ben brawn=3 wounds.max=14 strain.max=13
character add Juno rules=rest brawn=6 health=16
character add Kael rules=director energy=40 social-energy=20 morale=20
session start
scene start "The docks"
clock add Alarm 6 veiled
place add Saltmarket
item add mara "Iron key"
calendar use gregorian
date 1924-03-01
"""
PLANTS = [
    "note secret -- {}",
    "note mara secret -- {}",
    "roll mara 1d6 secret -- {}",
    "clock add {0} 8 secret -- {0}\nclock tick {0} 8 -- {0}\nclock remove {0}",
    "clock add {0} 8 secret\nclock tick {0}",
    "clock tick alarm -- {}",
    "character add {0} secret vigor=3 wit=3 zeal=3 player={0}\nact {0} clash crit-fail -- {0}",
    "character add {0} secret npc vigor=3 wit=3 zeal=3\nspotlight {0}\nitem add {0} {0}",
    "character add {0} secret npc rules=genesys wounds.max=9\n"
    "weapon add {0} {0} skill=melee damage=9\ninitiative {0},rook\n"
    "attack {0} {0} rook difficulty=1 result=2s waive={0} -- {0}\nturn next",
    "character add {0} secret rules=rest brawn=1 health=3\n"
    "ability add {0} {0} when=scene-start\nproject add {0} {0} scenes=1\nscene start",
    "character add {0} secret rules=director energy=9\nrisk {0} hazard={0} -- {0}",
    "character add {0} secret rules=none\ncharacter rename {0} Stranger\nreveal stranger",
    "define card 4 {0} -- {0}",
    "define cutscene Pry cost=2 fail={0} success=Seen crit={0} crit-fail={0} secret -- {0}\n"
    "character add {0} secret\nintermission start 2\ncutscene {0} pry crit\n"
    "cutscene mara pry success\nscene start\n"
    # Too dear for the open play that follows to roll it.
    "rules set progeny.custom-cutscenes.pry.cost 100",
    "place add {0} secret in=saltmarket -- {0}\ndescribe {0} {0}={0}\nclock add Tide 4 for={0}",
    "faction add {0} secret -- {0}\nthread add Rumour about={0},mara\nearn {0},mara Coin 3",
    "stash add {0} secret\nitem add {0} Bell count=3 -- {0}\ngive {0} mara bell count=1 -- {0}",
    "thread add {0} secret due=+1 -- {0}\noccasion add {0}y -9 secret -- {0}\ndate +2",
    "describe mara job=Clerk\ndescribe mara job={0} {0}=x secret -- {0}",
    "character add Ogre veiled rules=genesys meter.{0}=1\nweapon add ogre {0} skill=melee damage=9\n"
    "attack ogre {0} rook difficulty=1 result=2s\nitem add ogre Key -- {0}\n"
    "character add Cub like=ogre copies=2\ncondition add ogre Weak meter.{0}-=1",
    "character add {0} secret npc rules=genesys adversary=2 talents={0} meter.xp=5\n"
    "weapon add {0} {0} skill=melee damage=9 crit=1 qualities={0}\ninitiative roll {0},rook\n"
    "attack {0} {0} rook as=incidental result=1s+2a\nspend {0} crit roll=1\n"
    "spend {0} 1a -- {0}\nbuy {0} talent {0}y tier=1\nstimpack {0} rook\n"
    "check rook cool vs={0} vs-skill=cool assist={0} as=incidental result=1s\nencounter end",
    "character add Spy secret npc rules=none meter.{0}=1\nitem add spy {0}\nreveal spy veiled",
    "meter add mara {0} 5 secret\nset mara meter.{0}+=1\npay mara {0} 1 to=rook\n"
    "condition add mara Tired meter.{0}-=1\nmeter remove mara {0}",
    "character add {0} secret npc rules=fifth hp=9 slots.1=1\nattack {0} thorn 1d4 faces=20 -- {0}\n"
    "cast {0} 1 {0}\nattack thorn {0} 9 faces=19\ncheck thorn arcana secret -- {0}",
    "character add Thug veiled rules=forged harm.1={0}\nrecover thug\nset thug harm.2={0}",
    "note secret format=markdown -- **{0}**\npin last -- {0}\nplan add {0}z -- {0}\npin last",
    "note to=Ben -- {0}\npin last\nroll d6 secret -- {0}\nomit last -- {0}",
    "encounter start\ncharacter add {0} secret npc rules=fifth hp=9\ndamage {0} 9\npin last\n"
    "thread add {0}t secret\nthread close {0}t\nclock add {0}c 2 secret\nclock tick {0}c",
    "note to=Ben -- {0}\nroll rook d6 to=Ben -- {0}",
    "plan add {0} goal={0} -- {0}\nplan add Open -- {0}\nscene start plan=open",
    "note -- {0}\nundo",
    "character add {0} rules=none\nundo",
    "note -- kept\nmark here\nnote -- {0}\nrewind here",
    "note -- {0}\nmark here\namend here reason={0} to note -- Put right.",
    "note -- {0}\nmark here\nstrike here -- {0}",
    "note -- kept\nmark here\ninsert here reason={0} then note -- Forgotten.",
    "note -- {0}\namend last reason={0} -- Told again.",
    "clock add {0} 4 -- {0}\namend last with secret",
    "note secret -- {0}\nnote -- kept\nmark here\nnote secret -- x\nmove here after=last -- {0}",
    "scene start {0}\nmark here\nnote -- {0}\nstrike here whole -- {0}",
    "mark {}",
    "branch {0}\nnote -- {0}\nclock add {0} 2\nswitch main",
    "branch {0}\nnote -- fine\nswitch main\npick {0} reason={0}",
]


def planted(path, seed):
    """Every kind of secret, in a random order, with random open play around and after it."""
    chance = random.Random(seed)
    with Ledger.create(path) as ledger:
        ledger.roller = seeded_roller(seed)
        ledger.run(SET_UP)
        for index, plant in enumerate(chance.sample(PLANTS, len(PLANTS))):
            ledger.run(plant.format(f"{MARKER}{index}x"))
        open_play = [
            each
            for each in SHIPPED_GAMES.commands
            if "reveal" not in each.usage and "sooth" not in each.usage
        ]
        for _ in range(80):
            # Names come from the players' view, so this play types no secret in the open.
            with ledger.acting(ANY_PLAYER).reading() as reader:
                line = random_line(chance, reader.scope(), chance.choice(open_play))
            if not line.startswith(("character re", "rename ", "set ")):
                attempt(ledger, line)
        ledger.run(f"branch {MARKER}-now\nnote -- {MARKER}")
        return ledger.history.heads.last_number


def attempt(ledger, line):
    try:
        return str(ledger.do(line))
    except LedgerError as error:
        return str(error)


def text_in(path):
    if path.is_dir():
        return "".join(each.name + text_in(each) for each in path.iterdir())
    data = path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return data.decode(errors="replace")


def assert_clean(text, line):
    assert MARKER not in text.lower(), line


@pytest.fixture(scope="module", params=[1, 2])
def original(tmp_path_factory, request):
    path = tmp_path_factory.mktemp("secrets") / "it.campaign"
    return path, planted(path, request.param)


@pytest.fixture
def last_number(campaign, original):
    path, number = original
    shutil.copy(path, "it.campaign")
    return number


def test_no_reading_verb_shows_players_a_secret(campaign, last_number):
    looks = [tool for tool in TOOLS if issubclass(tool, Query)]
    for tool in looks:
        for flags in ("", "--json"):
            answer = campaign(f"--as players {tool.example} {flags}")
            assert answer.status == 0, (tool.example, answer.err)
            assert_clean(answer.out + answer.err, tool.example)
    points = [f"{verb} {n}" for verb in ("status --at", "get --at", "diff") for n in (20, 50, 70)]
    points += [f"show {number}" for number in range(last_number + 1)]
    paths = [f"why {path}" for path in campaign("--as players get --json").json if "table." in path]
    paths += [f"about {name}" for name in ("mara", "saltmarket", "ogre", "spy", "rumour")]
    paths += [
        "rules show",
        "cycles",
        "threads all",
        "calendar all",
        "where bell",
        "where key",
        "balance",
        "find ogre mara",
    ]
    for line in ["log", "operations", "replay", "get", *points, *paths]:
        answer = campaign(f"--as players {line} --json")
        assert_clean(answer.out + answer.err, line)
    assert MARKER in campaign("log").out  # the GM does see it


def test_a_whisper_reaches_no_other_player(campaign, last_number):
    for line in ("log", "about rook", "find note rolls", "export markdown", "export jsonl"):
        assert MARKER in campaign(f"--as players --by Ben {line}").out
        answer = campaign(f"--as players --by Ana {line}")
        assert answer.status == 0
        assert_clean(answer.out, line)


def test_an_export_with_one_players_whispers_says_so(campaign):
    campaign("init it")
    campaign("run -", "character add Mara player=Ana\nnote to=Ana -- Psst.\npin last")
    assert "Ana's view, with whispers" in campaign("--as players --by Ana export markdown").out
    assert "with whispers" in campaign("--as players --by Ana export csv -o mine.csv").out
    assert "the players' view" in campaign("--as players export markdown").out
    assert "Psst" not in campaign("--as players --by Ana export recap").out


def test_no_export_shows_players_a_secret(campaign, last_number):
    for name, form in FORMATS.items():
        answer = campaign(f"--as players export {name} -o out-{name}{form.suffix}")
        assert answer.status == 0, answer.err
        assert_clean(text_in(Path(f"out-{name}{form.suffix}")) + answer.out + answer.err, name)
    for options in ("--discord", "--session 0-99", "--session 0-99 --by Ben"):
        answer = campaign(f"--as players export recap {options}")
        assert answer.status == 0, answer.err
        assert_clean(answer.out, options)
    assert MARKER in campaign("export markdown").out
    assert MARKER in campaign("export recap --session 0-99").out


def test_every_other_verb_is_closed_to_players_or_reads_through_the_filter(campaign, last_number):
    for tool in TOOLS:
        if not issubclass(tool, Query):
            answer = campaign(f"--as players {tool.example}")
            assert_clean(answer.out + answer.err, tool.example)
            assert tool.by_players or "Only the GM" in answer.err


def test_no_error_or_suggestion_shows_players_a_secret(campaign, last_number):
    for tool in (tool for tool in TOOLS if issubclass(tool, Query)):
        form = usage_of(tool)
        for word in NEAR_MISSES:
            lines = [f"{tool.example.split(' --')[0]} --{key} {word}" for key in form.options]
            slots = [word if slot.field else slot.word for slot in form.slots]
            lines += [shlex.join(slots), f"--branch {word} {tool.example}"]
            for line in lines:
                answer = campaign(f"--as players {line}")
                assert_clean(answer.out + answer.err, line)
    for line in ("get table.clock.canary", "get canary.wounds", "why canary1x.name", "show can@3"):
        answer = campaign(f"--as players {line}")
        assert answer.status == 2
        assert_clean(answer.err, line)


def test_nothing_that_a_player_enters_is_answered_with_a_secret(campaign, last_number):
    chance, accepted = random.Random(0), 0
    with Ledger.open("it.campaign", players=True) as ledger:
        for verb in [each for each in SHIPPED_GAMES.commands if "sooth" not in each.usage] * 3:
            with ledger.reading() as reader:
                line = random_line(chance, reader.scope(), verb, NEAR_MISSES)
            answer = attempt(ledger, line)
            accepted += answer.startswith("#")
            assert_clean(answer, line)
    assert accepted > 10


def test_a_secret_entry_looks_like_one_that_never_was(table):
    table.play("note -- open\nnote secret -- hidden\nnote -- open")
    errors = []
    for number in (2, 9):
        with pytest.raises(LedgerError) as caught:
            table.players.values(at=number)
        errors.append(str(caught.value).replace(str(number), "N"))
    assert errors[0] == errors[1]


@pytest.mark.parametrize(
    "line",
    ["set mara npc=yes", "note secret -- x", "roll 1d6 waive=x", "branch x", "strike 1", "redo"],
)
def test_players_cannot_do_what_is_the_gms(table, line):
    table.do("character add Mara")
    assert isinstance(table.players.refusal(line), Forbidden)


def test_a_player_acts_and_undoes_only_for_their_own_characters(campaign):
    campaign("init it")
    campaign("run -", "character add Mara player=Ana\ncharacter add Tull player=Ben")
    ana, ben = "--as players --by Ana", "--as players --by Ben"
    assert campaign(f"{ana} item add tull Rope").err == "You cannot act for Tull. You play Mara.\n"
    assert campaign(f"{ana} undo").status == 1
    assert campaign(f"{ana} item add mara Rope").status == 0
    assert campaign(f"{ben} undo").status == 1
    assert campaign(f"{ana} undo").status == 0
    assert campaign("get mara.gear.rope.equipped").status == 2


def test_players_write_to_the_published_branch(table):
    table.play("character add Mara\nbranch side")
    table.players.do("item add mara Rope")
    assert table.get("mara.gear.rope.equipped") is None
    assert table.get("mara.gear.rope.equipped", at="main") is True
    assert table.do("note -- x").notice == "You are on side; players see main."
    assert table.do("publish side").notice == ""
    assert table.players.get("mara.gear.rope.equipped") is None


def test_a_retried_request_does_not_bring_back_undone_text(table):
    table.do(f"note -- {MARKER}", request_id="one")
    table.do("undo")
    assert_clean(repr(table.players.do("note -- x", request_id="one")), "a retry")


def test_a_waiver_on_a_secret_entry_is_secret(table):
    table.play("character add Vex secret\ncharacter retire vex")
    table.do(f"item add vex Knife waive={MARKER}")
    with table.players.ledger.reading() as reader:
        assert list(reader.entries()) == []


def test_players_do_not_learn_where_their_branch_came_from(campaign):
    campaign("init it")
    campaign("run -", f"branch {MARKER}\nnote -- x\nbranch open\npublish open")
    answer = campaign("--as players branches --json")
    assert [(it["name"], it["parent"]) for it in answer.json] == [("open", "")]


@pytest.mark.parametrize("how", ["warn", "refuse"])
def test_a_rule_that_looks_at_a_secret_says_nothing_of_it_to_a_player(table, monkeypatch, how):
    def decide(self, turn):
        for character in turn.state.active():
            if character.secret:
                turn.warn(character.name) if how == "warn" else turn.refuse("x", character.name)
        yield NoteWritten()

    table.do(f"character add {MARKER} secret")
    monkeypatch.setattr(WriteNote, "decide", decide)
    assert MARKER in attempt(table.ledger, "note -- x")
    assert attempt(table.players.ledger, "note -- x").endswith(
        "A note.\n    x" if how == "warn" else "Ask the GM."
    )


def test_a_guess_at_a_secret_name_shows_only_that_it_is_taken(table):
    table.play("character add Vex secret\nplace add Vault secret\nretire vault")
    guess = table.players.refusal
    assert str(guess("thread add Vex")) == str(guess("thread add Vault"))
    assert table.players.do("thread add Ve").recorded


def test_a_secret_subjects_working_name_is_not_revealed_with_it(campaign):
    campaign("init it")
    campaign("run -", f"character add {MARKER} npc secret\nrename {MARKER} Vex\nreveal vex")
    for verb in ("log", "about vex", "export recap"):
        text = campaign(f"--as players {verb}").out
        assert "Vex" in text
        assert_clean(text, verb)
