"""What a tray shows before a roll, what is drawn after it, and what neither may tell."""

import re
from itertools import product
from pathlib import Path

import pytest

from campaign_ledger.domain.games.genesys.odds import odds
from tests.tools.web.fights import FIGHTS
from tests.tools.web.test_pages import attributes

STATIC = Path(__file__).parents[3] / "tools" / "web" / "static"
FORGED = "rules add forged\ncharacter add Wren player=Ana prowl=2"


def part(text, start, end):
    return text.partition(start)[2].partition(end)[0]


def tray(page, verb, **values):
    """Its dice, its odds, and all of it."""
    text = page.post("form", verb=verb, values={"who": "Wren"} | values).text
    preview = part(text, 'class="preview"', "</div>")
    chances = {label: chance for chance, label in re.findall("<b>(.*?)</b> (.*?)</li>", preview)}
    return attributes("aria-label", preview), chances, text


def drawn(page):
    panel = part(page.get().text, 'id="roll"', "</section>")
    return attributes("aria-label", panel)[1:], panel


@pytest.mark.parametrize(
    ("stage", "verb", "values", "dice", "chances"),
    [
        (FIGHTS["fifth"], "fifth.attack", {"target": "Guard", "ability": "dex"}, ["d20"], {"critical": "5%", "hit": "50%", "miss": "45%"}),
        (FIGHTS["fifth"], "fifth.save", {"ability": "dex", "dc": "17", "advantage": "yes"}, ["d20"] * 2, {"success": "75%", "failure": "25%"}),
        (FIGHTS["fifth"], "fifth.check", {"skill": "str"}, ["d20"], {"on average": "10.5"}),
        (FIGHTS["fifth"], "fifth.damage", {"amount": "2d6"}, ["d6"] * 2, {"on average": "7.0"}),
        (FORGED, "forged.action", {"action": "prowl"}, ["d6"] * 2, {"critical": "3%", "full": "28%", "partial": "44%", "bad": "25%"}),
        (FORGED, "forged.fortune", {"dice": "1"}, ["d6"], {"full": "17%", "partial": "33%", "bad": "50%"}),
        (FORGED, "core.roll", {"formula": "2d6+prowl", "dc": "9"}, ["d6"] * 2, {"success": "58%", "on average": "9.0"}),
        (FIGHTS["genesys"], "genesys.crit", {}, ["d100"], {"Easy": "40%", "Average": "50%", "Hard": "10%"}),
    ],
    ids=lambda it: it if isinstance(it, str) and len(it) < 20 else "",
)  # fmt: skip
def test_a_tray_shows_the_dice_and_their_odds(serve, stage, verb, values, dice, chances):
    assert tray(serve(stage).page("Ana"), verb, **values)[:2] == (dice, chances)


def test_a_genesys_pool_follows_its_steppers_its_opponent_and_a_wash(serve):
    gm = serve(FIGHTS["genesys"]).page("GM")
    own = ["proficiency", "ability", "ability"]
    dice, chances, _ = tray(gm, "genesys.check", skill="stealth", boost="1", difficulty="easy")
    assert dice == [*own, "boost", "difficulty"]
    assert chances["success"] == f"{float(odds('yggbp').with_washes.success):.0%}"
    opposed = {"vs": "Vex", "vs-skill": "melee", "difficulty": "average"}
    dice, _, text = tray(gm, "genesys.check", skill="stealth", **opposed)
    assert dice == [*own, "challenge", "challenge", "difficulty"] and "ladder" not in text
    dice, _, text = tray(gm, "genesys.check", skill="stealth", result="wash,")
    assert dice == ["proficiency", *own[:2], "challenge", "difficulty"] and "result=" not in text


def test_real_faces_ask_for_the_dice_that_follow(serve):
    served = serve(FIGHTS["fifth"])
    gm, values = served.page("GM"), {"target": "Guard", "damage": "d8"}
    assert tray(gm, "fifth.attack", **values, **{"tray:faces": "d20:18"})[0] == [
        "d20: 18",
        "d8",
    ]
    dice, _, text = tray(gm, "fifth.attack", **values, **{"tray:faces": "d20:2"})
    assert dice == ["d20: 2"] and ">Record<" in text


@pytest.mark.parametrize(
    ("game", "verb", "values", "change"),
    [
        ("genesys", "genesys.attack", {"weapon": "Bow"}, "set vex adversary=3 defence=2"),
        ("fifth", "fifth.attack", {"tray:faces": "d20:12", "damage": "d8"}, "set vex ac=25"),
    ],
)
def test_a_players_tray_is_the_same_whatever_lies_behind_a_veil(serve, game, verb, values, change):
    served = serve(FIGHTS[game])
    pages = served.page("Ana"), served.page("GM")
    before = [tray(page, verb, target="Vex", **values) for page in pages]
    served.terminal.do(change)
    after = [tray(page, verb, target="Vex", **values) for page in pages]
    assert before[0] == after[0] and before[0][0] and "Shade" not in before[0][2]
    assert before[1] != after[1]


def test_a_roll_is_drawn_for_each_as_far_as_they_may_see(serve):
    served = serve(FIGHTS["genesys"])
    gm, wall = served.page("GM"), served.page("Watch")
    served.terminal.do("check rook melee pool=yp dice=proficiency:12,difficulty:4")
    whole = ["proficiency: Triumph", "difficulty: threat", "1 success", "1 threat", "1 Triumph"]
    assert drawn(gm)[0][:5] == drawn(wall)[0] == whole
    served.terminal.do("check vex melee pool=yp dice=proficiency:4,difficulty:1")
    assert drawn(gm)[0][0] == "proficiency: success, success"
    assert drawn(wall)[0] == ["2 success"]
    served.terminal.do("attack wren bow vex dice=proficiency:12,ability:1,ability:1,challenge:1")
    assert drawn(wall)[0][:2] == ["proficiency: Triumph", "ability: blank"]
    seen = wall.get().text
    served.terminal.run("roll d100 secret\ncheck shade cool difficulty=1")
    assert wall.get().text == seen


def test_a_veiled_move_shows_players_its_outcome_and_no_number(serve):
    served = serve(FIGHTS["fifth"] + "attack vex rook bonus=7 faces=16")
    assert "23" in drawn(served.page("GM"))[1]
    dice, panel = drawn(served.page("Ana"))
    assert dice == [] and ">Hit<" in panel and "total" not in panel


def test_the_feed_keeps_the_arithmetic_behind_a_tap(serve):
    page = serve(FIGHTS["genesys"] + "attack wren bow guard result=1s").page("Ana").get().text
    sentence, _, how = part(page, 'class="entries"', "</li>").partition("<details")
    assert "hits" in sentence and "Pool" not in sentence
    assert "ygg for Agility 3 and Ranged 1" in how


def test_scripts_and_styles_keep_to_what_the_oldest_browsers_have():
    newer = (
        r"color-mix\(|@container|@starting-style|light-dark\(|^\s*&|popover|requestSubmit|\(\?<[=!]"
    )
    newer += (
        r"|\.to(Sorted|Reversed)\(|\.groupBy\(|withResolvers|AbortSignal\.|checkVisibility|subgrid"
    )
    files = [*STATIC.glob("*.js"), *STATIC.glob("*.css")]
    assert [it.name for it in files if re.search(newer, it.read_text("utf-8"), re.M)] == []
    assert len(files) > 20


def test_a_crowd_is_one_sentence_and_a_long_order_starts_near_the_present_turn(serve):
    served = serve(FIGHTS["fifth"] + "character add Rat like=guard copies=12")
    assert "And 11 more like that." in served.page("Ana").get().text
    served.terminal.do("initiative " + ",".join(f"rat-{n}" for n in range(1, 13)))
    served.terminal.run("turn next\n" * 10)
    order = part(served.page("Ana").get().text, 'aria-label="Order"', "</ol>")
    assert re.findall(r"Rat (\d+)", order) == ["10", "11", "12"]


@pytest.mark.parametrize("game", FIGHTS)
def test_a_tray_answers_whatever_is_typed_into_it(serve, game):
    gm = serve(FIGHTS[game]).page("GM")
    trays = {
        "genesys": ("genesys.attack", {"weapon": "Bow"}, ("boost", "result", "pool", "tray:faces")),
        "fifth": ("fifth.attack", {}, ("damage", "bonus", "tray:faces", "die:d20")),
        "progeny": ("core.roll", {"formula": "4df+d100"}, ("formula", "dc", "tray:faces")),
    }
    verb, given, keys = trays[game]
    texts = (
        "-1",
        "99",
        "900d6!",
        "d20:99",
        "df:9",
        "force:40",
        "d0:0",
        ",",
        '"<i>',
        f"d{'9' * 5000}:1",
    )
    for key, text in product(keys, texts):
        values = {"who": "Wren", "target": "Guard"} | given | {key: text}
        answer = gm.post("form", verb=verb, values=values)
        assert answer.is_success and "<i>" not in answer.text, (key, text[:9])


def test_a_roll_by_everyone_lists_each_with_their_real_dice(serve):
    more = """encounter end\nrename wren "<i>Wren, Esq"\nsession end\nsession start"""
    served = serve(FIGHTS["genesys"] + more)
    gm, ana = served.page("GM"), served.page("Ana")

    def rollers(verb, **values):
        text = gm.post("form", verb=verb, values=values).text
        assert "<i>" not in text
        return part(text, "data-rollers", "</fieldset>")

    real = {"tray:faces": "force:12,force:1"}
    listed = rollers("genesys.destiny-roll", **real)
    fell = ["force: light pip, light pip", "force: dark pip"]
    assert attributes("aria-label", listed) == [*fell, "force", "force", "force"]
    assert "Isolde" in part(listed, "aria-current", "</p>") and "The GM" in listed
    listed = rollers("genesys.initiative-roll", who="pax,<i>Wren Esq,shade", result="s+a,0")
    assert "success, advantage" in part(listed, 'value="Pax"', "</label>")
    assert "Blank" in part(listed, "Wren Esq", "</label>") and "Shade" in listed
    assert ana.post("form", verb="genesys.initiative-roll").status_code == 403
    assert "data-rollers" not in ana.post("form", verb="genesys.destiny-roll").text
    gm.enter(form={"verb": "genesys.destiny-roll", "values": real})
    assert "2 light pips. And 4 more rolls." in drawn(ana)[1]


def test_an_attack_starts_from_the_last_one_that_its_user_may_see(serve):
    attacks = "attack goblin-1 wren d6+2 bonus=4\nattack wren guard d8+3 ability=dex\n"
    served = serve(FIGHTS["fifth"] + attacks + "attack wren vex d12+9 secret")

    def damage(name, who, **given):
        text = tray(served.page(name), "fifth.attack", who=who, **given)[2]
        return part(text, 'name="damage" value="', '"')

    assert [damage("GM", who) for who in ("Goblin 2", "Vex", "Wren")] == ["d6+2", "", "d12+9"]
    assert damage("Ana", "Wren") == "d8+3"
    assert damage("Ana", "Wren", damage="") == ""


def test_loot_needs_only_its_amount_and_an_ended_session_offers_its_recap(serve):
    served = serve(FIGHTS["fifth"])
    gm, ana = served.page("GM"), served.page("Ana")
    assert '"meter": "Coin"' in part(gm.get("about", subject="purse").text, "core.earn", "<")
    assert 'data-pad="7"' in tray(gm, "core.earn", who="Purse", meter="Coin")[2]
    assert 'data-open="recap"' not in ana.get().text
    served.terminal.run("scene start Quay\nnote -- A *star* falls.\nsession end")
    assert 'data-open="recap"' in ana.get().text and "Scene 2 begins" in ana.get().text
    assert ">A *star* falls.<" in ana.get("recap").text
    assert gm.get("recap").text == ana.get("recap").text
