import pytest
from inline_snapshot import snapshot


def test_an_entry_is_echoed_in_the_games_words(out):
    assert out("cutscene mara heal success") == snapshot("""\
#12  Mara heals in a cutscene (success).
     wounds 4 -> 2    segments 6 -> 4
""")


def test_a_correction_needs_a_yes_where_nobody_can_be_asked(out):
    assert out("amend 8 to wound mara 1", status=1) == snapshot("""\
If #8 were amended:
  was  Mara takes 3 wounds.
       A boathook.
       wounds 1 -> 4
  now  Mara takes 1 wound.
       wounds 1 -> 2
2 later entries stay the same.
The present would differ:
  Mara: wounds 4 -> 2
Note: The story goes too. To keep it, type it again after --.
Nothing was changed. To apply it, add --yes.
""")
    assert "add --yes" not in out("amend 8 to wound mara 1 --dry-run")
    assert out("get mara.wounds") == "4\n"
    out("amend 8 to wound mara 1 --yes")
    assert out("get mara.wounds") == "2\n"


def test_a_threshold_typed_as_wounds_is_pointed_out(evening):
    assert "The threshold is wounds.max=" in evening("character add A rules=genesys wounds=14").out
    for fields in ("B wounds=3", "C wounds=14 wounds.max=13"):
        assert "Note" not in evening(f"character add {fields} rules=genesys").out


def test_an_undo_says_when_it_took_back_someone_elses_entry(evening):
    evening("--as players --by Rook strain rook +2")
    assert "what Rook entered" in evening("undo").out
    assert "entered" not in evening("undo").out


def test_a_misspelt_new_setting_gets_a_note(evening):
    assert "Did you mean stealth" in evening("rules set genesys.skills.steath agility").out
    assert "Note" not in evening("rules set genesys.skills.juggling agility").out
    assert "Note" not in evening("rules set genesys.skills.stealth cunning").out


def test_a_preview_says_so_when_only_secrecy_changes(evening):
    evening("run -", "character add Spy npc secret rules=none\nnote spy -- He waits.")
    out = evening("amend 14 to character add Spy npc rules=none --dry-run").out
    assert "now  public" in out
    assert "no change" not in out


@pytest.mark.parametrize("how", ["amend last to", "insert last then"])
def test_a_preview_warns_of_a_sooth_card_that_it_would_turn_up(evening, how):
    evening(
        "run -", "destiny set light=5 dark=0\ndefine card 4 Knife -- Doom.\nsooth draw rook card=3"
    )
    assert "No longer secret" in evening(f"{how} sooth draw rook card=4 --dry-run").out
    assert "No longer secret" not in evening(f"{how} sooth draw rook card=3 --dry-run").out
