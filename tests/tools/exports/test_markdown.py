import html
import re

from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot
from markdown_it import MarkdownIt

from campaign_ledger.tools.exports.markdown_text import escaped, quoted
from tests.tools.exports.conftest import AWKWARD, text_of

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
marks = st.text("\\`*_[]()<>|~$^&#;%=+-:/.!1a ", min_size=1, max_size=12).filter(str.strip)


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


def test_a_plain_note_is_only_its_story(evening):
    evening.play("note -- Fog.\n-- - And rain.\nnote secret -- A trap.\nnote mara -- Tired.")
    page = render(text_of(evening, "markdown"))
    assert "<blockquote>\n<p><strong>#19</strong> Fog.<br />\n- And rain.</p>" in page
    assert "<strong>#20</strong> <strong>(secret)</strong> A trap." in page
    assert "A note." not in page and "A note on Mara." in page
    assert "A note." not in text_of(evening, "html")


IMPORTED = """## The *long* night
We met **Quill** at [the docks](javascript:alert(1)), <b>twice</b>.
He said `*no*`.

- one _lamp_
- ![a map](http://x/y.png)
"""


def test_an_imported_note_keeps_its_emphasis_and_nothing_else(table):
    table.do(f"note format=markdown -- {IMPORTED}")
    table.do("note -- Typed *stars* stay.")
    for page in (
        *(render(text_of(table, name)) for name in ("markdown", "recap")),
        text_of(table, "html").partition("<body>")[2],
    ):
        assert "We met <strong>Quill</strong> at" in page and "one <em>lamp</em>" in page
        assert "&lt;b&gt;twice" in page and "He said *no*." in page and "Typed *stars* stay" in page
        assert "<img" not in page and 'href="java' not in page and "<h2>The" not in page


def test_an_imported_note_loses_its_marks_where_no_emphasis_can_show(table):
    table.play("scene start Docks\nnote format=markdown -- We met **Quill** at [the docks](map).")
    for name in ("mermaid", "timelinejs"):
        assert "We met Quill at the docks." in text_of(table, name)
