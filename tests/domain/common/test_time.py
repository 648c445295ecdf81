import pytest

from campaign_ledger.domain.common.time import DateSet, SetDate
from campaign_ledger.domain.core.dice import Dice
from campaign_ledger.domain.engine import decide
from campaign_ledger.projections.sheets import status


@pytest.fixture
def march(table):
    table.play("calendar use gregorian\ndate 1 March 1924")
    return table


def test_without_a_calendar_dates_are_text_and_counting_is_refused(table):
    table.play('date "Some day"\nthread add Debt due="by spring"')
    assert (table.get("debt.due"), table.get("debt.days-left")) == ("by spring", None)
    for line in ("date +3", "thread add Other due=+3"):
        assert "calendar use gregorian" in str(table.refusal(line))


def test_a_date_of_plus_three_from_before_calendars_still_stands(table):
    again = decide(table.state, SetDate("+3"), Dice(), 1, recorded=(DateSet("+3"),))
    assert again.events == (DateSet("+3"),)


def test_counting_needs_a_first_date(table):
    table.do("calendar use gregorian")
    assert "First set one" in str(table.refusal("date +1"))


def test_moving_the_date_says_what_fell_due_in_order(march):
    march.play("""
        thread add Late due=+5
        thread add Closed due=+1
        thread close closed
        thread add Plot due=+2 secret
        occasion add Fair "4 March 1900" yearly
    """)
    assert march.do("date +5").summary == (
        "5 days pass. The date is 6 March 1924. Fell due on 3 March 1924: Plot. "
        "Fair was on 4 March 1924. Due today: Late."
    )
    assert "Plot" not in march.players.log()[-1]


def test_status_reminds_of_what_is_near_or_late(march):
    march.play("thread add Old due=-2\nthread add Far due=+8\noccasion add Fair +1")
    assert status(march.state, "").reminders == ("2 days late: Old.", "Tomorrow: Fair.")


def test_a_longer_journey_shows_the_promise_that_was_then_kept_late(march):
    march.play("thread add Vow due=+10\ndate +3\nmark road\ndate +5\nthread close vow kept")
    effects = march.do("amend road to date +9", dry_run=True).preview.effects
    assert effects[-1].after.text == "Kept, 4 days late: Vow."


def test_a_yearly_occasion_is_due_today_on_its_own_day(march):
    march.play('occasion add Fair "4 March 1900" yearly\ndate 4 March 1924')
    assert march.get("fair.days-left") == 0


def test_a_yearly_leap_day_waits_for_its_year(march):
    march.do('occasion add Leap "29 February 1924" yearly')
    assert march.ledger.calendar().coming[0].due == "29 February 1928"


def test_a_deadline_moves_with_set(march):
    march.play("thread add Debt due=+1\nset debt due=+30")
    assert march.get("debt.days-left") == 30
    march.do("set debt due=none")
    assert march.get("debt.due") is None


def test_an_intermission_can_take_days(march):
    march.play("rules add progeny\nintermission start 2 days=14")
    assert march.get("table.date") == "15 March 1924"


def test_a_new_calendar_names_the_dates_that_it_cannot_read(march):
    march.do("thread add Debt due=+1")
    definition = '"{""name"":""Moons"",""months"":[{""name"":""Red"",""days"":9}]}"'
    warnings = march.do(f"calendar load definition={definition}").warnings
    assert ["1 March 1924" in warnings[0], "date of Debt" in warnings[1]] == [True, True]
    assert march.get("debt.days-left") is None
