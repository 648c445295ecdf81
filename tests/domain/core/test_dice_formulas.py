import pytest


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("3d6! faces=6,2,6,6,1,4", 25),
        ("2d6!kh1 faces=5,6,1", 7),
        ("2d6r1 faces=1,4,1", 5),
        ("2d6r<3 faces=2,3,6", 9),
        ("4d6dl1 faces=1,2,3,4", 9),
        ("4d6dh2 faces=1,2,3,4", 3),
        ("4d10>=7 faces=7,6,10,1", 2),
        ("3d10>7+1 faces=7,8,9", 3),
        ("3D10≤2 faces=1,2,3", 2),
        ("2d10!>=8 faces=10,3,8", 2),
        ("4dF+2 faces=-1,0,1,1", 3),
        ("2dF dice=df:1,df:1", -2),
        ("mara d20+str.mod-dex.mod faces=10", 14),
        ("mara d4+temp-hp-1+coin faces=1", 7),
    ],
)
def test_a_roll_totals(table, words, total):
    table.play("rules add fifth\ncharacter add Mara str=16 dex=8 temp-hp=2 meter.coin=5")
    table.do(f"roll {words}")
    assert table.get("table.roll.total") == total


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("d1!", "would explode for ever"),
        ("2d6dl2", "keeps from one to all"),
        ("4d6kh3>=4", "not both"),
        ("4df!", "Fate dice can only"),
        ("2d6!!", "twice"),
        ("2d6! faces=6,2", "at least 3 faces, not 2"),
        ("2d6! faces=5,2,1", "takes 2 faces, not 3"),
        ("d20 faces=5,2", "takes 1 face, not 2"),
        ("d6! faces=5,2", "takes 1 face, not 2"),
        ("df faces=2", "shows -1, 0 or 1"),
        ("d20+wits", "name the character first"),
        ("mara d20+coni", "Did you mean coin"),
        ("1000d2!", "too many dice"),
    ],
)
def test_a_slip_names_its_cause(table, words, cause):
    table.do("character add Mara meter.coin=5")
    assert cause in table.mistake(f"roll {words}")


def test_dc_gives_an_outcome(table):
    for face, outcome in ((14, "success"), (13, "failure")):
        table.do(f"roll d20+1 dc=15 faces={face}")
        assert table.get("table.roll.outcome") == outcome
    assert table.log()[-1] == "The table rolls d20+1 against 15: 14 (13), failure."


def test_a_roll_with_a_veiled_number_is_only_a_deed(table):
    table.play("character add Ogre npc veiled meter.might=77\nroll ogre d6+might")
    assert table.players.log()[-1] == "Ogre rolls dice."
    assert table.players.get("table.roll.total") is None


def test_odds_take_the_same_dice_with_or_without_a_campaign(campaign):
    assert "7 or more: 58.3%" in campaign("odds 2d6 dc=7").out
    campaign("init it --rules fifth")
    campaign("character add Mara str=16")
    answer = campaign("odds mara d20+str.mod dc=14 --json").json
    assert (answer["success"], answer["mean"]) == ("1/2", "27/2")
