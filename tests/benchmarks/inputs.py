"""Generated files for every reader. Each function writes one of a size, and gives its command."""

import json

from openpyxl import Workbook

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.exports import jsonl
from campaign_ledger.tools.exports.source import Filters

HEADINGS = ["Name", "Player", "Brawn", "Wounds", "Coin", "Homeland", "Notes"]
MOVE = """```iron-vault-mechanics
move "Face Danger" {
    roll "wits" 2 3 0 6 4
}
```
"""
SCENE = """## Day {n}

She crosses the flats `iv-move:Strike|iron|1|2|0|3|4` and rests. %%He is watching.%%
`iv-track-create:Vow {vow}|Vow {vow}.md` `iv-meter:Health|5|5` `iv-track-complete:Vow {vow}`

- A list item
  > [!spoiler] Twist
  > The ferryman is her brother.

"""


def _write(path, text):
    path.write_text(text, "utf-8")
    return path


def _party(rows):
    return [HEADINGS, *([f"Hero {n}", "Sam", 3, "2/14", n, "Harrow", "Tall."] for n in range(rows))]


def _csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def _notes(lines):
    return "character add Mara meter.hp=9\n" + "roll mara 2d6 -- Onward.\n" * lines


def script(folder, lines):
    return "run", _write(folder / "a.play", _notes(lines))


def script_of_characters(folder, count):
    lines = (f"character add Hero{n} brawn=3\nwound hero{n} 1\n" for n in range(count))
    return "run", _write(folder / "a.play", "rules add genesys\n" + "".join(lines))


def rule_file(folder, settings):
    lines = (f'craft-{n} = "intellect"\n' for n in range(settings))
    path = _write(folder / "a.toml", "[genesys.skills]\n" + "".join(lines))
    return "run", _write(folder / "a.play", f"rules add genesys\nrules load {path.name}")


def party_csv(folder, rows):
    return "import", _write(folder / "a.csv", _csv(_party(rows))), "--rules", "genesys"


def empty_csv_rows(folder, rows):
    return "import", _write(folder / "a.csv", _csv(_party(5)) + ",,,,,,\n" * rows)


def _workbook(folder, rows, empty_rows):
    book = Workbook()
    for row in _party(rows):
        book.active.append(row)
    for number in range(rows + 2, rows + 2 + empty_rows):
        book.active.cell(number, len(HEADINGS)).number_format = "0"
    book.save(folder / "a.xlsx")
    return "import", folder / "a.xlsx", "--rules", "genesys"


def party_xlsx(folder, rows):
    return _workbook(folder, rows, 0)


def empty_xlsx_rows(folder, rows):
    return _workbook(folder, 5, rows)


def adversaries(folder, count):
    """They share a name, so each needs a number."""
    guard = {"name": "Guard", "type": "Rival", "characteristics": {"Brawn": 3}, "gear": ["Rope"]}
    records = [guard | {"skills": {"Melee": 1}, "description": f"No. {n}"} for n in range(count)]
    return "import", _write(folder / "a.json", json.dumps(records))


def journal(folder, scenes):
    text = "".join(SCENE.format(n=n, vow=n % 100) + MOVE for n in range(scenes))
    return "import", _write(folder / "a.md", text)


def journal_table(folder, rows):
    text = "| Who | Roll |\n|---|---|\n" + "| Ash of the long salt road | `iv-dice:d6|3` |\n" * rows
    return "import", _write(folder / "a.md", text)


def mechanics_block(folder, nodes):
    text = "```iron-vault-mechanics\n" + 'add 1 "Luck"\n' * nodes + "```\n"
    return "import", _write(folder / "a.md", text)


def journal_folder(folder, files):
    (folder / "vault").mkdir()
    for n in range(files):
        _write(folder / "vault" / f"{n}.md", SCENE.format(n=n, vow=n))
    return "import", folder / "vault"


def backup(folder, rows):
    with Ledger.create() as ledger:
        ledger.run(_notes(rows))
        with ledger.reading() as reader:
            (folder / "a.jsonl").write_bytes(b"".join(jsonl.write(reader, Filters())))
    return "import", folder / "a.jsonl"
