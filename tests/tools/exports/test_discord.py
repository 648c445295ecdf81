"""What Discord reads otherwise than CommonMark does."""

import pytest

from campaign_ledger.tools.exports.recap import discord
from campaign_ledger.tools.exports.recap.chat_text import plain


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("a :skull: b", r"a \:skull: b"),
        (":skull::fire:", r"\:skull:\:fire:"),
        ("a :t-rex: b", r"a \:t-rex: b"),
        ("odds of 1:100:1, so :+1:", r"odds of 1\:100:1, so \:+1:"),
        (r"a\:skull:", r"a\\\:skull:"),
        ("at 10:30:15", "at 10:30:15"),
    ],
)
def test_the_name_of_an_emoji_stays_text(typed, written):
    assert plain(typed) == written


def test_colons_in_an_address_leave_its_link_whole():
    address = "https://example.org/wiki/Help:Map:Docks"
    assert plain(f"{address} :map:") == rf"{address} \:map:"


@pytest.mark.parametrize("marks", ["", "*", "**"])
@pytest.mark.parametrize("opener", ["-", ">", "1."])
def test_a_cut_within_a_line_starts_no_list_or_quotation(marks, opener):
    start = marks.ljust(1991, "x")
    _, second = discord.messages([f"{start} {opener} and so on, and on{marks}"])
    assert second == f"{marks}\N{ZERO WIDTH SPACE}{opener} and so on, and on{marks}"
