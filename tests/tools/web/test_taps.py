"""How many taps each routine act takes, counted from the table at rest, with nothing typed."""

import pytest
from playwright.sync_api import expect

from tests.tools.web.engines import until
from tests.tools.web.fights import FIGHTS, LAPTOP, PHONE
from tests.tools.web.test_browser import card, choose, tap

# The page itself counts, so a test cannot tap more than it admits. A drop-down counts as two.
COUNTER = """() => {
    self.taps = 0;
    addEventListener("pointerdown", () => self.taps++, true);
    addEventListener("input", (event) => (self.taps += 2 * event.target.matches("select")), true);
    addEventListener("beforeinput", () => (self.taps = Infinity), true);
}"""


@pytest.fixture(params=["GM", "Ana"])
def seat(request, serve, visit):
    """The GM at a laptop, or Wren's player at a phone."""

    def sit(game, more=""):
        served = serve(FIGHTS[game] + more)
        page = visit(served.link(request.param), **(LAPTOP if request.param == "GM" else PHONE))
        page.evaluate(COUNTER)
        return served, page

    return sit


def taps_until(served, page, sentence):
    """The taps since the last call, once the latest entry says this."""

    def latest():
        with served.terminal.reading() as reader:
            number = reader.last()[1].number
        return served.get("GM", "entries", after=number - 1).json()["entries"][-1]["text"]

    until(lambda: sentence in latest(), latest)
    expect(page.get_by_role("dialog")).to_be_hidden()
    return page.evaluate("[self.taps, (self.taps = 0)][0]")


def keys(page, *names):
    for name in names:
        tap(page.get_by_role("dialog"), name)


def test_a_progeny_action_and_its_outcome(seat):
    served, page = seat("progeny")
    tap(card(page, "Wren"), "Act", "Craft 0: Failure")
    assert taps_until(served, page, "Wren rolls Craft: failure.") <= 2


def test_a_genesys_check_at_any_difficulty(seat):
    served, page = seat("genesys")
    tap(card(page, "Wren"), "Check")
    choose(page, "Vigilance")
    expect(page.locator(".preview .die")).to_have_count(4)
    page.get_by_role("button", name="Roll at Hard").click()
    assert taps_until(served, page, "ppp for difficulty 3") <= 3
    expect(page.locator("#roll").get_by_role("img", name="difficulty: ").first).to_be_visible()


@pytest.mark.parametrize(("game", "weapon"), [("genesys", "Knife"), ("fifth", "Attack")])
def test_an_attack_that_the_ledger_rolls(seat, game, weapon):
    served, page = seat(game)
    tap(card(page, "Wren"), weapon)
    choose(page, "Vex")
    keys(page, "Roll")
    assert taps_until(served, page, " Vex") <= 3


def test_an_attack_on_real_dice_and_spending_it(seat):
    served, page = seat("genesys", "strain wren +2")
    tap(card(page, "Wren"), "Bow")
    choose(page, "Vex")
    symbols = ("Success", "Success", *["Advantage"] * 5)
    keys(page, *symbols, "Record")
    assert taps_until(served, page, "2 successes and 5 advantages") <= 3 + len(symbols)
    for button, sentence in (
        ("Ease strain", "on recovering strain"),
        ("Advantage", "spends 1 advantage, with 3"),
        ("Critical hit", "Vex suffers a critical injury"),
    ):
        tap(page.get_by_role("group", name="Spend"), button)
        assert taps_until(served, page, sentence) == 1
        page.wait_for_timeout(400)  # or the next tap, close by, is taken for a slip


def test_a_game_files_attack_on_real_dice_remembers_its_damage(seat):
    served, page = seat("fifth")
    tap(card(page, "Wren"), "Attack")
    choose(page, "Goblin 1")
    keys(page, "d8", "3", "Shows 18")
    expect(page.get_by_role("dialog")).to_contain_text("What does the d8 show?")
    keys(page, "Shows 2", "Record")
    taps_until(served, page, "Goblin 1 takes 5 damage")
    tap(card(page, "Wren"), "Attack")
    choose(page, "Goblin 2")
    keys(page, "Shows 19")
    expect(page.get_by_role("dialog")).to_contain_text("What does the d8 show?")
    keys(page, "Shows 6", "Record")
    assert taps_until(served, page, "Goblin 2 takes 9 damage") <= 3 + 2


def test_seven_damage_on_a_meter(seat):
    served, page = seat("progeny", 'meter add wren "Hit points" 20')
    card(page, "Wren").locator(".stat", has_text="Hit points").click()
    keys(page, "7", "Lose")
    assert taps_until(served, page, "Hit points") <= 3
    assert served.terminal.get("wren.meter.hit-points") == 13


def test_handing_over_an_item_and_paying_from_the_purse(seat):
    served, page = seat("progeny")
    tap(card(page, "Wren"), "Give")
    choose(page, "Rook")
    choose(page, "Brass key")
    keys(page, "Enter")
    assert taps_until(served, page, "Brass key passes from Wren to Rook.") <= 4
    tap(card(page, "Purse"), "Pay")
    keys(page, "2", "5", "Enter")
    assert taps_until(served, page, "Purse pays 25 Coin.") <= 4


@pytest.mark.parametrize("seat", ["GM"], indirect=True)
def test_an_npc_is_hurt_and_copied_and_one_off_stage_is_a_tap_away(seat):
    served, gm = seat("fifth", "character retire goblin-3")
    tap(card(gm, "Vex"), "Damage")
    keys(gm, "7", "Enter")
    assert taps_until(served, gm, "Vex takes 7 damage.") <= 3
    gm.get_by_role("button", name="Cast 1 off stage").click()
    tap(gm.get_by_role("listitem", name="Smuggler"), "Copy")
    keys(gm, "4", "Enter")
    assert taps_until(served, gm, "Smuggler 4") <= 4
    expect(card(gm, "Smuggler 4")).to_contain_text("veiled")

    gm.get_by_role("button", name="Cast 1 off stage").click()
    for name, button in (("Smuggler", "Bring on"), ("Goblin 3", "Bring back")):
        row = gm.get_by_role("listitem", name=name, exact=True)
        tap(row, button)
        expect(row.get_by_role("button", name="Send off")).to_be_visible()


@pytest.mark.parametrize("seat", ["GM"], indirect=True)
def test_initiative_on_some_real_dice_and_then_an_order_by_hand(seat):
    served, gm = seat("genesys", "encounter end")
    tap(gm, "Roll initiative")
    choose(gm, "Pax")
    keys(gm, "Success", "Advantage")
    choose(gm, "Rook")
    keys(gm, "Blank", "Roll")
    assert taps_until(served, gm, "Pax rolls 1 success and 1 advantage.") <= 7
    taps_until(served, gm, "Rook rolls nothing")
    tap(gm, "End encounter")
    tap(gm, "Set the order")
    keys(gm, "Vex", "Pax", "Wren", "Pax")
    expect(gm.get_by_role("button", pressed=True)).to_have_text(["2Wren", "1Vex"])
    keys(gm, "Enter")
    taps_until(served, gm, "Vex, Wren.")
