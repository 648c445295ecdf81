import json

import pytest


def test_a_mistyped_view_is_not_the_gms(out):
    assert (
        out("--as plyers status", status=2) == 'There is no view "plyers". Did you mean players?\n'
    )


@pytest.mark.parametrize("line", ["--json --as plyers status", "--json -c"])
def test_a_misused_flag_is_reported_in_json_too(campaign, line):
    answer = campaign(line)
    assert (answer.status, json.loads(answer.err)["error"]["kind"]) == (2, "bad-input")
