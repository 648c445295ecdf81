import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def tab(campaign, capsys):
    """The answers to a shell's Tab, without their hints."""

    def answers(line, shell="zsh", word=""):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as left:
            patch.setenv("_CAMPAIGN_COMPLETE", f"{shell}_complete")
            patch.setenv("CAMPAIGN_LINE", line)
            patch.setenv("CAMPAIGN_WORD", word)
            campaign([])
        assert left.value.code == 0
        rows = capsys.readouterr().out.splitlines()
        return [tuple(row.split("\t")[:2]) for row in rows if row]

    return answers


@pytest.mark.parametrize(
    ("line", "kind", "word"),
    [
        ("wou", "whole", "wound"),
        ("help cuts", "whole", "cutscene"),
        ("wound 'mara v", "whole", "Mara Voss"),
        ("--dry-run --by Kim wound zy", "whole", "Zyzzyva"),
        ("log character=m", "whole", "character=Mara Voss"),
        ("log --character m", "whole", "Mara Voss"),
        ("scene start Vault go", "open", "goal="),
        ("--as p", "whole", "players"),
        ("--branch ", "whole", "main"),
        ("--by a", "whole", "Ana"),
        ("undo --dr", "whole", "--dry-run"),
        ("-c ", "files", ""),
        ("run to", "files", ""),
        ("--as players wound zy", "files", ""),
    ],
)
def test_the_one_answer(gm, tab, line, kind, word):
    assert tab(f"campaign {line}") == [(kind, word)]


def test_a_story_is_left_alone(gm, tab):
    assert tab("campaign note -- wou") == []


def test_a_name_keeps_the_quotes_that_tell_it_from_a_switch(gm, tab):
    gm.do('character add "Secret"')
    assert tab("campaign note Sec") == [("whole", '"Secret"'), ("whole", "secret")]


def test_verbs_are_offered_without_a_campaign_and_none_is_made(tab):
    Path("broken.campaign").write_text("not one")
    assert tab("campaign -c typo.campaign dem") == tab("campaign dem") == [("whole", "demo")]
    assert [path.name for path in Path().iterdir()] == ["broken.campaign"]


@pytest.mark.parametrize(
    ("typed", "word", "answer"),
    [
        ("wound ma", "ma", r"Mara\ Voss"),
        ("wound 'o", "o", r"O'\''Brien"),
        ("log character=m", "m", r"Mara\ Voss"),
        ("rewind scene:", "", "1"),
        ("equip mara ", "", r"\!a\;\ \$b\!"),
        ('equip mara "', "", r'""\!"a; \$b"\!""'),
    ],
)
def test_bash_gets_the_part_that_it_replaces_escaped(gm, tab, typed, word, answer):
    gm.do('item add mara "!a; $b!"')
    assert tab(f"campaign {typed}", "bash", word) == [("whole", answer)]


ASKING = {
    "bash": """eval "$(campaign completion bash)"; COMP_LINE='campaign wound ma'; COMP_POINT=17
        _campaign_completion campaign ma; eval "echo ${COMPREPLY[*]}" """,
    "zsh": """compdef() { : }; _describe() { print -r -- $whole }; eval "$(campaign completion zsh)"
        typeset -A compstate; words=(campaign wound ma); CURRENT=3; PREFIX=ma
        _campaign_completion""",
    "fish": "campaign completion fish | source; complete -C 'campaign wound ma'",
}


@pytest.mark.skipif(os.name == "nt", reason="these shells are not Windows's own")
@pytest.mark.parametrize("shell", ASKING)
def test_each_shell_runs_its_script(gm, tmp_path, shell):
    if not shutil.which(shell) and not os.environ.get("CI"):
        pytest.skip(f"{shell} is not installed")
    program = tmp_path / "campaign"
    code = "from campaign_ledger.tools.cli import main; main()"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -c "{code}" "$@"\n')
    program.chmod(0o700)
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", ASKING[shell]], env=env, capture_output=True, text=True)
    assert done.stdout.startswith("Mara Voss"), done.stderr
