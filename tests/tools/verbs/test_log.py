import json

import pytest


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ("--character tull", [3, 9, 10]),
        ("--kind wound", [8]),
        ("--kind clock", [6, 7]),
        ("--text BOATHOOK", [8]),
        ("--session 0", [1, 2, 3]),
        ("--scene 1 --last 2", [9, 10]),
        ("--at what-if --last 1", [11]),
    ],
)
def test_log_filters(out, filters, numbers):
    assert [told["number"] for told in json.loads(out(f"log {filters} --json"))] == numbers
