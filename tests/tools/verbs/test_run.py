def test_a_wrong_expect_exits_1_with_its_line(out, campaign):
    answer = campaign("run -", "wound mara 1\nexpect mara.wounds 4")
    assert answer.status == 1
    assert answer.err.startswith("stdin:2: mara.wounds is 5, not 4.")
    assert out("get mara.wounds") == "4\n"


def test_a_script_may_hold_reading_verbs_and_a_dry_run_records_nothing(out, campaign):
    assert "\n5\n" in campaign("run -", "wound mara 1\nget mara.wounds\nundo").out
    seal = out("seal")
    assert campaign("run - --dry-run", "wound mara 1").out.startswith("A dry run")
    assert out("seal") == seal
