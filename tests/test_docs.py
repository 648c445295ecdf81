"""The manual's examples run, and print what the manual says they print."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pages_with("play")
def test_a_pages_scripts_run_in_one_new_campaign(page, campaign):
    for text in blocks(page, "toml"):
        if name := re.match(r"# (\S+\.toml)", text):
            Path(name[1]).write_text(text, "utf-8")
    campaign("init it")
    answer = campaign("run -", "\n".join(blocks(page, "play")))
    assert answer.status == 0, answer.err


@pages_with("console")
def test_a_pages_terminal_sessions_print_what_they_show(page, campaign):
    """A command with no output under it must succeed. `...` stands for any text."""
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


def test_the_python_example_runs(campaign, capsys):
    [example] = blocks(ROOT / "docs/api.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


GUIDE = (ROOT / "docs/first-evening.md").read_text("utf-8")
MENDS = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|.*", GUIDE, re.M)))


@pytest.mark.parametrize("mend", MENDS)
def test_the_guides_mends_work_on_its_evening(mend, campaign):
    for line in re.findall(r"^\$ campaign (.*)", GUIDE, re.M):
        campaign(line)
    before = campaign("get").out
    answer = campaign(f"{mend} --yes")
    assert answer.status == 0, answer.err
    assert campaign("get").out != before
