"""A full table in the middle of a fight, for each of three games: four heroes and six NPCs."""

_WORLD = """
session start "The drowned archive"
scene start "The lamp room" goal="Light the lamp before the tide turns" location="Gannet Head"
clock add "Spring tide" 6
clock tick spring 4
clock add "The wreckers rally at the gate" 4 veiled
clock add Betrayal 8 secret
stash add Purse
earn purse Coin 131
item add wren Rope
item add wren "Brass key"
"""

GENESYS = f"""
rules add genesys
character add Wren player=Ana agility=3 intellect=3 medicine=2 ranged=1 stealth=1
character add Rook player=Ben brawn=3 melee=2 wounds.max=14 strain.max=13
character add "Isolde Marchbanks-Featherstonehaugh" player=Caspian presence=3 charm=2
character add Pax player=Dee cunning=3 skulduggery=2
weapon add wren Bow skill=ranged damage=6 crit=3 range=long
weapon add wren Knife skill=melee damage=+1 crit=3
weapon add rook "Great maul of the deep" skill=melee damage=+3 crit=2
armor add rook Mail soak=1 defence=1
character add Vex veiled kind=nemesis adversary=1 wounds.max=20 strain.max=15 melee=3
weapon add vex Sabre skill=melee damage=+2 crit=2
character add Thugs veiled kind=minion count=4 wounds.max=5 group-skills=brawl
character add Guard npc kind=rival wounds.max=12 soak=3
character add "Harbour watch sergeant" like=guard copies=2
character add Shade npc secret kind=nemesis
character add Smuggler veiled kind=rival offstage
{_WORLD}
destiny set light=2 dark=3
initiative roll wren,rook,vex,isolde,pax,thugs,guard result=3s,2s,2s,1s,1s,1a,0
wound rook 6
crit rook roll=54
wound guard 13
"""

PROGENY = f"""
rules add progeny
character add Wren player=Ana vigor=4 wit=3 zeal=2 clash=2
character add Rook player=Ben vigor=3 wit=3 zeal=3
character add "Isolde Marchbanks-Featherstonehaugh" player=Caspian vigor=2 wit=5 zeal=3
character add Pax player=Dee vigor=3 wit=2 zeal=4
character add Vex veiled vigor=4
character add Thug npc rules=none
meter add thug "Hit points" 20 min=0 max=20
character add Wrecker like=thug copies=3
character add Shade npc secret
character add Smuggler veiled offstage
{_WORLD}
wound rook 3
act wren clash success
"""

FIFTH = f"""
rules add fifth
character add Wren player=Ana dex=16 level=5 hp=38 ac=15 proficient=stealth,dex-save
character add Rook player=Ben str=16 level=5 hp=44 ac=18
character add "Isolde Marchbanks-Featherstonehaugh" player=Caspian level=5 hp=27 slots.1=4 slots.2=3 slots.3=2
character add Pax player=Dee level=5 hp=33
character add Vex veiled hp=59 ac=11
character add Guard npc hp=11 ac=16
character add Goblin like=guard copies=3
character add Shade npc secret hp=16
character add Smuggler veiled offstage hp=9
{_WORLD}
initiative wren,vex,rook,guard,isolde,goblin-1,goblin-2,pax,goblin-3
damage rook 9
"""

FIGHTS = {"genesys": GENESYS, "progeny": PROGENY, "fifth": FIFTH}
_TWO_MORE = """
character add "Brother Aldous of the Ninth Bell" player=Eve
character add "Tamsin Oyelaran-Whitlock" player=Finn
"""
SIX_HEROES = {game: fight + _TWO_MORE for game, fight in FIGHTS.items()}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
