import pytest


@pytest.fixture
def table(table):
    table.play("rules add forged\ncharacter add Cross skirmish=2 prowl=1 hunt=1 stress=4")
    return table


@pytest.mark.parametrize(
    ("line", "outcome", "stress"),
    [
        ("action cross skirmish faces=6,5", "full", 4),
        ("action cross skirmish faces=3,4", "partial", 4),
        ("action cross skirmish faces=3,3", "bad", 4),
        ("action cross sway faces=6,3", "bad", 4),
        ("action cross sway push faces=6", "full", 6),
        ("action cross prowl bonus=-3 faces=6,6", "full", 4),
        ("action cross prowl bonus=1 faces=6,6", "critical", 4),
        ("fortune 0 faces=6,4", "partial", 4),
        ("fortune 3 faces=6,1,6", "critical", 4),
        ("resist cross prowess faces=6,6", None, 3),
        ("resist cross prowess faces=6,1", None, 4),
        ("resist cross resolve faces=6,2", None, 8),
        ("vice cross faces=4,6", "relieved", 0),
        ("vice cross faces=5,6", "overindulged", 0),
    ],
)
def test_a_roll(table, line, outcome, stress):
    table.do(line)
    assert (table.get("table.roll.outcome"), table.get("cross.stress")) == (outcome, stress)


def test_harm_in_a_full_row_goes_up_and_recovery_moves_it_down(table):
    def rows():
        return ["".join(table.get(f"cross.harm.{level}")) for level in (1, 2, 3, 4)]

    table.play("\n".join(f"harm cross 1 {injury}" for injury in "aabcd"))
    assert rows() == ["aa", "bc", "d", ""]
    table.do("recover cross")
    assert rows() == ["bc", "d", "", ""]
    table.play("harm cross 3 e\nharm cross 3 f")
    assert rows() == ["bc", "d", "e", "f"]


def test_the_crew(table):
    table.play("heat 50\nrep 12\ntable set turf=2")
    assert [table.get(f"table.{key}") for key in ("heat", "wanted", "rep")] == [5, 4, 10]
    assert table.refusal("rep -11").rule == "forged.no-rep"
