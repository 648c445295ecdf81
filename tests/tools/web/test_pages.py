import html
import json
import re
from pathlib import Path

import pytest

from campaign_ledger.domain.core.verbs import fields_of
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger.writes.dispatch import ledger_grammar
from campaign_ledger.tools.verbs.base import Query
from campaign_ledger.tools.web.form_lines import compose
from campaign_ledger.tools.web.sheet_fields import FIELD
from tests.catalog import TOOLS
from tests.tools.web.conftest import MARKER, STAGE

STAGES = Path(__file__).parents[2] / "stages"


def attributes(name, text):
    return [html.unescape(it) for _, it in re.findall(f"{name}=([\"'])(.*?)\\1", text)]


def offered(page, **whose):
    return attributes("data-form", page.get("commands", **whose).text.partition("<details")[0])


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_every_page_button_and_form_of_a_game_works(serve, game):
    served = serve((STAGES / f"{game}.play").read_text(encoding="utf-8"))
    gm = served.page("GM")
    for path in ("history", "branches", "audit", "share"):
        assert gm.get(path).is_success
    table = gm.get().text
    for path in set(attributes("data-open", table)):
        assert gm.get(path).is_success, path
    for line in set(attributes("data-line", re.sub("<button[^>]* disabled>", "", table))):
        answer = served.do("GM", line, dry_run=True)
        assert answer.is_success or answer.json()["error"]["rule"] == "core.needs-dice", line
    commands = gm.get("commands").text
    verbs = attributes("data-form", commands)
    assert any(verb.startswith(game) for verb in verbs)
    for verb, values in zip(verbs, attributes("data-values", commands), strict=True):
        assert gm.post("form", verb=verb, values=json.loads(values)).is_success, verb


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_a_form_can_say_every_command_of_a_game(table, game):
    table.play((STAGES / f"{game}.play").read_text(encoding="utf-8"))
    with table.ledger.reading() as reader:
        for step in reader.steps():
            command, scope = step.entry.command.typed(step.before), reader.scope()
            form, scope.state = usage_of(type(command)), step.before
            scope.values = {name: getattr(command, name) for name in command.__struct_fields__}
            values = {}
            for name, field in fields_of(type(command)).items():
                value = getattr(command, name)
                if field == form.remainder:
                    values |= {FIELD + field.type.format_key(k, scope): v for k, v in value.items()}
                elif value != field.default or name == "veiled":
                    values[field.key] = field.type.format(value, scope)
            assert (
                ledger_grammar(reader.games)
                .parse(tokenize(compose(form, values, reader.games)), scope)
                .verb
                == command
            )


def test_forms_are_offered_when_they_are_legal_and_to_those_who_may_use_them(served):
    gm, ana = served.page("GM"), served.page("Ana")
    assert "progeny.cutscene-heal" not in offered(gm)
    assert {"core.scene-end", "core.set", "amend"} <= set(offered(gm))
    served.terminal.run("wound mara 2\nintermission start 3")
    assert "progeny.cutscene-heal" in offered(ana, who="Mara")
    assert "core.scene-end" not in offered(gm)
    assert offered(ana, who="Izzo") == ["core.describe", "core.note"]
    allowed = {it.__struct_config__.tag for it in SHIPPED_GAMES.commands if it.by_players}
    assert set(offered(ana)) <= allowed
    assert attributes("<option data-key", ana.post("form", verb="progeny.wound").text) == ["Mara"]


def test_a_form_starts_on_a_legal_choice_and_marks_the_others(served):
    served.terminal.do("breakthrough mara life-line")
    form = served.page("GM").post("form", verb="progeny.breakthrough-life-line").text
    assert "Mara (not now)" in form
    assert "progeny.breakthrough-talent" not in offered(served.page("GM"), who="Mara")
    assert "progeny.breakthrough-talent" in offered(served.page("GM"), who="Izzo")
    assert "<code>breakthrough Izzo life-line</code>" in form


def test_only_the_gm_is_offered_a_waiver(served):
    line = "cutscene mara heal success"
    refused = {name: served.page(name).enter(line=line) for name in ("GM", "Ana")}
    assert {answer.status_code for answer in refused.values()} == {409}
    assert ["Waive" in answer.text for answer in refused.values()] == [True, False]
    assert served.page("Ana").enter(line=line, waive="").status_code == 403


def test_a_correction_applies_only_at_the_head_that_its_preview_saw(served):
    gm = served.page("GM")
    preview = json.loads(attributes("data-preview", gm.enter(line="strike 4").text)[0])
    served.terminal.do("wound mara 1")
    assert "moved on" in gm.enter(**preview, confirmed=True).text
    assert served.terminal.get("table.clock.alarm") == 0


def test_the_bar_answers_reading_verbs_and_runs_no_other_tool(served, tmp_path):
    gm, file = served.page("GM"), tmp_path / "out"
    assert "Alarm" in gm.enter(line="clocks").text
    for line in (f'backup "{file}"', f'export csv -o "{file}"', f'init "{file}"', "serve"):
        assert gm.enter(line=line).status_code == 422
    assert not list(tmp_path.glob("out*"))
    assert served.page("Ana").enter(line="seal").status_code == 403


def test_users_text_stays_text(serve):
    name = "<i>'{who}&"
    served = serve(
        f'{STAGE}character add "{name}" player="{name}"\nclock add "{name}" 4\n'
        f'meter add "{name}" "{name}" 1\nscene start "{name}" -- {name}\nbranch "{name}"'
    )
    gm = served.page("GM")
    answers = [gm.get(it) for it in ("", "history", "branches", "share", "entry?at=10")]
    answers += [gm.get("commands", who=name), gm.get("why", path=f"{name}.name")]
    answers += [gm.post("form", verb="core.set"), gm.enter(line=name), gm.enter(line="strike 7")]
    for answer in answers:
        assert "&lt;i&gt;" in answer.text, answer.url
        assert "<i>'" not in answer.text
    for line in attributes("data-line", answers[0].text):
        assert served.do("GM", line, dry_run=True).status_code in (200, 409), line


@pytest.mark.parametrize("game", [*SHIPPED_GAMES, *SHIPPED_GAMES.files])
def test_a_games_routine_buttons_never_come_or_go(table, game):
    seen = {}
    table.ledger.folder = STAGES
    table.play((STAGES / f"{game}.play").read_text(encoding="utf-8"))
    with table.ledger.reading() as reader:
        for state in (step.after for step in reader.steps() if game in step.after.rules):
            for who in (None, *(it for it in state.active() if it.game == game)):
                found = state.games[game].shortcuts(state, who)
                row = list(dict.fromkeys(it.menu or it.label for it in found if not it.passing))
                assert seen.setdefault(who and who.id, row) == row
    assert any(seen.values())


def test_a_preview_says_what_would_stop_being_secret_and_what_would_go(serve):
    gm = serve(STAGE + "clock add Plot 4 secret\nclock tick plot").page("GM")
    exposed = gm.enter(line="amend 7 to clock add Plot 4").text.partition("No longer secret")[2]
    assert "#7" in exposed and "#8" in exposed
    assert "Izzo is no longer in the story." in gm.enter(line="strike 3").text


def test_a_corrections_warning_is_in_its_preview_and_its_receipt(served):
    gm = served.page("GM")
    preview = gm.enter(line="insert 6 then breakthrough mara life-line").text
    receipt = gm.enter(**json.loads(attributes("data-preview", preview)[0]), confirmed=True).text
    assert "Inserted" in receipt and "The present" not in receipt
    assert preview.count("What brought it on?") == receipt.count("What brought it on?") == 1


def test_a_comparison_names_a_whole_character_once(served):
    served.terminal.run("branch other\ncharacter add Nim\nwound mara 1")
    page = served.page("GM").get("branches", first="main", second="other").text
    assert page.count("Nim is now in the story.") == 1
    assert re.findall('scope="row">(.*?)<', page) == ["Mara wounds"]


def test_an_entry_that_players_partly_see_is_not_labelled_secret(serve):
    served = serve(STAGE + "rules add director\ncharacter add Tam rules=director energy=9")
    served.terminal.do("exert tam exertion=moderate -- The door gives.")
    assert "The door gives." in served.page("Ana").get().text
    for path in ("", "history", "entry?at=9"):
        page = served.page("GM").get(path).text
        assert ">partly secret<" in page
        assert "the story is public" in page


def test_no_reading_verb_form_or_completion_gives_a_player_a_secret(served):
    served.plant_secrets()
    gm, ana, seal = served.page("GM"), served.page("Ana"), served.terminal.seal()
    looks = [it for it in TOOLS if issubclass(it, Query)]
    lines = [it.example for it in looks] + [usage_of(it).name for it in looks]
    lines += [
        f"{verb} {n}" for verb in ("show", "diff 0", "strike", "rewind") for n in range(6, 12)
    ]
    lines += [f"{verb} zan" for verb in ("sheet", "why", "get", "show", "switch", "wound")]

    def answers(page):
        found = [page.post("complete", line=line) for line in lines if "zan" in line]
        found += [page.post("form", verb=it.__struct_config__.tag) for it in SHIPPED_GAMES.commands]
        found += [page.get("history", find="zan"), page.get("commands")]
        return "".join(it.text for it in found).lower()

    assert MARKER in answers(gm) and MARKER in gm.enter(line="log").text
    assert MARKER not in answers(ana)
    for line in lines:
        answer = ana.enter(line=line, confirmed=True)
        assert answer.status_code < 500 and MARKER not in answer.text.lower(), line
    assert served.terminal.seal() == seal


def test_a_secret_cutscenes_unrolled_results_reach_no_player(served):
    results = f"fail={MARKER} success=Pier crit={MARKER} crit-fail={MARKER}"
    served.terminal.run(f"define cutscene Pry cost=2 {results} secret\nintermission start 3")
    line, ana = "cutscene mara pry crit", served.page("Ana")
    assert "Pier" in ana.enter(line="cutscene mara pry success").text

    def answers(name):
        page, values = served.page(name), {"who": "Mara", "cutscene": "Pry", "outcome": "crit"}
        found = [page.get(it) for it in ("", "history", "commands", "entry?at=7")]
        found += [page.enter(line=it) for it in ("rules show", "show 7", "log", "stats")]
        found.append(page.post("form", verb="progeny.cutscene-custom", values=values))
        found += [page.post("complete", line=it) for it in ("cutscene mara ", "rules show ")]
        found.append(served.do(name, line, dry_run=True))
        assert {it.status_code for it in found} == {200}
        return "".join(it.text for it in [*found, page.enter(line=f"{line} --dry-run")])

    assert MARKER not in answers("Ana")
    assert MARKER in answers("GM")
    assert served.terminal.get("mara.segments") == 4


def test_an_entry_that_changes_several_characters_names_each(served):
    served.terminal.do("intermission start 3")
    page = served.page("GM").get().text
    assert "Mara: segments" in page and "Izzo: segments" in page


def test_a_players_undo_and_redo_work_whatever_the_gm_does_in_secret(served):
    page = served.page("Ana")

    def press(name):
        text = page.get().text
        [button] = set(re.findall(f'<button[^>]*data-line="{name}"[^>]*>', text))
        assert "disabled" not in button
        served.terminal.do("roll 1d20 secret")
        return page.enter(line=name, seen=re.search('data-head="(.*?)"', text)[1]).text

    page.enter(line="wound mara 1")
    assert "Undid #7  Mara takes 1 wound." in press("undo")
    assert served.terminal.get("mara.wounds") == 0
    assert "Redid #7  Mara takes 1 wound." in press("redo")
    assert served.terminal.get("mara.wounds") == 1


def test_only_the_gm_selects_entries_or_picks_a_session(served):
    served.terminal.run("branch side\nsession start\nswitch main")
    gm, ana = served.page("GM"), served.page("Ana")
    assert 'data-line="strike 5 whole"' in gm.get("history", first=5, whole=1).text
    assert "session=2" in gm.get("history", at="side@").text
    for query in ({"first": 99}, {"first": 2, "whole": 1}, {"first": -1, "last": 3}):
        assert 'id="selection"' not in gm.get("history", **query).text
    assert "Select" not in ana.get("history", first=5, whole=1).text
