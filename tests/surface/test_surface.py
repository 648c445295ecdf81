"""What a release offered, every later one offers."""

from pathlib import Path

import pytest

from tests.surface.facts import METHODS, PARTS, ledger

HERE = Path(__file__).parent


def record_of(name):
    return HERE / f"{name}.txt"


def recorded(name):
    path = record_of(name)
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


@pytest.mark.parametrize("name", PARTS)
def test_nothing_on_record_is_removed_or_changed(name):
    assert sorted(recorded(name) - set(PARTS[name]())) == []


@pytest.mark.parametrize("name", PARTS)
def test_all_that_is_public_is_on_record(name):
    new = sorted(set(PARTS[name]()) - recorded(name))
    assert new == [], "If this is meant to be kept for good, run: make surface"


def test_the_manual_lists_the_python_names():
    manual = (HERE.parents[1] / "docs/api.md").read_text("utf-8")
    names = [f"`{name}`" for name in ledger.__all__] + [f".{name}(" for name in METHODS.split()]
    assert [name for name in names if name not in manual] == []


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("init other", {"campaign", "title", "rules"}),
        ("-c example.campaign demo", {"campaign", "status"}),
        ("run -", {"operations", "checks", "warnings", "recorded", "repeated", "answers"}),
        ("export recap", {"format", "text"}),
        ("export recap -o recap.txt", {"format", "file", "kept"}),
        ("completion bash", {"shell", "script"}),
    ],
)
def test_the_answers_that_have_no_declared_type_keep_their_keys(campaign, line, keys):
    campaign("init it")
    campaign("session start")
    assert campaign(f"{line} --json").json.keys() >= keys
