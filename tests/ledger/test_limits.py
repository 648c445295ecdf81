"""Past a limit, input is refused; and whatever is typed, only our own errors come out."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from campaign_ledger.domain.core import limits
from campaign_ledger.domain.games.director.amounts import exact
from campaign_ledger.domain.games.genesys.dice import read_pool, read_symbols
from campaign_ledger.domain.notation.grammar import read_faces
from campaign_ledger.domain.notation.tokens import joined, tokenize, untokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import BadInput, Ledger, LedgerError
from campaign_ledger.ledger.writes.dispatch import ledger_grammar
from campaign_ledger.ledger.writes.scripts import numbered_lines

TESTS = Path(__file__).parents[1]
STAGES = sorted(TESTS.glob("stages/*.play"))
FUZZ = int(os.environ.get("FUZZ", "200"))  # `make faults` raises it

SIZED = {
    "LINE": lambda n: "note" + " " * (n - 8) + "-- x",
    "STORY": lambda n: "note -- " + "x" * n,
    "TEXT": lambda n: f"scene start Quay goal={'x' * n}",
    "NAME": lambda n: "character add " + "x" * n,
    "NUMBER": lambda n: f"roll d{n}",
    "DICE": lambda n: f"roll {n - 1}d6+d4",
}


@pytest.mark.parametrize("limit", SIZED)
def test_a_limit_is_allowed_and_one_more_is_refused(table, limit):
    most = getattr(limits, limit)
    table.do("session start")
    with pytest.raises(BadInput, match=f"{most:,}"):
        table.do(SIZED[limit](most + 1))
    assert table.do(SIZED[limit](most)).recorded


def test_a_script_past_its_limit_is_refused(campaign, table, monkeypatch):
    monkeypatch.setattr(limits, "SCRIPT_BYTES", 10**6)
    script = "#" * 10**6 + "\nsession start"
    campaign("init game")
    Path("long.play").write_text(script)
    assert "1 MB at most" in campaign("run long.play").err
    assert "1 MB at most" in campaign("run -", script).err
    with pytest.raises(BadInput, match="1 MB at most"):
        table.play(script)


def test_the_manual_states_every_limit():
    page = (TESTS.parent / "docs" / "limits.md").read_text("utf-8")
    stated = [f"| {getattr(limits, name):,}" for name in dir(limits) if name.isupper()]
    assert [text for text in stated if text not in page] == []


EXTREMES = [
    *("0", "-1", "999999999", "-999999999", "1000000000", "9" * 5000, "1e999999999", "1/0"),
    *("0.5", "nan", "²", "٣", "+", "-", ".", ",", ":", "=", '""', '"', "--", "#", "\0", "\ud800"),
    *("999999999d999999999", "999999999s", "999999999g", "d6:0", "x" * 3000, "a.b.c.d", "İ", "🎲"),
    *("scene:0", "session:999999999", "main@", "@", "~1", "1..", "2020-13-45", "all", "none"),
]


def variants(line):
    """The line with one word, or one option's value, swapped for each extreme in turn."""
    words = line.partition(" -- ")[0].split()
    for index, word in enumerate(words[1:], 1):
        key = word[: word.find("=") + 1]
        for extreme in EXTREMES:
            yield " ".join([*words[:index], key + extreme, *words[index + 1 :]])


@pytest.mark.parametrize("stage", STAGES, ids=lambda path: path.stem)
def test_extreme_words_in_every_command(table, stage):
    """Each is tried where the real line is legal, so that it gets as far as the rules."""
    table.ledger.folder = stage.parent
    stride, tried = max(1, 1000 // FUZZ), 0
    for _, line in numbered_lines(stage.read_text("utf-8")):
        for variant in variants(line):
            if (tried := tried + 1) % stride == 0:
                with suppress(LedgerError):
                    str(table.do(variant, dry_run=True))
        table.do(line)
    assert tried > 1000


@pytest.fixture(scope="module")
def played():
    ledgers = [Ledger.create() for _ in STAGES]
    for ledger, stage in zip(ledgers, STAGES, strict=True):
        ledger.folder = stage.parent
        ledger.run(stage.read_text("utf-8"))
        ledger.folder = None
    return ledgers


LINES = [verb.example for verb in ledger_grammar(SHIPPED_GAMES).verbs]
LINES += [line for stage in STAGES for _, line in numbered_lines(stage.read_text("utf-8"))]
WORDS = st.sampled_from(sorted({word for line in LINES for word in line.split()}))
WORDS |= st.sampled_from(EXTREMES) | st.text(st.characters(), max_size=6)


@st.composite
def mangled(draw):
    words = draw(st.sampled_from(LINES)).split()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(words)))
        words[start : start + draw(st.integers(0, 1))] = draw(st.lists(WORDS, max_size=2))
    return draw(st.sampled_from(["", "", "amend 9 to ", "insert 9 then ", "refused "])) + " ".join(
        words
    )


@settings(max_examples=FUZZ)
@given(line=mangled())
def test_a_mangled_line_gives_only_our_errors(played, line):
    for ledger in played:
        seal = ledger.seal()
        with suppress(LedgerError):
            ledger.run(line, dry_run=True)
        assert ledger.seal() == seal


@settings(max_examples=FUZZ)
@given(st.text(' \t\n"“”„=-–#\\ab\ufeff') | st.text())
@example(" \ufeff– =")
def test_any_text_is_cut_into_words_or_refused(text):
    with suppress(BadInput):
        tokenize(joined(text.split(" ")))
    with suppress(BadInput):
        assert tokenize(untokenize(tokenize(text))).story == tokenize(text).story


@settings(max_examples=FUZZ)
@given(st.lists(st.sampled_from([*"0169d%+-khlsfatygpbr,:/. x*", *EXTREMES])).map("".join))
def test_the_dice_parsers_give_only_our_errors(played, text):
    def roll(formula):
        played[0].run(f'roll "{formula}"', dry_run=True)

    for parse in (roll, read_pool, read_symbols, read_faces, exact):
        with suppress(LedgerError):
            parse(text)


@pytest.mark.parametrize(
    "line",
    [
        "refused " * 20_000 + "undo",
        "amend 1 to " * 15_000 + "undo",
        "refused amend 1 to " * 9_000 + "undo",
        "note " + '"' * 199_001,
        "note " + "a " * 99_000,
        "roll " + "1+" * 99_000,
        "x" * 199_000,
        "undo 999999999",
        "rules load ~nobody-here.toml",
    ],
    ids=lambda line: line[:20],
)
def test_an_outlandish_line_is_refused(table, line):
    table.do("session start")
    with pytest.raises(LedgerError):
        table.do(line)
