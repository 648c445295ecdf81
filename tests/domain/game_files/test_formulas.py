import pytest

from campaign_ledger.domain.core.commands import Chain
from campaign_ledger.domain.game_files.formulas import Lookup
from campaign_ledger.ledger import BadInput

NAMES = {"hp": 7, "temp-hp": 2, "str.mod": -1, "slots.2": 3, "level": 2, "stat": "str"}
NAMES |= {"faces": (6, 5, 6, 1), "skills": ("stealth", "Sleight of Hand"), "class": "bard"}


class Given(Lookup):
    def __init__(self):
        self.chain = Chain()

    def find(self, name):
        return NAMES.get(name)


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("1 + 2 * 3 ** 2", 19),
        ("(9 - 10) / 2", -1),
        ("7 // 2 + 7 % 4", 6),
        ("hp - temp-hp", 5),
        ("hp-1", 6),
        ("HP × 2 − Temp_HP", 12),
        ("slots.{level} + {stat}.mod", 2),
        ("1 < level <= 2 and not hp ≥ 8", True),
        ("2 if hp > 9 else 1 if yes else 0", 1),
        ("true + true", 2),
        ("'a' + 1 + \"b\"", "a1b"),
        ("class == ‘Bard’", True),
        ("'sleight-of-hand' in skills and 3 not in faces", True),
        ("[1, 2] + [hp]", (1, 2, 7)),
        ("max(faces) + min(hp, 4) + sum(faces, 2) + abs(str.mod)", 31),
        ("[count(faces), count(faces, 6), count(faces, 5, 6), max([])]", (4, 2, 3, 0)),
        ("0 and 1 / 0", 0),
        ("not (hp > 1 or (level == 1))", False),
    ],
)
def test_a_formula_gives(formula, result):
    found = Given().evaluate(formula)
    assert (found, type(found)) == (result, type(result))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("hp / 0", "divides by 0"),
        ("hp = 1", "write == or >="),
        ("hp * 1.5", "only whole numbers"),
        ("2d6 + hp", "Dice go in"),
        ("hp hp", "cannot be read"),
        ("", "cannot be read"),
        ("(1, 2)", "cannot be read"),
        ("maxx(1, 2)", "Did you mean max?"),
        ("abs(1, 2)", "takes 1 value"),
        ("'a' * 9", 'has the text "a"'),
        ("stat == hp", "two kinds"),
        ("1 in hp", "needs a list"),
        ("slots.{hp}", 'no value "slots.7"'),
        ("roll('d6')", "no dice can be rolled"),
        ("9 ** 9 ** 9", "power must be from 0 to 30"),
        ("2 ** -1", "power must be from 0 to 30"),
        ("999999999 ** 30", "numbers stop at"),
        ("999999999 + 1", "numbers stop at"),
        ("-" * 500 + "1", "more than 30 steps"),
        ("(" * 400 + "1" + ")" * 400, "cannot be read"),
        ("1+" * 600 + "1", "1,000 characters"),
    ],
)
def test_a_faulty_formula_names_its_cause(formula, cause):
    with pytest.raises(BadInput) as caught:
        Given().evaluate(formula)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "formula",
    [
        "hp.__class__",
        "(1).real",
        "'a'.upper()",
        "stat.upper()",
        "faces[0]",
        "__import__('os')",
        "open('file')",
        "max",
        "max(*faces)",
        "max(**faces)",
        "[x for x in faces]",
        "lambda: 1",
        "f'{hp}'",
        "(max if hp else min)(1)",
        "None",
        "...",
    ],
)
def test_nothing_of_python_can_be_reached(formula):
    with pytest.raises(BadInput):
        Given().evaluate(formula)


def test_a_text_fills_its_braces_once():
    assert Given().text("{hp} of {slots.{level}}: {'{hp}'} {faces} {hp > 1}") == (
        "7 of 3: {hp} 6, 5, 6, 1 yes"
    )
