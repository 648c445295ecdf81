"""A connection that ends without a word, as when a router forgets it or the Wi-Fi changes."""

import ctypes
import socket
import struct
import sys
from contextlib import contextmanager

import pytest

from campaign_ledger.ledger import Ledger
from tests.ledger.conftest import STEP, count, started

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's socket options")

SO_ATTACH_FILTER, BPF_RET = 26, 6


@contextmanager
def socket_of(ledger):
    with (
        ledger.history.store.datastore.get_connection() as connection,
        socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as own,
    ):
        yield own


def patience(url):
    """As the kernel has it: idle seconds, seconds between probes, probes, and milliseconds."""
    options = ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT", "TCP_USER_TIMEOUT")
    with Ledger.create(url) as ledger, socket_of(ledger) as own:
        return [own.getsockopt(socket.IPPROTO_TCP, getattr(socket, it)) for it in options]


def test_silence_is_noticed_in_half_a_minute(postgres_url):
    assert patience(postgres_url) == [10, 5, 4, 30_000]


def test_the_address_may_ask_for_other_times(postgres_url):
    assert patience(f"{postgres_url}&keepalives_idle=60&tcp_user_timeout=0") == [60, 5, 4, 0]


@pytest.mark.parametrize("in_address", [False, True])
def test_a_service_file_is_not_overruled(postgres_url, tmp_path, monkeypatch, in_address):
    (tmp_path / "services").write_text("[games]\nkeepalives_idle=77\n")
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    if not in_address:
        monkeypatch.setenv("PGSERVICE", "games")
    url = f"{postgres_url}&service=games" if in_address else postgres_url
    assert patience(url) == [77, 5, 4, 30_000]


def test_play_goes_on_after_a_connection_falls_silent(postgres_url, monkeypatch):
    from campaign_ledger.ledger.storage import postgres

    monkeypatch.setitem(postgres.KEEPALIVES, "tcp_user_timeout", 1000)
    with started(postgres_url) as ledger:
        with socket_of(ledger) as own:  # from now on, this one socket drops all that arrives
            program = ctypes.create_string_buffer(struct.pack("HBBI", BPF_RET, 0, 0, 0))
            attached = struct.pack("HP", 1, ctypes.addressof(program))
            own.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, attached)
        ledger.do(STEP)
        assert (count(ledger), ledger.history.store.datastore.pool.breaks) == (1, 1)
