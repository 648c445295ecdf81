import pytest

from campaign_ledger.tools.cli.screen import Screen


@pytest.mark.parametrize(
    ("headers", "rows"),
    [
        (["", "Wit", "Zeal"], [["Mara", "漢字", "é"], ["Izzo", ""]]),
        ([""] * 4, [["Tide", "", "3/8", ""], ["Alarm", "", "1/8", "secret"]]),
        (["Name", "Size"], []),
    ],
)
def test_a_table_that_fits_looks_like_one_that_rich_lays_out(headers, rows, capsys):
    Screen().table(headers, rows)
    plain = capsys.readouterr().out
    Screen()._wrapped_table(headers, rows, 200)
    assert plain == capsys.readouterr().out != ""


def test_a_table_that_is_too_wide_wraps(capsys):
    Screen().table(["", "Story"], [["Mara", "rain " * 100]])
    out = capsys.readouterr().out
    assert out.count("rain") == 100
    assert max(map(len, out.splitlines())) <= 200
