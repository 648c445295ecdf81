"""A TCP proxy on loopback that fails as bad Wi-Fi does: it goes quiet, and closes nothing."""

import asyncio
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Network:
    def __init__(self, url):
        self.target = url  # without one, connections are closed at once
        self.hanging = False  # a connection that carries anything meanwhile is dead for good
        self.lose_request = self.lose_answer = None  # to the next request that has these bytes
        self.lost = []  # the requests that did not arrive, or whose answers did not
        self.passed = []
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        run = self._loop.run_until_complete
        self._thread = threading.Thread(target=run, args=(self._run(listener),))
        self._thread.start()

    def close(self):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._loop.close()

    async def _run(self, listener):
        server = await asyncio.start_server(self._connect, sock=listener)
        await self._closing.wait()
        server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _connect(self, from_phone, to_phone):
        dead, deaf, writers = False, False, [to_phone]

        async def requests():
            nonlocal dead, deaf
            while data := await from_phone.read(65536):
                if self.lose_request and self.lose_request in data:
                    self.lose_request, dead = None, True
                if self.lose_answer and self.lose_answer in data:
                    self.lose_answer, deaf = None, True
                dead |= self.hanging
                (self.lost if dead or deaf else self.passed).append(data)
                if not dead:
                    to_server.write(data)
            to_server.close()

        async def answers():
            nonlocal dead
            while data := await from_server.read(65536):
                dead |= self.hanging
                if not (dead or deaf):
                    to_phone.write(data)
            if not (dead or deaf):
                to_phone.close()

        with suppress(OSError, asyncio.CancelledError):
            if self.target:
                port = urlsplit(self.target).port
                from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
                writers.append(to_server)
                await asyncio.gather(requests(), answers())
        for writer in writers:
            writer.close()
