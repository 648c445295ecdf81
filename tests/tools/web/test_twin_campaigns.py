"""Two campaigns that differ only in their secrets must give a player the very same answers."""

import io
import re
import zipfile
from contextlib import ExitStack

import pytest

from campaign_ledger.domain.core.verbs import game_of, tag_of
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.web import links
from tests.tools.web.conftest import serving
from tests.tools.web.full_world import PARTS

# Each <this|that> is one thing in the first campaign, and another in the second.
PLAY = """
rules add genesys
rules add fifth
calendar use gregorian
date 1 March 1924
character add Wren player=Ana rules=genesys agility=3 ranged=1 wounds.max=30 meter.coin=9
character add Thorn player=Ana rules=fifth hp=30
character add Rook player=Ben rules=genesys
weapon add wren Bow skill=ranged damage=6 crit=3
character add Vex veiled rules=genesys kind=nemesis <soak=1|soak=3 adversary=2 defence=1> wounds.max=40
character add Thugs veiled rules=genesys kind=minion <count=3 wounds.max=12|count=6 wounds.max=13>
character add Ogre veiled rules=fifth <hp=40 ac=9|hp=70 ac=14 con=18>
weapon add vex <Whip|Sabre> skill=melee damage=5
item add vex Key -- It opens the <crypt|tower>.
character add <Shade|Ghost> npc secret rules=genesys <brawn=1|brawn=4 offstage>
place add Saltmarket
place add <Lair|Crypt> secret in=saltmarket
<faction|stash> add <Guild|Hoard> secret
stash add Purse
meter add purse <Debt 7|Loan 3> secret
meter add wren <Curse 1|Blight 2> secret
character add Double like=wren npc
describe vex job=Clerk
describe vex <job=Spy|home=Saltmarket> secret -- <Rook's brother|Wren's mother>.
thread add Rumour about=vex,<lair|crypt>
thread add <Plot|Scheme> secret about=<vex|wren> due=<+3|+6>
occasion add <Eclipse|Comet> <+2|+20> secret
clock add Alarm 6 veiled
clock tick alarm <1|4>
clock add <Doom 4|Fate 8> secret for=<vex|wren>
plan add Ambush cast=vex -- They come at <dusk|dawn>.
plan add <Raid|Siege> cast=<thugs|ogre>
session start
scene start plan=ambush
note <vex|wren> secret -- <Vex lies|Wren is followed to Saltmarket>.
<pin|omit> last
note <rook|vex> to=Ben -- <A nightjar|Vex winks>.
pin last
roll <d6|2d20> <secret|to=Ben>
initiative wren,<shade|ghost>,vex,thorn,ogre,thugs,rook
attack wren bow vex result=2s+3a
spend wren crit roll=<10|60>
attack wren bow thugs result=5s as=incidental
attack vex <whip|sabre> wren result=2s
check wren cool vs=vex vs-skill=cool as=incidental result=1s
attack thorn ogre 1d8 dice=d20:18,d8:5
attack ogre thorn 4 faces=<17|18>
heal ogre <1|4>
give vex wren key
note -- <Undone|Taken back>.
undo
note -- <Wrong|Mistaken>.
amend last reason=<Oops|Sorry> -- Put right.
note -- <Struck|Vex is gone>.
strike last
mark <here|there>
branch <what-if|side>
note -- <Vex dies|Rook flees>.
switch main
date +1
"""
NAMES = ("wren", "vex", "thugs", "ogre", "double", "saltmarket", "purse", "rumour")
NEAR_MISSES = ("sh", "gho", "la", "cry", "do", "he", "wh")
QUESTIONS = [
    *("status", "log", "clocks", "threads all", "calendar all", "plans", "balance", "stats"),
    *("get", "branches", "diff 0 last", "where key", "where whip", "find vex", "rules show"),
    *(f"{verb} {name}" for verb in ("about", "sheet") for name in (*NAMES, *NEAR_MISSES)),
    *("why wren.wounds", "why table.check.pool", "why vex.wounds", "get wren.meter.cur"),
]
LINES = [
    *(
        "attack wren bow vex as=incidental result=1s",
        "attack thorn ogre 1d6 faces=19",
        "use wren wh",
    ),
    *(
        "give wren vex key",
        "pay wren coin 1 to=vex",
        "pay wren cur 1",
        "medicine wren vex result=1s",
    ),
    *("describe vex job=none", "describe vex home=none", "clock tick do", "roll wren d6+meter.cu"),
    *("note sh -- Who?", "note secret -- Mine.", "undo", "redo", "show he", "thread add Rumour"),
]


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("twins")
        patch.setattr(links, "user_state_path", lambda *_, **__: folder / "state")
        patch.setattr("time.time", lambda: 1_800_000_000)
        found = []
        for side in ("1", "2"):
            (folder / side).mkdir()
            with Ledger.create(path := folder / side / "harbour.campaign") as ledger:
                ledger.backups = False
                ledger.run(re.sub(r"<(.*?)\|(.*?)>", f"\\{side}", PLAY))
            found.append(served := stack.enter_context(serving(path)))
            served.campaign.ledger.roller = lambda sides: min(sides, 4)
        yield found


def text_of(answer, served, page):
    """Without the link's own address and the seal, which players know to change with secrets."""
    text = answer.text
    if zipfile.is_zipfile(content := io.BytesIO(answer.content)):
        with zipfile.ZipFile(content) as files:
            text = "".join(name + files.read(name).decode() for name in files.namelist())
    for own in (served.terminal.seal(), page.base.split("/")[2], served.url):
        text = text.replace(own, "")
    return f"{answer.status_code}\n{text}"


def assert_same(twins, name, requests):
    first, second = (
        [(it.request.url, text_of(it, served, page)) for it in requests(served, page)]
        for served, page in ((it, it.page(name)) for it in twins)
    )
    for (address, one), (_, other) in zip(first, second, strict=True):
        assert one.splitlines() == other.splitlines(), address
    assert sum(text.startswith("200") for _, text in first) > len(first) / 2


def reading(served, page):
    yield from map(page.get, ("", "world", "history", "history?view=sessions", "share"))
    yield from (page.get("world", part=part) for part in PARTS)
    yield from (page.get("export", format=name) for name in FORMATS)
    yield from (page.get("ask", line=line) for line in QUESTIONS)
    yield from (page.get("entry", at=number) for number in range(8, PLAY.count("\n")))
    for name in (*NAMES, *NEAR_MISSES):
        yield page.get("about", subject=name)
    for words in ("vex", "saltmarket", "spy", "crypt"):
        yield from (page.get(route, find=words) for route in ("world", "history"))


@pytest.mark.parametrize("name", ["Ana", "Watch"])
def test_pages_and_exports(twins, name):
    assert_same(twins, name, reading)


@pytest.mark.parametrize("name", ["Ben", "GM"])
def test_those_who_know_a_secret_can_tell_the_two_apart(twins, name):
    with pytest.raises(AssertionError):
        assert_same(twins, name, lambda _, page: [page.get("history")])


def test_forms_trays_and_suggestions(twins):
    def requests(served, page):
        yield page.get("commands")
        with served.terminal.reading() as reader:
            verbs = [it for it in reader.games.commands if it.by_players]
        for verb in (it for it in verbs if game_of(it) in ("core", "genesys", "fifth")):
            who, other = ("Thorn", "Ogre") if game_of(verb) == "fifth" else ("Wren", "Vex")
            values = dict.fromkeys(("who", "from", "subject"), who) | {"weapon": "Bow"}
            values |= dict.fromkeys(("target", "patient", "to"), other) | {"damage": "1d8"}
            yield page.post("form", verb=tag_of(verb), values=values)
            yield page.post("complete", line=f"{verb.usage.split()[0]} ")
        for line in ("get ", "get wren.meter.", "get vex.", "about ", "show ", "describe vex "):
            yield page.post("complete", line=line)

    assert_same(twins, "Ana", requests)


def test_the_api_its_stream_and_what_a_player_enters(twins):
    def requests(served, page):
        for route in ("state", "entries", "threads", "balance", "calendar", "plans"):
            yield served.get("Ana", route)
        yield from (served.get("Ana", "about", subject=name) for name in NAMES)
        for line in LINES:
            yield served.do("Ana", line, dry_run=True)
            yield served.do("Ana", line)
        yield page.get()

    assert_same(twins, "Ana", requests)
    heads = []
    for served in twins:
        with served.events("Ana") as stream:
            heads.append(next(stream))
    assert heads[0] == heads[1]
