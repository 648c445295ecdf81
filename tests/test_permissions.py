"""Every verb, for the GM, a player and a watcher, on the command line, in Python and over HTTP.

The verbs come from the grammar. One that the table does not name must be the GM's alone.
"""

import ast
import json
from collections import defaultdict
from pathlib import Path

import pytest

from campaign_ledger.domain.core.commands import Command
from campaign_ledger.domain.core.verbs import game_of
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, LedgerError
from campaign_ledger.ledger.permissions import WATCHER
from campaign_ledger.ledger.writes.scripts import numbered_lines
from campaign_ledger.tools.verbs.base import Query, Tool
from campaign_ledger.tools.verbs.context import Context
from campaign_ledger.tools.verbs.execute import execute
from tests.catalog import GRAMMAR
from tests.random_play import STAGES
from tests.tools.web.conftest import STAGE, own_links, serve  # noqa: F401

ROLES = ("gm", "player", "watcher")
FOR_EVERYONE = {
    "core": """status, sheet, clocks, cycles, get, rules show, odds, log, show, replay, branches,
        operations, why, diff, stats, export, help, about, threads, where, balance, find, calendar,
        plans, rules export""",
}
FOR_PLAYERS_WITH_THE_FILE = {"core": "verify, seal, audit"}  # and so not by a web link
FOR_PLAYERS = {
    "core": """run, play, completion, undo, redo, expect, refused, equip, unequip, item add,
        item remove, meter change, note, roll, use, give, pay, split, describe, thread add,
        clock tick, turn claim""",
    "progeny": """act, armor add, break, breakthrough capacity, breakthrough expertise,
        breakthrough floor, breakthrough life-line, breakthrough talent, capacity, claim, cutscene,
        cutscene armor, cutscene bond, cutscene handling, cutscene heal, cutscene improvise,
        cutscene repair, cutscene weapon, favor, heal, weapon add, wound""",
    "genesys": """armor add, attack, cast, check, crit, crit heal, destiny flip, destiny roll, fall,
        heal, hit, item add, maneuver, medicine, recover, sleep, sooth draw, strain, weapon add,
        wound, buy skill, buy talent, painkiller, stimpack, spend, spend crit, spend heal,
        spend strain""",
    "rest": """ability add, ability remove, heal, injury add, project add, project remove, resolve,
        rest, wound""",
}
# The stages use these verbs only with a file, or for two players' characters at once.
MORE_LINES = {
    "core": """rules load genesys.fall.halved=yes
        calendar load definition="{""name"":""A"",""months"":[{""name"":""B"",""days"":9}]}" """,
    "genesys": "sleep rook",
    "rest": "rest juno",
}


def rows_of(table):
    return {(game, name.strip()) for game, names in table.items() for name in names.split(",")}


def row_of(verb):
    return game_of(verb), usage_of(verb).name


def expected(verb):
    """The verdict for each role in each front end that has the verb."""
    row = row_of(verb)
    everyone, with_file = row in rows_of(FOR_EVERYONE), row in rows_of(FOR_PLAYERS_WITH_THE_FILE)
    players = everyone or row in rows_of(FOR_PLAYERS)
    allowed = {
        "command line": (True, players or with_file, everyone),
        "python": (True, players, everyone),
        "http": (True, players, everyone),
    }
    if row == ("core", "merge"):
        del allowed["http"]  # which reads no files
    if issubclass(verb, Tool):
        del allowed["python"]
        if not (issubclass(verb, Query) or row == ("core", "export")):
            del allowed["http"]
    return {
        (front_end, role): "allowed" if may else "forbidden"
        for front_end, row in allowed.items()
        for role, may in zip(ROLES, row, strict=True)
    }


def surprises(verb, verdicts):
    return {key: found for key, found in verdicts.items() if found != expected(verb)[key]}


class FrontEnds:
    """One served campaign. Each method tries a line without recording it, and gives its error."""

    def __init__(self, served, path, campaign, capsys):
        self.served, self.path, self.campaign, self.capsys = served, path, campaign, capsys

    def command_line(self, line, role, player):
        if role == "watcher":  # no option makes one, so the command is handed their campaign
            self.capsys.readouterr()
            watching = self.served.terminal.acting(WATCHER)
            execute(Context(players=True, json=True, dry_run=self.dry_run, opened=watching), line)
            errors = self.capsys.readouterr().err
        else:
            who = ["--as", "players", "--by", player] if role == "player" else []
            flags = ["--json", "--dry-run"] if self.dry_run else ["--json"]
            errors = self.campaign(["-c", str(self.path), *who, *flags, line]).err
        return json.loads(errors)["error"]["kind"] if errors else None

    def python(self, line, role, player):
        by = player if role == "player" else None
        with Ledger.open(self.path, players=role != "gm", by=by) as ledger:
            try:
                (ledger.acting(WATCHER) if role == "watcher" else ledger).do(line, dry_run=True)
            except LedgerError as error:
                return error.kind
        return None

    def http(self, line, role, player):
        name = {"gm": "GM", "player": player, "watcher": "Watch"}[role]
        if line.startswith("export "):
            answer = self.served.page(name).get("export", format="csv")
        elif self.dry_run:
            answer = self.served.do(name, line, dry_run=True)
        else:
            answer = self.served.page(name).enter(line=line)
        return {200: None, 403: "forbidden", 409: "refused", 422: "bad-input"}[answer.status_code]

    def verdicts(self, verb, line, player):
        """A rule's refusal comes after the check of rights, so it counts as allowed."""
        self.dry_run, found = not issubclass(verb, Tool), {}
        for front_end, role in expected(verb):
            error = getattr(self, front_end.replace(" ", "_"))(line, role, player)
            found[front_end, role] = "allowed" if error in (None, "refused") else error
        return found


@pytest.fixture
def start(serve, tmp_path, campaign, capsys):  # noqa: F811
    return lambda script: FrontEnds(serve(script), tmp_path / "harbour.campaign", campaign, capsys)


def test_the_table_names_only_verbs_that_exist():
    named = rows_of(FOR_EVERYONE) | rows_of(FOR_PLAYERS_WITH_THE_FILE) | rows_of(FOR_PLAYERS)
    assert named - set(map(row_of, GRAMMAR.verbs)) == set()


def test_the_verbs_that_are_no_game_command(start, monkeypatch):
    front_ends = start(STAGE + "item add mara Key")
    with Ledger.open(front_ends.path, players=True, by="Ana") as ana:
        ana.run("wound mara 1\nwound mara 2")
        ana.undo()
    front_ends.served.terminal.save_as("laptop.campaign")
    found = {}
    for verb in GRAMMAR.verbs:
        if issubclass(verb, Tool) and not issubclass(verb, Query):
            monkeypatch.setattr(verb, "run", lambda self, context: 0)  # such as `serve`
        if not issubclass(verb, Command):
            found[verb.example] = surprises(verb, front_ends.verdicts(verb, verb.example, "Ana"))
    assert {line: wrong for line, wrong in found.items() if wrong} == {}


@pytest.mark.parametrize("game", ["core", *SHIPPED_GAMES])
def test_the_game_commands(start, game):
    """A game's stage is played, and each line is first tried by the player of its character.

    Some lines keep a secret or are an NPC's, so one line of each verb must give just its row.
    """
    front_ends = start("")
    gm, found = front_ends.served.terminal, defaultdict(dict)
    gm.folder, gm.backups = STAGES, False
    gm.do("character add Bystander player=Zed")
    script = (STAGES / f"{game}.play").read_text("utf-8") + MORE_LINES.get(game, "")
    for _, line in numbered_lines(script):
        with gm.reading() as reader:
            command, state = GRAMMAR.parse(tokenize(line), reader.scope()).verb, reader.state()
        verb = type(command)
        if (
            isinstance(command, Command)
            and game_of(verb) == game
            and {} not in found[verb].values()
        ):
            seats = [state.subject(who).seat for who in command.actors(state) if who is not None]
            player = state.seat_names().get(seats[0] if seats else None, "Zed")
            found[verb][line] = surprises(verb, front_ends.verdicts(verb, line, player))
        gm.do(line)
    verbs = [verb for verb in SHIPPED_GAMES.commands if game_of(verb) == game]
    assert {row_of(it): found[it] for it in verbs if {} not in found[it].values()} == {}
    assert not [
        line for it in verbs for line, wrong in found[it].items() if "allowed" in wrong.values()
    ]


@pytest.mark.parametrize(
    "line", ["wound izzo 1", "wound mara 1 waive=x", "note to=Bo -- x", "undo", "redo"]
)
def test_a_players_verb_is_refused_for_what_is_not_theirs(start, line):
    front_ends = start(STAGE + "wound mara 1\nundo")
    verb = GRAMMAR.forms(tokenize(line))[0].verb
    refused = {(it, "player"): "forbidden" for it in ("command line", "python", "http")}
    assert surprises(verb, front_ends.verdicts(verb, line, "Ana")) == refused


@pytest.mark.parametrize("other", ["harbour.campaign", "postgresql:///db?campaign=harbour"])
def test_the_web_opens_no_other_campaign_even_for_the_gm(start, other):
    served = start(STAGE).served
    assert "Merge it in a terminal" in served.do("GM", f"merge {other}").text
    assert [served.do(name, f"merge {other}").status_code for name in ("Ana", "Watch")] == [403] * 2


def test_only_permissions_py_forbids():
    root = Path(__file__).parents[1]
    raising = {
        path.relative_to(root).as_posix()
        for layer in ("domain", "projections", "ledger", "tools")
        for path in (root / layer).rglob("*.py")
        if b"Forbidden" in (source := path.read_bytes())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Forbidden"
    }
    assert raising == {"ledger/permissions.py"}
