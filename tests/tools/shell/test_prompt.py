import os
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from campaign_ledger.ledger.permissions import Access
from campaign_ledger.tools.shell.prompt import Prompt
from campaign_ledger.tools.shell.session import ShellSession
from campaign_ledger.tools.shell.typed_lines import TypedLines
from campaign_ledger.tools.verbs.context import Context

CTRL_C, CTRL_D = "\x03", "\x04"


@contextmanager
def opened():
    with (
        create_pipe_input() as keys,
        create_app_session(keys, DummyOutput()),
        closing(Context()) as context,
    ):
        session = ShellSession(context)
        yield keys, session, Prompt(session)


def press(text):
    with opened() as (keys, _, prompt):
        keys.send_text(text + CTRL_D)
        prompt.run()


def recalled(location="harbour.campaign", **access):
    return list(TypedLines(location, Access(**access)).load_history_strings())


def test_tab_takes_the_only_candidate_and_steps_through_several(gm):
    press("wou\tma\t2\rwound \t\t 1\r")
    assert (gm.get("mara.wounds"), gm.get("o'brien.wounds")) == (2, 1)


def test_tab_gives_an_entrys_old_line_to_edit(gm):
    gm.do("wound mara 3 -- A boathook.")
    press("amend 6 --yes to \t\x7f, rusty.\r")
    assert gm.find("rusty")[0].story == "A boathook, rusty."


def test_ctrl_c_drops_the_line_and_stays(gm):
    press(f"wound mara 3{CTRL_C}wound mara 1\r")
    assert gm.get("mara.wounds") == 1


def test_a_paste_stops_at_its_first_failure(gm, capsys):
    press("\x1b[200~wound mara 1\nwond mara 1\nwound mara 2\x1b[201~\r")
    assert gm.get("mara.wounds") == 1
    assert "Not entered, from here on: wound mara 2" in capsys.readouterr().err


def test_news_arrives_while_a_line_is_half_typed(gm, capsys):
    with opened() as (keys, session, prompt):
        arrived = []

        def type_slowly():
            keys.send_text("un")
            head = gm.do("wound mara 1").head
            deadline = time.monotonic() + 30
            while session.feed.shown != head and time.monotonic() < deadline:
                time.sleep(0.02)
            arrived.append(session.feed.shown == head)
            keys.send_text(f"do\r{CTRL_D}")

        typist = threading.Thread(target=type_slowly)
        typist.start()
        prompt.run()
        typist.join()
    assert arrived == [True]
    assert "Undid #6" in capsys.readouterr().out


def test_the_gms_lines_are_recalled_for_the_gm_alone(gm):
    press("note secret -- zyzzy\r")
    assert recalled() == recalled(str(Path("harbour.campaign").resolve()))
    assert recalled() == ["note secret -- zyzzy"]
    assert recalled(role="player") == recalled("other.campaign") == []


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps the user's folder private itself")
def test_only_the_user_can_read_them(gm):
    press("status\r")
    assert [path.stat().st_mode & 0o777 for path in Path("state/history").iterdir()] == [0o600]


def test_no_password_is_kept(gm):
    TypedLines("harbour.campaign", Access()).store_string("copy a postgresql://gm:zyzzy@db/x")
    assert recalled() == ["copy a postgresql://gm:…@db/x"]


def test_play_goes_on_where_they_cannot_be_kept(gm):
    Path("state").write_text("in the way")
    press("wound mara 1\r")
    assert gm.get("mara.wounds") == 1
