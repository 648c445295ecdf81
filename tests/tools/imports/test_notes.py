"""Ordinary session notes: their order, their secrecy, and importing them again."""

import pytest
from inline_snapshot import snapshot

from campaign_ledger.domain.common.scenes import SessionStarted
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.imports import titles

FERRY, TOWER, GATE = "They meet at the ferry.", "They reach the tower.", "They pass the gate."


def sessions(folder):
    with Ledger.open("it.campaign") as ledger, ledger.reading() as reader:
        events = (event for step in reader.steps() for event in step.entry.events)
        return [(it.title, it.date) for it in events if isinstance(it, SessionStarted)]


def seen(folder):
    return folder.run("--as players log --all").out


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("# Session 1", "# Session 2"),
        ("#### **SESSION #9:** Ferry", "#### **SESSION #10:** Tower"),
        ("# Session 1", "## Session 2"),
        ("## Session One", "## Session Two"),
        ("## Episode IV", "## Episode V"),
        ("## 1st session", "## 2nd session"),
        ("## S01 - Ferry", "## S02 - Tower"),
        ("## Sitzung 1", "## Sitzung 1.5"),
        ("## 2026-03-14 Session 1", "## 2026-03-21 Session 2"),
        ("## Saturday 28 February 2026", "## March 7th, 2026: Tower"),
        ("**Session 1**", "**Session 2**"),
        ("Session 1\n=========", "Session 2\n---------"),
    ],
)
def test_a_file_with_a_heading_for_each_session_comes_in_order(folder, first, second, newest_first):
    parts = [f"{first}\n\n{FERRY}\n", f"{second}\n\n{TOWER}\n"]
    folder.take("log.md", "\n".join(parts[::-1] if newest_first else parts))
    assert (len(sessions(folder)), folder.stories(players=True)) == (2, [FERRY, TOWER])
    assert folder.take("log.md")["entries"] == 0


@pytest.mark.parametrize("heading", ["## {}", "**{}**"])
def test_a_hidden_heading_starts_no_session(folder, heading):
    first, second, third = map(heading.format, ("Session 1", "Session 2", "Session 3: The traitor"))
    folder.take("log.md", f"{first}\n\n{FERRY}\n\n{second}\n\n{TOWER}\n\n%%\n{third}\n%%\n\n{GATE}")
    assert len(sessions(folder)) == 2 and "traitor" not in seen(folder)


def test_sessions_have_their_titles_dates_and_scenes(folder):
    text = (
        "# Our game\n\nThe butler did it.\n\n## Session 3 (01/02/2026)\n\nLate.\n\n"
        f"## Session 2: The tower\nDate: 21.03.2026\n\n{TOWER}\n\n### Session 2 loot\n\nA *key*.\n\n"
        f"## Session 1 - 14 March 2026\n\n{FERRY}\n\n# Cast\n\nQuill lies.\n"
    )
    folder.write("log.md", text)
    assert folder.run("import log.md").out == snapshot("""\
log.md: “Session 1 - 14 March 2026”, prose only.
log.md: “Session 2: The tower”, 1 scene.
log.md: “Session 3 (01/02/2026)”, prose only.
log.md: “log”, 2 secret notes.  [secret]
log.md:5: Its date could be 2026-01-02 or 2026-02-01, so it has none. Write dates as 2026-01-02.
log.md:1: Text that stands under no session's heading is kept as a secret.
Players will see 3 sessions, 4 notes and 1 scene.
Imported 15 entries into a new campaign, it.campaign. To read it: log
""")
    assert seen(folder) == snapshot("""\
#1  Session 1 begins on 2026-03-14.
#3  A note.
    They meet at the ferry.
#4  Session 1 ends. Session 2 begins on 2026-03-21: The tower.
#6  A note.
    Date: 21.03.2026
    They reach the tower.
#7  Scene 1 begins: Session 2 loot.
#8  A note.
    A *key*.
#9  Scene 1 ends.
#10  Session 2 ends. Session 3 begins.
#12  A note.
     Late.
""")


@pytest.mark.parametrize(
    "files",
    [
        {"Session 10.md": TOWER, "Session 9.md": FERRY},
        {
            "a.md": f"---\nsession_number: 10\n---\n{TOWER}",
            "b.md": f'---\nSession: "9"\n---\n{FERRY}',
        },
        {"a.md": f"## Session 2\n{TOWER}", "b.md": f"# Session 1: Ferry\n{FERRY}"},
        {
            "a.md": f"---\ndate: 2026-03-21\n---\n{TOWER}",
            "b.md": f"---\ndate: 14 Mar 2026\n---\n{FERRY}",
        },
        {"01.04.2026.md": TOWER, "14.03.2026.md": FERRY},
        {
            "1.md": f"---\ndate: 2026-03-21\n---\n{FERRY}",
            "2.md": f"---\ndate: 2026-03-14\n---\n{TOWER}",
        },
        {"Arc 1/Session 2.md": FERRY, "Arc 2/Session 2.md": TOWER},
        {"Coast/Session 2.md": TOWER, "River/Session 1.md": FERRY},
    ],
    ids=lambda files: next(iter(files)),
)
def test_files_come_in_the_order_of_play(folder, files):
    for name, text in files.items():
        folder.write(f"notes/{name}", text)
    folder.take("notes")
    assert (len(sessions(folder)), folder.stories(players=True)) == (2, [FERRY, TOWER])
    assert folder.take("notes")["entries"] == 0


def test_session_zero_leaves_the_others_their_numbers(folder):
    assert folder.remarks("log.md", f"# Session 0\n{FERRY}\n# Session 1: Tower\n{TOWER}") == []
    assert (sessions(folder), folder.stories(players=True)) == ([("Tower", "")], [FERRY, TOWER])
    assert folder.take("log.md")["entries"] == 0


def test_a_file_that_is_one_session_is_not_cut_where_it_names_another(folder):
    folder.take("s3.md", f"## Session 2 recap\n{FERRY}\n## Session 3\n{TOWER}")
    assert sessions(folder) == [("s3", "")]


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_file_of_sessions_may_grow_and_be_corrected(folder, newest_first):
    def log(*texts):
        parts = [f"## Session {n}\n\n{text}\n\n" for n, text in enumerate(texts, 1)]
        return "".join(parts[::-1] if newest_first else parts)

    folder.take("log.md", log(FERRY))
    assert folder.remarks("log.md", log(FERRY, TOWER)) == []
    ((_, message),) = folder.remarks("log.md", log("They met.", f"{TOWER}\n\nRain.", GATE))
    assert "edited since its import" in message
    assert (len(sessions(folder)), folder.stories()) == (3, [FERRY, TOWER, "Rain.", GATE])


def test_two_arcs_with_the_same_names_are_both_taken(folder):
    folder.write("v/1/Session 1.md", f"# Session 1\n{FERRY}")
    folder.write("v/2/Session 1.md", f"# Session 1\n{TOWER}")
    folder.take("v")
    assert (len(sessions(folder)), folder.stories()) == (2, [FERRY, TOWER])


def test_a_file_that_the_first_release_took_whole_is_not_taken_again(folder):
    text = f"## Session 2\n\n{TOWER}\n\n## Session 1\n\n{FERRY}\n"
    folder.run("init")
    stored = "5fc6000c764507a4,83297ce983cccdf2,432bcbab781b4f3b,c49ee2598cd9ae0d,2f7cbdbf89ab3ec2"
    assert folder.run(f"source log.md {stored}").status == 0
    assert folder.take("log.md", text)["entries"] == 0
    folder.take("log.md", f"## Session 3\n\n{GATE}\n\n{text}")
    assert folder.stories() == [GATE]
    assert folder.take("log.md")["entries"] == 0


PREP = "# Session 4 plans\n\nThe ferryman is the killer.\n\n## The docks\n\nAn ambush.\n"


def test_the_report_says_that_players_will_see_prep(folder):
    report = folder.take("prep.md", PREP)
    assert report["visibility"] == "Players will see 1 session, 2 notes and 1 scene."
    assert "This looks like prep" in report["remarks"][-1]["message"]
    assert "first undo that import" in folder.remarks("prep.md --secret")[0][1]
    assert len(folder.stories()) == 2


def test_secret_hides_all_of_an_import_now_and_later(folder):
    report = folder.take("prep.md --secret", PREP)
    assert (report["visibility"], report["files"][0]["secret"]) == (
        "Players will see none of it.",
        True,
    )
    assert folder.stories() == snapshot(
        [
            """\
# Session 4 plans
The ferryman is the killer.\
""",
            """\
## The docks
An ambush.\
""",
        ]
    )
    assert folder.take("prep.md --secret")["entries"] == 0
    assert "stays secret" in folder.remarks("prep.md", f"{PREP}\nPoison.")[0][1]
    assert "Poison." in folder.stories()[-1]
    assert (folder.stories(players=True), sessions(folder)) == ([], [])


def test_secret_mechanics_change_nothing_that_players_see(folder):
    folder.take("journal.md")
    before = seen(folder), folder.values(players=True)
    more = folder.read("journal.md").replace("The salt road", "Again").replace("She", "He")
    folder.write(
        "b.md", '`iv-track-create:Plot`\n```mechanics\nactor "Vex" { meter "Hp" 1 2; }\n```'
    )
    folder.take("a.md b.md party.csv --secret --rules none", more)
    assert (seen(folder), folder.values(players=True)) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Prep/Session 2.md", ""),
        ("03 - GM only/Session 2.md", ""),
        ("Session 2 prep.md", ""),
        ("Session 2 (DM notes).md", ""),
        ("Session 2.md", "# Session 2 plans\n"),
        ("Session 2.md", "---\nstatus: Planning\n---\n"),
        ("Session 2.md", "---\ntitle: a: b: [\nSecret: Yes\n---\n"),
        ("Session 2.md", "---\npublish: false\n---\n"),
        ("Session 2.md", "---\ntags:\n  - session\n  - gm-only\n---\n"),
        ("Session 2.md", "#session #prep\n\n"),
        ("The big twist.md", ""),
        ("Lore/Gods.md", ""),
    ],
)
def test_prep_in_a_vault_is_secret_and_no_session(folder, name, text):
    folder.write("vault/Session 1.md", FERRY)
    folder.write(f"vault/{name}", f"{text}Traitor.")
    assert "It is secret, because" in folder.remarks("vault")[0][1]
    assert (len(sessions(folder)), folder.stories(players=True)) == (1, [FERRY])
    assert "Traitor." in folder.stories()[-1]
    assert folder.take("vault")["entries"] == folder.take("vault --secret")["entries"] == 0


def test_prep_that_has_been_played_becomes_a_session(folder):
    folder.take("s1.md", f"---\nstatus: planned\n---\n{FERRY}")
    folder.take("s1.md", f"---\nstatus: played\n---\n{FERRY}")
    assert (len(sessions(folder)), folder.stories(players=True)) == (1, [FERRY])


def test_a_sheet_in_a_folder_of_prep_is_secret(folder):
    folder.write("vault/Prep/foes.csv", "name\nVex")
    assert folder.take("vault")["visibility"] == "Players will see none of it."


def test_next_weeks_section_is_secret_until_it_is_played(folder):
    folder.take("log.md", f"## Session 2 prep\nTraitor.\n## Session 1\n{FERRY}")
    folder.take("log.md", f"## Session 2\n{TOWER}\n## Session 1\n{FERRY}")
    assert (len(sessions(folder)), folder.stories(players=True)) == (2, [FERRY, TOWER])


@pytest.mark.parametrize(
    "title", ["Secrets of the deep", "Session 4: Best laid plans", "Session 4: The secret", "Notes"]
)
def test_a_title_that_tells_a_story_hides_nothing(title):
    assert not titles.is_for_the_gm(title)


def test_the_report_says_wherever_the_ledger_counts_otherwise_than_the_notes(folder):
    notes = "".join(f"## Session {number}\nDay {number}.\n" for number in (12, 13, 15))
    assert [it.split(",")[0] for _, it in folder.remarks("a.md", notes) if "counts" in it] == [
        "Your session 12 is session 1 here",
        "Your session 15 is session 3 here",
    ]


def test_a_date_below_a_files_title_is_read_and_one_still_to_come_is_reported(folder):
    remarks = folder.remarks("a.md", "# The tower\nDate: 14 March 2099\n\nThey will climb.")
    assert "Its date, 2099-03-14, is still to come" in remarks[0][1]


def test_the_id_that_obsidian_gives_a_paragraph_is_no_part_of_it(folder):
    folder.take("a.md", "They climb. ^3fa9c1")
    assert folder.stories() == ["They climb."]


def test_a_session_with_no_date_was_not_played_on_the_day_of_the_import(campaign, tmp_path):
    (path := tmp_path / "Session 1.md").write_text("We set sail.")
    campaign("init it")
    campaign(f"import '{path}'")
    text = campaign("export recap --as players").out
    assert "We set sail." in text and "Played on" not in text


def test_a_date_within_a_title_leaves_no_gap():
    assert titles.label("Session 2: The tower (2026-03-21) by night").rest == "The tower by night"
