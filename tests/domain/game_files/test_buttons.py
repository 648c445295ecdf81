from campaign_ledger.projections.sheets import sheet

GAME = """
[sheet]
luck = { min = 0, max = 3, start = 1 }
spot = { min = 0, max = 99, start = 60 }
hold = { show = "when-set" }
mood = { choices = ["Quite calm", "Wild"] }
bond = { per = "character" }
[moves.push]
refuse = [{ when = "luck == 0", say = "No." }]
change.luck = -1
[moves.brave]
usage = "brave WHO [HOW=by-force] [bonus=0]"
args.how.choices = ["By force", "By wit"]
tell = "{who} goes {how}."
[moves.aid]
usage = "aid WHO TARGET"
[moves.leap]
roll = "d6"
[moves.cash]
when = "hold > 0"
[moves.hidden]
button = false
"""


def buttons(table):
    state = table.state
    found = state.games["trial"].shortcuts(state, state.subjects.named("mara"))
    return [(it.menu, it.label, it.line or it.form, it.ready) for it in found]


def test_a_move_is_a_tap_a_menu_or_a_form(game):
    table = game(GAME)
    assert buttons(table) == [
        ("", "Push", "push {who}", True),
        ("Brave", "By force", 'brave {who} "by-force"', True),
        ("Brave", "By wit", 'brave {who} "by-wit"', True),
        ("Brave", "More…", "trial.brave", True),
        ("", "Aid", "trial.aid", True),
        ("", "Leap", "trial.leap", True),
    ]
    table.play("push mara\nset mara hold=1\nbrave mara")
    assert (buttons(table)[0][3], buttons(table)[-1][1]) == (False, "Cash")
    assert table.log()[-1] == "Mara goes By force."


def test_a_sheet_shows_what_is_set_in_the_files_own_words(game):
    table = game(GAME)
    table.do("set mara bond.tull=2")
    assert [(it.label, it.text, it.glance) for it in sheet(table.state, 2).lines] == [
        ("Luck", "1/3", True),
        ("Spot", "60", False),
        ("Mood", "Quite calm", False),
        ("Bond: Tull", "2", False),
    ]
