"""A game file that once loaded keeps loading and keeps its verbs, whatever is added later."""

from pathlib import Path

import msgspec

from campaign_ledger.domain.core.verbs import game_of
from campaign_ledger.domain.game_files import definition
from campaign_ledger.domain.game_files.reserved import TOOL_VERBS
from campaign_ledger.domain.notation.completion import complete
from campaign_ledger.tools.shell.session import LEAVING
from campaign_ledger.tools.verbs.catalog import grammar_for
from campaign_ledger.tools.verbs.seal import Seal
from tests.catalog import GRAMMAR
from tests.domain.game_files.conftest import loading

# The verbs of the release that brought game files. Never add to these.
RELEASED = {
    "core": """
        about amend audit backup balance branch branches calendar character clock clocks
        completion condition copy cycles date demo describe diff earn encounter equip exit expect
        export faction find get give help import init initiative insert item log mark merge meter
        move note occasion odds offstage onstage operations pay pick place plan plans play publish
        quit redo refused rename replay retire reveal rewind roll rules run salvage scene seal
        serve session set sheet show source split stash stats status strike switch table thread
        threads turn undo unequip use verify where why
    """,
    "progeny": """
        act armor break breakthrough capacity claim cutscene define favor heal intermission
        spotlight token weapon wound
    """,
    "genesys": """
        armor attack buy carry cast check crit define destiny fall heal hit initiative item
        maneuver medicine painkiller recover sleep sooth spend stimpack strain turn weapon wound
    """,
    "rest": """
        ability define heal injury project resolve rest wound
    """,
    "director": """
        breather exert mitigation morale restore risk
    """,
}
WRESTLING = """
name = "wrestling"
[moves.pin]
usage = "pin WHO TARGET"
tell = "{who} pins {target}."
[moves.throw]
usage = "throw WHO TARGET"
run = "pin {who} {target}"
"""


def test_a_verb_is_either_reserved_since_that_release_or_yields_to_a_move():
    older = {game: set() for game in RELEASED}
    for verb in GRAMMAR.verbs:
        word = verb.usage.split()[0]
        assert verb.newer == (word not in RELEASED[game_of(verb)].split()), (
            f"{word}: see Verb.newer"
        )
        older[game_of(verb)] |= set() if verb.newer else {word}
    assert older["core"] | set(LEAVING) == set(RELEASED["core"].split()) >= TOOL_VERBS


def test_no_new_key_of_the_format_is_required():
    sections = (it for it in vars(definition).values() if isinstance(it, msgspec.StructMeta))
    fields = (field for it in sections for field in msgspec.structs.fields(it))
    required = sorted(it.name for it in fields if it.required)
    assert required == ["name", "play", "results", "say", "say", "when", "when"]


def test_a_move_keeps_its_name_and_the_newer_verb_is_typed_with_its_game(game):
    table = game(WRESTLING)
    table.play("pin mara tull\nthrow tull mara\ncore.pin 4\nomit 5")
    assert table.log()[3:] == [
        "Mara pins Tull.",
        "Tull uses throw on Mara. Tull pins Mara.",
        "#4 is pinned to the recap.",
        "#5 is kept out of the recap.",
    ]
    with table.ledger.reading() as reader:
        offered = complete(grammar_for(reader.games), "core.pin l", reader.scope(), lambda _: True)
    assert [it.text for it in offered] == ["last"]


def test_loading_says_how_to_reach_the_verb(table):
    assert "For the usual pin, type core.pin" in str(table.do(loading(WRESTLING)).warnings)


def test_both_work_in_a_terminal_in_the_help_and_in_a_play_export(campaign):
    Path("wrestling.toml").write_text(WRESTLING, "utf-8")
    campaign("init it --rules wrestling.toml")
    campaign("run -", "character add Mara\ncharacter add Tull")
    assert "Mara pins Tull." in campaign("pin mara tull").out
    assert "#4 is pinned" in campaign("core.pin last").out
    assert campaign("help core.pin").out.startswith("core.pin POINT")
    assert campaign("help pin").out.startswith("pin WHO TARGET")
    script, log = campaign("export play").out, campaign("log").out
    campaign("init copy")
    assert campaign("-c copy.campaign run -", script).status == 0
    assert campaign("-c copy.campaign log").out == log


def test_a_newer_verb_that_makes_no_entry_yields_too(campaign, monkeypatch):
    monkeypatch.setattr(Seal, "newer", True)
    monkeypatch.setattr("campaign_ledger.domain.game_files.reserved.TOOL_VERBS", frozenset())
    Path("wax.toml").write_text('name = "wax"\n[moves.seal]\nusage = "seal"', "utf-8")
    campaign("init it --rules wax.toml")
    assert campaign("seal").out.startswith("#2  Seal.")
    assert len(campaign("core.seal --json").json) == 64
