import pytest

from campaign_ledger.domain.game_files.add_rules import FileText
from campaign_ledger.domain.notation.tokens import quote


def loading(text, name="trial"):
    """The line that loads a game from its text."""
    whole = text if text.lstrip().startswith("name") else f'name = "{name}"\n{text}'
    return f"rules add {name}.toml file-text={quote(FileText().format(whole, None))}"


@pytest.fixture
def game(table):
    """Loads a game from its text, and adds Mara and Tull."""

    def load(text):
        table.do(loading(text))
        table.play("character add Mara player=Ana\ncharacter add Tull player=Ben")
        return table

    return load
