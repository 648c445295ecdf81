import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from campaign_ledger.domain.core.blocks import Pairs, Table
from campaign_ledger.tools.terminal.screen import Screen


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
