"""The verb that writes the record out for other people and programs."""

from pathlib import Path
from typing import Annotated

from ...domain.core.names import match
from ...ledger.points import Later, Someone
from .desk import Desk, Tool


def _formats() -> list[str]:
    from ..exports import FORMATS

    return list(FORMATS)


class Export(Tool, frozen=True):
    """Write the campaign as a timeline, a recap, a chronicle or data, to `-o FILE` or the screen.

    `session` and `scene` take a number or a range. With `--as players` it holds no secrets.
    """

    usage = "export FORMAT"
    example = "export markdown -o chronicle.md"
    job = "Share"
    for_players = True

    format: Annotated[str, Later(lambda scope: _formats())]
    output: Annotated[str, Later(lambda scope: [])] = ""
    session: str = ""
    scene: str = ""
    character: Someone = ""

    def run(self, desk: Desk) -> int:
        from ..exports import FORMATS, Filters, saving

        chosen = FORMATS[match(self.format, {name: name for name in FORMATS}, "format")]
        filters = Filters(self.session, self.scene, self.character)
        with desk.ledger.reading() as reader:
            pieces = chosen.render(reader, filters)
            if self.output not in ("", "-"):
                path = Path(self.output).expanduser()
                saving.save(path, pieces, Path(desk.location))
                desk.answer({"format": chosen.name, "file": str(path)}, f"Wrote {path}.")
            elif desk.json:
                desk.out.json({"format": chosen.name, "text": b"".join(pieces).decode()})
            else:
                desk.out.document(pieces)
        return 0
