"""Reading verbs in the command bar, and the parts of the board that come as data."""

from campaign_ledger.domain.core.blocks import Table, paragraph
from campaign_ledger.tools.web.answers import last_part


def test_a_table_is_drawn_as_a_table(served):
    page = served.page("GM").enter(line="status").text
    assert '<th scope="col">Vigor</th>' in page
    assert '<th scope="row">Mara (Ana)</th><td>4/4</td>' in page


def test_users_text_is_neither_markup_nor_a_label(served):
    served.terminal.do('character add "<i>Vex" rules=none -- #99  was  <i>here')
    for line in ("log", "status", "show last", "get", "operations"):
        page = served.page("GM").enter(line=line).text
        assert "&lt;i&gt;" in page and "<i>" not in page, line
    page = served.page("GM").enter(line="log --last 1").text
    assert page.count('class="label"') == 1
    assert '<span class="label">#7</span>' in page


def test_a_long_answer_keeps_its_end():
    first, last = paragraph("aaaa"), paragraph("dddd")
    blocks = [first, Table(["Name"], [["bbbb"], ["cccc"]]), last]
    assert last_part(blocks, 20) == (blocks, False)
    assert last_part(blocks, 15) == (blocks[1:], True)
    assert last_part(blocks, 10) == ([Table(["Name"], [["cccc"]]), last], True)


def test_a_card_draws_notes_headings_and_steps(served):
    served.terminal.do("capacity mara vigor -4")
    page = served.page("GM").get().text
    assert "<b>0/4</b> <em>at minimum</em>" in page
    assert "Cycle <b>1</b>" in page
    assert "data-step>Vigor +1<" in page


def test_brackets_in_a_name_are_no_note(served):
    served.terminal.run('character rename mara "Mara (the elder)"\nspotlight mara')
    assert '">Mara (the elder)</b>' in served.page("GM").get().text
