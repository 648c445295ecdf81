"""A campaign with something of every kind, for the tests that go through all the pages."""

from tests.tools.web.conftest import MARKER, STAGE

MARKUP = "<i>'&"  # in names and texts, to be seen only as text
WORLD = f"""{STAGE}calendar use gregorian
date 1 March 1924
character add "Quill {MARKUP}" npc veiled rules=none meter.coin=4321 -- Tall {MARKUP}.
character add "Nim {MARKUP}" player="Cy {MARKUP}"
place add "Saltmarket {MARKUP}" -- Quill {MARKUP} rules it.
place add Customs in=saltmarket
faction add "Ferrymen {MARKUP}"
stash add "Purse {MARKUP}"
occasion add "Fair {MARKUP}" "4 March 1924" yearly -- Lanterns {MARKUP}.
thread add "Debt {MARKUP}" about=quill due=+10 -- We owe {MARKUP}.
thread add Boat
thread close boat kept
earn purse "Coin {MARKUP}" 30
item add purse "Candle {MARKUP}" count=5 -- Tallow {MARKUP}.
describe quill job="Clerk {MARKUP}"
describe quill job={MARKER} secret -- In truth, {MARKER}.
item add quill "Brass key" -- It opens the {MARKER} door.
character add {MARKER}-spy npc secret
place add {MARKER}-lair in=saltmarket secret
faction add {MARKER}-guild secret
stash add {MARKER}-hoard secret
occasion add {MARKER}-night "2 March 1924" secret
thread add {MARKER}-plot about=quill due=+1 secret
thread add Rumour about=quill,{MARKER}-guild
meter add purse {MARKER}-debt 7 secret
clock add {MARKER}-doom 6 secret for=quill
clock tick {MARKER}-doom
plan add "{MARKER}-ambush {MARKUP}" goal="Hold {MARKUP}" cast=quill,{MARKER}-spy -- At dusk {MARKUP}.
note quill secret -- Quill is in the pay of {MARKER}.
note quill to=Bo -- Quill says {MARKER}.
character add Old npc
retire old
session start "Low tide {MARKUP}"
scene start "The quay {MARKUP}" location=Saltmarket
note quill -- Quill {MARKUP} waits.
wound mara 2
mark "{MARKER}-mark {MARKUP}"
branch "{MARKER}-branch {MARKUP}"
session start {MARKER}
note quill -- Quill, only on the {MARKER} branch.
mark {MARKER}-far
switch main
note -- The tide turns.
"""

# What the GM and a player can open. A route that is missing here is still asked: see test_routes.
PARTS = ("threads", "people", "places", "factions", "stashes", "calendar", "plans")
SUBJECTS = ("quill", "mara", "saltmarket", "purse", "debt", "boat", "fair", "old")
SHARED_PAGES = (
    *("", "world", "world?find=quill", "history", "history?at=12", "history?find=quill"),
    *("history?view=sessions", "history?at=scene:99", "about?subject=nobody", "share"),
    *(f"world?part={part}" for part in PARTS),
    *(f"about?subject={name}" for name in SUBJECTS),
)
GM_PAGES = (
    *("setup", "audit", "branches", f"branches?first=main&second={MARKER}-branch"),
    *(f"history?at={MARKER}-branch@", f"history?at={MARKER}-branch@&view=sessions"),
    *("history?first=5&whole=1", "history?first=5&whole=1&view=sessions"),
    *(f"about?subject={MARKER}-{name}" for name in ("spy", "lair", "plot")),
)
