import json
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from campaign_ledger.tools.shell.session import ShellSession
from campaign_ledger.tools.verbs.context import Context

PLAY = [sys.executable, "-c", "from campaign_ledger.tools.cli import main; main()", "play"]


@pytest.fixture
def open_shell(gm):
    with ExitStack() as stack:
        yield lambda **options: ShellSession(stack.enter_context(closing(Context(**options))))


@pytest.fixture
def news(capsys):
    def shown(session):
        capsys.readouterr()
        session.show_news()
        return capsys.readouterr().out

    return shown


def test_lines_from_standard_input_count_one_by_one(gm, campaign):
    lines = "wound mara 1\n\n# why\nwond mara 1\ncampaign wound mara 2\nQUIT\nwound mara 1\n"
    answer = campaign("play", lines)
    assert (answer.status, gm.get("mara.wounds")) == (2, 3)
    assert answer.out.count("Mara Voss takes") == 2
    assert 'no verb "wond"' in answer.err


def test_a_program_gets_one_answer_to_each_line(gm, campaign):
    answer = campaign("--json play", 'wound mara 1\nwond\nnote "\nundo\n')
    answers = [json.loads(line) for line in answer.out.splitlines()]
    kinds = [each.get("error", each)["kind"] for each in answers]
    assert kinds == ["entry", "bad-input", "bad-input", "undo"]


@pytest.mark.parametrize("look", ["status", "log", "export markdown"])
def test_a_line_that_reads_may_take_the_players_view_for_itself(gm, campaign, look):
    for flag in ("--as players", "as=players"):
        answer = campaign("play", f"{look} {flag}\n")
        assert (answer.status, "Mara" in answer.out, "Zyzzyva" in answer.out) == (0, True, False)
    assert "Zyzzyva" in campaign("play", f"{look} --as players\n{look}\n").out


def test_a_line_that_reads_may_name_a_branch_but_not_for_a_player(gm, campaign):
    gm.run("branch prep\nwound mara 2\nswitch main")
    lines = "get mara.wounds --branch prep\nget mara.wounds\n"
    assert campaign("play", lines).out == "2\n0\n"
    assert campaign("--as players play", lines).out == "0\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_piped_text_reads_however_it_was_saved(gm, encoding):
    lines = "character add Émile\r\nwound emile 1\r\nexit\r\n".encode(encoding)
    subprocess.run(PLAY, input=lines, check=True, capture_output=True)
    assert gm.get("emile.wounds") == 1


def test_bytes_that_are_not_text_fail_only_their_line(gm):
    done = subprocess.run(PLAY, input=b"note -- \xff\nwound mara 1\n", capture_output=True)
    assert (done.returncode, gm.get("mara.wounds")) == (2, 1)
    assert b"not valid Unicode" in done.stderr


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("play", "already"),
        ("demo", "outside"),
        ("serve", "its own"),
        ("run -", "name of a file"),
        ("-- more", "note --"),
    ],
)
def test_what_cannot_work_at_the_prompt_says_so(gm, campaign, line, says):
    answer = campaign("play", f"{line}\nwound mara 1\n")
    assert says in answer.err
    assert gm.get("mara.wounds") == 1


def test_a_backup_is_not_made_of_a_file_that_replaced_the_open_one(gm, open_shell, capsys):
    session = open_shell()
    assert session.enter("backup early") == session.enter("wound mara 1") == 0
    shutil.copy("early.backup", session.context.location)
    assert session.enter("backup late") == 3
    assert "was replaced or restored" in capsys.readouterr().err
    assert not Path("late.backup").exists()


def test_the_campaign_stays_the_same_when_another_appears(gm, campaign):
    assert campaign("play", "backup spare.campaign\nverify\n").status == 0


def test_one_request_id_cannot_serve_a_whole_session(gm, campaign):
    assert campaign("--request-id a play", "wound mara 1\n").status == 2
    assert gm.get("mara.wounds") == 0


def test_others_entries_are_shown_once_and_ones_own_never_again(gm, open_shell, news, capsys):
    session = open_shell(by="Kim")
    gm.do("wound mara 1")
    session.enter("wound mara 2")
    assert capsys.readouterr().out.splitlines() == [
        "From GM:",
        "#6  Mara Voss takes 1 wound.",
        "    wounds 0 -> 1",
        "#7  Mara Voss takes 2 wounds.",
        "    wounds 1 -> 3",
    ]
    assert news(session) == ""


def test_a_flood_is_cut_short(gm, open_shell, news):
    sessions = open_shell(), open_shell(players=True)
    gm.run("note -- word\n" * 25)
    for session in sessions:
        text = news(session)
        assert text.startswith("5 ") and text.count("word") == 20


def test_an_entry_on_another_branch_names_it(gm, open_shell, news):
    session = open_shell(branch="main")
    gm.run("branch dream\nwound mara 1")
    assert "From GM, on dream:\n#6" in news(session)


@pytest.mark.parametrize("line", ["undo", "strike 6 --yes"])
def test_what_was_shown_can_be_taken_back_at_once(gm, open_shell, news, line):
    session = open_shell()
    gm.do("wound mara 1")
    assert "#6" in news(session)
    assert (session.enter(line), gm.get("mara.wounds")) == (0, 0)


@pytest.mark.parametrize("gathered", [False, True])
@pytest.mark.parametrize("line", ["undo", "strike 6 --yes"])
def test_what_was_not_shown_stops_it_once(gm, open_shell, capsys, line, gathered):
    session = open_shell()
    gm.do("wound mara 1")
    if gathered:
        session.feed.look()
    assert (session.enter(line), gm.get("mara.wounds")) == (1, 1)
    out, err = capsys.readouterr()
    assert "#6" in out and "moved on" in err
    assert (session.enter(line), gm.get("mara.wounds")) == (0, 0)


def test_players_get_no_sign_of_a_secret(gm, open_shell, news):
    gm.run("note secret -- zyzzy\nwound mara 1")
    session = open_shell(players=True)
    status = session.feed.status
    for line in [
        "wound zyzzyva 1",
        "undo",
        "amend 6 to note secret -- zyzzy again",
        "strike 6",
        "mark zyzzy",
        "branch zyzzy-branch",
        "scene start Zyzzy",
    ]:
        gm.do(line)
        assert (news(session), session.feed.status) == ("", status)


def test_players_learn_that_an_entry_went_but_not_why(gm, open_shell, news):
    gm.run("wound mara 1 -- zyzzy\nnote -- kept\nnote -- zyzzy")
    session = open_shell(players=True)
    gm.do("undo")
    assert news(session) == "Taken back: #8.\n"
    gm.do("amend 6 reason=zyzzy to wound mara 2 -- Deeper.")
    assert news(session) == (
        "Corrected:\n#6  Mara Voss takes 2 wounds.\n    Deeper.\n    wounds 0 -> 2\n"
    )


def test_players_follow_a_newly_published_branch(gm, open_shell, news):
    gm.do("note -- first")
    session = open_shell(players=True)
    gm.run("branch other at=5\nnote -- second\npublish other")
    assert news(session) == "Taken back: #6.\nFrom GM:\n#7  A note.\n    second\n"


def test_a_line_that_writes_takes_no_view_of_its_own(gm, campaign):
    gm.run("branch prep\nswitch main")
    seal = gm.seal()
    assert campaign("play", "rules add rest --branch prep\n").status == 2
    assert campaign("play", "rules show --branch prep\n").status == 0
    assert gm.seal() == seal
