"""Corrections and merges where the verbs come from game files."""

from tests.ledger.writes.merge.test_join import both_ways, conflicts_of
from tests.random_play import STAGES

FIFTH = """
rules add fifth
character add Thorn rules=fifth str=16 hp=44
check thorn athletics dc=15 -- The gate.
damage thorn 12
"""
FORGED = """
rules add forged
character add Cross rules=forged prowl=1
action cross prowl push -- The roofs.
"""


def test_copies_that_loaded_different_files_merge(laptops):
    ida, joe = laptops("note -- Start.")
    ida.play(FIFTH)
    joe.play(FORGED)
    assert both_ways(ida, joe) == "Start. The gate. The roofs."
    joe.play("amend 8 with amount=4\nmove 8 after=6")
    ida.do("action cross prowl")
    both_ways(ida, joe)
    assert (ida.get("thorn.hp"), ida.get("cross.stress")) == (40, 2)


def test_a_move_cannot_go_before_its_file(table):
    table.play("note -- Start." + FIFTH)
    assert table.refusal("move last after=1").rule == "history.conflicts"
    table.do("move last after=3")
    assert table.get("thorn.hp") == 32


def test_the_same_file_on_both_sides_is_no_conflict(laptops):
    ida, joe = laptops("note -- Start.")
    ida.play(FIFTH)
    joe.play(FIFTH.replace("Thorn", "Briar").replace("thorn", "briar"))
    both_ways(ida, joe)
    assert ida.get("briar.hp") == ida.get("thorn.hp") == 32


def test_two_versions_of_one_file_are_a_conflict(laptops, tmp_path):
    ida, joe = both = laptops("rules add progeny")
    for laptop, comment in zip(both, ("# Ida's", "# Joe's"), strict=True):
        text = (STAGES / "holds.toml").read_text("utf-8")
        (tmp_path / "holds.toml").write_text(f"{comment}\n{text}", "utf-8")
        laptop.ledger.folder = tmp_path
        laptop.do("rules add holds.toml")
    assert [it.waivable for it in conflicts_of(ida, joe)] == [True]
    both_ways(ida, joe, "waive")
    assert [text[:7] for text in ida.state.game_files.values()] == ["# Joe's"]
