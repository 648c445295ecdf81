from pathlib import Path


def test_which_campaign_is_meant(campaign, monkeypatch):
    assert campaign("status").status == 3
    assert campaign("-c typo.campaign status").status == 3
    assert not list(Path().iterdir())
    campaign("init one")
    assert campaign("init one.campaign").status == 2
    assert campaign("status").out.startswith("One\n")
    campaign("init two")
    assert "one.campaign and two.campaign" in campaign("status").err
    monkeypatch.setenv("CAMPAIGN", "two.campaign")
    assert campaign("status").out.startswith("Two\n")
    assert campaign("status -c one.campaign").out.startswith("One\n")


def test_a_campaign_is_found_by_the_name_that_init_was_given(out):
    assert out("-c harbour get mara.wounds") == "4\n"
