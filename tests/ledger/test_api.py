"""The Python API."""

import pickle

import pytest

from campaign_ledger.ledger import BadInput, Forbidden, Ledger, Refusal


def test_create_do_read_undo_branch_and_open_again(tmp_path):
    path = tmp_path / "low-tide.campaign"
    with Ledger.create(path, rules=["progeny"]) as ledger:
        ledger.do("character add Mara vigor=2 wit=4 zeal=3")
        receipt = ledger.do("wound mara 3")
        assert [(it.path, it.before, it.after) for it in receipt.changes] == [("mara.wounds", 0, 3)]
        ledger.undo()
        ledger.redo()
        ledger.branch("what if", at=2)
        ledger.do("wound mara 1")
    with Ledger.open(path) as ledger:
        assert (ledger.get("mara.wounds"), ledger.get("mara.wounds", at="main")) == (1, 3)
        assert ledger.get("mara.wounds", at=1) is None
        ledger.switch("main")
        assert ledger.values()["mara.wounds"] == 3
        assert ledger.last_seen().title == "Low Tide"
    with Ledger.open(path, branch="what") as ledger:
        assert ledger.get("mara.wounds") == 1


def test_a_bad_game_creates_no_file(tmp_path):
    with pytest.raises(BadInput, match="Did you mean progeny"):
        Ledger.create(tmp_path / "it.campaign", rules=["progney"])
    assert not list(tmp_path.iterdir())


def test_a_named_player_has_only_their_own_characters(tmp_path):
    with Ledger.create(tmp_path / "it.campaign") as ledger:
        ledger.run("character add Mara player=Ana\ncharacter add Tull player=Ben")
    with Ledger.open(tmp_path / "it.campaign", players=True, by="ana") as ledger:
        with pytest.raises(Refusal, match="You cannot act for Tull"):
            ledger.do("item add tull Rope")
        assert ledger.do("item add mara Rope").entry.by == "Ana"
        assert ledger.undo().recorded


@pytest.fixture
def party(tmp_path):
    path = tmp_path / "party.campaign"
    with Ledger.create(path, rules=["progeny"]) as ledger:
        ledger.run("character add Mara player=Ana vigor=3\ncharacter add Tull player=Sam vigor=3")
    return path


def test_one_persons_request_id_never_passes_for_anothers(party):
    for by, players, who in [("Ana", True, "mara"), ("Sam", True, "tull"), ("GM", False, "mara")]:
        with Ledger.open(party, by=by, players=players) as ledger:
            twice = [ledger.do(f"wound {who} 1", request_id="1").repeated for _ in range(2)]
            assert twice == [False, True]


def test_a_players_rights_take_their_whole_name(party):
    with Ledger.open(party, by="ANA", players=True) as ledger:
        assert ledger.do("wound mara 1").entry.by == "Ana"
    with Ledger.open(party, by="An", players=True) as ledger, pytest.raises(Forbidden):
        ledger.do("wound mara 1")
    with pytest.raises(BadInput):
        Ledger.open(party, by="", players=True)


def test_a_script_that_writes_nothing_is_not_recorded(party):
    with Ledger.open(party) as ledger:
        assert not ledger.run("expect mara.wounds 0").recorded
        assert ledger.run("wound mara 1").recorded


@pytest.mark.parametrize("line", ["intermission start 7", "wond mara", "strike 2", "redo"])
def test_an_error_can_cross_between_processes(party, line):
    with Ledger.open(party) as ledger, pytest.raises((BadInput, Refusal)) as raised:
        ledger.do("wound mara 1")
        ledger.do(line)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), copy.as_data()) == (raised.type, raised.value.as_data())
