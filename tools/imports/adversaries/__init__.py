"""The adversary JSON of swa.stoogoff.com, as Genesys NPCs."""

from pathlib import Path

from ....domain.core.errors import BadInput, Refusal
from ....domain.core.names import abridged, counted, listed
from ....domain.games.genesys.state import GAME
from ..context import ImportContext
from .files import Bestiary, Record, read
from .stat_blocks import StatBlock, Unapplied

_WEAPONS = "weapons.json"
_MOST_NAMED = 8


class Bestiaries:
    """The adversary files of one import. They share their weapons, and one report at the end."""

    def __init__(self, files: dict[Path, Bestiary], encoding: str) -> None:
        self.files = files
        self.encoding = encoding
        self._given = {k: it for each in self.files.values() for k, it in each.weapons.items()}
        self._nearby: dict[Path, Bestiary] = {}
        if self.files and not any(each.adversaries for each in self.files.values()):
            raise BadInput(
                f"{next(iter(self.files))} lists weapons, and has no adversaries in it. "
                "Import it together with the adversaries who carry them."
            )

    def enter(self, context: ImportContext, path: Path, chosen: set[str], left: Unapplied) -> None:
        _, adversaries, notes, weapons = self.files[path]
        if weapons:
            context.remark_all(str(path), notes)
            return
        adversaries = [each for each in adversaries if each.name in chosen]
        known = context.imported.digests
        new = {each.digest: each for each in adversaries if each.digest not in known}
        if new:
            context.remark_all(str(path), notes)
        for title in dict.fromkeys(each.name for each in adversaries if each.digest in known):
            context.remark_secrecy(str(path), 0, title, secret=context.choices.secret)
        context.note_source(path.name, list(new))
        armory = self._armory(path) if new else {}
        for adversary in new.values():
            context.enable(GAME.name)
            try:
                StatBlock(context, str(path), adversary, armory, left).enter()
            except (BadInput, Refusal) as error:
                raise BadInput(f"{path}: {adversary.name}: {error} Nothing was imported.") from None
        summary = counted(len(new), "adversary", "adversaries")
        if context.choices.secret or context.choices.veiled:
            summary += ", secret" if context.choices.secret else ", veiled"
        context.finish(str(path), "adversaries", summary)

    def _armory(self, path: Path) -> dict[str, Record]:
        """The weapons that were imported, or else those one folder up or beside the file."""
        folder = path.resolve().parent
        for place in () if self._given else (folder.parent / _WEAPONS, folder / _WEAPONS):
            if place not in self._nearby:
                self._nearby[place] = self._try(place)
            if weapons := self._nearby[place].weapons:
                return weapons
        return self._given

    def _try(self, place: Path) -> Bestiary:
        """Nobody asked for this file, so a fault in it must not stop the import."""
        try:
            return read(place, self.encoding) if place.is_file() else Bestiary(place, [], (), {})
        except (BadInput, OSError) as error:
            return Bestiary(place, [], (str(error),), {})

    def report(self, context: ImportContext, left: Unapplied) -> None:
        first = next((str(path) for path, it in self.files.items() if it.adversaries), "")
        parts = sorted(left.parts)
        if left.qualities:
            parts.insert(0, f"some qualities ({_some(left.qualities)})")
        if parts:
            context.remark(first, 0, f"Kept as text, for the table to apply: {listed(parts)}.")
        if not left.weapons:
            return
        way = (
            f"Their numbers are in {_WEAPONS}, from the stoogoff/sw-adversaries repository on "
            "GitHub. Undo this import, then import that file together with the adversaries."
        )
        if self._given or any(each.weapons for each in self._nearby.values()):
            way = f"They are not in {_WEAPONS}."
        else:
            context.remark_all(first, (it for each in self._nearby.values() for it in each.notes))
        names = _some(left.weapons)
        context.remark(first, 0, f"Weapons given only by name are plain items: {names}. {way}")


def _some(names: set[str]) -> str:
    return listed(abridged(sorted(names), _MOST_NAMED))
