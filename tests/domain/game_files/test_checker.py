import pytest

from tests.domain.game_files.conftest import loading

SHEET = """
[sheet]
luck = { min = 0, max = 3 }
shaken = { is = "luck == 0" }
mood = { choices = ["calm", "wild"] }
"""
GO = SHEET + "[moves.go]\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('name = "progeny"' + SHEET, "name: progeny is taken"),
        ('name = "a.b"' + SHEET, "name: It must be letters"),
        ('extends = "progny"\n[moves.go]', 'extends: There is no other game "progny". Did you'),
        ('extends = "progeny"' + SHEET, "sheet: Characters keep their progeny sheet"),
        ('extends = "progeny"\n[moves.act]', "moves.act: act is a verb already"),
        ('extends = "progeny"\n[moves.go]\nroll = "d6 + viger"', "Did you mean vigor"),
        ('extends = "fifth"\n[moves.go]\nset = { proficiency = 1 }', "It is worked out"),
        ('title = "Nothing"', "moves: The file has no [sheet]"),
        ("[shet]\nluck = {}", "shet: There is no such key. Did you mean sheet?"),
        ("[sheet]\nluck = [3]", "sheet.luck: It must be a table"),
        (
            "[sheet]\nluck = { maxx = 3 }",
            "sheet.luck.maxx: There is no such key. Did you mean max?",
        ),
        ('[sheet]\nluck = { type = "poool" }', "Did you mean pool?"),
        ("[sheet]\nLuck = {}\nluck = {}", "sheet.luck: It is given twice"),
        ("[sheet]\nplayer = {}", 'sheet.player: The name "player" has a meaning'),
        ("[sheet]\nd6 = {}", "sheet.d6: A name starts with a letter, and is no die"),
        ("[sheet]\nluck = { min = 4, max = 3 }", "sheet.luck: Its min is above its max"),
        ('[sheet]\nluck = { type = "track" }', "sheet.luck: A track needs a max"),
        ('[sheet]\na = { is = "b" }\nb = { is = "a + 1" }', "It depends on itself"),
        ('[sheet]\na = { is = "1 / b" }\nb = {}', "divides by 0"),
        ('[sheet]\na = { is = "roll(1)" }', "sheet.a.is: roll() works only in a move"),
        ('[sheet]\na = { choices = ["x"], start = "y" }', 'a cannot be "y", only x'),
        ('[sheet]\na = { label = "\\u001b[2J" }', "sheet.a.label: '\\x1b[2J' holds a control"),
        (SHEET + "[moves.undo]", "moves.undo: undo is a verb already"),
        (SHEET + "[moves.note]", "moves.note: note is a verb already"),
        (GO + 'usage = "run WHO"', "moves.go.usage: It must start with the move's name, go."),
        (GO + 'usage = "go WHO fast"', "Write fast as FAST, or as the switch [fast]."),
        (GO + 'usage = "go WHO [N=many]"', 'moves.go.usage: "many" is not a whole number'),
        (GO + 'usage = "go WHO [waive=]"', '"waive" has a meaning already'),
        (GO + 'usage = "go WHO N N"', "It has n twice"),
        (GO + "args.n = { min = 1 }", "moves.go.args.n: The usage has no such"),
        (GO + 'roll = "2d6 + lukc"', 'moves.go.roll: There is no value "lukc" here. Did you mean'),
        (GO + 'roll = "2d6 * 2"', 'moves.go.roll: "2d6*2" is not a roll'),
        (GO + 'let.x = "luck-luck"', "put spaces round the minus: luck - luck"),
        (GO + 'let.x = "target.luck"', 'moves.go.let.x: There is no value "target.luck"'),
        (GO + 'when = "mood == clam"', "Did you mean calm?"),
        (GO + 'tell = "{who} gets {total}"', 'moves.go.tell: There is no value "total"'),
        (GO + 'tell = "{who"', "moves.go.tell: It has a { or a } without its partner"),
        (GO + "set = { shaken = true }", "moves.go.set.shaken: It is worked out"),
        (GO + "change = { mood = 1 }", "moves.go.change.mood: change is for a number"),
        (GO + "change = { name = 1 }", "moves.go.change.name: It is no value of a sheet"),
        (GO + 'refuse = [{ when = "luck" }]', "moves.go.refuse[1]: It needs say ="),
        (GO + 'answers = "og"', 'moves.go.answers: There is no move "og"'),
        (GO + 'run = "clokc tick x"', 'moves.go.run: There is no verb "clokc"'),
        (GO + 'run = "reveal {who}"', "moves.go.run: A game file cannot run"),
        (GO + 'roll = "d6"\noutcomes = [{ name = "a" }, { name = "b" }]', "outcomes[1]: It has no"),
        (GO + 'roll = "d6"\noutcomes = [{ name = "a", when = "7-9" }]', "It names no value"),
        (
            GO + 'roll = "d6"\noutcomes = [{ name = "a", when = "total > 2" },'
            ' { name = "b", when = "total > 4" }]',
            "outcomes[2]: An outcome above it takes all its totals",
        ),
        (GO + 'set.luck = "+1"', "To add to one, use change."),
        (GO + 'per = "day"', "moves.go.per: It needs a limit"),
        (GO + 'like = "og"', 'There is no move "og" above this one'),
        (GO + 'tell = "{target}"', "It needs TARGET in a move's usage"),
        (GO + "reminders = []", "It belongs at the top of the file"),
        (GO + 'usage = "go WHO X"\nargs.x.choices = "luck"\nroll = "d6+x"', "write {x}"),
        (GO + 'usage = "go WHO X"\nargs.x.choices = "lukc"\nroll = "d6+{x}"', 'x can be "lukc"'),
        ('[sheet]\na.type = "text"\n[moves.go]\nset.a = "very tired"', "needs its own quotes"),
        (GO + "roll = 2d6", "Put text and formulas in quotes."),
        (GO + "set = {\nluck = 1 }", "must stay on one line"),
        (SHEET + "[on.sesion-start]", "on.sesion-start: It must be session-start"),
        (SHEET + '[on.change]\ntell = "{who}"', "on.change: It needs when ="),
        ("[table]\nx = {}\n[on.scene-end]\nchange.table.x = 1", "would happen once for each"),
        ('[random.x]\nresults = { "1-3" = "a", 3 = "b" }', "two results for 3"),
        ('[random.x]\nresults = { 1 = "a", 3 = "b" }', "no result for 2"),
        ('[random.x]\nroll = "2d6"\nresults = ["a", "b"]', "no result for 12, which its roll"),
        ('[random.x]\nresults = { "4-1" = "a" }', "must have its lower number first"),
        ('[random.x]\nresults = { "91-00" = "a" }', "write 100 or 0 in place of 00"),
        ('[random.x]\nresults = { one = "a" }', '"one" is not a number or a range'),
        ("[sheet]\n" + "".join(f"v{n} = {{}}\n" for n in range(501)), "sheet: There are too many"),
    ],
    ids=lambda it: it[-30:],
)
def test_a_mistake_is_named_by_its_key(table, text, line):
    assert line in table.mistake(loading(text))


def test_every_mistake_is_reported_at_once_and_none_follows_from_another(table):
    text = """
    titel = "Luck"
    [sheet]
    nerve = [3]
    luck = { mx = 3 }
    [moves.push]
    roll = "2d6 + nerve"
    change = { luck = "-pionts" }
    outcomes = [{ name = "a", when = "total => 3" }]
    """
    heading, *lines = table.mistake(loading(text)).splitlines()
    assert heading == "The file of Trial has 5 mistakes:"
    assert [line.partition(":")[0] for line in lines] == [
        *("titel", "sheet.nerve", "sheet.luck.mx"),
        *("moves.push.outcomes[1].when", "moves.push.change.luck"),
    ]


def test_a_flood_of_mistakes_is_cut_short(table):
    text = GO + "".join(f'let.x{n} = "nothing{n}"\n' for n in range(2_000))
    assert len(table.mistake(loading(text)).splitlines()) == 201
