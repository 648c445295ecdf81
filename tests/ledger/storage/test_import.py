from pathlib import Path


def test_an_import_makes_a_campaign_where_there_is_none_and_then_adds_to_it(campaign, location):
    def take(*words):
        report = campaign(["-c", location, "--json", "import", *words]).json
        return report["created"], report["recorded"]

    Path("a.csv").write_text("name,coin\nIvo,3")
    Path("b.csv").write_text("name,coin\nVex,4")
    assert take("a.csv", "--dry-run") == (True, False)
    assert take("a.csv") == (True, True)
    assert take("a.csv", "b.csv") == (False, True)
    assert campaign(["-c", location, "get", "vex.meter.coin"]).out == "4\n"
