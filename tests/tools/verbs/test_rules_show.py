from pathlib import Path


def test_a_rule_file_may_hold_a_decimal(evening):
    Path("house.toml").write_text("[director]\nstandard-size = 2.5")
    assert evening("run -", "rules add director\nrules load house.toml").status == 0
    assert "2.5" in evening("rules show director.standard-size").out
