import html
import re

from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot
from markdown_it import MarkdownIt

from campaign_ledger.ledger.queries.reader import Reader
from campaign_ledger.tools.exports.markdown import escaped, quoted
from tests.tools.exports.conftest import AWKWARD, TESTS, text_of

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
marks = st.text("\\`*_[]()<>|~$^&#;%=+-:.!1a ", min_size=1, max_size=12).filter(str.strip)


def unsealed(table, text):
    assert text.endswith(f"Seal: `{table.ledger.seal()}`\n")
    return text.rpartition("Seal")[0]


def test_the_chronicle(evening):
    assert unsealed(evening, text_of(evening, "markdown", scene="2")) == snapshot("""\
# Campaign

8 entries · scene 2

## Session 1: Low tide

*2026-03-14*

### Scene 2: The roof

*14 Harvest 1492*

- **#11** Scene 1 ends. Scene 2 begins: The roof.  \n\
  *spotlight dm → none*
- **#12** Izzo takes 1 wound.  \n\
  *wounds 0 → 1*

## Session 2: High water

*2026-03-21*

### Scene 2: The roof (continued)

*14 Harvest 1492*

- **#13** Session 1 ends. Session 2 begins on 2026-03-21: High water.
- **#14** The clock Alarm advances to 4 of 4. Alarm is full.  \n\
  *Alarm 0 → 4*
  > Bells, everywhere.
- **#15** Mara has a breakthrough. Mara learns Slack Line, a talent of the Wind domain.  \n\
  *talents none → Slack Line · cycle talents 0 → 1*
- **#16** Izzo gains Lantern.

### Intermission

*14 Harvest 1492*

- **#17** Scene 2 ends. An intermission begins: 3 lines (6 segments), a few days.  \n\
  *Mara, Izzo: segments 0 → 6*
- **#18** Mara heals in a cutscene (success).  \n\
  *wounds 2 → 0 · segments 6 → 4*

---

""")


@given(marks)
def test_a_users_text_renders_as_typed(text):
    typed = html.escape(" ".join(text.split()), quote=False)
    assert render(escaped(text)) == f"<p>{typed}</p>\n"
    assert render(f"# {escaped(text)}") == f"<h1>{typed}</h1>\n"


@given(st.lists(marks | st.just(""), min_size=1, max_size=4))
def test_a_story_of_many_lines_stays_one_quotation(lines):
    story = "\n".join(lines).strip()
    page = render(quoted(story))
    assert set(re.findall(r"<(\w+)", page)) <= {"blockquote", "p", "br"}
    assert page.count("<blockquote>") == 1
    assert html.unescape(re.sub("<.*?>", "", page)).split() == story.split()


def test_awkward_names_survive(awkward):
    page = render(text_of(awkward, "markdown"))
    headings = [html.unescape(each) for each in re.findall("<h3>(.*)</h3>", page)]
    assert [each.partition(": ")[2] for each in headings if "(cont" not in each] == list(AWKWARD)


def test_the_recap_is_the_last_session(evening):
    assert unsealed(evening, text_of(evening, "recap")) == snapshot("""\
## Campaign · Session 2: High water
2026-03-21 · 6 entries · session 2

**Scene 2: The roof (continued)**
- The clock Alarm advances to 4 of 4. Alarm is full. *Bells, everywhere.*
- Mara has a breakthrough. Mara learns Slack Line, a talent of the Wind domain.

**Intermission**

**How things changed**
- **Mara:** wounds 2 → 0 · segments 0 → 4 · talents +Slack Line · cycle talents 0 → 1
- **Izzo:** segments 0 → 6 · gains Lantern
- **The table:** Alarm 0 → 4

""")


def test_a_session_that_has_only_begun_is_not_the_one_to_recap(evening):
    evening.do("session start")
    assert "Session 2: High water" in text_of(evening, "recap")


def test_a_recap_stays_a_page_and_keeps_its_highlights(evening):
    evening.play("scene start\n" + "act mara clash success -- She swings.\nroll d6\n" * 80)
    recap = text_of(evening, "recap")
    assert len(recap.splitlines()) < 40
    assert "Slack Line" in recap and "And 64 more moments" in recap and "rolls" not in recap


def test_a_recap_of_one_character_has_only_their_sheet(evening):
    recap = text_of(evening, "recap", character="izzo")
    assert "**Izzo:**" in recap and "Mara" not in recap and "The table" not in recap


def test_a_plain_note_is_only_its_story(evening):
    evening.play("note -- Fog.\n-- - And rain.\nnote secret -- A trap.\nnote mara -- Tired.")
    page = render(text_of(evening, "markdown"))
    assert "<blockquote>\n<p><strong>#19</strong> Fog.<br />\n- And rain.</p>" in page
    assert "<strong>#20</strong> <strong>(secret)</strong> A trap." in page
    assert "A note." not in page and "A note on Mara." in page
    assert "A note." not in text_of(evening, "html")


def test_a_recap_that_must_choose_takes_the_fuller_stories(evening):
    evening.play("session start\n" + "note -- The fog lifts at last.\nroll d6 -- Yes.\n" * 18)
    recap = text_of(evening, "recap")
    assert recap.count("The fog lifts") == 18 and "Yes." not in recap


def test_a_highlight_leaves_out_how_a_pool_was_built(table):
    table.play((TESTS.parent / "domain/games/genesys/demo.play").read_text(encoding="utf-8"))
    assert "Pool " in text_of(table, "markdown")
    assert "casts Enchant" in (recap := text_of(table, "recap")) and "Pool " not in recap


def test_a_recap_does_not_read_the_sessions_before_it(evening, monkeypatch):
    starts, steps = [], Reader.steps

    def watched(reader, end=None, start=0):
        starts.append(start)
        return steps(reader, end, start)

    monkeypatch.setattr(Reader, "steps", watched)
    assert text_of(evening, "recap") and text_of(evening.players, "recap")
    assert min(starts) == 12


def test_a_highlight_does_not_repeat_the_heading_above_it(table):
    table.play((TESTS.parent / "domain/games/rest/demo.play").read_text(encoding="utf-8"))
    assert "Fenn finishes" in (recap := text_of(table, "recap")) and "begins" not in recap
