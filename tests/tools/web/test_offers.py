"""What is legal is offered as legal, and nothing is offered that can only be refused."""

import pytest

from campaign_ledger.domain.core.errors import Refusal
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.tools.web.advice import advised
from campaign_ledger.tools.web.command_list import offer_of
from campaign_ledger.tools.web.dry_runs import DryRuns
from campaign_ledger.tools.web.form_inputs import can_be_filled, inputs_of, refusal_of
from campaign_ledger.tools.web.form_lines import form_id, verbs_with_forms
from campaign_ledger.tools.web.menus import character_buttons, table_buttons
from tests.tools.web.conftest import STAGE
from tests.tools.web.fights import FIGHTS
from tests.tools.web.test_pages import STAGES, attributes, offered

GAMES = [*SHIPPED_GAMES, *SHIPPED_GAMES.files]


def moments(table, game):
    """Each command of a game's stage, with dry runs on the state that it was entered on."""
    table.ledger.folder = STAGES
    table.play((STAGES / f"{game}.play").read_text(encoding="utf-8"))
    with table.ledger.reading() as reader:
        for step in list(reader.steps()):
            earlier = reader.on(reader.branch)
            earlier.head = reader.shortened(reader.head, step.length - 1)
            earlier.branches = {reader.branch: earlier.head}
            yield step.entry.command.typed(step.before), DryRuns(earlier)


@pytest.mark.parametrize("game", ["core", *GAMES])
def test_a_command_that_was_played_was_listed_as_legal(table, game):
    wrong = {}
    for command, dry_runs in moments(table, game):
        name = form_id(type(command))
        useful = command.offered(dry_runs.state) and not command.waive
        if useful and name in verbs_with_forms(dry_runs.games):
            offer = offer_of(name, "", dry_runs)
            wrong |= {name: offer and offer.refusal} if not offer or offer.refusal else {}
    assert wrong == {}


@pytest.mark.parametrize("game", GAMES)
def test_no_lit_button_is_sure_to_be_refused(table, game):
    wrong = {}
    for _, dry_runs in list(moments(table, game))[::2]:
        shared, turns = table_buttons(dry_runs)
        groups = {"": shared._replace(spending=turns)}
        groups |= {it.name: character_buttons(dry_runs, it) for it in dry_runs.state.on_stage()}
        for who, buttons in groups.items():
            menus = buttons.staying + buttons.passing + buttons.main
            lit = [it for menu in menus for it in menu.buttons[:4]] + buttons.spending
            for it in (it for it in lit if it.ready):
                if problem := _refusal(it, who, dry_runs):
                    wrong[it.label] = str(problem)
    assert wrong == {}


def _refusal(button, who, dry_runs):
    if not button.form:
        return dry_runs.problem(button.line)
    form = usage_of(verbs_with_forms(dry_runs.games)[button.form])
    chosen = dict(button.values) | ({"who": who} if who else {})
    inputs = inputs_of(form, chosen, dry_runs)
    if not can_be_filled(form, inputs, chosen, dry_runs):
        return Refusal("", "There is nothing to choose.")
    return refusal_of(form, inputs, chosen, dry_runs)


def test_a_game_that_nobody_plays_offers_no_forms_for_characters(served):
    served.terminal.do("rules add genesys")
    forms = attributes("data-form", served.page("GM").get("commands").text)
    assert "genesys.destiny-set-pool" in forms
    assert not {"genesys.check", "genesys.wound", "genesys.hit"} & set(forms)
    own = offered(served.page("GM"), who="Mara")
    assert [it for it in own if it.startswith("genesys")] == ["genesys.initiative"]  # for any cast


def test_a_secret_npc_can_be_revealed_from_the_table(serve):
    served = serve(f"{STAGE}character add Shade npc secret\nclock add Shade 4 secret")
    lines = attributes("data-line", served.page("GM").get().text)
    veiled, whole = (it for it in lines if it.startswith('reveal "character'))
    assert served.do("GM", veiled).is_success and served.terminal.get("shade.veiled")
    assert served.do("GM", whole).is_success and not served.terminal.get("shade.veiled")


@pytest.mark.parametrize(
    ("name", "message", "text", "button"),
    [
        ("GM", "Done. To move on: turn next", "Done.", ("Move on", "turn next", {})),
        ("Ana", "Done. To move on: turn next", "Done.", None),
        ("GM", "Guard is due one: crit guard", "Guard is due one.", ("Crit", "genesys.crit", {"who": "Guard"})),
        ("Ana", "Guard is due one: crit guard", "Guard is due one.", None),
        ("GM", "No. To heal: heal rook N The setting is a.b.", "No. The setting is a.b.", ("Heal", "genesys.heal", {"who": "Rook"})),
        ("Ana", "No. To heal: heal wren N", "No.", ("Heal", "genesys.heal", {"who": "Wren"})),
        ("Ana", "No. To heal: heal rook N", "No.", None),
        ("GM", "That is a wash. Then enter result=wash,SYMBOLS.", "That is a wash.", None),
        ("GM", "Remember: check the door", "Remember: check the door", None),
    ],
)  # fmt: skip
def test_a_line_to_type_becomes_a_button_for_whoever_may_use_it(serve, name, message, text, button):
    served = serve(FIGHTS["genesys"])
    with served.campaign.admit(served.token(name)).ledger.reading() as reader:
        found, it = advised(message, DryRuns(reader))
    assert (found, it and (it.label, it.line or it.form, dict(it.values))) == (text, button)


def test_a_form_chooses_nothing_harmful_marks_what_it_needs_and_uses_the_games_words(served):
    gm = served.page("GM")
    act = gm.post("form", verb="progeny.act", values={"who": "Mara"}).text
    assert 'value="crit-fail"  >Critical failure<' in act and act.count(" needed") == 3
    for text, lists in ((act, 2), (gm.post("form", verb="core.character-retire").text, 1)):
        assert text.count("Choose…") == lists
