import pytest

from campaign_ledger.projections.sheets import reminders

COUNTER = "[sheet]\nn = {}\n[table]\nn = {}\n"
EVENING = """
character add Nim offstage
character add Other rules=none
session start
scene start
initiative mara,tull
turn next
turn next
scene start
session end
"""


@pytest.mark.parametrize(
    ("moment", "counts"),
    [
        ("session-start", [1, 1, 1, 1]),
        ("session-end", [1, 1, 1, 1]),
        ("scene-start", [2, 2, 2, 2]),
        ("scene-end", [1, 1, 1, 1]),
        ("encounter-start", [1, 1, 1, 1]),
        ("encounter-end", [1, 1, 1, 1]),
        ("round-start", [2, 2, 0, 2]),
        ("turn-start", [2, 1, 0, 3]),
    ],
)
def test_a_trigger_happens_at_its_moment(game, moment, counts):
    triggers = f'[[on.{moment}]]\nchange.n = 1\n[[on.{moment}]]\nfor = "table"\nchange.table.n = 1'
    table = game(COUNTER + triggers)
    table.play(EVENING)
    assert [table.get(f"{who}.n") for who in ("mara", "tull", "nim", "table")] == counts


def test_a_trigger_passes_over_one_who_retired_during_the_fight(game):
    table = game(COUNTER + "[[on.round-start]]\nchange.n = 1")
    table.play("initiative mara,tull\nretire tull\nturn next")
    assert (table.get("mara.n"), table.get("tull.n")) == (2, 1)


def test_a_change_trigger_happens_only_as_its_line_is_crossed(game):
    table = game(
        COUNTER + '[moves.go]\nusage = "go WHO BY"\nchange.n = "by"\n'
        '[[on.change]]\nwhen = "n >= 3"\nchange.table.n = 1'
    )
    seen = []
    for line in ("go mara 2", "go mara 1", "go mara 1", "go mara -4", "go mara 5", "set tull n=9"):
        table.do(line)
        seen.append(table.get("table.n"))
    assert seen == [0, 1, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        '[moves.go]\nrun = "go {who}"',
        '[moves.go]\nrun = "scene start"\n[on.scene-start]\nfor = "table"\nrun = "scene start"',
        "[constants]\nx = '{roll(x)}'\n[moves.go]\nlet.y = 'roll(x)'",
        '[moves.go]\ntell = "{draw(x)}"\n[random.x]\nresults = ["{draw(x)}"]',
        '[moves.go]\nset.n = 1\n[[on.change]]\nwhen = "n == 1"\nset.n = 2\n'
        '[[on.change]]\nwhen = "n == 2"\nset.n = 1',
    ],
)
def test_a_loop_is_refused(game, text):
    assert "set each other off" in game(COUNTER + text).mistake("go mara")


@pytest.mark.parametrize(
    "text",
    [
        "[moves.go]\nlet.x = \"roll('1000d6', 999999)\"",
        "[moves.go]\nlet.x = \"roll('0', 999999999)\"",
        "".join(
            f"[moves.go{'o' * n}]\nrun = {[f'go{chr(111) * (n + 1)} mara'] * 9}\n" for n in range(8)
        )
        + "[moves.gooooooooo]",
    ],
    ids=["dice", "no dice", "commands"],
)
def test_too_much_work_is_refused(game, text):
    assert "does too much at once" in game(text).mistake("go mara")


def test_a_large_cast_is_not_too_much_work(game):
    table = game(COUNTER + "[on.scene-start]\nchange.n = 1\nsteps = [" + "{}, " * 40 + "]")
    table.play("character add Rat copies=100\ncharacter add Bat copies=100\nscene start")
    assert table.get("bat-100.n") == 1


def test_reminders_are_shown_and_a_faulty_one_is_passed_over(game):
    table = game(
        'reminders = [{ when = "n > 1", say = "{who} is at {n}." }, { when = "1 / n", say = "x" },'
        ' { for = "table", when = "table.n == 0", say = "All is calm." }]\n' + COUNTER
    )
    table.do("set tull n=2")
    assert reminders(table.state) == ("All is calm.", "Tull is at 2.")


def test_a_faulty_trigger_can_be_waived(game):
    table = game(COUNTER + '[on.session-start]\nchange.n = "1 / n"')
    assert "on.session-start fails" in str(table.refusal("session start"))
    table.do("session start waive=Later")
    assert table.get("table.session") == 1


def test_a_step_happens_for_each_member_of_a_list_as_a_day_starts(game):
    table = game("""
    [sheet]
    spot = 30
    hide = 60
    swim = 10
    ticks = { type = "list" }
    [on.day-start]
    each.skill = "ticks"
    remove.ticks = "skill"
    steps = [{ when = "roll('d100') > {skill}", change = { "{skill}" = 5 } }]
    """)
    table.play("set mara ticks=spot,hide\ndate Tuesday dice=d100:50,d100:50")
    assert [table.get(f"mara.{it}") for it in ("spot", "hide", "swim", "ticks")] == [35, 60, 10, []]
