"""A table that plays the four Python games and one from a file, week after week, from a seed.

A session is about a hundred entries in three scenes, with a correction or two. It brings one new
NPC and retires an old one, so the cast on record grows for as long as the campaign does.
"""

import random
from itertools import count

OPENING = """\
rules add progeny
rules add genesys
rules add rest
rules add director
rules add fifth
calendar use gregorian
date 1924-03-01
character add Mara player=Ada vigor=2 wit=4 zeal=3 life-lines=3
character add Izzo player=Bo vigor=4 wit=3 zeal=2 maneuver=1 life-lines=3
character add Rook player=Cy rules=genesys brawn=3 willpower=3 wounds.max=14 strain.max=13
character add Wren player=Di rules=genesys agility=3 ranged=1 wounds.max=12 strain.max=12
character add Juno player=Eli rules=rest brawn=5 health=14
character add Tamsin player=Fay rules=director energy=30 social-energy=12 morale=10
weapon add wren Bow skill=ranged damage=6
armor add rook Mail soak=1
character add Thorn player=Gil rules=fifth str=16 con=14 level=5 hp=44 hit-die=10
stash add Purse
earn purse Coin 500
place add "The docks"
meter add mara Coin 20""".splitlines()

PROSE = """the a rain lantern quay guard slips under door and she he they finds bargains with old
debt tide bell rings before dawn nobody trusts harbourmaster map burns runs across roof café"""
WORDS = PROSE.split()
PLACES = ["The docks", "The old keep", "The ice road", "The night market", "The flooded archive"]
OUTCOMES = ["fail", "success", "success", "crit"]
SKILLS = ["stealth", "vigilance", "athletics", "perception", "charm"]


class Table:
    """Gives lines of notation for ever. Like a real table, it sometimes tries what is refused."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.one_of, self.number = self.random.choice, self.random.randint
        self.last_number = 0  # of the campaign's latest entry: whoever plays the lines sets it

    def chance(self, percent):
        return self.number(1, 100) <= percent

    def story(self, percent=100):
        if not self.chance(percent):
            return ""
        words = self.random.choices(WORDS, k=self.number(6, 30))
        return f" -- {' '.join(words).capitalize()}."

    def lines(self):
        yield from OPENING
        for number in count(1):
            yield from self.session(number)

    def session(self, number):
        npc, secret = f"npc{number}x", self.chance(30)
        yield f'session start "Week {number}"'
        for who in ("rook", "wren", "gm"):
            yield f"destiny roll {who}"
        fields = "npc rules=genesys kind=rival wounds.max=12 soak=3" + " secret" * secret
        yield f"character add {npc.title()} {fields}"
        yield f"clock add Plot{number}x 8 {self.one_of(['', 'veiled', 'secret'])}"
        yield from self.world(number)
        for scene in range(3):
            yield f'scene start "{self.one_of(PLACES)}" level={self.number(1, 3)}'
            if scene == 1:
                if secret and self.chance(70):
                    yield f"reveal {npc}"
                yield from self.fight(npc)
            for _ in range(self.number(15, 25)):
                line = self.moment(number)
                yield line + self.story(100 if line.startswith("note") else 25)
                if self.chance(2):
                    yield from self.one_of([["undo"], ["undo"], ["undo 2", "redo"]])
            if scene == 0 or (scene == 2 and self.chance(50)):
                yield self.correction(300 if number % 20 == 0 else 30)
        yield from self.downtime()
        yield f"clock remove plot{number}x"
        if number > 3:
            yield f"character retire npc{number - 3}x"
        yield "session end" + self.story()
        yield from self.between_sessions(number)

    def world(self, number):
        """Each session has words and things of its own, so that some answers are short."""
        npc = f"npc{number}x"
        yield f"date +{self.number(1, 9)}"
        yield f"note {npc} -- They speak of the sign of the zorn{number}x."
        yield f"item add {npc} Relic{number}x"
        yield f"give {npc} rook relic{number}x"
        if number % 4 == 0:
            yield f"place add Inn{number}x in=docks" + self.story()
            yield f"thread add Debt{number}x about={npc} due=+20" + self.story()
            yield from [f"thread close debt{number - 12}x kept"] * (number > 12)
        yield from [f"use rook relic{number - 2}x"] * (number > 2)

    def correction(self, reach):
        point = max(len(OPENING), self.last_number - self.number(1, reach))
        return self.one_of(
            [
                f"amend {point}{self.story()}",
                f"insert {point} conflicts=drop then earn purse Coin {self.number(1, 9)}",
                f"insert {point} conflicts=drop then wound mara 1",
            ]
        )

    def moment(self, session):
        hero, adventurer = self.one_of(["mara", "izzo"]), self.one_of(["rook", "wren"])
        small, signed = self.number(1, 3), self.one_of(["-2", "-1", "+1", "+2"])
        check = f"check {adventurer} {self.one_of(SKILLS)} difficulty={small}"
        return self.one_of(
            [
                f"act {hero} {self.one_of(['clash', 'maneuver'])} {self.one_of(OUTCOMES)}",
                f"act {hero} maneuver {self.one_of(OUTCOMES)}",
                f"capacity {hero} {self.one_of(['vigor', 'wit', 'zeal'])} {signed}",
                f"wound {self.one_of([hero, 'juno'])} 1",
                f"heal {self.one_of([hero, adventurer, 'juno'])} {small}",
                f"spotlight {hero}",
                f"token {self.one_of(['gain', 'spend'])}",
                f"meter change mara coin {signed}",
                check,
                check,
                f"strain {adventurer} {signed}",
                f"destiny flip {self.one_of(['light', 'dark'])}",
                f"exert tamsin exertion={small} resistance={self.number(1, 2)}",
                f"breather tamsin {small * 3}",
                f"roll {hero} 2d6+1",
                f"check thorn athletics dc={10 + small}",
                self.one_of([f"damage thorn {small}", f"pay purse coin {small}"]),
                f"clock tick plot{session}x",
                f"note {self.one_of(['', hero, 'secret'])}",
            ]
        )

    def fight(self, npc):
        yield "encounter start"
        yield f"initiative wren,rook,{npc}"
        for _ in range(self.number(2, 4)):
            yield f"attack wren bow {npc} difficulty=2" + self.story(25)
            yield "turn next"
            yield "maneuver rook"
            yield "turn next"
            yield f"hit rook {self.number(4, 7)}"
            yield "turn next"
        yield "encounter end"

    def downtime(self):
        yield "intermission start 3"
        for hero in ("mara", "izzo"):
            yield f"cutscene {hero} heal {self.one_of(OUTCOMES)}" + self.story(50)
        yield "intermission end"
        yield from ("sleep rook,wren", "heal rook 8", "rest juno", "restore tamsin energy 30")
        yield from ("long-rest thorn", "earn purse Coin 3")

    def between_sessions(self, number):
        if number % 5 == 0:
            yield f"mark week-{number}"
        if number % 8 == 0:
            yield f"branch what-if-{number}"
            yield f'scene start "{self.one_of(PLACES)}"'
            yield from (f"note{self.story()}", "wound mara 2", "roll 1d20")
            yield "switch main"
