from pathlib import Path

import pytest

SCRIPT = 'rules add genesys\ncharacter add "Zoë Marsh" brawn=3\nwound zoë 2 -- Café.\n-- Again.\n'
RULES = '[genesys.fall]\nhalved = false\nskills = ["cool"] # café\n'
WAYS = {
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "curly": lambda text: text.replace('"', "“", 1).replace('"', "”").encode("cp1252"),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_scripts_and_rule_files_read_however_they_were_saved(folder, way):
    folder.write("a.play", WAYS[way](SCRIPT))
    folder.write("a.toml", WAYS[way](RULES))
    folder.run("init")
    assert folder.run("run a.play").status == 0
    assert (folder.values()["zoe-marsh.name"], folder.stories()) == ("Zoë Marsh", ["Café.\nAgain."])
    loaded = folder.run("rules load a.toml").out
    assert "fall.halved is no" in loaded
    assert "fall.skills is cool" in loaded


def test_a_fence_does_not_move_the_line_of_an_error(folder):
    folder.run("init")
    Path("a.play").write_text("\n```play\nnonsense\n```\n")
    assert "a.play:3:" in folder.run("run a.play").err


def test_a_file_cut_in_the_middle_of_a_letter_says_so(folder):
    folder.run("init")
    folder.write("a.play", SCRIPT.encode("utf-16")[:-1])
    assert "cut short" in folder.run("run a.play").err
