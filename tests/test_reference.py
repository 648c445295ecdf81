from campaign_ledger.tools.verbs.help import OPTIONS
from tests.reference import PAGE, refreshed


def test_the_verbs_are_those_declared():
    page = PAGE.read_text(encoding="utf-8")
    assert page == refreshed(page), "docs/notation.md is out of date. Run: make docs"


def test_every_global_option_is_described():
    page = PAGE.read_text(encoding="utf-8")
    assert [usage for usage, _ in OPTIONS if f"| `{usage.split()[0]}" not in page] == []
