import json

import pytest

from campaign_ledger.tools.imports.html_text import html_text
from tests.calendar_files import event, fantasy, note, simple, yearly

FAIR = note("Fair", 150, 3, 1, repeats=3, content="<p>Lamps &amp; <b>boats</b>.</p>")


def take(folder, content, words=""):
    return folder.take(f"tides.json {words}", json.dumps(content))


def remarks(report):
    return "\n".join(each["message"] for each in report["remarks"])


def test_notes_become_occasions_and_one_undo_takes_all_back(folder):
    folder.run("init")
    report = take(folder, simple([FAIR, note("Wreck", 190, 0, 0, days=3)]))
    assert report["files"][0]["summary"] == "the calendar Tides and 2 occasions"
    assert "Only the first day is kept of Wreck." in remarks(report)
    values = folder.values(players=True)
    assert (values["table.date"], values["wreck.due"]) == ("5 Ebb 203", "1 Ebb 190")
    assert (values["fair.days-left"], values["fair.description"]) == (8, "Lamps & boats.")
    folder.run("undo")
    assert not {"table.calendar", "fair.due"} & folder.values().keys()


def test_importing_again_takes_only_what_is_new_and_keeps_the_date(folder):
    take(folder, simple([FAIR]))
    folder.run("date +2")
    assert not take(folder, simple([FAIR]))["recorded"]
    report = take(folder, simple([FAIR, note("Wreck", 190, 0, 0)]))
    assert report["files"][0]["summary"] == "1 occasion"
    assert 'The date stays 7 Ebb 203. To take the file\'s: date "5 Ebb 203"' in remarks(report)


def test_notes_that_cannot_be_occasions_are_named(folder):
    notes = [note("Market", 203, 0, 0, repeats=1), note("Never", 203, 2, 0), note("Lost", 1, 9, 0)]
    said = remarks(take(folder, simple(notes)))
    assert "Left out where it repeats every week: Market." in said
    assert "Left out where the calendar has no such day: Never and Lost." in said


def test_a_yearly_leap_day_starts_in_the_next_leap_year(folder):
    take(folder, simple([note("Crowning", 203, 2, 0, repeats=3)]))
    assert folder.values()["crowning.due"] == "Kingtide 204"


def test_the_open_occasion_keeps_a_name_that_a_secret_one_shares(folder):
    take(folder, simple([note("Fair", 203, 0, 8, ownership={"default": 0}), FAIR]))
    assert [key for key in folder.values(players=True) if key.endswith(".due")] == ["fair.due"]
    assert folder.values()["fair-2.due"] == "9 Ebb 203"


def page(html, **ownership):
    return {"text": {"content": html}, "ownership": ownership}


HIDDEN = {"id": 7, "name": "Plots", "category_settings": {"hide": True}}
AHEAD = event("Zzplot", ["Date", "0", [2030, 0, 1]])
SECRETS = {
    "no access": simple([note("Zzplot", 203, 0, 8, ownership={"default": 0, "gm": 3})]),
    "one player": simple([note("Zzplot", 203, 0, 8, permission={"ana": 2, "ben": 0})]),
    "page": simple([note("Fair", 203, 0, 8, pages=[page("Zzplot", default=0)])]),
    "block": simple([FAIR | {"content": '<section class="secret"><p>Zzplot</p></section>'}]),
    "event": fantasy(events=[yearly("Zzplot", 0, 1, settings={"hide": True})]),
    "category": fantasy(events=[yearly("Zzplot", 0, 1, event_category_id=7)], categories=[HIDDEN]),
    "every event": fantasy(events=[yearly("Zzplot", 0, 1)], settings={"hide_events": True}),
    "the future": fantasy(events=[AHEAD], settings={"only_reveal_today": True}),
}


@pytest.mark.parametrize("case", SECRETS)
def test_what_the_file_hides_from_players_stays_hidden(folder, case):
    take(folder, SECRETS[case])
    assert "Zzplot" in folder.run("log").out
    for line in ("log", "calendar", "get", "export jsonl -o -"):
        answer = folder.run(f"{line} --as players")
        assert answer.status == 0, answer.err
        assert "zzplot" not in answer.out.lower()


def test_secret_hides_the_occasions_but_not_the_calendar(folder):
    take(folder, simple([FAIR]), "--secret")
    values = folder.values(players=True)
    assert (values["table.calendar"], "fair.due" in values) == ("Tides", False)


def test_our_own_file_imports_too(folder):
    folder.take("tides.toml", 'today = "3 Ebb 7"\n[[months]]\nname = "Ebb"\ndays = 9')
    assert (folder.values()["table.calendar"], folder.values()["table.date"]) == (
        "Tides",
        "3 Ebb 7",
    )


def test_a_faulty_calendar_imports_nothing(folder):
    assert '"months" is missing' in folder.failure("a.json", json.dumps(simple(months=[])))


@pytest.mark.parametrize(
    ("html", "shown", "hidden"),
    [
        ("<script>x()</script>Ask @UUID[Actor.1]{Quill}.", "Ask Quill.", ""),
        ('A<div class="secret"><div>B</div>C</div>', "A", "B\nC"),
        ('<section class="secret revealed">A</section>', "A", ""),
        ('A<section class="secret">never closed', "A", "never closed"),
        ("<![broken]>A", "A", ""),
    ],
)
def test_html_gives_its_words(html, shown, hidden):
    assert html_text(html) == (shown, hidden)


def test_two_calendars_imported_again_add_nothing(folder):
    for name, days in (("a", 30), ("b", 40)):
        folder.write(f"{name}.toml", f'[[months]]\nname = "Thaw"\ndays = {days}')
    assert folder.take("a.toml b.toml")["entries"] > 0
    assert folder.take("a.toml b.toml")["entries"] == 0
