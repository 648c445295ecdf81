"""A request's long loop pauses while a tap is answered, but never for good."""

import asyncio
import threading

import pytest

from campaign_ledger.ledger.progress import tracked
from campaign_ledger.tools.web import priority


@pytest.mark.parametrize(
    ("young", "long", "order"),
    [(30, 0, ["tap", "loop"]), (0.01, 0, ["loop", "tap"]), (60, 30, ["loop", "tap"])],
)
def test_only_long_work_waits_and_only_for_a_young_request(monkeypatch, young, long, order):
    monkeypatch.setattr(priority, "LONG", long)
    monkeypatch.setattr(priority, "YOUNG", young)
    finished, tap_may_end, wait = [], threading.Event(), priority.Priority.wait
    if order[0] == "tap":
        monkeypatch.setattr(priority.Priority, "wait", lambda it: tap_may_end.set() or wait(it))

    def loop():
        list(tracked(range(1500), "Replaying", lambda: 1500))
        finished.append("loop")
        tap_may_end.set()

    def tap():
        assert tap_may_end.wait(30)
        finished.append("tap")

    async def app(scope, receive, send):
        await asyncio.to_thread(scope["work"])

    async def both():
        served = priority.Priority(app)
        await asyncio.gather(
            *(served({"type": "http", "work": it}, None, None) for it in (tap, loop))
        )
        assert not served.short

    asyncio.run(both())
    assert finished == order
