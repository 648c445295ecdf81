import io
import sys
from contextlib import redirect_stdout
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign_ledger.domain.core.blocks import Line, Pairs, Table, note
from campaign_ledger.projections.changes import Change
from campaign_ledger.projections.prose import change_lines
from campaign_ledger.tools.terminal.screen import Screen, wrapped


@pytest.mark.parametrize(
    ("headers", "rows", "drawn"),
    [
        (
            ["", "Wit", "Zeal"],
            [["Mara", "漢字", "é"], ["Izzo", ""]],
            f"        Wit    Zeal\n{'─' * 20}\n Mara   漢字   é\n Izzo\n",
        ),
        (
            [""] * 4,
            [["Tide", "", "3/8", ""], ["Alarm", "", "1/8", "secret"]],
            " Tide       3/8\n Alarm      1/8   secret\n",
        ),
        (["Name", "Size"], [], f" Name   Size\n{'─' * 13}\n"),
    ],
)
def test_a_table_lines_up_and_has_no_spaces_at_its_ends(headers, rows, drawn, capsys):
    Screen().draw([Table(headers, rows)])
    assert capsys.readouterr().out == drawn


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(Screen, "is_terminal", True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return Screen()


def test_a_terminal_gets_colour_but_no_markup(terminal, capsys):
    terminal.say("[bold]12[/bold] :smile:", "problem")
    assert capsys.readouterr().out == "\x1b[31m[bold]12[/bold] :smile:\x1b[0m\n"


def test_the_old_windows_console_gets_colour_without_escape_codes(terminal, monkeypatch, capfd):
    windows = MagicMock()
    module = SimpleNamespace(LegacyWindowsTerm=lambda file: windows, WindowsCoordinates=tuple)
    monkeypatch.setitem(sys.modules, "rich._win32_console", module)
    monkeypatch.setattr("rich.console.WINDOWS", True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("rich.console.get_windows_console_features", MagicMock())
    monkeypatch.setattr("sys.stdout", sys.__stdout__)
    terminal.say("Refused.", "problem")
    terminal.draw([Pairs([("Mara", "3")])])
    assert {"Refused.", "Mara"} <= {call.args[0] for call in windows.write_styled.mock_calls}
    assert "\x1b" not in capfd.readouterr().out


def test_a_table_that_is_too_wide_wraps(capsys):
    Screen().draw([Table(["", "Story"], [["Mara", "rain " * 100]])])
    out = capsys.readouterr().out
    assert out.count("rain") == 100
    assert max(map(len, out.splitlines())) <= 200


def test_users_text_is_never_markup_or_a_control_code(out):
    out(["character", "add", "[bold]Vex[/red]", "rules=none"])
    out(["note", "--", "\x1b[2Jgone"])
    assert "[bold]Vex[/red]" in out("status")
    assert "\x1b" not in out("log") + out("operations") + out("show 13")


def test_wrapped_text_hangs_below_its_label():
    entry = Line("text", "one two three", 2, "#4  was")
    assert wrapped(entry, 19) == "  #4  was  one two\n           three"
    assert wrapped(Line("numbers", "a 1 -> 2    b 3 -> 4", 2), 18) == "  a 1 -> 2\n  b 3 -> 4"
    assert wrapped(Line("numbers", "one long change", 2), 15) == "  one long\n  change"
    [named] = change_lines([Change("", "Mara", "a", 1, 2), Change("", "Mara", "b", 3, 4)], 0)
    assert wrapped(named, 18) == "Mara: a 1 -> 2\n  b 3 -> 4"
    assert wrapped(note("one two three"), 14) == "Note: one two\n      three"


def test_text_that_looks_like_a_label_is_not_one():
    assert wrapped(Line("story", "#4  was  one two three"), 19) == "#4  was  one two\nthree"


CELLS = st.text("ab 漢●é\n\x1b", max_size=6) | st.just("wide " * 19)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=2, max_size=4), st.booleans())
def test_every_table_looks_as_rich_would_draw_it(cells, headed):
    headers, rows = cells[0] if headed else ("", "", ""), cells[1:]
    with redirect_stdout(io.StringIO()) as ours:
        Screen().draw([Table(headers, rows)])
    with redirect_stdout(io.StringIO()) as rich:
        Screen()._rich_table(headers, rows)
    assert ours.getvalue() == rich.getvalue()
