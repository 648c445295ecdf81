"""The manual's examples run, and print what the manual says they print.

A code block's language says how it is run:

- `play`: a page's scripts run in order, in one new campaign.
- `console`: a page's `$ campaign` lines run in order, in one empty folder.
- `prompt`: the `GM>` lines go to `campaign play`.
- `sh`: lines with no output to show, or that need a server.
- A file is saved for those to read. It is named after the language, or by a first `# NAME.toml`.
"""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import missing
from tests.tools.web.conftest import own_links, process, serving  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(.*?)\n(.*?)^```", re.M | re.S)
RUN_BY_OTHER_TESTS = {
    "api.md": {"python"},
    "format.md": {"python", "json"},  # tests/golden
    "adding-a-game.md": {"python", "toml", "text"},  # tests/test_adding_a_game.py
}
OTHER_PROGRAMS = ("make ", "pip ", "pipx ", "uvx ", "caddy ")  # they install, or need the internet
DATABASE = "postgresql://gm@localhost/games"


def blocks(page, language):
    return [text for kind, text in FENCE.findall(page.read_text("utf-8")) if kind == language]


def file_name(kind, text):
    comment = re.match(r"# (\S+\.toml)\n", text)
    return comment[1] if comment else kind.partition(" ")[2]


def save_files(page):
    for kind, text in FENCE.findall(page.read_text("utf-8")):
        if name := file_name(kind, text):
            Path(name).write_text(text, "utf-8")


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_is_of_a_kind_that_is_run(page):
    kinds = {"play", "console", "prompt", "sh", "mermaid", *RUN_BY_OTHER_TESTS.get(page.name, ())}
    found = FENCE.findall(page.read_text("utf-8"))
    runnable = "".join(text for kind, text in found if kind in kinds)
    unused = [
        text
        for kind, text in found
        if kind not in kinds and (file_name(kind, text) or "\0") not in runnable
    ]
    assert unused == []
    indented = re.findall(r"\n\n {4}(?!make )\S.*", prose(page))
    assert indented == [], "Put it in a fenced block"
    assert re.findall(r"^\$ (?!campaign ).*", "".join(blocks(page, "console")), re.M) == []


@pages_with("play")
def test_a_pages_scripts_run_in_one_new_campaign(page, campaign):
    save_files(page)
    campaign("init it")
    answer = campaign("run -", "\n".join(blocks(page, "play")))
    assert answer.status == 0, answer.err


@pages_with("console")
def test_a_pages_terminal_sessions_print_what_they_show(page, campaign):
    """A command with no output under it must succeed. `...` stands for any text."""
    save_files(page)
    for block in blocks(page, "console"):
        Path("demo.campaign").unlink(missing_ok=True)  # a demo lasts for its own block
        for line, shown in re.findall(r"^\$ campaign (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            answer = campaign(line)
            if not shown.strip():
                assert answer.status == 0, (line, answer.err)
                continue
            printed = " ".join((answer.out + answer.err).split())
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
            assert re.fullmatch(pattern, printed), f"{line}\n{answer.out}{answer.err}"


@pages_with("prompt")
def test_a_pages_prompt_answers_as_shown(page, campaign):
    shown = "".join(blocks(page, "prompt"))
    campaign("init it")
    answer = campaign("play", "".join(re.findall(r"^GM> (.*\n)", shown, re.M)))
    assert answer.out == re.sub(r"^GM> .*\n", "", shown, flags=re.M)


def start_a_server(arguments):
    with process(Path.cwd(), *arguments, "--port", "0", "--json") as running:
        assert json.loads(running.stdout.readline())["gm_token"]


def call_the_api(line):
    if not shutil.which("curl"):
        missing("There is no curl on the PATH.")
    with serving(Path("it.campaign").resolve()) as served:
        line = line.replace("http://127.0.0.1:8420", str(served.client.base_url).rstrip("/"))
        words = shlex.split(line.replace("$TOKEN", served.token("GM")))
        done = subprocess.run([*words, "--noproxy", "*"], capture_output=True, check=True)
    assert json.loads(done.stdout)["recorded"]


@pages_with("sh")
def test_a_pages_shell_lines_succeed(page, campaign, monkeypatch, request):
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    if DATABASE in script:
        postgres = request.getfixturevalue("postgres")
        script = script.replace("createdb games\n", "")
        script = script.replace(DATABASE, postgres.address(postgres.new_database()))
    else:
        campaign("init it --rules progeny")
        campaign("character add Mara")
    for line in script.splitlines():
        match shlex.split(line, comments=True):
            case ["export", setting]:
                monkeypatch.setenv(*setting.split("=", 1))
            case ["campaign", "serve", *options]:
                start_a_server(["serve", *options])
            case ["campaign", *arguments]:
                answer = campaign(arguments)
                assert answer.status == 0, (line, answer.err)
            case ["curl", *_]:
                call_the_api(line)
            case _:
                assert line.startswith(OTHER_PROGRAMS)


def test_the_python_example_runs(campaign, capsys):
    [example] = blocks(ROOT / "docs/api.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


GUIDE = (ROOT / "docs/fixing.md").read_text("utf-8")
FIXES = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|.*", GUIDE, re.M)))


@pytest.mark.parametrize("fix", FIXES)
def test_each_fix_works_on_the_guides_campaign(fix, campaign):
    for line in re.findall(r"^\$ campaign (.*)", FENCE.search(GUIDE)[2], re.M):
        campaign(line)
    before = campaign("log").out
    answer = campaign(f"--yes {fix}")
    assert answer.status == 0, answer.err
    assert campaign("log").out != before
