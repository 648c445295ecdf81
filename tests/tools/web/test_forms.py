"""A form records what it shows."""

import json
import re

import pytest
from playwright.sync_api import expect

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.projections.values import shown
from campaign_ledger.tools.web.sheet_fields import FIELD
from tests.tools.web.conftest import STAGE
from tests.tools.web.test_browser import card, fill, stat, tap, type_line
from tests.tools.web.test_pages import STAGES, attributes

GENESYS = """
rules add genesys
rules set genesys.sheet.highest-rating 5
character add Wren
character add Rook brawn=3
armor add rook Mail soak=1 superior
weapon add rook Maul skill=melee damage=+3 superior
"""


class Form:
    """A form as a browser holds it, between one drawing and the next."""

    def __init__(self, page, verb, **values):
        self.page, self.filled = page, {"verb": verb, "values": values}
        self.redraw()

    def redraw(self, **edits):
        self.filled["values"] |= edits
        self.text = self.page.post("form", **self.filled).text
        self.filled["drawn"] = json.loads(attributes("data-drawn", self.text)[0])
        self.filled["values"] |= {key: it["value"] for key, it in self.filled["drawn"].items()}
        return self.filled["values"]

    def enter(self, **edits):
        self.filled["values"] |= edits
        return self.page.enter(form=self.filled)


def open_form(page, who, name):
    tap(card(page, who), "More…")
    page.get_by_label("Find a command").wait_for()
    page.get_by_role("dialog").locator("button", has=page.get_by_text(name, exact=True)).click()
    return page.get_by_role("dialog").locator("form[data-verb]")


def test_a_refused_form_that_is_edited_and_waived_records_what_is_on_screen(serve, visit):
    served = serve(GENESYS)
    gm = visit(served.link("GM"))
    form = open_form(gm, "Rook", "Set")
    fill(gm, Agility="9")
    expect(gm.get_by_role("alert")).to_contain_text("cannot be 9")
    form.get_by_label("Agility", exact=True).fill("7")
    form.get_by_label("Soak", exact=True).fill("6")
    tap(gm, "Waive the rule")
    expect(stat(gm, "Rook", "Soak")).to_have_text("6")
    assert served.terminal.get("rook.agility") == 7


def test_a_refused_line_that_is_edited_and_waived_records_what_is_in_the_bar(serve, visit):
    served = serve(GENESYS)
    gm = visit(served.link("GM"))
    bar = gm.get_by_role("combobox", name="Command")
    type_line(gm, "set rook agility=9")
    expect(bar).to_have_value("set rook agility=9")
    bar.fill("")
    expect(gm.get_by_role("alert")).to_have_count(0)
    type_line(gm, "set rook agility=9")
    expect(gm.get_by_role("alert")).to_contain_text("cannot be 9")
    bar.press("Backspace")
    bar.press("7")
    tap(gm, "Waive the rule")
    expect(gm.locator(".entries li").first).to_contain_text("The GM's call")
    assert served.terminal.get("rook.agility") == 7
    expect(bar).to_have_value("")


def test_an_open_form_follows_a_renaming_and_waits_out_a_retirement(served, visit):
    gm = visit(served.link("GM"))
    form = open_form(gm, "Izzo", "Wound")
    who, story = form.get_by_label("Who", exact=True), form.get_by_label("Story (optional)")
    story.fill("\nA stray ")
    served.terminal.run("character rename izzo Vex\ncharacter rename mara Izzo")
    expect(who).to_have_value("Vex")
    served.terminal.do("character retire vex")
    expect(form).to_contain_text("Vex is not available now.")
    expect(who).to_have_value("Vex (not available)")
    served.terminal.undo()
    expect(who).to_have_value("Vex")
    gm.keyboard.type("bolt.")
    expect(story).to_have_value("\nA stray bolt.")
    fill(gm, Amount="2")
    expect(stat(gm, "Vex", "Wounds")).to_have_text("2/6")


def test_a_list_of_commands_opens_its_form_for_the_same_character(served, visit):
    gm = visit(served.link("GM"))
    tap(card(gm, "Izzo"), "More…")
    gm.get_by_label("Find a command").wait_for()
    served.terminal.run("character rename izzo Vex\ncharacter rename mara Izzo")
    gm.locator("[data-form='progeny.wound']").click()
    expect(gm.get_by_label("Who", exact=True)).to_have_value("Vex")


THINGS = f"""{STAGE}item add izzo Rope
item add izzo Lamp
clock add Tide 4
clock add Plot 4 secret
character add Rook rules=none
"""


@pytest.mark.parametrize("redrawn", [True, False])
@pytest.mark.parametrize(
    ("verb", "values", "change", "said"),
    [
        ("progeny.wound", {"who": "Izzo", "amount": "1"}, "character rename izzo Vex\ncharacter add Izzo", "Vex takes"),
        ("core.unequip", {"who": "Izzo", "item": "Lamp"}, "amend 8 to item add izzo Torch\nitem add izzo Lamp", "puts away Torch"),
        ("core.clock-tick", {"clock": "Tide"}, "amend 9 to clock add Flood 4\nclock add Tide 4", "Flood"),
        ("core.reveal", {"what": "plot"}, "amend 10 to clock add Coup 4 secret\nclock add Plot 4 secret", "Coup"),
    ],
)  # fmt: skip
def test_a_choice_stays_with_its_thing_when_another_takes_its_name(
    serve, verb, values, change, said, redrawn
):
    served = serve(THINGS)
    form = Form(served.page("GM"), verb, **values)
    served.terminal.run(change)
    if redrawn:
        form.redraw()
    assert said in form.enter().text


def test_a_typed_list_follows_a_renaming(serve):
    served = serve(GENESYS + "session start\nscene start Docks\nencounter start")
    form = Form(served.page("GM"), "genesys.initiative", order="ro, Wren")
    assert form.redraw()["order"] == "ro, Wren"
    served.terminal.run("character rename rook Crow\ncharacter add Rook")
    assert form.redraw()["order"] == "Crow,Wren"


@pytest.mark.parametrize("redraws", [0, 2])
@pytest.mark.parametrize(
    ("verb", "values", "change"),
    [
        ("progeny.wound", {"who": "Izzo", "amount": "1"}, "character retire izzo"),
        ("core.unequip", {"who": "Izzo", "item": "Lamp"}, "item remove izzo lamp\nitem add izzo Lamp"),
        ("core.clock-tick", {"clock": "Tide"}, "clock remove tide\nclock add Tidewater 4"),
        ("core.note", {"who": "Izzo", "story": "Hm."}, "character retire izzo"),
    ],
)  # fmt: skip
def test_a_choice_that_has_gone_falls_to_no_other(serve, verb, values, change, redraws):
    served = serve(THINGS)
    form = Form(served.page("GM"), verb, **values)
    served.terminal.run(change)
    seal = served.terminal.seal()
    for _ in range(redraws):
        form.redraw()
        assert "is not available now" in form.text
    assert "is not available now" in form.enter().text
    assert served.terminal.seal() == seal


def test_another_owner_brings_their_own_items(serve):
    gm = serve(THINGS + 'item add mara "Lamp oil"').page("GM")
    form = Form(gm, "core.unequip", who="Izzo", item="Lamp")
    assert "is not available now" in form.enter(who="Mara").text
    assert form.redraw() == {"who": "Mara", "item": "Lamp oil"}


@pytest.mark.parametrize("game", SHIPPED_GAMES)
def test_every_number_typed_on_a_sheet_is_then_shown_or_is_refused(serve, game):
    served = serve((STAGES / f"{game}.play").read_text(encoding="utf-8"))
    gm, taken = served.page("GM"), 0
    with served.terminal.reading() as reader:
        cast = [it.name for it in reader.state().active() if it.game == game]
    for who in cast[:2]:
        prefix = who.lower().replace(" ", "-") + "."
        values = served.terminal.values()
        numbers = {k: v for k, v in values.items() if k.startswith(prefix) and type(v) is int}
        for path, now in numbers.items():
            filled = {"who": who, FIELD + path.removeprefix(prefix): str(now + 1)}
            if gm.enter(form={"verb": "core.set", "values": filled}).is_success:
                assert served.terminal.get(path) == now + 1, path
                taken += 1
    assert taken > 3


def test_soak_and_gear_are_typed_as_the_sheet_shows_them(serve):
    served = serve(GENESYS)
    form = Form(served.page("GM"), "core.set", who="Rook")
    assert re.search('name="field:soak"[^>]*placeholder="5"', form.text)
    form.redraw(**{"field:soak": "6"})
    assert "The sheet adds 2 to soak, so 4 is stored and 6 is shown." in form.text
    assert "The sheet adds 2 to it" in form.enter(**{"field:soak": "1"}).text
    assert served.terminal.get("rook.soak") == 5
    form.enter(
        **{"field:soak": "9", "field:brawn": "4"}, fields="gear.mail.soak=4 gear.maul.damage=+2"
    )
    paths = ("soak", "gear.mail.soak", "gear.maul.damage")
    assert [shown(served.terminal.get(f"rook.{it}")) for it in paths] == ["9", "4", "7"]


def test_a_number_that_the_rules_would_turn_into_another_is_refused(served):
    form = Form(served.page("GM"), "core.set", who="Mara")
    with served.terminal.reading() as reader:
        cycle = SHIPPED_GAMES["progeny"].game.rules(reader.state()).cycle
    full = {"field:cycle.talents": str(cycle.talents), "field:cycle.capacity": str(cycle.capacity)}
    assert "The rules would turn it into 0." in form.enter(**full).text


def test_a_form_asks_before_it_throws_away_what_was_typed(served, visit):
    gm, answers = visit(served.link("GM")), [False, False, True]
    gm.on("dialog", lambda question: question.accept() if answers.pop(0) else question.dismiss())
    text = gm.get_by_role("dialog").get_by_role("textbox")
    tap(gm, "Add", "Note")
    tap(gm, "Close")
    tap(gm, "Add", "Note")
    text.press_sequentially("Fog")
    tap(gm, "Close")
    text.press("Escape")
    expect(text).to_have_value("Fog")
    tap(gm, "Close")
    expect(text).to_be_hidden()
    assert answers == []
