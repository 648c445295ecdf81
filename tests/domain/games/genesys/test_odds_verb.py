import json
from fractions import Fraction

import pytest
from inline_snapshot import snapshot

from campaign_ledger.tools.cli.program import run


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAMPAIGN", raising=False)


def test_odds_need_no_campaign(capsys, tmp_path):
    assert run(["odds", "PPggy"]) == 0
    assert capsys.readouterr().out == snapshot("""\
yggpp (1 proficiency, 2 ability, 2 difficulty)
             One roll   Exactly       With washes
──────────────────────────────────────────────────
 Success      65.1%     7997/12288     67.7%
 Advantage    46.8%     11503/24576    48.8%
 Threat       28.4%     2325/8192      29.4%
 Triumph       8.3%     1/12            9.0%
 Despair       0.0%     0               0.3%
 Wash          3.9%     481/12288
Washes are followed until the chance of another is under 1 in a billion.
""")
    assert not list(tmp_path.iterdir())


def test_a_campaign_says_what_a_wash_is(capsys):
    def wash():
        capsys.readouterr()
        assert run(["odds", "yr", "--json"]) == 0
        answer = json.loads(capsys.readouterr().out)
        assert answer["one_roll"]["success"] == "25/72"
        return Fraction(answer["one_roll"]["wash"])

    assert wash() == Fraction(21, 144)
    run(["init", "it.campaign", "--rules", "genesys"])
    run(["rules", "set", "genesys.washes.triumph-stands", "no"])
    # Triumph against a lone failure (2 faces) or Despair, and Despair against a lone success (2).
    assert wash() == Fraction(21 + 5, 144)


@pytest.mark.parametrize(("pool", "cause"), [("2x6", "is not a pool"), ("g" * 31, "30 dice")])
def test_a_bad_pool_is_bad_input(capsys, pool, cause):
    assert run(["odds", pool]) == 2
    assert cause in capsys.readouterr().err
