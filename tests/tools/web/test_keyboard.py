"""The pages beside the table, with no pointer."""

from playwright.sync_api import expect

from tests.tools.web.conftest import STAGE

FOCUSED = """() => {
    const it = document.activeElement;
    const marked = [it, it.closest("label")].some((each) => each && getComputedStyle(each).outlineStyle !== "none");
    return [it.getAttribute("aria-label") ?? (it.labels?.[0] ?? it).textContent.trim(), marked];
}"""


def reach(page, name):
    """Press Tab until a control has the focus, which must then be plain to see."""
    for _ in range(80):
        found, marked = page.evaluate(FOCUSED)
        if found == name:
            assert marked, name
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {name}.")


def press(page, *names):
    for name in names:
        reach(page, name)
        page.keyboard.press("Enter")


def go_to(page, name):
    with page.expect_navigation():
        press(page, name)


def test_a_name_opens_over_the_page_and_gives_the_focus_back(serve, visit):
    served = serve(f"{STAGE}place add Saltmarket\nnote -- Fog on Saltmarket.")
    ana = visit(served.link("Ana"))
    go_to(ana, "History")
    reach(ana, "Search the entries")
    ana.keyboard.type("fog\n")
    expect(ana.get_by_role("region", name="Found")).to_be_focused()
    press(ana, "Saltmarket")
    expect(ana.get_by_role("dialog").get_by_role("heading", name="Saltmarket")).to_be_visible()
    press(ana, "Add or change a fact")
    reach(ana, "What")
    ana.keyboard.type("smell")
    reach(ana, "Is")
    ana.keyboard.type("Tar\n")
    expect(ana.get_by_role("dialog")).to_contain_text("Tar")
    assert served.terminal.get("saltmarket.fact.smell") == "Tar"
    ana.keyboard.press("Escape")
    expect(ana.get_by_role("link", name="Saltmarket")).to_be_focused()


def test_the_gm_imports_a_file_and_steps_through_history(served, visit):
    gm = visit(served.link("GM"))
    go_to(gm, "Setup")
    with gm.expect_file_chooser() as chooser:
        reach(gm, "Import a party sheet")
        gm.keyboard.press("Space")
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"name\nAda\n"})
    expect(gm.get_by_role("dialog")).to_contain_text("Ada")
    press(gm, "Import")
    expect(gm.get_by_role("listitem", name="Party")).to_contain_text("Ada")
    go_to(gm, "History")
    gm.get_by_role("slider").press("Home")
    expect(gm.get_by_text("At the start")).to_be_visible()
    for number in (1, 2):
        press(gm, "One entry later")
        expect(gm.get_by_text(f"After #{number}", exact=True)).to_be_visible()
        expect(gm.get_by_role("button", name="One entry later")).to_be_focused()
