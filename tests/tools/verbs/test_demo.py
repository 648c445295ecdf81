from pathlib import Path

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES


@pytest.mark.parametrize("game", ["", *SHIPPED_GAMES])
def test_a_demo_runs_twice_and_its_suggestions_work(campaign, game):
    assert campaign(f"demo {game}").status == 0
    answer = campaign(f"demo {game}")
    assert "Timeline" in answer.out
    suggestions = [
        line.split("campaign ", 1)[1] for line in answer.out.split("Try next:\n")[1].splitlines()
    ]
    for line in suggestions:
        if line != "serve":
            assert campaign(line).status == 0, line
    assert {path.name for path in Path().iterdir()} - {"demo.html"} == {"demo.campaign"}


def test_the_demo_shows_a_correction_then_a_recap_then_the_timeline(campaign):
    out = " ".join(campaign("demo").out.split())
    shown = ["Kept, 1 day late: Light the lamp", "cannot pay 30", "Where we left off", "Timeline"]
    places = [out.index(text) for text in shown]
    assert places == sorted(places)
    assert "days left" not in out  # the change of date says that already
    assert "Wrecker" not in out[places[1] : places[3]]  # the recap is the players'
    assert campaign("get purse.meter.coin").out.strip() == "4"


@pytest.mark.parametrize("touch", ["demo", "init demo", None])
def test_the_demo_overwrites_nothing_but_its_untouched_self(campaign, touch):
    if touch:
        campaign(touch)
        campaign("mark mine" if touch == "demo" else "status")
    else:
        Path("demo.campaign").write_text("my notes")
    before = Path("demo.campaign").read_bytes()
    assert campaign("demo").status == 2
    assert Path("demo.campaign").read_bytes() == before
