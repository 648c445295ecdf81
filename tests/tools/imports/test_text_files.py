from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger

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


STORY = "Мара идёт к реке и видит лодку"
CYRILLIC = {
    "run a.play": f"note -- {STORY}\n",
    "import a.md": f"{STORY}\n",
    "import a.csv": f"name,notes\nМара,{STORY}\n",
}


@pytest.mark.parametrize("line", CYRILLIC)
def test_cp1251_is_refused_until_its_encoding_is_given(folder, line):
    folder.run("init")
    folder.write(line.split()[-1], CYRILLIC[line].encode("cp1251"))
    refused = folder.run(line)
    assert refused.status == 2
    assert "Save it as UTF-8, or give its encoding, as in --encoding" in refused.err
    assert folder.stories() == []
    answer = folder.run(f"{line} --encoding windows-1251")
    assert "read as cp1251" in answer.out + answer.err
    assert folder.stories() == [STORY]


@pytest.mark.parametrize(("name", "encoding"), [("Мара", "cp1251"), ("Νίκος", "cp1253")])
@pytest.mark.parametrize(
    ("line", "text"),
    [("run a.play", "character add {} player=Ana\n"), ("import a.csv", "name,player\n{},Ana\n")],
)
def test_one_name_in_another_alphabet_is_not_read_as_cp1252(folder, line, text, name, encoding):
    folder.run("init")
    folder.write(line.split()[-1], text.format(name).encode(encoding))
    refused = folder.run(line)
    assert (refused.status, folder.run("log --json").json) == (2, [])
    assert "Save it as UTF-8" in refused.err
    folder.run(f"{line} --encoding {encoding}")
    assert name in folder.values().values()


@pytest.mark.parametrize("words", ["créée à l'été", "þú ert þýðandi", "öö ja jäääär", "Größe"])
def test_western_words_with_many_accents_are_read_as_cp1252(folder, words):
    story = f"The old sign at the harbour gate says {words} and nothing more."
    folder.run("init")
    folder.write("a.play", f"note -- {story}\n".encode("cp1252"))
    folder.run("run a.play")
    assert folder.stories() == [story]


def test_a_rule_file_takes_an_encoding_and_does_not_store_it(folder):
    folder.write("a.toml", f'# {STORY}\n[genesys.skills]\n"чары" = "cunning"\n'.encode("cp1251"))
    folder.run("init")
    folder.run("rules add genesys")
    answer = folder.run("rules load a.toml --encoding cp1251")
    assert "read as cp1251" in answer.out + answer.err
    with Ledger.open("it.campaign") as ledger, ledger.reading() as reader:
        assert list(reader.steps())[-1].entry.command.fields == {"genesys.skills.чары": "cunning"}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("run a.play", SCRIPT),
        ("rules load a.toml", RULES),
        ("import a.md", "Zoë rests in the café.\n"),
        ("import a.csv", "name,player\nZoë,José\n"),
        ("import a.json", '{"name": "Zoë", "type": "Rival", "characteristics": {"Brawn": 3}}'),
    ],
)
def test_the_answer_names_an_encoding_that_is_not_unicode(folder, line, text, encoding):
    folder.run("init")
    if line.startswith("rules"):
        folder.run("rules add genesys")
    folder.write(line.split()[-1], text.encode(encoding))
    answer = folder.run(line)
    assert answer.status == 0
    assert (f"read as {encoding}" in answer.out + answer.err) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("story", ["✓ ✓ ✓", "🎲🎲🎲", "Мара", "日本語のメモ"])
def test_unicode_is_read_whatever_its_symbols(folder, story, encoding):
    folder.run("init")
    folder.write("a.play", f"note -- {story}\n".encode(encoding))
    folder.run("run a.play")
    assert folder.stories() == [story]


def test_a_file_marked_as_utf8_is_never_read_as_cp1252(folder):
    folder.run("init")
    folder.write("a.play", SCRIPT.encode("utf-8-sig").replace("é".encode(), b"\xe9"))
    assert "cannot be read as utf-8. Save it as UTF-8" in folder.run("run a.play").err


@pytest.mark.parametrize("name", ["klingon", "zlib"])
def test_an_unknown_encoding_is_refused(folder, name):
    assert f'no encoding "{name}"' in folder.failure(f"party.csv --encoding {name}")


def test_what_looks_like_a_slip_inside_a_toml_string_is_kept(folder):
    folder.run("init")
    folder.run("rules add genesys")
    folder.write("a.toml", '[genesys.fall]\nhalved = "“x” = yes # y"\n')
    assert "“x” = yes # y" in folder.run("rules load a.toml").err
