import pytest

from campaign_ledger.domain.core.errors import BadInput

STEPS = ("minor", "moderate", "major", "extreme")
DEGREES = [f"{step}-{way}" for step in STEPS for way in ("vulnerability", "resistance")]


@pytest.fixture(autouse=True)
def cast(table):
    table.play("rules add director\ncharacter add Bruk energy=20 morale=20")


@pytest.mark.parametrize("degree", [*DEGREES, "true-vulnerability", "true-immunity"])
def test_a_degree_is_told_beside_its_risk_and_changes_no_number(table, degree):
    assert "twice" in table.do(f"mitigation bruk Fire {degree}").warnings[0]
    assert table.get("bruk.mitigation.fire") == degree
    echo = str(table.do("risk bruk hazard=FIRE -- The pitch catches."))
    assert degree.replace("-", " ") in echo
    assert "The pitch catches." in echo
    table.play("exert bruk exertion=4\nexpect bruk.energy 16\nexpect bruk.morale 20")


@pytest.mark.parametrize(
    ("degree", "meaning"), [("true-vulnerability", "death"), ("true-immunity", "no effect")]
)
def test_the_two_ends_say_what_they_mean(table, degree, meaning):
    assert meaning in str(table.do(f"mitigation bruk fire {degree}"))
    assert meaning in str(table.do("risk bruk hazard=fire -- Sparks."))


def test_only_a_matching_mitigation_is_told(table):
    table.do("set bruk mitigation.firelight=minor-res")
    assert "resistance" not in str(table.do("risk bruk -- A stray arrow."))
    receipt = table.do("risk bruk hazard=fire -- Sparks.")
    assert "resistance" not in str(receipt)
    assert "Did you mean firelight?" in receipt.warnings[0]


def test_none_takes_a_mitigation_away(table):
    table.do("mitigation bruk fire major-resistance")
    assert not table.do("mitigation bruk fire none").warnings
    assert "resistance" not in str(table.do("risk bruk hazard=fire -- Sparks."))


@pytest.mark.parametrize("line", ["risk bruk", "mitigation bruk fire major"])
def test_a_risk_needs_its_story_and_a_degree_its_direction(table, line):
    with pytest.raises(BadInput):
        table.do(line)
