"""Taking a turn to write, so that long work is not beaten to the commit for ever.

Writers hold no lock while they decide, and whoever commits second starts again. One with much to
decide would always be second. So it leaves a note beside the checkpoints, and the others wait
while it keeps that note fresh. Nothing depends on this but who finishes: the commit decides.
"""

import os
import threading
import time
from contextlib import suppress

from eventsourcing.persistence import IntegrityError, StoredEvent

from ...domain.core.errors import StorageError
from ..storage import Store

BEAT = 0.5  # seconds between signs of life
SILENCE = 3.0  # after which the holder is taken to have been killed
_LONGEST = 300  # that anyone waits, even for a holder who is alive
_POLL = 0.01


def too_busy(store: Store) -> StorageError:
    return StorageError(
        f"{store.name} is too busy: others kept writing first. Nothing was recorded; try again."
    )


class WriteTurn:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._beating: threading.Thread | None = None
        self._over = threading.Event()
        self._dead: StoredEvent | None = None  # the last note of a holder who fell silent

    @property
    def ours(self) -> bool:
        return self._beating is not None

    def _latest(self) -> StoredEvent | None:
        with suppress(StorageError), self._store.guarded():
            stream = self._store.turn_stream
            return next(
                iter(self._store.checkpoints.select_events(stream, desc=True, limit=1)), None
            )
        return None

    def is_taken(self) -> bool:
        """By someone else."""
        return not self.ours and self._latest() not in (None, self._dead)

    def wait(self) -> float:
        """Until nobody else has the turn, and say for how many seconds."""
        seen, start = None, time.monotonic()
        since = start  # by our own clock, since another computer's may differ
        while (latest := self._latest()) not in (None, self._dead):
            if (now := time.monotonic()) - start > _LONGEST:
                raise too_busy(self._store)
            if latest != seen:
                seen, since = latest, now
            elif now - since > SILENCE:
                self._dead = latest
                self._drop()
            time.sleep(_POLL)
        return time.monotonic() - start

    def take(self) -> bool:
        """False if someone else has it. Where no note can be stored, writers simply race."""
        if not self.ours:
            name = os.urandom(8)
            try:
                self._note(1, name)
            except IntegrityError:
                return not self.is_taken()
            except StorageError:
                return True
            self._over.clear()
            self._beating = threading.Thread(target=self._beat, args=[name], daemon=True)
            self._beating.start()
        return True

    def _note(self, beat: int, name: bytes) -> None:
        with self._store.guarded():
            note = StoredEvent(self._store.turn_stream, beat, "turn", name)
            self._store.checkpoints.insert_events([note])

    def _beat(self, name: bytes) -> None:
        beat = 1
        while not self._over.wait(BEAT):
            beat += 1
            with suppress(StorageError, IntegrityError):
                self._note(beat, name)

    def give_up(self) -> None:
        if beating := self._beating:
            self._over.set()
            beating.join()
            self._beating = None
            self._drop()

    def _drop(self) -> None:
        with suppress(StorageError):
            self._store.drop_notes(self._store.turn_stream)
